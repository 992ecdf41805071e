"""Which way a move goes, seen from the parish that kept the book."""

from enum import StrEnum


class Direction(StrEnum):
    IN = "in"
    OUT = "out"
