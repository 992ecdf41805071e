"""Doing one claimed job, and recording how it ended."""

import logging
import time
from functools import lru_cache

import cv2
from django.db import Error as DatabaseError
from django.db import connection
from django.utils.module_loading import import_string
from django_q.exceptions import TimeoutException

from extraction.causes import describe, is_full_disk
from extraction.jobs import states
from extraction.models import Job
from extraction.publishing.book import publish
from extraction.reading.geometries import GeometryError
from extraction.reading.opening import read_opening
from extraction.reading.readers import Reader, ReaderError, load_reader
from records.models import Document, Opening
from records.scans import ScanError, decode

logger = logging.getLogger(__name__)


def perform(job: Job, device: str = "cpu", threads: int | None = None) -> None:
    began = time.monotonic()
    try:
        if job.opening:
            _read(job, job.opening, device, threads)
        elif job.book:
            publish(job, job.book)
        else:
            import_string(job.function)()
            states.finish(job)
    except states.JobLostError:
        logger.info("Job %d was cancelled or taken over, so its result is not kept", job.pk)
    except (ScanError, ReaderError, GeometryError) as error:  # another try would end the same way
        states.fail(job, str(error), final=True)
    except (Exception, TimeoutException) as error:
        if isinstance(error, DatabaseError) and not connection.is_usable():
            connection.close()
        elif not is_full_disk(error):
            logger.exception("Job %d met an error", job.pk)
        states.fail(job, describe(error))
    else:
        logger.info("Finished %s in %.1f s", job, time.monotonic() - began)


def _read(job: Job, opening: Opening, device: str, threads: int | None) -> None:
    assert job.run is not None
    reader = _loaded(job.run.reader, device, threads)
    with opening.scan.open("rb") as file:
        scan = decode(file, opening.frame)
    cells = read_opening(scan, opening.image, reader)
    with states.finishing(job):
        job.run.documents.add(
            Document.objects.create(
                opening=opening, reader=reader.name, reader_version=reader.version, content=cells.to_bytes()
            )
        )


@lru_cache(maxsize=2)  # two requests that take turns may have different readers
def _loaded(name: str, device: str, threads: int | None) -> Reader:
    if threads:
        cv2.setNumThreads(threads)
    reader = load_reader(name, device, threads)
    logger.info("Loaded the reader %s (%s) on %s", name, reader.version, device)
    return reader
