"""Who moves with whom: what kind of party a household is."""

from collections.abc import Collection
from enum import StrEnum

from records.domain.people import Relation


class Company(StrEnum):
    ALONE = "alone"
    COUPLE = "couple"
    CHILDREN = "children"
    GROUP = "group"  # several, who are related otherwise or whose relations are not written


def company_of(relations: Collection[str], persons: int) -> Company:
    """`relations` are those of the people who are named, and `persons` counts the unnamed too."""
    size = max(persons, len(relations))
    if size == 1:
        return Company.ALONE
    if Relation.CHILD in relations:
        return Company.CHILDREN
    return Company.COUPLE if size == 2 and Relation.WIFE in relations else Company.GROUP
