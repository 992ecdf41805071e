"""Giving a book's new records the ids of those that stood in their places."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from django.db import connection, models

from extraction.publishing.anchors import Anchor, match, match_by_name, names_person, successor
from records.domain.orientation import Orientation
from records.domain.repairs.filmings import Refilmed
from records.models import Book, Document, Opening, Record, RetiredRecord


def assign_ids(
    book: Book,
    old: Sequence[Record],
    new: Sequence[Record],
    documents: Sequence[Document],
    turned: Mapping[Opening, Orientation],
    refilmed: Mapping[int, Refilmed | None],
) -> list[RetiredRecord]:
    """Set each new record's id, and return every id of the book that is then out of use.

    `turned` has the orientation that the old boxes are in, for the openings that now have another.
    `refilmed` has the openings that have got another scan.
    """
    earlier: dict[int, list[Record | RetiredRecord]] = defaultdict(list)
    known: list[Record | RetiredRecord] = [
        *old,
        *RetiredRecord.objects.filter(opening__book=book).order_by("pk"),
    ]
    for row in known:
        earlier[row.opening_id].append(row)
    for opening, orientation in turned.items():
        size, upright = (opening.width, opening.height), Orientation(opening.orientation)
        for row in () if opening.pk in refilmed else earlier[opening.pk]:
            row.boxes = [orientation.carry(box, size, upright) for box in row.boxes]
    displaced = {pk for pk, there in refilmed.items() if not (there and _carry(earlier[pk], there))}
    present: dict[int, list[Record]] = defaultdict(list)
    for record in new:
        present[record.opening_id].append(record)

    published = Document.objects.filter(runs=book.published_run_id or 0).only("opening", "imported")
    sources = {document.opening_id: document for document in published}
    new_sources = {document.opening_id: document for document in documents}

    lost: list[tuple[Record | RetiredRecord, Record | None]] = []
    for opening_id, rows in earlier.items():
        records = present[opening_id]
        before, after = [_anchor(row) for row in rows], [_anchor(record) for record in records]
        was, now = sources.get(opening_id), new_sources.get(opening_id)
        imported = bool(now and now.imported) or opening_id in refilmed
        by_name = opening_id in displaced or not _places_hold(was, now, [*before, *after])
        matched = match_by_name(before, after) if by_name else match(before, after, imported)
        for new_index, old_index in matched.items():
            records[new_index].pk = rows[old_index].pk
        for old_index in sorted(set(range(len(rows))) - set(matched.values())):
            heir = successor(before[old_index], after)
            if (
                heir is not None
                and (imported or by_name)
                and not names_person(after[heir], before[old_index])
            ):
                heir = None
            lost.append((rows[old_index], None if heir is None else records[heir]))

    unmatched = [record for record in new if record.pk is None]
    for record, pk in zip(unmatched, fresh_ids(Record, len(unmatched)), strict=True):
        record.pk = pk
    return [
        RetiredRecord(
            id=row.pk,
            opening_id=row.opening_id,
            table=row.table,
            row=row.row,
            boxes=row.boxes,
            name_text=row.name_text,
            successor=heir.pk if heir else None,
        )
        for row, heir in lost
    ]


def _carry(rows: Sequence[Record | RetiredRecord], there: Refilmed) -> bool:
    """Moves the rows' boxes to another scan of their page. Returns whether every record has its place."""
    placed = True
    for row in rows:
        boxes = [there.box(tuple(box)) for box in row.boxes]
        if boxes and boxes[0]:
            row.boxes = list(filter(None, boxes))
        elif isinstance(row, Record):
            placed = False
    return placed


def _places_hold(was: Document | None, now: Document | None, anchors: Sequence[Anchor]) -> bool:
    """Whether one place means one entry: in the same cells, or on a scan that a reader has looked at."""
    if now is None or was == now:
        return True
    read = not now.imported or (was is not None and not was.imported)
    return read and all(anchor.box for anchor in anchors if not anchor.retired)


def _anchor(row: Record | RetiredRecord) -> Anchor:
    box = tuple(row.boxes[0]) if row.boxes else None
    if isinstance(row, RetiredRecord):
        return Anchor(row.table, row.row, box, row.name_text, retired=True)
    return Anchor(row.table, row.row, box, row.name_text, title=row.title)


def fresh_ids(model: type[models.Model], count: int) -> list[int]:
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT nextval(pg_get_serial_sequence(%s, 'id')) FROM generate_series(1, %s)",
            [model._meta.db_table, count],
        )
        return sorted(pk for (pk,) in cursor.fetchall())
