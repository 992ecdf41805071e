"""Times linking all of a collection that `benchmarks.load` has made, a book at a time, on one core."""

import argparse
import time
from pathlib import Path

from django.utils.module_loading import import_string

from benchmarks.load import use_folder
from extraction.pipeline.processes import collect_seldom
from portal.database.access import database


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    use_folder(parser.parse_args().folder)
    collect_seldom()
    with database():
        relink, began = import_string("records.linking.links.relink"), time.monotonic()
        for book in import_string("records.models.Book").objects.filter(made_up=True).order_by("pk"):
            relink(book, anew=True)
        seconds, persons = time.monotonic() - began, import_string("records.models.Person").objects.count()
    print(f"{persons:,} synthetic persons in {seconds:.0f} s: {persons / seconds:,.0f} a second.")


if __name__ == "__main__":
    main()
