"""Synthetic books and records, for tests that need no pipeline. Parishes come from the gazetteer."""

import itertools

from extraction.publishing.ids import fresh_ids
from records.linking.links import relink
from records.models import Book, Opening, Parish, Person, Record
from records.signals import records_changed
from records.store.derived import complete
from records.store.gazetteer import store_gazetteer

OWN = ("title", "given_names", "patronymic", "surname", "sex", "birth_year", "birth_month", "birth_day")

_numbers = itertools.count(1)


def make_book(parish="pielavesi", **fields):
    if not Parish.objects.exists():
        store_gazetteer()
    number = next(_numbers)
    defaults = {"slug": f"book-{number}", "title": f"Book {number}", "first_year": 1875, "last_year": 1890}
    return Book.objects.create(parish_id=parish, **defaults | fields)


def make_opening(book=None, **fields):
    book = book or make_book()
    number = fields.pop("number", None) or book.openings.count() + 1
    return Opening.objects.create(book=book, number=number, **{"image": f"{book.slug}_{number}.jpg"} | fields)


def make_records(rows, book=None, opening=None):
    """One record for each dict of fields, published as the pipeline would: indexed, linked and announced.

    Each has a person of its own columns. `others` lists the fields of those who are named after that one.
    """
    opening = opening or make_opening(book)
    book = opening.book
    start = book.records.count()
    records, others = [], []
    for position, row in enumerate(rows, start):
        fields = {
            "name_text": "Juho Antinpoika Tikkanen",
            "year": 1880,
            "direction": "out",
            "side": "left",
        } | row
        others.append(fields.pop("others", ()))
        fields.setdefault("latest_year", fields["year"] or book.last_year)
        fields.setdefault("persons", (fields.get("males") or 0) + (fields.get("females") or 0) or 1)
        place = {"position": position, "table": 0, "row": position % 1000, "parish_id": book.parish_id}
        records.append(Record(book=book, opening=opening, **place | fields))
    persons = []
    for record, pk, named in zip(records, fresh_ids(Record, len(records)), others, strict=True):
        record.pk = record.pk or pk
        where = {"record": record, "book": book, "household": record.household or record.pk}
        own = {name: getattr(record, name) for name in OWN}
        persons += [Person(position=n, **where, **fields) for n, fields in enumerate([own, *named])]
    for person, pk in zip(persons, fresh_ids(Person, len(persons)), strict=True):
        person.pk = person.life_course = pk
    complete(records, persons)
    Record.objects.bulk_create(records)
    Person.objects.bulk_create(persons)
    relink(book)
    records_changed.send(sender=Book, book=book)
    return records


def make_record(book=None, opening=None, **fields):
    return make_records([fields], book, opening)[0]
