"""Generates a synthetic collection into a data folder, for `benchmarks.measure`."""

import argparse
import os
import time
from pathlib import Path

from django.utils.module_loading import import_string

from benchmarks.collection.books import FULL_SIZE
from portal.database.access import database
from portal.stopping import stop_on_signals

STEPS = ("records", "flows", "sqlite")
SQLITE_FILE = "datasette.db"


def use_folder(folder: Path) -> None:
    """Before Django starts. Never the operator's own database, whatever the environment says."""
    os.environ.pop("DATABASE_URL", None)
    os.environ["MUUTTO_DATA"] = str(folder.resolve())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--records", type=int, default=FULL_SIZE)
    parser.add_argument("--steps", nargs="+", choices=STEPS, default=STEPS, help="to do only some again")
    options = parser.parse_args()
    use_folder(options.folder)
    stop_on_signals()  # so that the database is stopped too
    steps = {
        "records": ("benchmarks.collection.postgis.load_records", options.records),
        "flows": ("analysis.summaries.store.rebuild",),
        "sqlite": ("benchmarks.collection.sqlite.copy_to_sqlite", options.folder / SQLITE_FILE),
    }
    with database():
        others = import_string("records.models.Book").objects
        if others.exists() if "records" in options.steps else others.filter(made_up=False).exists():
            parser.error(f"{options.folder} already holds books. Give a new folder.")
        for step in options.steps:
            function, *arguments = steps[step]
            began = time.monotonic()
            import_string(function)(*arguments)
            print(f"{step}: {time.monotonic() - began:.0f} s", flush=True)


if __name__ == "__main__":
    main()
