from collections.abc import Callable
from contextlib import nullcontext

from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.middleware.gzip import GZipMiddleware
from rest_framework.throttling import BaseThrottle

from records.models.books import outdated_books
from records.store.editions import for_each_edition, one_edition

View = Callable[[HttpRequest], HttpResponse]

LARGEST_PUBLIC_REQUEST = 2**20
RETRY_SECONDS = 60
TEXT_TYPES = ("text/", "json", "javascript", "+xml")


class CompressText(GZipMiddleware):
    """Compresses text only: scans and archives are packed already."""

    def process_response(self, request: HttpRequest, response: HttpResponseBase) -> HttpResponseBase:
        is_text = any(kind in response.get("Content-Type", "") for kind in TEXT_TYPES)
        if is_text and response.status_code != 206:  # a range counts the bytes before packing
            return super().process_response(request, response)
        return response


def limit_request_size(get_response: View) -> View:
    """Refuses large requests from all but staff. Django stores uploads before it asks who sent them."""

    def middleware(request: HttpRequest) -> HttpResponse:
        length = request.headers.get("Content-Length", "")
        if length.isdecimal() and float(length) > LARGEST_PUBLIC_REQUEST and not request.user.is_staff:
            message = "The request is larger than 1 MB. To upload a book, sign in as staff first."
            return HttpResponse(message, content_type="text/plain", status=413)
        return get_response(request)

    return middleware


@for_each_edition
def _is_outdated() -> bool:
    return outdated_books().exists()


def wait_for_upgrade(get_response: View) -> View:
    """Keeps the site shut while stored books have an earlier version's embargo bounds."""

    def middleware(request: HttpRequest) -> HttpResponse:
        with one_edition() if request.method in ("GET", "HEAD") else nullcontext():
            if not _is_outdated():
                return get_response(request)
        return HttpResponse(
            "Muutto is being upgraded. If that was cut short, `muutto serve` or `muutto worker` finishes it.",
            content_type="text/plain",
            status=503,
            headers={"Retry-After": str(RETRY_SECONDS), "Cache-Control": "no-store"},
        )

    return middleware


def client_address(request: HttpRequest) -> str:
    """The visitor's address as the API's rate limits see it: only MUUTTO_PROXIES proxies are believed."""
    return BaseThrottle().get_ident(request)  # type: ignore[arg-type]
