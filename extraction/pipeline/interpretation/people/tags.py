"""What a word of an entry can be, and the states through which the tagger follows an entry."""

from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

from extraction.pipeline.interpretation.words.lexicon import FEMALE, MALE


class Tag(StrEnum):
    """The values are the letters that labels are written in."""

    GIVEN = "G"
    PATRONYMIC = "P"
    SURNAME = "S"
    TITLE = "T"
    WIFE = "W"
    CHILD = "C"
    KIN = "K"
    FAMILY = "Y"  # perheineen, med familj
    COUNT = "N"  # of the relatives in the next word
    FARM = "F"  # or village, with its house number
    BIRTH = "B"
    REFERENCE = "X"  # to the communion book or a certificate
    MENTIONED = "M"  # somebody who does not move, such as the father
    DITTO = "I"
    NUMBER = "R"  # the entry's running number
    DATE = "D"
    DIRECTION = "V"  # muutti, ankom, ifrån, till
    PLACE = "L"
    OTHER = "O"


NAMES = (Tag.GIVEN, Tag.PATRONYMIC, Tag.SURNAME)
RELATIVES = (Tag.WIFE, Tag.CHILD, Tag.KIN)
SEXED = (Tag.GIVEN, Tag.PATRONYMIC, Tag.TITLE, *RELATIVES)


class Style(StrEnum):
    """How the page writes its entries, as far as that is known."""

    UNKNOWN = "unknown"
    SURNAME_FIRST = "surname first"
    SURNAME_LAST = "surname last"
    PROSE = "prose"


class Stage(StrEnum):
    """How far the entry has come: the chain's memory of more than the word before."""

    OPENING = "opening"  # no name yet
    LED = "led"  # the first person, whose surname came first
    TITLED = "titled"  # the first person, whose title came first
    NAMED = "named"
    RELATIVE = "relative"  # after a word such as "wife"


class State(NamedTuple):
    tag: Tag
    sex: str
    stage: Stage | None
    ordinal: str = ""  # of a given name


FURTHER = "further"
_STAGES: dict[Tag, tuple[Stage, ...]] = {
    Tag.GIVEN: (Stage.LED, Stage.TITLED, Stage.NAMED, Stage.RELATIVE),
    Tag.PATRONYMIC: (Stage.OPENING, Stage.LED, Stage.NAMED, Stage.RELATIVE),
    Tag.SURNAME: (Stage.OPENING, Stage.NAMED, Stage.RELATIVE),
    Tag.TITLE: (Stage.OPENING, Stage.LED, Stage.NAMED),
    Tag.FARM: (Stage.OPENING, Stage.NAMED),
    Tag.DITTO: (Stage.OPENING, Stage.NAMED),
    Tag.OTHER: (Stage.OPENING, Stage.LED, Stage.NAMED),
}
STATES = tuple(
    State(tag, sex, stage, ordinal)
    for tag in Tag
    for sex in ((FEMALE,) if tag == Tag.WIFE else (MALE, FEMALE) if tag in SEXED else ("",))
    for stage in _STAGES.get(tag, (None,))
    for ordinal in (("", FURTHER) if tag == Tag.GIVEN else ("",))
)
# A feature has one weight for each of these, and a state's score is the sum of those that describe it.
FACTORS = (*Tag, MALE, FEMALE, *Stage, FURTHER)


def states_of(labels: Sequence[tuple[Tag, str]]) -> list[State]:
    """The states that words of these tags and sexes pass through."""
    states: list[State] = []
    stage, before, given = Stage.OPENING, None, False
    for tag, sex in labels:
        if tag in RELATIVES:
            stage = Stage.RELATIVE
        elif stage == Stage.OPENING and tag == Tag.GIVEN:
            stage = Stage.TITLED if before == Tag.TITLE else Stage.NAMED
        elif stage == Stage.LED and given and tag not in NAMES:
            stage = Stage.NAMED
        known = _STAGES.get(tag)
        own = (stage if stage in known else Stage.NAMED) if known else None
        states.append(State(tag, sex, own, FURTHER if tag == before == Tag.GIVEN else ""))
        if stage == Stage.OPENING and tag in NAMES:
            stage = Stage.LED
        before, given = tag, given or tag == Tag.GIVEN
    return states
