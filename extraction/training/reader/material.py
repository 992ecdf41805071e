"""What a reader learns from."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from extraction.training.handwriting import Penmanship
from extraction.training.handwriting.name_list import NameList
from extraction.training.reader.figures import Digits
from extraction.training.reader.letter_cutting import Letters
from extraction.training.reader.lines import LabelledLine


@dataclass(frozen=True)
class Material:
    """Real lines, and what synthetic ones are made of."""

    real: Sequence[LabelledLine]
    penmanship: Penmanship = field(default_factory=Penmanship)
    transcriptions: Sequence[str] = ()
    real_share: float = 0.35
    writers: Sequence[Letters] = ()
    names: NameList | None = None
    digits: Digits = field(default_factory=dict)
