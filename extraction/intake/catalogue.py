"""Keeping the catalogue, and telling which of its books the portal has."""

from dataclasses import asdict

from django.db import transaction
from django.db.models import QuerySet

from extraction.jobs.runs import refresh
from extraction.jobs.turns import fair_turns
from extraction.pipeline.facts import Layout
from extraction.pipeline.inputs.file_names import BookName, parse_book_name
from extraction.pipeline.inputs.formats.catalogue import Catalogue, CatalogueBook
from extraction.pipeline.inputs.listing import count
from extraction.pipeline.inputs.sorting import sshy_parish, sshy_title
from records.models import Book, CataloguedBook
from records.store.gazetteer import current_gazetteer

KEY = ["parish_slug", "years", "source", "url"]


def stored_catalogue() -> Catalogue:
    return Catalogue(tuple(_by_entry(CataloguedBook.objects.all())))


@transaction.atomic
def store_catalogue(catalogue: Catalogue) -> str:
    """Adds its books to those that are stored, or brings them up to date. Gives a line for the operator."""
    gazetteer, rows = current_gazetteer(), {}
    for entry in catalogue.books:
        name = BookName(entry.parish, "", entry.years, entry.source)
        rows[name, entry.url] = CataloguedBook(
            title=sshy_title(name, gazetteer),
            parish_id=sshy_parish(name, gazetteer),
            parish_slug=entry.parish[:200],
            years=entry.years[:200],
            source=entry.source[:200],
            image_count=entry.image_count,
            layouts=[asdict(layout) for layout in entry.layouts],
            archive_reference=entry.archive_reference,
            url=entry.url,
        )
    CataloguedBook.objects.bulk_create(
        rows.values(),
        update_conflicts=True,
        unique_fields=KEY,
        update_fields=["title", "parish", "image_count", "layouts", "archive_reference"],
    )
    # The number of images bears on which years count as read in full.
    refresh([book.pk for book in Book.objects.filter(catalogued=None) if look_up(book)], fair_turns())
    return f"Loaded the catalogue, with {count(len(rows), 'book')}. The admin lists those that are missing."


def look_up(book: Book) -> bool:
    """Ties a book with one of SSHY's names to its entry. Returns whether it gained a number of images."""
    if book.catalogued_id or book.made_up or not (name := parse_book_name(book.slug)):
        return False
    rows = _by_entry(CataloguedBook.objects.filter(parish_slug=name.parish))
    if (entry := Catalogue(tuple(rows)).find(name)) is None:
        return False
    book.catalogued = rows[entry]
    filled = fill_from_catalogue(book)
    book.save(update_fields=["catalogued", *filled])
    return "image_count" in filled


def fill_from_catalogue(book: Book) -> list[str]:
    """Gives the book what it lacks of its entry, and returns the names of those fields."""
    values = {name: getattr(book.catalogued, name, None) for name in ("archive_reference", "image_count")}
    filled = [name for name, value in values.items() if value and not getattr(book, name)]
    for name in filled:
        setattr(book, name, values[name])
    return filled


def _by_entry(rows: QuerySet[CataloguedBook]) -> dict[CatalogueBook, CataloguedBook]:
    return {
        CatalogueBook(
            row.parish_slug,
            row.years,
            row.source,
            row.image_count,
            tuple(Layout(**layout) for layout in row.layouts),
            row.archive_reference,
            row.url,
        ): row
        for row in rows
    }
