"""Keeps the site shut while stored books still have an earlier version's embargo bounds."""

from django.http import HttpRequest, HttpResponse

from portal.middleware import View
from records.models.books import outdated_books

RETRY_SECONDS = 60


def wait_for_upgrade(get_response: View) -> View:
    """Middleware. `muutto serve` upgrades first, but another server or a restore may not have finished."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if not outdated_books().exists():
            return get_response(request)
        return HttpResponse(
            "Muutto is being upgraded. If that was cut short, `muutto serve` or `muutto worker` finishes it.",
            content_type="text/plain",
            status=503,
            headers={"Retry-After": str(RETRY_SECONDS), "Cache-Control": "no-store"},
        )

    return middleware
