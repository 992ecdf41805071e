"""The only routes by which a scan, or a piece of one, reaches the public."""

import logging
from collections.abc import Callable

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.cache import get_conditional_response
from django.utils.translation import gettext as _
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_safe

from records.domain.scans import ScanError
from records.models import Opening
from records.pages import copies, crops
from records.store import visibility

log = logging.getLogger(__name__)

# A browser keeps the picture but asks before each use, so withdrawing a scan takes effect at once.
revalidated = cache_control(private=True, no_cache=True)


def scan_notice(request: HttpRequest, opening: Opening) -> str:
    """Why this visitor is not shown the scan; empty if they are."""
    if visibility.can_see_scan(request.user, opening):
        return ""
    if not opening.scan:
        return _("Only the text of this opening was brought here, without its scan.")
    if not opening.book.scans_public:
        return _("The scans of this book are not public here.")
    return _("The scan is not shown, because this opening may hold entries that are too recent to be public.")


@require_safe
@revalidated
def row(request: HttpRequest, pk: int, part: int) -> HttpResponse:
    records = visibility.visible_records(request.user, duplicates=True).select_related("opening")
    record = get_object_or_404(records, pk=pk)
    if not 1 <= part <= len(record.boxes):
        raise Http404
    opening, box = record.opening, tuple(record.boxes[part - 1])
    if crops.with_margin(opening, box) is None:
        raise Http404
    return _jpeg(request, opening, crops.version(opening, box), lambda: crops.cut(request, opening, box))


@require_safe
@revalidated
def scan(request: HttpRequest, pk: int) -> HttpResponse:
    opening = get_object_or_404(Opening, pk=pk)
    return _jpeg(request, opening, copies.version(opening), lambda: copies.whole(request, opening))


@require_safe
@revalidated
def thumbnail(request: HttpRequest, pk: int) -> HttpResponse:
    opening = get_object_or_404(Opening.with_removed, pk=pk)  # staff choose among those by their pictures
    return _jpeg(request, opening, copies.version(opening), lambda: copies.thumbnail(request, opening))


def _jpeg(request: HttpRequest, opening: Opening, version: str, draw: Callable[[], bytes]) -> HttpResponse:
    if not visibility.can_see_scan(request.user, opening):
        raise Http404
    etag = f'"{version}"'
    try:
        response = get_conditional_response(request, etag) or HttpResponse(draw(), content_type="image/jpeg")
    except (FileNotFoundError, ScanError) as error:
        log.error("The scan of opening %s (%s) cannot be shown: %s", opening.pk, opening.image, error)
        raise Http404 from error
    response["ETag"] = etag
    return response
