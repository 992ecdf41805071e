"""A chart as data. The page draws it with Plotly and prints the same numbers as a table."""

from msgspec import Struct

BY_YEAR = ("years", "lines", "range", "year_shares")  # the kinds whose categories are years


class Mark(Struct, omit_defaults=True):
    """One bar or point. No value is a gap."""

    value: float | None
    url: str = ""  # of the records behind it
    state: str = ""  # of its year's coverage
    note: str = ""


class Series(Struct, omit_defaults=True):
    name: str
    role: str  # chooses the colour
    marks: list[Mark]  # one for each category
    mean: float | None = None
    deviation: float | None = None


class Chart(Struct, omit_defaults=True):
    id: str
    kind: str  # one of BY_YEAR, or columns, shares, rows, funnel, decay, matrix or table
    title: str
    axis: str  # what the categories are
    unit: str
    categories: list[str]
    series: list[Series]
    summary: str = ""
    coverage: str = ""
    source: str = ""  # besides the books, for a saved figure
    positions: list[float] = []  # of the categories, on a numeric axis
    labels: list[str] = []  # shorter names for the categories
    top: float | None = None  # of the axis, shared by charts that are read side by side
