"""The interface of every reader."""

import hashlib
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Protocol

import numpy as np

from records.domain.cells import Line

VERSION_DIGITS = 12


class ReaderError(Exception):
    """A reader cannot be used. The message names it and the cause."""


class Reader(Protocol):
    @property
    def name(self) -> str:
        """What `load_reader` was given."""

    @property
    def version(self) -> str:
        """A hash of the weights, since a name can come to mean another model."""

    def read(self, crops: Sequence[np.ndarray]) -> list[Line]:
        """Read grey uint8 images of one line each, dark on white and of any size, in order."""


def hash_files(paths: Iterable[Path]) -> str:
    digest = hashlib.sha256()
    for path in paths:
        with path.open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()[:VERSION_DIGITS]
