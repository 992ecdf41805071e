"""Made-up cell text, and made-up hands to write it."""

from extraction.training.handwriting.hands import Penmanship
from extraction.training.handwriting.texts import CellTexts, Language, TextKind
from extraction.training.handwriting.writing import Hand, Writing

__all__ = ["CellTexts", "Hand", "Language", "Penmanship", "TextKind", "Writing"]
