"""The standard words for a person's place in a household. This module needs no Django."""

from enum import StrEnum


class Relation(StrEnum):
    """To the head of the household. Somebody who moves alone is a head."""

    HEAD = "head"
    WIFE = "wife"
    CHILD = "child"
    OTHER = "other"


class Marital(StrEnum):
    UNMARRIED = "unmarried"
    MARRIED = "married"
    WIDOWED = "widowed"
    DIVORCED = "divorced"
