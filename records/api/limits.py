"""Keeps one visitor from stalling the rest, on every public route. Staff have no limits but the slots."""

import threading
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from ipaddress import ip_address, ip_network

from django.conf import settings
from django.db import Error, OperationalError, connection
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.http.response import HttpResponseBase
from django.shortcuts import render
from django.utils.cache import patch_cache_control
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _
from psycopg.errors import QueryCanceled
from rest_framework.throttling import BaseThrottle

from records.models import Allowance
from records.store import disk
from records.store.visibility import sees_everything

SLOW_SECONDS = 2
REQUESTS_PER_SLOW_SECOND = 5  # a slow request counts as many
REPORTS_A_LIMIT = 30  # a process tells the others of a visitor's first request, and then so often
DOWNLOADS_PER_VISITOR = 2
RETRY_SECONDS = 30
DOWNLOAD_LOCKS = 0x646F776E


@dataclass
class _Count:
    """A visitor's requests this minute, as far as this process knows."""

    used: int = 0
    unreported: int = 0
    reported: bool = False


_counted_here: dict[int, dict[str, _Count]] = {}
_counting = threading.Lock()


class Busy(Exception):
    """No download slot is free."""


class VisitorLimits:
    """Middleware for the rate limit and the statement timeout."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponseBase]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        response = self.get_response(request)
        if began := request.META.get("muutto.limited_since"):
            with suppress(Error):  # the answer is ready, even if the database has gone since
                limit_statements(None)
                if (seconds := time.monotonic() - began) > SLOW_SECONDS:
                    _spend(request, round(seconds * REQUESTS_PER_SLOW_SECOND))
        elif request.resolver_match and sees_everything(request.user):
            patch_cache_control(response, private=True)  # it may hold records under embargo
        return response

    def process_view(self, request: HttpRequest, *_view: object) -> HttpResponse | None:
        if sees_everything(request.user):
            return None
        if not _spend(request, 1):
            message = _("Too many requests: the limit is %(most)d a minute. Wait a moment and try again.")
            wait = 60 - int(time.time()) % 60
            return refusal(request, 429, message % {"most": settings.MUUTTO_REQUESTS_PER_MINUTE}, wait)
        limit_statements(settings.MUUTTO_QUERY_SECONDS)
        request.META["muutto.limited_since"] = time.monotonic()
        return None

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if isinstance(error, Busy):
            return refusal(request, 429, _("Too many downloads are running. Try again in a moment."))
        if isinstance(error, OperationalError) and isinstance(error.__cause__, QueryCanceled):
            return refusal(
                request, 503, _("This took too long. Narrow it by parish or years, and try again.")
            )
        return None


def refusal(request: HttpRequest, status: int, message: str, wait: int = RETRY_SECONDS) -> HttpResponse:
    response: HttpResponse
    if "text/html" in request.headers.get("Accept", ""):
        response = render(request, "api/refusal.html", {"message": message}, status=status)
    else:
        response = JsonResponse({"detail": message}, status=status)
    response["Retry-After"] = wait
    return response


def limit_statements(seconds: float | None) -> None:
    """Sets this connection's statement timeout. None goes back to the database's own."""
    with connection.cursor() as cursor:
        if seconds is None:
            cursor.execute("RESET statement_timeout")
        else:
            cursor.execute("SELECT set_config('statement_timeout', %s, false)", [str(round(seconds * 1000))])


@contextmanager
def download_slot(request: HttpRequest) -> Iterator[None]:
    """Holds a download slot, or raises Busy. Slots are database locks, so a dead process holds none."""
    if not (slots := settings.MUUTTO_DOWNLOADS):
        yield
        return
    visitor = int(_visitor(request)[:7], 16)
    with (
        _one_lock_of(visitor, min(DOWNLOADS_PER_VISITOR, max(1, slots - 1))),
        _one_lock_of(DOWNLOAD_LOCKS, slots),
    ):
        yield


@contextmanager
def _one_lock_of(group: int, size: int) -> Iterator[None]:
    with connection.cursor() as cursor:
        for slot in range(size):
            cursor.execute("SELECT pg_try_advisory_lock(%s, %s)", [group, slot])
            if cursor.fetchone()[0]:
                break
        else:
            raise Busy
    try:
        yield
    finally:
        with suppress(Error), connection.cursor() as cursor:  # a lost connection holds no lock
            cursor.execute("SELECT pg_advisory_unlock(%s, %s)", [group, slot])


def _visitor(request: HttpRequest) -> str:
    address = BaseThrottle().get_ident(request) or ""  # type: ignore[arg-type]
    with suppress(ValueError):
        parsed = ip_address(address)
        if parsed.version == 6:  # one household has a whole network of addresses
            address = str(parsed.ipv4_mapped or ip_network((parsed, 64), strict=False))
    return salted_hmac("visitor", address).hexdigest()


def _spend(request: HttpRequest, requests: int) -> bool:
    """Counts the requests, and tells whether the visitor is still within the limit."""
    if not settings.MUUTTO_REQUESTS_PER_MINUTE:
        return True
    visitor, minute, limit = _visitor(request), int(time.time()) // 60, settings.MUUTTO_REQUESTS_PER_MINUTE
    with _counting:
        if minute not in _counted_here:
            _counted_here.clear()
        own = _counted_here.setdefault(minute, defaultdict(_Count))[visitor]
        own.used += requests
        own.unreported += requests
        if own.reported and own.unreported < limit // REPORTS_A_LIMIT:
            return own.used <= limit
        news, own.unreported, own.reported = own.unreported, 0, True
    # PostgreSQL stops when its log has no room, so it is not written to once the disk is nearly full.
    if not disk.database_disk_is_full() and (used := _count_in_database(visitor, minute, news)):
        own.used = used + own.unreported
    return own.used <= limit


def _count_in_database(visitor: str, minute: int, requests: int) -> int | None:
    """Adds to a visitor's count atomically. DRF's throttles read and then write, and lose counts."""
    try:
        with connection.cursor() as cursor:
            cursor.execute(
                """INSERT INTO records_allowance AS old (visitor, minute, used) VALUES (%s, %s, %s)
                   ON CONFLICT (visitor) DO UPDATE SET minute = excluded.minute,
                       used = excluded.used + CASE WHEN old.minute = excluded.minute THEN old.used ELSE 0 END
                   RETURNING used, set_config('synchronous_commit', 'off', true)""",
                [visitor, minute, requests],
            )
            used: int = cursor.fetchone()[0]
        if used == requests:
            Allowance.objects.filter(minute__lt=minute - 1).delete()
    except Error as error:
        if disk.means_full(error):
            return None
        raise
    return used
