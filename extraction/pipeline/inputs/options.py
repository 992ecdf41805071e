"""What an operator may say about the books: the options that `add` and `extract` share."""

import argparse
import difflib
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from extraction.pipeline.inputs.errors import InputError
from records.domain.directions import Direction
from records.domain.folding import plain
from records.domain.gazetteer import Gazetteer

EARLIEST_YEAR, LATEST_YEAR = 1600, 2100


@dataclass(frozen=True, slots=True)
class BookOptions:
    """Each outranks file names and the catalogue."""

    parish: str | None = None
    years: tuple[int, int] | None = None
    direction: Direction | None = None
    catalogue: Path | None = None
    book: str | None = None  # a title, under which all the files are one book
    every_page: bool = False

    @classmethod
    def from_arguments(cls, arguments: Mapping[str, Any]) -> "BookOptions":
        """From `vars(namespace)`, or from a Django command's options."""
        years, direction, catalogue = (arguments.get(name) for name in ("years", "direction", "catalogue"))
        return cls(
            parish=arguments.get("parish") or None,
            years=parse_years(years) if years else None,
            direction=Direction(direction) if direction else None,
            catalogue=Path(catalogue) if catalogue else None,
            book=(arguments.get("book") or "").strip() or None,
            every_page=bool(arguments.get("every_page")),
        )


def add_book_arguments(parser: argparse.ArgumentParser) -> None:
    """Adds PATH..., the book's facts, --reader and --dry-run."""
    parser.add_argument(
        "paths",
        nargs="+",
        type=Path,
        metavar="PATH",
        help="scans, PDF, PAGE XML, release CSV, folders, zip or tar",
    )
    facts = parser.add_argument_group(
        "facts about the book", "Otherwise taken from file names, or from the page."
    )
    facts.add_argument("--parish", metavar="ID", help="whose book it is, such as uskela or kuopion-msrk")
    facts.add_argument("--years", metavar="FIRST-LAST", help="the years that it covers, such as 1903-1932")
    facts.add_argument(
        "--direction", choices=[d.value for d in Direction], help="if all its moves go one way"
    )
    facts.add_argument("--catalogue", metavar="FILE.xlsx", help="the book catalogue (muutto fetch catalogue)")
    facts.add_argument("--book", metavar="TITLE", help="take all the files as one book with this title")
    facts.add_argument(
        "--every-page", action="store_true", help="also take pages that do not look like lists of moves"
    )
    parser.add_argument(
        "--reader", metavar="NAME", help="builtin, a model hub name or a folder (MUUTTO_READER)"
    )
    parser.add_argument("--dry-run", action="store_true", help="only list what would be taken, and what not")


def parse_years(text: str) -> tuple[int, int]:
    match = re.fullmatch(r"(\d{4})(?:\s*[-–—]\s*(\d{4}))?", text.strip())
    if match and EARLIEST_YEAR <= int(match[1]) <= int(match[2] or match[1]) <= LATEST_YEAR:
        return int(match[1]), int(match[2] or match[1])
    raise InputError(f"the years {text!r} are not a year or a range like 1903-1932")


def parish_id(text: str, gazetteer: Gazetteer) -> str:
    """The gazetteer id that was typed, forgiving case, accents and underscores."""
    typed = re.sub(r"[\s_]+", "-", plain(text.strip()))
    if found := next((option for option in (text, typed) if option in gazetteer), None):
        return found
    ids = {plain(name): place.id for place in gazetteer for name in (place.name_sv, place.name_fi, place.id)}
    close = dict.fromkeys(ids[name] for name in difflib.get_close_matches(typed, ids, n=4, cutoff=0.7))
    hint = f"; did you mean {' or '.join(close)}?" if close else ""
    raise InputError(f"the parish {text!r} is not in the gazetteer{hint}")
