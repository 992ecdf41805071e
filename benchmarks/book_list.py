"""Times the lists of books over HTTP, with as many synthetic books and images as the catalogue has.

The lists read no records, so none is made: each book gets its stored counts, for every year that it covers.
"""

import argparse
import os
from importlib import import_module
from pathlib import Path

from benchmarks.load import use_folder
from portal.database.access import database
from portal.stopping import stop_on_signals


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="a new one, or one that this command has filled")
    parser.add_argument("--requests", type=int, default=20, help="for each address")
    options = parser.parse_args()
    use_folder(options.folder)
    os.environ["MUUTTO_LOG_LEVEL"] = "warning"
    stop_on_signals()
    with database():
        import_module("benchmarks.collection.book_list").time_lists(options.requests)
    print(f"\nLoad average {os.getloadavg()[0]:.1f}.")


if __name__ == "__main__":
    main()
