"""A book's facts, between its row and the interpreter."""

from typing import Any

from extraction.pipeline.facts import BookFacts, Layout
from records.domain.directions import Direction
from records.models import Book

FIELDS = ("parish_id", "first_year", "last_year", "direction", "layouts", "column_roles", "every_page")


def facts_of(book: Book) -> BookFacts:
    return BookFacts(
        parish=book.parish_id,
        first_year=book.first_year,
        last_year=book.last_year,
        direction=Direction(book.direction) if book.direction else None,
        layouts=tuple(Layout(**layout) for layout in book.layouts),
        column_roles={side: tuple(roles) for side, roles in book.column_roles.items()},
        every_page=book.every_page,
    )


def snapshot_facts(book: Book) -> dict[str, Any]:
    return {field: getattr(book, field) for field in FIELDS}
