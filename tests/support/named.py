"""Stores the books that `extraction.training.linkage` makes up."""

from extraction.publishing.ids import fresh_ids
from records.models import Record
from tests.factories import make_book, make_records

NOT_OF_A_RECORD = ("id", "record", "household", "position", "relation", "place_doubtful")


def store_book(named):
    book = make_book(named[0].parish_id)
    ids = dict(zip((one.id for one in named), fresh_ids(Record, len(named)), strict=True))
    own = (
        {name: value for name, value in one._asdict().items() if name not in NOT_OF_A_RECORD} for one in named
    )
    where = ({"id": ids[one.id], "household": ids[one.household]} for one in named)
    make_records([fields | place for fields, place in zip(own, where, strict=True)], book)
    return book
