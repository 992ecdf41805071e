"""The manual names every setting and every command, and no setting that is gone."""

import re
from pathlib import Path

import pytest
from django.core.management import get_commands

from portal import cli

ROOT = Path(__file__).resolve().parents[1]
PACKAGES = ("analysis", "extraction", "portal", "records")
MANUAL = "\n".join(page.read_text() for page in (ROOT / "docs").glob("*.md"))
SPOKEN_NAMES = {name: spoken for spoken, name in cli.DJANGO_NAMES.items()}
COMMANDS = {"demo", *cli.WITHOUT_DATABASE} | {
    SPOKEN_NAMES.get(name, name) for name, app in get_commands().items() if app.startswith(PACKAGES)
}


def test_settings_and_their_table_agree():
    source = "\n".join(path.read_text() for package in PACKAGES for path in (ROOT / package).rglob("*.py"))
    read = set(re.findall(r'"(MUUTTO_\w+|DATABASE_URL)"', source))
    table = (ROOT / "docs" / "configuration.md").read_text()
    assert read == set(re.findall(r"^\| `(MUUTTO_\w+|DATABASE_URL)`", table, re.MULTILINE))


@pytest.mark.parametrize("command", sorted(COMMANDS))
def test_a_command_is_in_the_manual(command):
    assert f"muutto {command}" in MANUAL


def test_links_between_pages_lead_somewhere():
    pages = [*ROOT.glob("*.md"), *(ROOT / "docs").glob("*.md")]
    links = [(page, link) for page in pages for link in re.findall(r"\]\(([^:)#]+)[)#]", page.read_text())]
    assert links
    assert [(page.name, link) for page, link in links if not (page.parent / link).exists()] == []
