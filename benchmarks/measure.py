"""Times collections made by `benchmarks.load`, and prints the table of docs/performance.md."""

import argparse
import multiprocessing
import os
from concurrent.futures import ProcessPoolExecutor
from importlib import import_module
from pathlib import Path
from typing import Any

from benchmarks.load import use_folder
from portal.database.access import database


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", type=Path, nargs="+", help="the first also gets the crowd and Datasette")
    parser.add_argument("--datasette", metavar="PROGRAM", help="the datasette command, to time beside Muutto")
    parser.add_argument("--requests", type=int, default=80, help="for each case")
    parser.add_argument("--csv-seconds", type=int, default=10)
    parser.add_argument("--crowd-seconds", type=int, default=60)
    parser.add_argument("--only", default="", metavar="TEXT", help="just the cases with this in their title")
    options = parser.parse_args()
    if missing := [folder for folder in options.folders if not (folder / "database").exists()]:
        parser.error(f"{missing[0]} holds no collection. Make one with python -m benchmarks.load.")
    load, columns = os.getloadavg()[0], {}
    for folder in options.folders:
        # A process each, since Django's settings name one data folder.
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
            found = pool.submit(_time, folder, options).result()
        columns[f"Muutto, {found['records']:,} records"] = found["ours"]
        if found["theirs"]:
            columns["Datasette, the same rows"] = found["theirs"]
    print("| Median / p95 in ms (target) |", " | ".join(columns), "|")
    print("|---|" + "--:|" * len(columns))
    for title in next(iter(columns.values())):
        print("|", title, "|", " | ".join(cells.get(title, "–") for cells in columns.values()), "|")
    print(
        f"\n{options.requests} requests a case, {os.cpu_count()} cores, load average at the start {load:.1f}."
    )


def _time(folder: Path, options: argparse.Namespace) -> dict[str, Any]:
    use_folder(folder)
    # All the visitors come from one address.
    os.environ.update(MUUTTO_REQUESTS_PER_MINUTE="0", MUUTTO_LOG_LEVEL="warning")
    with database(migrate=False):
        return import_module("benchmarks.session").time_collection(
            folder, options, in_full=folder == options.folders[0]
        )


if __name__ == "__main__":
    main()
