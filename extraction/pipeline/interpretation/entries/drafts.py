"""An entry while it is being worked out. Each stage fills in its own part."""

from dataclasses import dataclass, field, replace

from extraction.pipeline.interpretation.dates.parsing import Date
from extraction.pipeline.interpretation.people.names import Name
from extraction.pipeline.interpretation.places.choosing import Link
from extraction.pipeline.interpretation.places.matching import Written
from extraction.pipeline.interpretation.tables.sheets import Row, Sheet
from records.domain.cells import Line
from records.domain.directions import Direction
from records.domain.roles import Role

NOTHING: Written = ("", ())
NO_DATE, NO_LINK, NO_NAME = Date(), Link(), Name()


@dataclass(slots=True, eq=False)
class Draft:
    sheet: Sheet
    rows: list[Row]
    titles: list[Line]  # met since the entry above
    after_gap: bool = False  # rows above it were not transcribed, so its dittos repeat nothing known
    head: "Draft | None" = None  # of its household

    texts: dict[Role, str] = field(default_factory=dict)  # as written, rows joined
    frames: dict[Role, tuple[Line, ...]] = field(default_factory=dict)
    typed: set[Role] = field(default_factory=set)  # a person gave the text, or said that there is none
    confirmed: dict[Role, tuple[Line, ...]] = field(default_factory=dict)  # of those, as read
    meant: dict[Role, Written] = field(default_factory=dict)  # with dittos resolved

    number: int | None = None
    date: Date = NO_DATE  # its year only where the row gives one
    year: int | None = None
    direction: Direction | None = None
    name_text: str = ""
    name: Name = NO_NAME
    males: int | None = None
    females: int | None = None
    persons: int = 1
    place_role: Role = Role.PLACE
    place: Link = NO_LINK
    birth_place: Link = NO_LINK
    unused_certificate: bool = False

    inferred: dict[str, str] = field(default_factory=dict)
    doubtful: dict[str, str] = field(default_factory=dict)

    def written(self, role: Role) -> Written:
        text = self.texts[role]
        if role not in self.typed:
            return text, self.frames.get(role, ())
        return text, tuple(replace(line, typed=True) for line in self.confirmed.get(role) or [Line(text)])

    def text(self, role: Role) -> str:
        return self.meant.get(role, NOTHING)[0]


@dataclass(frozen=True, slots=True)
class Total:
    row: Row
    position: int  # how many of the sheet's entries are above it


@dataclass(slots=True, eq=False)
class Page:
    """A sheet with its rows grouped."""

    sheet: Sheet
    drafts: list[Draft]
    totals: list[Total]
