"""How a file is turned down."""

from dataclasses import dataclass


class InputError(ValueError):
    """A file or an option cannot be used. The message is for the person who gave it."""


@dataclass(frozen=True, slots=True)
class Refusal:
    path: str
    cause: str

    def __str__(self) -> str:
        return f"{self.path}: {self.cause}"
