"""Keeps the public's pages and API answers in memory until anything in the collection changes."""

import gzip
import hashlib
from collections.abc import Callable

import msgspec
from django.contrib.messages import get_messages
from django.db import connection
from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.middleware.gzip import re_accepts_gzip
from django.utils import timezone
from django.utils.cache import patch_vary_headers
from django.utils.translation import get_language

from records.pages.shelf import Shelf
from records.store.editions import APPS, current_edition
from records.store.visibility import last_public_year

KEY = "muutto.page_key"
MODULES = (*(f"{app}." for app in APPS), "portal.pages")  # whose views read only the collection
KINDS = ("text/html", "application/json")
LARGEST_BYTES = 2**21
PACKING = 3  # the highest of gzip's quick levels
SHELF = Shelf(size=2**27, places=2**17)


class KeepPublicPages:
    """Middleware. Whoever is signed in gets no kept page, and leaves none."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponseBase]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        response = self.get_response(request)
        if (
            (key := request.META.get(KEY))
            and isinstance(response, HttpResponse)
            and _suits_all(request, response)
        ):
            packed = gzip.compress(response.content, PACKING, mtime=0)
            SHELF.put(key, msgspec.msgpack.encode((packed, dict(response.headers))))
            if _takes_gzip(request):
                _send_packed(response, packed)
        return response

    def process_view(self, request: HttpRequest, view: Callable, *_: object) -> HttpResponse | None:
        is_public = request.method == "GET" and not request.user.is_authenticated
        # Inside a transaction, the edition says nothing of what that has changed.
        if not (is_public and view.__module__.startswith(MODULES)) or connection.in_atomic_block:
            return None
        if len(get_messages(request)):  # type: ignore[arg-type]
            return None
        # The edition is read first, so a page is never older than the edition that it is kept under.
        state = current_edition(), timezone.localdate(), last_public_year()
        asked = request.build_absolute_uri(), get_language(), request.headers.get("Accept")
        key = hashlib.sha256(repr((state, asked)).encode()).digest()
        if kept := SHELF.get(key):
            packed, headers = msgspec.msgpack.decode(kept)
            if _takes_gzip(request):
                return _send_packed(HttpResponse(headers=headers), packed)
            return HttpResponse(gzip.decompress(packed), headers=headers)
        request.META[KEY] = key
        return None


def _takes_gzip(request: HttpRequest) -> bool:
    return bool(re_accepts_gzip.search(request.headers.get("Accept-Encoding", "")))


def _send_packed(response: HttpResponse, packed: bytes) -> HttpResponse:
    response.content, response["Content-Encoding"] = packed, "gzip"
    patch_vary_headers(response, ["Accept-Encoding"])
    return response


def _suits_all(request: HttpRequest, response: HttpResponse) -> bool:
    personal = response.cookies or "Cache-Control" in response or request.META.get("CSRF_COOKIE_NEEDS_UPDATE")
    return (
        response.status_code == 200
        and response.get("Content-Type", "").startswith(KINDS)
        and len(response.content) <= LARGEST_BYTES
        and not personal
    )
