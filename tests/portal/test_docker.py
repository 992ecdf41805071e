"""What can be checked of docker/ without an engine."""

import json
import re
import tomllib
from pathlib import Path

import pytest
import yaml
from django.core.management import get_commands, load_command_class

ROOT = Path(__file__).resolve().parents[2]
DOCKERFILE = (ROOT / "docker" / "Dockerfile").read_text().replace("\\\n", "")
STAGES = dict(re.findall(r"^FROM \S+ AS (\S+)\n(.*?)(?=^FROM|\Z)", DOCKERFILE, re.MULTILINE | re.DOTALL))
SERVICES = yaml.safe_load((ROOT / "docker" / "compose.yaml").read_text())["services"]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())


@pytest.mark.parametrize("service", ["web", "worker", "gpu-worker"])
def test_each_image_runs_a_real_command_unprivileged_and_is_watched(service):
    stage = STAGES[SERVICES[service]["build"]["target"]]
    name, *arguments = json.loads(re.search(r"^CMD (.*)", stage, re.MULTILINE)[1])
    load_command_class(get_commands()[name], name).create_parser("muutto", name).parse_args(arguments)
    assert "\nUSER muutto\n" in f"\n{stage}"
    assert "HEALTHCHECK" in stage


def test_there_is_no_default_password_and_no_port_beyond_loopback():
    assert SERVICES["database"]["environment"]["POSTGRES_PASSWORD"].startswith("${POSTGRES_PASSWORD:?")
    ports = [port for service in SERVICES.values() for port in service.get("ports", [])]
    assert ports == ["127.0.0.1:8000:8000"]


def test_the_build_gets_every_package_and_extra_that_it_needs():
    let_in = set(
        re.findall(r"^!(.*)", (ROOT / "docker" / "Dockerfile.dockerignore").read_text(), re.MULTILINE)
    )
    assert set(PROJECT["tool"]["hatch"]["build"]["targets"]["wheel"]["packages"]) < let_in
    assert set(re.findall(r"whl\)\[(\w+)\]", DOCKERFILE)) < PROJECT["project"]["optional-dependencies"].keys()
