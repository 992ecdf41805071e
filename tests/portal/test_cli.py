import os
import subprocess
import sys

import pytest

from portal import cli
from tests.support.commands import MANAGE


def test_help_names_every_command_without_a_database(capsys):
    assert cli.main([]) == 0
    shown = capsys.readouterr().out
    assert all(f"\n  {name} " in shown for name in cli.WITHOUT_DATABASE)


@pytest.mark.parametrize("command", ["extract", "fetch", "evaluate", "benchmark", "train layout"])
def test_these_neither_import_django_nor_make_a_data_folder(command, tmp_path):
    done = subprocess.run(
        [sys.executable, "-X", "importtime", MANAGE, *command.split(), "--help"],
        env={**os.environ, "MUUTTO_DATA": str(tmp_path / "data")},
        capture_output=True,
        text=True,
        check=True,
    )
    assert done.stdout.startswith(f"usage: muutto {command}")
    assert " argparse" in done.stderr
    assert " django" not in done.stderr
    assert not (tmp_path / "data").exists()


def test_train_alone_says_what_can_be_trained(capsys):
    assert cli.main(["train"]) == 2
    assert "layout" in capsys.readouterr().err
