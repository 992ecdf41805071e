"""Doing one claimed job, and recording how it ended."""

import logging
import time
from functools import lru_cache

import cv2
import numpy as np
from django.db import Error as DatabaseError
from django.db import connection
from django.utils.module_loading import import_string
from django_q.exceptions import TimeoutException
from psycopg.errors import AdminShutdown

from extraction.commands.causes import describe, is_full_disk
from extraction.jobs import states
from extraction.jobs.worker_options import Orders
from extraction.models import Job
from extraction.pipeline.layout.ink import to_grey
from extraction.pipeline.layout.methods import GeometryError, geometry_name, load_geometry
from extraction.pipeline.layout.template import Template
from extraction.pipeline.opening import read_opening
from extraction.pipeline.recognition.readers import Reader, ReaderError, load_reader
from extraction.publishing.book import publish
from records.domain.scans import ScanError, decode
from records.models import Opening

logger = logging.getLogger(__name__)


def perform(job: Job, orders: Orders) -> None:
    began = time.monotonic()
    try:
        if job.opening:
            _read(job, job.opening, orders)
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
        elif not (is_full_disk(error) or isinstance(error.__cause__, AdminShutdown)):
            logger.exception("Job %d met an error", job.pk)
        states.fail(job, describe(error))
    else:
        level = logging.INFO if orders.books is None else logging.DEBUG  # `add --wait` shows progress
        logger.log(level, "Finished %s in %.1f s", job, time.monotonic() - began)


def _read(job: Job, opening: Opening, orders: Orders) -> None:
    assert job.run is not None
    reader = _loaded(job.run.reader, orders.device, orders.threads)
    template = Template(to_grey(_scan(job.template.opening)), job.template.cells()) if job.template else None
    cells = read_opening(_scan(opening), opening.image, reader, load_geometry(template=template))
    with states.finishing(job):
        job.run.documents.remove(*job.run.documents.filter(opening=opening).only("pk"))
        job.run.documents.create(
            opening=opening,
            reader=reader.name,
            reader_version=reader.version,
            geometry=geometry_name(),
            content=cells.to_bytes(),
        )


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
