"""Plain answers for two failures that any view can meet: its book has just gone, or the disk is full."""

import logging

from django.core.exceptions import ObjectDoesNotExist
from django.db import DatabaseError
from django.http import HttpRequest, HttpResponse
from django.utils.deprecation import MiddlewareMixin
from django.utils.translation import gettext as _
from psycopg.errors import DeadlockDetected, ForeignKeyViolation

from records.api.limits import refusal
from records.store import disk

logger = logging.getLogger(__name__)


class ExplainMishaps(MiddlewareMixin):
    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if disk.means_full(error):
            status, message = 503, _("The server's disk is full, so this could not be done. Try again later.")
        elif _lost_a_race(error):
            status, message = 409, _("Somebody has just deleted or changed what this page is about.")
        else:
            return None
        logger.warning("%s %s was not completed.", request.method, request.path, exc_info=error)
        return refusal(request, status, message)


def _lost_a_race(error: Exception) -> bool:
    """Whether a row that was just read is gone, or the database broke off one of two rival changes."""
    return (
        isinstance(error, ObjectDoesNotExist)
        or isinstance(error.__cause__, ForeignKeyViolation | DeadlockDetected)
        or (type(error) is DatabaseError and "did not affect any rows" in str(error))
    )
