"""A chart as data. The page draws it with Plotly and prints the same numbers as a table."""

from msgspec import Struct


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
    kind: str  # years, lines, columns, rows, decay or matrix
    title: str
    axis: str  # what the categories are
    unit: str
    categories: list[str]
    series: list[Series]
    summary: str = ""
    coverage: str = ""
    positions: list[float] = []  # of the categories, on a numeric axis
    labels: list[str] = []  # shorter names for the categories
    top: float | None = None  # of the axis, shared by charts that are read side by side
