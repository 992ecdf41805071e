"""The functions that workers run for a book. Waiting jobs hold their dotted names, so they must stay here."""

import logging
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory

import cv2
import numpy as np
from django.contrib.auth.models import User

from extraction.jobs import learned_readers, states
from extraction.jobs.runs import ReaderChoice, refresh, start_run
from extraction.jobs.worker_options import current_options
from extraction.models import Job
from extraction.pipeline.adaptation.lessons import TOO_LITTLE, labeller_of, lessons, student_of
from extraction.pipeline.book import read_cells
from extraction.pipeline.layout.methods import layout_method
from extraction.pipeline.layout.template import Template
from extraction.pipeline.opening import read_drawn_cells
from extraction.pipeline.orienting import RECENT_SCANS
from extraction.pipeline.processes import allowing, usable_processes
from extraction.pipeline.recognition.readers import Reader, ReaderError, load_reader
from extraction.pipeline.recognition.readers.builtin import MODEL_FILE
from extraction.pipeline.recognition.readers.choosing import (
    LEFT_TO_WORKER,
    SECOND_READING,
    model_folder,
    settle_default,
)
from extraction.publishing.adapting import PublishedReading, keep_what_is_better
from extraction.publishing.amending import amend
from extraction.publishing.book import publish
from extraction.review.correcting import refresh_filmings
from records.domain.cells import OpeningCells, orientation_in
from records.domain.orientation import Orientation
from records.domain.repairs.repair import Kind
from records.domain.scans import decode
from records.models import Book, Correction, Document, Opening, Run
from records.store.corrections import Corrections
from records.store.gazetteer import current_gazetteer

logger = logging.getLogger(__name__)


def read_scan(book_id: int, run_id: int, opening_id: int, template_id: int | None = None) -> None:
    """Read an opening with its run's reader. A template is a neighbour whose columns it should have."""
    run, opening = Run.objects.get(pk=run_id), Opening.with_removed.get(pk=opening_id, book=book_id)
    reader = _loaded(_settled_reader(run), current_options.get().device, current_options.get().threads)
    neighbour = Document.objects.get(pk=template_id) if template_id else None
    template = Template(_scan(neighbour.opening), neighbour.cells()) if neighbour else None
    cells = read_cells(
        _scan(opening),
        opening.image,
        reader,
        template,
        earlier=_orientations(run),
        device=current_options.get().device,
    )
    with states.finishing():
        run.documents.remove(*run.documents.filter(opening=opening).only("pk"))
        run.documents.create(
            opening=opening,
            reader=run.reader,
            reader_version=reader.version,
            geometry=layout_method(),
            content=replace(cells, reader=run.reader).to_bytes(),
        )


def read_repair(book_id: int, opening_id: int, correction_id: int) -> None:
    """Read the cells that a repair made, and keep their text with it."""
    repair = Correction.objects.filter(
        pk=correction_id, opening__book=book_id, state=Correction.State.STANDING
    ).first()
    document = Opening.with_removed.get(pk=opening_id).published_document()
    if not (repair and document) or (document.imported and repair.kind == Kind.COLUMNS):  # it is transcribed
        return
    if not (unread := Corrections([opening_id]).over(document).unread.get(correction_id)):
        return
    reader = _loaded(
        "builtin" if document.imported else learned_readers.or_builtin(document.reader),
        current_options.get().device,
        current_options.get().threads,
    )
    grey = Orientation(repair.orientation).upright(_scan(document.opening))
    read = [cell for table, cells in unread for cell in read_drawn_cells(grey, table, cells, reader)]
    repair.repair = replace(repair.repair, read=tuple(read))
    with states.finishing():
        repair.save(update_fields=["detail"])
        refresh_filmings([opening_id])


def amend_record(book_id: int, opening_id: int, address: list[int]) -> None:
    """Show a corrected cell in its record, or else have the book interpreted without delay."""
    opening, (table, row, column) = Opening.objects.filter(pk=opening_id, book=book_id).first(), address
    if not (opening and amend(opening, (table, row, column))):
        refresh([book_id])


def publish_book(book_id: int, run_id: int | None = None) -> None:
    run = Run.objects.filter(pk=run_id or 0, state=Run.State.WORKING).first()
    if run and learned_readers.stored_file(run.reader):
        keep_what_is_better(run)
    # With nothing else to do, the cores of the other workers are free.
    alone = Job.objects.unfinished()[:2].count() == 1
    with allowing(usable_processes() if alone else 1):
        publish(Book.objects.get(pk=book_id), run_id)


def learn_hand(book_id: int, teacher: str = "", author_id: int | None = None) -> None:
    """Train a reader on the book's published reading, and start a run that reads the book with it."""
    if Run.objects.filter(book=book_id, state=Run.State.WORKING).exists():
        states.postpone()
        return
    published = PublishedReading.of(Book.objects.get(pk=book_id))
    if not published.read:
        return
    reader = _trained_on(published, teacher)
    read = [published.documents[position].opening for position in published.read] if reader else []
    with states.finishing():
        author = User.objects.filter(pk=author_id or 0).first()
        run = start_run(published.book, read=read, reader=ReaderChoice(reader), author=author)
        Run.objects.filter(pk=run.pk).update(notice="" if reader else TOO_LITTLE)


def _trained_on(published: PublishedReading, teacher: str) -> str:
    """The name of the new reader, which is stored; or nothing if there is too little to learn from."""
    try:
        from extraction.training.reader import adapting
    except ImportError as error:
        raise ReaderError(f"learning a hand needs {error.name}: pip install 'muutto[train]'") from error
    cells, device, threads = published.cells(), current_options.get().device, current_options.get().threads
    openings, corrected = [document.opening for document in published.documents], published.corrected
    with (
        learned_readers.fetched(learned_readers.or_builtin(published.reader)) as reader,
        TemporaryDirectory() as folder,
    ):
        student, second = student_of(reader)

        def to_learn(learned: Path | None) -> list[adapting.ToLearn]:
            labeller = labeller_of(student, learned, teacher, second)
            reading = load_reader(labeller, device, threads) if labeller else None

            def teach(at: int) -> OpeningCells:
                assert reading
                scan, earlier = _scan(openings[at]), [cells[at].orientation]
                return read_cells(scan, cells[at].image, reading, None, earlier=earlier, device=device)

            labels = lessons(
                cells,
                published.read,
                published.interpret,
                current_gazetteer(),
                teach if reading else None,
                corrected,
            )
            return adapting.cut_lessons(labels, cells, lambda at: _scan(openings[at]))

        start = model_folder(student) / MODEL_FILE
        learned = adapting.adapt(start, to_learn, Path(folder), device, threads=threads)
        return SECOND_READING.join([learned_readers.store(learned / MODEL_FILE), *second]) if learned else ""


def _settled_reader(run: Run) -> str:
    """The run's reader. Of the workers that try to download the default, the first to finish decides."""
    if run.notice == LEFT_TO_WORKER:
        name, notice = settle_default()
        Run.objects.filter(pk=run.pk, notice=LEFT_TO_WORKER).update(reader=name, notice=notice or "")
        run.refresh_from_db()
    return run.reader


def _orientations(run: Run) -> list[Orientation]:
    """Of the scans that the run read last, in that order."""
    latest = run.documents.filter(imported=False).order_by("-pk").values_list("content", flat=True)
    return [orientation_in(bytes(content)) for content in latest[:RECENT_SCANS]][::-1]


def _scan(opening: Opening) -> np.ndarray:
    with opening.scan.open("rb") as file:
        return decode(file, opening.frame, grey=True)


@lru_cache(maxsize=2)  # two requests that take turns may have different readers
def _loaded(name: str, device: str, threads: int | None) -> Reader:
    if threads:
        cv2.setNumThreads(threads)
    with learned_readers.fetched(name) as local:
        reader = load_reader(local, device, threads)
    logger.info("Loaded the reader %s (%s) on %s", name, reader.version, device)
    return reader
