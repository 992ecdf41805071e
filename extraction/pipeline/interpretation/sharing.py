"""Makes equal values one object. A thick book's entries have the same few reasons over and over."""

from collections.abc import Mapping
from typing import Any, Generic, TypeVar

from extraction.pipeline.interpretation.entries.drafts import Findings, Found

T = TypeVar("T")
V = TypeVar("V")


class SharedMappings(Generic[T, V]):
    """Call it with a mapping that nobody will change."""

    def __init__(self) -> None:
        self._first: dict[tuple[tuple[T, V], ...], Mapping[T, V]] = {}

    def __call__(self, mapping: Mapping[T, V]) -> Mapping[T, V]:
        return self._first.setdefault(tuple(mapping.items()), mapping)


def shared(findings: Findings[T]) -> Findings[T]:
    first: dict[tuple[Any, ...], Found[T]] = {}
    return {
        draft: first.setdefault((value, *inferred.items(), 0, *doubtful.items(), 0, *chances.items()), found)
        for draft, found in findings.items()
        for value, inferred, doubtful, chances in [found]
    }
