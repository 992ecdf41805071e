"""Any selection of records by year and direction."""

from collections import defaultdict
from typing import NamedTuple

from analysis.flows.sources import grouped, summaries
from analysis.summaries.moves import NO_YEAR, UNBOUNDED
from analysis.summaries.topics import Count, Topic, added
from records.filters.selection import Selection


class Annual(NamedTuple):
    year: int | None
    direction: str
    counted: Count


def annual(selection: Selection) -> list[Annual]:
    """Every record of the selection is in one row, those of unknown year or direction too."""
    values = selection.values
    if counts := summaries(selection, also={"direction"}):
        groups = defaultdict(list)
        for (direction, stage, year), count in counts.yearly(Topic.STAGE).items():
            if stage != "duplicate" and direction == values.get("direction", direction):
                groups[year, direction].append(count)
        rows = [
            Annual(None if year == NO_YEAR else year, way, added(each))
            for (year, way), each in groups.items()
        ]
    else:
        rows = [
            Annual(year, way, count)
            for year, way, *count in grouped(selection.records(), "year", "direction")
        ]
    return sorted(rows, key=lambda row: (row.year or UNBOUNDED, row.direction))
