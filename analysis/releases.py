"""The yearly matrix and the coverage table, as a release has them."""

from collections.abc import Iterator

from analysis.coverage.states import State
from analysis.places import Places, Shown
from records.domain.tables import Column
from records.exports.summaries import SummaryTable
from records.filters.selection import Selection

_STATES = ", ".join(state for state in reversed(State) if state != State.INDIRECT)
ROUTES = (
    Column("year", "integer", "The year in the book that is counted."),
    Column("origin", "string", "Where the moves start.", refers="places"),
    Column("destination", "string", "Where they end.", refers="places"),
    Column("records", "integer", "Entries, from one of the two ends' books only."),
    Column("persons", "integer", "Persons in those entries."),
    Column("males", "integer", "Males, where the book counts the sexes."),
    Column("females", "integer", "Females, likewise."),
    Column("distance_km", "number", "Between the two places' centres; unknown for a whole country."),
    Column(
        "coverage", "string", "The state of that book's year. A missing row is a zero only if an end is read."
    ),
)
# Without populations and rates, whose licence is their publisher's.
COVERAGE = (
    Column("parish", "string", "Gazetteer id of the parish.", refers="places"),
    Column("year", "integer", "The year."),
    Column("direction", "string", "in for its arrivals, out for its departures."),
    Column("state", "string", f"How far they are read: {_STATES}."),
    Column("records", "integer", "Its entries; unknown for a gap."),
    Column("persons", "integer", "Persons in those entries."),
    Column("males", "integer", "Males, where the book counts the sexes."),
    Column("females", "integer", "Females, likewise."),
    Column("usable", "integer", "The entries whose other end is known."),
    Column("rank", "integer", "A route's year is counted from the end with the higher rank. Unknown is 0."),
)


def _routes() -> Iterator[bytes]:
    from analysis.api.tables import csv_pieces  # not above: every command would load Arrow
    from analysis.flows.matrix import yearly_routes
    from analysis.flows.routes import Routes

    return csv_pieces(yearly_routes(Routes(Selection({}), Shown(Places(), joined=False))))


def _coverage() -> Iterator[bytes]:
    from analysis.api.tables import csv_pieces
    from analysis.flows.coverage import SelectedCoverage

    table = SelectedCoverage(Selection({}), Places()).by_parish()
    return csv_pieces(table.select([column.name for column in COVERAGE]))


TABLES = [
    SummaryTable("routes.csv.gz", ROUTES, ("year", "origin", "destination"), _routes),
    SummaryTable("coverage.csv", COVERAGE, ("parish", "year", "direction"), _coverage),
]
