"""Drafting repairs of a page: entries added, split, joined and struck out, and column edges.

A draft changes nothing until `correcting` lets it stand.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from django.contrib.auth.models import User
from django.utils.translation import gettext as _

from extraction.review.access import within_sight
from extraction.review.correcting import CorrectionError, anchored
from extraction.review.entries import Written, WrittenPage
from records.domain.cells import Box, OpeningCells, Outline, Point
from records.domain.repairs.bands import Band, band_over, edge_through, table_under
from records.domain.repairs.columns import edges_at, on_same_form, positions
from records.domain.repairs.geometry import box_of, column_edges, is_outlined, y_at
from records.domain.repairs.repair import Kind, Repair
from records.models import Correction, Document
from records.models.corrections import MAX_TEXT_LENGTH
from records.store.corrections import Corrections

# In widths of the scan:
LOWEST_ENTRY = 0.004
NARROWEST_COLUMN = 0.003
MOST_COLUMNS = 60


def draft(page: WrittenPage, kind: Kind, repair: Repair, about: str = "") -> Correction:
    """`about` tells the repair from others in the list of changes."""
    return _draft(page.document, page.corrected.read, kind, repair, about)


def add(page: WrittenPage, marked: Box) -> Correction:
    """An entry between two heights, across the table that the marked box lies on."""
    left, top, right, bottom = marked
    cells = page.cells
    if not (0 <= left <= right <= cells.width and 0 <= top < bottom <= cells.height):
        raise CorrectionError(_("The mark is not on the scan."))
    if bottom - top < LOWEST_ENTRY * cells.width:
        raise CorrectionError(_("The mark is too low to hold an entry. Drag from its top to its bottom."))
    middle = (left + right) // 2
    if (table := table_under(cells, (left, top, right + 1, bottom))) is not None:
        tops, bottoms = (_across(page, table, (middle, y)) for y in (top, bottom))
        return draft(page, Kind.ADD, Repair(tuple(map(Band, tops, bottoms))))
    if right - left < bottom - top:
        raise CorrectionError(_("There is no table here. To start one, drag across the whole entry."))
    return draft(
        page, Kind.ADD, Repair((Band(((left, top), (right, top)), ((left, bottom), (right, bottom))),))
    )


def keep(page: WrittenPage, item: Written) -> Correction:
    """Writing that was taken for no entry is one."""
    return draft(page, Kind.ADD, Repair(item.bands), item.text)


def strike(page: WrittenPage, item: Written) -> Correction:
    return draft(page, Kind.STRIKE, Repair(item.bands), item.text)


def join(page: WrittenPage, item: Written) -> Correction:
    if (above := page.entry_above(item)) is None:
        raise CorrectionError(_("There is no entry above it on this page."))
    lower = {part.table: part for part in item.parts}
    bands = [
        band_over(page.cells, part.table, part.first_row, lower.get(part.table, part).last_row)
        for part in above.parts
    ]
    return draft(page, Kind.JOIN, Repair(tuple(bands)), item.text)


def split(page: WrittenPage, item: Written, at: Point | None) -> Correction:
    """Two entries, parted at a point of the scan or else under the first row."""
    bands = []
    if at is None or not item.parts[0].band.top:
        if any(len(part.rows) < 2 for part in item.parts):
            raise CorrectionError(_("The entry has only one row."))
        for part in item.parts:
            spans = (part.first_row, part.first_row), (part.first_row + 1, part.last_row)
            bands += [band_over(page.cells, part.table, *span) for span in spans]
        return draft(page, Kind.SPLIT, Repair(tuple(bands)), item.text)
    pointed = min(item.parts, key=lambda part: max(part.band.box[0] - at[0], at[0] - part.band.box[2]))
    edges = dict(zip(page.tables_with(pointed.table), _across(page, pointed.table, at), strict=True))
    least = LOWEST_ENTRY * page.cells.width
    for part in item.parts:
        edge, x = edges[part.table], sum(part.band.box[::2]) / 2
        if not y_at(part.band.top, x) + least <= y_at(edge, x) <= y_at(part.band.bottom, x) - least:
            raise CorrectionError(_("The line does not run through the entry."))
        bands += [Band(part.band.top, edge), Band(edge, part.band.bottom)]
    return draft(page, Kind.SPLIT, Repair(tuple(bands)), item.text)


def columns(
    page: WrittenPage, table: int, xs: Sequence[int], reviewer: User, *, carry: bool
) -> list[Correction]:
    """The table's column edges, by where each is halfway down; with `carry`, also its form's other pages'."""
    if not (table < len(page.cells.tables) and is_outlined(source := page.cells.tables[table])):
        raise CorrectionError(_("The opening has no such table."))
    xs = sorted(xs)
    if not 2 <= len(xs) <= MOST_COLUMNS + 1 or xs[0] < 0 or xs[-1] > page.cells.width:
        raise CorrectionError(_("A table has from 1 to %d columns, all on the scan.") % MOST_COLUMNS)
    if any(right - left < NARROWEST_COLUMN * page.cells.width for left, right in pairwise(xs)):
        raise CorrectionError(_("Two edges are on top of each other."))
    own = (
        []
        if xs == positions(column_edges(source))
        else [draft(page, Kind.COLUMNS, Repair(edges=edges_at(source, xs)))]
    )
    if not (made := own + (list(_on_same_form(page, table, xs, reviewer)) if carry else [])):
        raise CorrectionError(_("Nothing was changed."))
    return made


def _on_same_form(page: WrittenPage, table: int, xs: Sequence[int], reviewer: User) -> Iterator[Correction]:
    """A page whose columns somebody has drawn, or whose other filming has them, keeps those."""
    book = page.opening.book
    published = book.published_documents().exclude(pk=page.document.pk)
    corrections = Corrections(list(book.openings.values_list("pk", flat=True)))
    for document in (
        within_sight(published, reviewer).select_related("opening").order_by("pk").iterator(chunk_size=20)
    ):
        corrected = corrections.over(document)
        drawn = {
            table_under(corrected.cells, one.box)
            for one in corrected.fitting
            if one.kind == Kind.COLUMNS and one.box
        }
        for index, other in enumerate(corrected.cells.tables):
            if (
                index not in drawn
                and is_outlined(other)
                and (there := on_same_form(page.cells.tables[table], xs, other))
            ):
                yield _draft(document, corrected.read, Kind.COLUMNS, Repair(edges=edges_at(other, there)))


def _across(page: WrittenPage, table: int, point: Point) -> list[Outline]:
    """An edge through a point of a table, continued over the gutter through the tables that go with it."""
    own = edge_through(page.cells.tables[table], *point)
    edges = []
    for index in page.tables_with(table):
        left, _, right, _ = box_of(page.cells.tables[index].cells)
        x = right if left < own[0][0] else left
        edges.append(own if index == table else edge_through(page.cells.tables[index], x, y_at(own, x)))
    return edges


def _draft(document: Document, read: OpeningCells, kind: Kind, repair: Repair, about: str = "") -> Correction:
    first = repair.bands[0] if repair.bands else Band()
    correction = Correction(
        kind=kind, table=first.table, row=first.first_row, column=0, text=about[:MAX_TEXT_LENGTH]
    )
    correction.repair = repair
    return anchored(correction, document, read)
