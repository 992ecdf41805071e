"""An entry as it is written, and the shape of what each stage finds out about it."""

from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import dataclass, replace
from typing import Generic, NamedTuple, TypeVar

from extraction.pipeline.interpretation.places.matching import Written
from extraction.pipeline.interpretation.tables.sheets import Row, Sheet
from records.domain.cells import Line
from records.domain.reasons import Reason
from records.domain.roles import Role

T = TypeVar("T")


@dataclass(frozen=True, slots=True, eq=False)
class Draft:
    """The rows of one entry, with their writing by column role."""

    sheet: Sheet
    rows: Sequence[Row]
    titles: Sequence[Line]  # met since the entry above
    after_gap: bool  # rows above it were not transcribed, so its dittos repeat nothing known
    number: int | None
    number_inferred: bool
    texts: Mapping[Role, str]  # rows joined
    frames: Mapping[Role, tuple[Line, ...]]
    typed: Set[Role]  # a person gave the text, or said that there is none
    confirmed: Mapping[Role, tuple[Line, ...]]  # of those, as read
    surname_first: bool | None  # where its page's names plainly keep to one order
    chance: float = 1.0  # that these rows are one entry

    def written(self, role: Role) -> Written:
        text = self.texts[role]
        if role not in self.typed:
            return text, self.frames.get(role, ())
        return text, tuple(replace(line, typed=True) for line in self.confirmed.get(role) or [Line(text)])


class Total(NamedTuple):
    row: Row
    position: int  # how many of the sheet's entries are above it


@dataclass(frozen=True, slots=True, eq=False)
class Page:
    """A sheet with its rows grouped."""

    sheet: Sheet
    drafts: Sequence[Draft]
    totals: Sequence[Total]


class Found(NamedTuple, Generic[T]):
    """A stage's result for one draft, with the reasons for the entry's fields that it inferred or doubts."""

    value: T
    inferred: Mapping[str, Reason] = {}
    doubtful: Mapping[str, Reason] = {}
    chances: Mapping[str, float] = {}  # that each field is right, where the stage has a model for it

    def revised(
        self, value: T, field: str, inferred: Reason | None = None, doubtful: Reason | None = None
    ) -> "Found[T]":
        """Another value, with these reasons in place of the field's own."""
        both = {**self.inferred, field: inferred}, {**self.doubtful, field: doubtful}
        why_inferred, why_doubtful = ({key: why for key, why in reasons.items() if why} for reasons in both)
        return Found(value, why_inferred, why_doubtful, self.chances)


Findings = Mapping[Draft, Found[T]]
Series = Sequence[Page]  # the pages of one list, such as a book's arrivals
Run = Sequence[Draft]  # part of a series, with nothing missing between one entry and the next


def drafts_of(pages: Iterable[Page]) -> list[Draft]:
    return [draft for page in pages for draft in page.drafts]
