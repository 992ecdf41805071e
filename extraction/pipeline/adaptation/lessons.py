"""What a reader is to learn a book's hand from: a sample of its openings, with their pseudo-labels."""

from collections.abc import Callable, Collection, Container, Sequence
from pathlib import Path

from extraction.pipeline.adaptation.pseudo_labels import PseudoLabel, pseudo_labels
from extraction.pipeline.book import InterpretedBook
from extraction.pipeline.recognition.readers import BUILTIN
from extraction.pipeline.recognition.readers.builtin import MODEL_FILE
from extraction.pipeline.recognition.readers.choosing import SECOND_READING, model_folder, split_name
from records.domain.cells import OpeningCells
from records.domain.gazetteer import Gazetteer

MOST_OPENINGS = 40
FEWEST_LINES = 30
TOO_LITTLE = "Too little was read with confidence to learn the hand from, so the first reading was kept."

Interpret = Callable[[Sequence[OpeningCells]], InterpretedBook]


def student_of(reader: str) -> tuple[str, list[str]]:
    """The reader to train in place of this one, and the one to ask about its doubts, if any.

    Only the built-in kind can be trained. Any other stays on as the second reader.
    """
    first, *second = split_name(reader)
    return (first, second) if (model_folder(first) / MODEL_FILE).is_file() else (BUILTIN, [first])


def labeller_of(student: str, learned: Path | None, teacher: str, second: Sequence[str]) -> str:
    """The reader that reads the sample for a round's labels; none where the first reading will do."""
    if not (learned or teacher):
        return ""
    return SECOND_READING.join([str(learned or student), *([teacher] if teacher else second)])


def lessons(
    cells: Sequence[OpeningCells],
    read: Collection[int],
    interpret: Interpret,
    gazetteer: Gazetteer,
    teach: Callable[[int], OpeningCells] | None = None,
    corrected: Container[int] = (),
) -> dict[int, list[PseudoLabel]]:
    """Labels by position, for some of the openings that were `read` from scans; none if they are too few.

    The `corrected` come first, and the rest are spread over the book. `teach` reads one of them again.
    """
    tabled = [position for position in sorted(read) if cells[position].tables]
    sample = {
        *[position for position in tabled if position in corrected][:MOST_OPENINGS],
        *tabled[:: (len(tabled) - 1) // MOST_OPENINGS + 1 or 1],
    }
    book = interpret([teach(at) if teach and at in sample else own for at, own in enumerate(cells)])
    labels = pseudo_labels(book.cells, book.interpretation.entries, gazetteer)
    found = {position: labels[position] for position in sorted(sample)}
    return found if sum(map(len, found.values())) >= FEWEST_LINES else {}
