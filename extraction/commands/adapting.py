"""`extract --adapt`: learning a book's hand, and reading the book again."""

import shutil
from argparse import ArgumentParser
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from extraction.commands.console import progress, say
from extraction.commands.scan_reader import Book, ScanReader
from extraction.pipeline.adaptation.comparison import better_reading
from extraction.pipeline.adaptation.lessons import TOO_LITTLE, labeller_of, lessons, student_of
from extraction.pipeline.book import InterpretedBook, interpret_book
from extraction.pipeline.inputs.books import BookFiles
from extraction.pipeline.inputs.errors import InputError
from extraction.pipeline.recognition.readers.builtin import MODEL_FILE
from extraction.pipeline.recognition.readers.choosing import SECOND_READING, model_folder, settle_reader
from records.domain.cells import OpeningCells
from records.domain.gazetteer import load

if TYPE_CHECKING:
    from extraction.training.reader.adapting import ToLearn


def add_adapting_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--adapt", action="store_true", help="learn each book's hand, and read it again")
    parser.add_argument("--teacher", metavar="READER", help="with --adapt: a stronger reader to learn from")


class Adaptation:
    def __init__(self, scans: ScanReader, teacher: str | None, keep: Path | None) -> None:
        """With `keep`, each book's reader is saved in a folder there. What is missing is found at once."""
        try:
            from extraction.training.reader import adapting
        except ImportError as error:
            raise InputError(f"--adapt needs {error.name}: pip install 'muutto[train]'") from error
        self._training, self._scans, self._keep = adapting, scans, keep
        self._teacher = settle_reader(teacher)[0] if teacher else ""

    def improve(self, book: BookFiles, first: Book, read: Collection[int]) -> Book:
        """The book's cells, with the columns that read better once its hand is learned."""
        if not read:
            return first
        openings, cells, scans = list(first), list(first.values()), self._scans

        def interpret(cells: Sequence[OpeningCells]) -> InterpretedBook:
            return interpret_book(cells, [one.years for one in openings], book.facts, load(), embargo=False)

        student, second = student_of(scans.reader.name)

        def to_learn(learned: Path | None) -> list["ToLearn"]:
            labeller = labeller_of(student, learned, self._teacher, second)
            reading = scans.with_reader(labeller)

            def teach(at: int) -> OpeningCells:
                return reading.start(openings[at], "", [cells[at].orientation])()

            labels = lessons(cells, read, interpret, load(), teach if labeller else None)
            return self._training.cut_lessons(labels, cells, lambda at: openings[at].decode())

        with TemporaryDirectory() as rounds:
            start = model_folder(student) / MODEL_FILE
            if not (folder := self._training.adapt(start, to_learn, Path(rounds), scans.device, _counted)):
                say(f"{book.title}: {TOO_LITTLE}")
                return first
            adapted, again = scans.with_reader(SECOND_READING.join([str(folder), *second])), dict(first)
            with progress(len(read), " openings", desc="Reading again") as bar:
                started = {
                    at: adapted.start(openings[at], "", [cells[at].orientation]) for at in sorted(read)
                }
                for position, result in started.items():
                    again[openings[position]] = result()
                    bar.update()
            comparison = better_reading(cells, list(adapted.start_mending(again, read)().values()), interpret)
            say(f"{book.title}: {comparison}")
            if self._keep and comparison.kept:
                self._save(folder, self._keep / book.slug)
        return dict(zip(openings, comparison.cells, strict=True))

    def _save(self, trained: Path, folder: Path) -> None:
        if (folder / MODEL_FILE).exists():
            say(f"{folder} already holds a reader, so the new one was not saved.")
        else:
            shutil.copytree(trained, folder, dirs_exist_ok=True)
            say(f"Use its reader with --reader {folder}")


def _counted(steps: range, number: int) -> Iterator[int]:
    with progress(len(steps), " steps", desc=f"Learning the hand, round {number}") as bar:
        for step in steps:
            yield step
            bar.update()
