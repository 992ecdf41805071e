"""Comparing the cells that are brought for an opening with those that it has, and putting them together."""

from collections.abc import Sequence
from dataclasses import replace

from extraction.pipeline.inputs.formats import release
from records.domain.cells import OpeningCells, Table
from records.domain.same_people import names_in, same_people
from records.models import Document, Opening, Run


def latest_document(opening: Opening) -> Document | None:
    """The cells that the opening will have once its queued runs are published."""
    newest_first = opening.documents.order_by("-pk")
    return (
        newest_first.filter(runs__state=Run.State.WORKING).first()
        or opening.published_document()
        or newest_first.first()
    )


def other_people(stored: OpeningCells | None, brought: OpeningCells) -> bool:
    """Whether the stored cells name people, and the brought ones are not a version of them."""
    return bool(stored and names_in(stored.tables) and not same_people(stored.tables, brought.tables))


def combined(stored: OpeningCells, brought: OpeningCells, table_names: Sequence[str]) -> OpeningCells:
    """A PAGE file is a whole opening. A CSV file, one of `table_names`, replaces only its own table."""
    if not table_names:
        # A year from the release's year file has no outline, and is in no PAGE file.
        years = tuple(heading for heading in stored.headings if not heading.line.outline)
        return brought if brought.headings else replace(brought, headings=years)
    sides = {heading.side for heading in brought.headings}
    kept = tuple(heading for heading in stored.headings if heading.side not in sides)
    tables = _tables(stored.tables, brought.tables, table_names)
    return replace(
        stored,
        tables=tables,
        headings=kept + brought.headings,
        reader=brought.reader,
        remark="" if tables else brought.remark,
    )


def _tables(stored: Sequence[Table], brought: Sequence[Table], names: Sequence[str]) -> tuple[Table, ...]:
    emptied = set(names) - {table.name for table in brought}
    left = {index: table for index, table in enumerate(stored) if table.name not in emptied}
    replaced: dict[int, Table] = {}
    waiting = list(brought)
    # Tables from PAGE XML, from a reader or from an earlier version have no name.
    for is_version in (
        lambda old, new: old.name == new.name,
        lambda old, new: same_people([old], [new]),
        lambda old, new: not old.name and old.side == new.side,
    ):
        for new in list(waiting):
            index = next((index for index, old in left.items() if is_version(old, new)), None)
            if index is not None:
                # Its name alone may not tell the side: the release names many right-hand tables `left`.
                replaced[index] = replace(new, side=left.pop(index).side)
                waiting.remove(new)
    if not left and (waiting or len(brought) > 1):
        return tuple(brought)
    tables = [table for _, table in sorted((left | replaced).items())]
    return release.in_reading_order([*tables, *waiting]) if waiting else tuple(tables)
