"""The functions that workers run for a book. Waiting jobs hold their dotted names, so they must stay here."""

import logging
from functools import lru_cache

import cv2
import numpy as np

from extraction.jobs import states
from extraction.jobs.worker_options import current_options
from extraction.pipeline.book import read_cells
from extraction.pipeline.layout.ink import to_grey
from extraction.pipeline.layout.methods import layout_method
from extraction.pipeline.layout.template import Template
from extraction.pipeline.orienting import RECENT_SCANS
from extraction.pipeline.recognition.readers import Reader, load_reader
from extraction.pipeline.recognition.readers.choosing import LEFT_TO_WORKER, settle_default
from extraction.publishing.book import publish
from records.domain.cells import orientation_in
from records.domain.orientation import Orientation
from records.domain.scans import decode
from records.models import Book, Document, Opening, Run

logger = logging.getLogger(__name__)


def read_scan(book_id: int, run_id: int, opening_id: int, template_id: int | None = None) -> None:
    """Read an opening with its run's reader. A template is a neighbour whose columns it should have."""
    run, opening = Run.objects.get(pk=run_id), Opening.objects.get(pk=opening_id, book=book_id)
    reader = _loaded(_settled_reader(run), current_options.get().device, current_options.get().threads)
    neighbour = Document.objects.get(pk=template_id) if template_id else None
    template = Template(to_grey(_scan(neighbour.opening)), neighbour.cells()) if neighbour else None
    cells = read_cells(_scan(opening), opening.image, reader, template, earlier=_orientations(run))
    with states.finishing():
        run.documents.remove(*run.documents.filter(opening=opening).only("pk"))
        run.documents.create(
            opening=opening,
            reader=reader.name,
            reader_version=reader.version,
            geometry=layout_method(),
            content=cells.to_bytes(),
        )


def publish_book(book_id: int, run_id: int | None = None) -> None:
    publish(Book.objects.get(pk=book_id), run_id)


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
        return decode(file, opening.frame)


@lru_cache(maxsize=2)  # two requests that take turns may have different readers
def _loaded(name: str, device: str, threads: int | None) -> Reader:
    if threads:
        cv2.setNumThreads(threads)
    reader = load_reader(name, device, threads)
    logger.info("Loaded the reader %s (%s) on %s", name, reader.version, device)
    return reader
