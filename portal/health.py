"""`/health/` for load balancers: can this process serve? `/health/full/` for monitors: does all work?"""

import logging
from collections.abc import Callable

from django.conf import settings
from django.db import Error, connection, transaction
from django.http import HttpRequest, HttpResponse, JsonResponse

from extraction.models import Worker
from extraction.models.jobs import Queue
from portal.middleware import View
from records.models import Opening
from records.store.disk import database_disk_is_full, is_full, means_full

logger = logging.getLogger(__name__)
Check = Callable[[], bool]


def database() -> bool:
    with connection.cursor() as cursor:
        cursor.execute("SELECT 1")
    return True


def storage() -> bool:
    """The newest scan is there, which it is not when a mount has gone or a bucket's key has expired."""
    newest = Opening.objects.exclude(scan="").order_by("-pk").first()
    return newest is None or newest.scan.storage.exists(str(newest.scan))


def disk() -> bool:
    """There is room for the data folder, the scans and the database."""
    if database_disk_is_full() or is_full(settings.DATA_FOLDER) or is_full(settings.MEDIA_ROOT):
        return False
    try:
        with transaction.atomic(), connection.cursor() as cursor:  # the only way to ask a server elsewhere
            cursor.execute("CREATE TEMPORARY TABLE room AS SELECT 1")
            transaction.set_rollback(True)
    except Error as error:  # any other fault is the database's
        return not means_full(error)
    return True


def workers() -> bool:
    return all(Worker.objects.serving(queue).exists() for queue in Queue.values)


CHECKS: dict[str, list[Check]] = {"/health": [database], "/health/full": [database, storage, disk, workers]}


def answer_health(get_response: View) -> View:
    """Middleware that answers probes, which come over plain HTTP and by any host name."""

    def middleware(request: HttpRequest) -> HttpResponse:
        checks = CHECKS.get(request.path.removesuffix("/"))
        return _report(checks) if checks else get_response(request)

    return middleware


def _report(checks: list[Check]) -> JsonResponse:
    results = {check.__name__: _passes(check) for check in checks}
    well = all(results.values())
    detail = {} if results.get("disk", True) else {"detail": "The disk is full."}
    return JsonResponse(
        {"status": "ok" if well else "failing", **results, **detail},
        status=200 if well else 503,
        headers={"Cache-Control": "no-store"},
    )


def _passes(check: Check) -> bool:
    try:
        return check()
    except Exception as error:  # any failure is the answer; its cause is for the log, not the public
        logger.error("The health check of %s failed: %s", check.__name__, error)
        return False
