"""Running a Django command with its database up, and letting the database go afterwards."""

import os
import sys
import warnings
from collections.abc import Sequence
from contextlib import nullcontext
from importlib import import_module

import django
from django.core.management import execute_from_command_line, get_commands

from extraction.pipeline.processes import collect_seldom
from portal.database.access import database
from portal.errors import SetupError
from portal.stopping import exit_status, stop_on_signals

WITHOUT_DATABASE = {
    "check",
    "collectstatic",
    "compilemessages",
    "diffsettings",
    "findstatic",
    "help",
    "makemessages",
    "makemigrations",
    "spectacular",
}
RUN_UNTIL_STOPPED = {"demo", "serve"}
WITHOUT_MIGRATING = {"check_worker", "dbshell", "migrate", "restore", "showmigrations", "sqlmigrate"}


def run_django(arguments: Sequence[str]) -> int:
    """Runs `muutto COMMAND ...`, given the words after `muutto`, and returns its exit status."""
    collect_seldom()  # before Django is loaded, which sets off collection after collection
    os.environ["DJANGO_SETTINGS_MODULE"] = "portal.settings"
    command = arguments[0] if arguments else "help"
    stop_on_signals()
    try:
        if command == "demo":  # not a Django command, since it chooses the settings
            return import_module("portal.serving.demo").main(arguments[1:])
        django.setup()
        if command != "help" and command not in get_commands():
            print(f"muutto: there is no command {command!r}. See `muutto --help`.", file=sys.stderr)
            return 2
        offline = command in WITHOUT_DATABASE or {"-h", "--help"} & set(arguments)
        warnings.filterwarnings("ignore", "Got an error checking a consistent migration history")
        with nullcontext() if offline else database(migrate=command not in WITHOUT_MIGRATING):
            execute_from_command_line(["muutto", *arguments])
    except SetupError as error:
        print(f"muutto: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt as stop:
        return 0 if command in RUN_UNTIL_STOPPED else exit_status(stop)
    return 0
