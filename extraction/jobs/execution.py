"""Calling a claimed job's function, and recording how it ended."""

import logging
import time

from django.db import Error as DatabaseError
from django.db import connection
from django.utils.module_loading import import_string
from django_q.exceptions import TimeoutException
from psycopg.errors import AdminShutdown

from extraction.jobs import states
from extraction.jobs.failures import describe
from extraction.jobs.worker_options import WorkerOptions, current_options
from extraction.models import Job
from extraction.pipeline.layout.methods import LayoutError
from extraction.pipeline.recognition.readers import ReaderError
from records.domain.scans import ScanError
from records.store.disk import means_full

logger = logging.getLogger(__name__)


def execute(job: Job, options: WorkerOptions) -> None:
    began = time.monotonic()
    current_options.set(options)
    try:
        with states.doing(job):
            import_string(job.function)(*job.args, **job.keywords)
        level = logging.DEBUG if options.temporary else logging.INFO  # `add --wait` shows progress
        logger.log(level, "Finished %s in %.1f s", job, time.monotonic() - began)
    except states.JobLostError:
        logger.info("Job %d was cancelled or taken over, so its result is not kept", job.pk)
    except (ReaderError, LayoutError) as error:  # another machine may have what this one lacks
        states.decline(job, str(error))
    except ScanError as error:  # another try would end the same way
        states.fail(job, str(error), final=True)
    except (Exception, TimeoutException) as error:
        if isinstance(error, DatabaseError) and not connection.is_usable():
            connection.close()
        elif not (means_full(error) or isinstance(error.__cause__, AdminShutdown)):
            logger.exception("Job %d met an error", job.pk)
        states.fail(job, describe(error))
