"""What some files, and the options given with them, would change in a book's facts."""

from collections.abc import Collection, Iterator
from dataclasses import asdict
from typing import Any

from extraction.pipeline.inputs.books import BookFiles
from extraction.pipeline.inputs.options import BookOptions
from records.models import Book

LABELS = {
    "parish_id": "parish",
    "first_year": "first year",
    "last_year": "last year",
    "direction": "direction",
    "layouts": "layouts",
    "column_roles": "column roles",
    "every_page": "pages that give records",
    "image_count": "number of images",
    "scans_public": "scans",
    "made_up": "mark",
}
FLAGS = {
    "scans_public": ("private", "public"),
    "made_up": ("real", "made-up"),
    "every_page": ("lists of moves", "all"),
}


class FactChanges(dict[str, tuple[Any, Any]]):
    """For each field of a book that changes, its value before and after."""

    @classmethod
    def to(cls, book: Book, values: dict[str, Any]) -> "FactChanges":
        pairs = {name: (getattr(book, name), value) for name, value in values.items()}
        return cls({name: pair for name, pair in pairs.items() if pair[0] != pair[1]})

    def among(self, names: Collection[str]) -> "FactChanges":
        return FactChanges({name: pair for name, pair in self.items() if name in names})

    def apply(self, book: Book) -> None:
        """Saves only these fields, since somebody may be changing the others."""
        for name, (_, after) in self.items():
            setattr(book, name, after)
        book.save(update_fields=list(self) if book.pk else None)

    def lines(self) -> Iterator[str]:
        for name, (before, after) in self.items():
            yield f"{LABELS[name]} from {_in_words(name, before)} to {_in_words(name, after)}"

    def __str__(self) -> str:
        return ", ".join(self.lines())


def fact_changes(book: Book, files: BookFiles, options: BookOptions) -> FactChanges:
    """What the options say outranks what is stored, and that outranks what the file names say."""
    facts = files.facts
    values: dict[str, Any] = {"image_count": files.image_count or book.image_count}
    if options.parish or not book.parish_id:
        values["parish_id"] = facts.parish
    if options.years or not (book.first_year or book.last_year):
        values |= {"first_year": facts.first_year, "last_year": facts.last_year}
    if facts.direction and (options.direction or not book.pk):
        values["direction"] = facts.direction.value
    if facts.column_roles and not book.pk:
        values["column_roles"] = {side: list(roles) for side, roles in facts.column_roles.items()}
    if facts.every_page and (options.every_page or not book.pk):
        values["every_page"] = True
    if files.image_count or not book.layouts:
        values["layouts"] = [asdict(layout) for layout in facts.layouts]
    return FactChanges.to(book, values)


def _in_words(name: str, value: Any) -> str:
    if name in FLAGS:
        return FLAGS[name][value]
    if name == "layouts":
        value = " + ".join(" ".join(str(part) for part in layout.values() if part) for layout in value)
    if name == "column_roles":
        value = " + ".join(f"{side} ({' | '.join(roles)})" for side, roles in value.items())
    return str(value or "none")
