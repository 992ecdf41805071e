"""A whole selection as a file.

It is sent as it is read. An error on the way breaks the connection before the last chunk,
so a client sees a failed download and never a short file.
"""

import zlib
from collections.abc import Generator, Iterator
from contextlib import closing

from django.conf import settings
from django.db.models import F
from django.http import HttpRequest, StreamingHttpResponse
from django.utils.cache import patch_vary_headers
from django.utils.http import content_disposition_header
from django.utils.translation import gettext as _
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request

from records.api.base import PublicView
from records.api.limits import download_slot, limit_statements
from records.api.schema import PROBLEMS, parameters_of
from records.domain.columns import RECORD_COLUMNS
from records.exports.batches import batches
from records.exports.formats import FORMATS, Format
from records.filters.parameters import BadParameters
from records.filters.records import RecordFilters
from records.filters.selection import Selection
from records.models.records import YEAR_ORDER

GZIP_WINDOW = 16 + zlib.MAX_WBITS


class Download(PublicView):
    @extend_schema(
        summary="Download every record of a selection",
        tags=["records"],
        parameters=parameters_of(RecordFilters),
        responses={
            **{(200, kind.content_type.partition(";")[0]): OpenApiTypes.BINARY for kind in FORMATS.values()},
            **PROBLEMS,
        },
    )
    def get(self, request: Request, format: str) -> StreamingHttpResponse:
        selection, kind = Selection(request.GET, request.user), FORMATS[format]
        if kind.most_rows and not selection.count(kind.most_rows).exact:
            message = _("Excel opens at most %(most)d rows. Narrow the selection, or take the plain CSV.")
            raise BadParameters({"format": [message % {"most": kind.most_rows}]})
        name = "-".join(["muutto", *selection.values.get("parish", [])[:3], "records"])
        pieces = _pieces(selection, kind)
        if format == "parquet":
            return send(request, pieces, kind.content_type, f"{name}.{format}")
        return send_text(request, pieces, kind.content_type, f"{name}.{format}")


def send_text(
    request: HttpRequest, pieces: Generator[bytes], content_type: str, name: str
) -> StreamingHttpResponse:
    """As `send`, and packed for a client that can unpack it."""
    packed = "gzip" in request.headers.get("Accept-Encoding", "")
    response = send(request, _packed(pieces) if packed else pieces, content_type, name)
    patch_vary_headers(response, ["Accept-Encoding"])
    if packed:
        response["Content-Encoding"] = "gzip"
    return response


def send(
    request: HttpRequest, pieces: Iterator[bytes], content_type: str, name: str
) -> StreamingHttpResponse:
    """Streams the pieces while holding a download slot. Raises Busy."""

    def in_slot() -> Iterator[bytes]:
        with download_slot(request):
            yield b""
            if request.method != "HEAD":
                yield from pieces

    stream = in_slot()
    next(stream)  # takes the slot now, while a refusal can still be sent; closing the response frees it
    headers = {"Content-Disposition": content_disposition_header(True, name), "X-Accel-Buffering": "no"}
    return StreamingHttpResponse(stream, content_type=content_type, headers=headers)


def _packed(pieces: Generator[bytes]) -> Iterator[bytes]:
    """Gzips at the quickest level: at the middleware's, packing takes longer than all the rest."""
    packer = zlib.compressobj(level=1, wbits=GZIP_WINDOW)
    with closing(pieces):
        yield from filter(None, map(packer.compress, pieces))
    yield packer.flush()


def _pieces(selection: Selection, kind: Format) -> Generator[bytes]:
    # With words, the index finds the records and they are sorted; it must not be tempted to read all by id.
    by_id = F("id") + 0 if selection.search else F("id")
    order = [YEAR_ORDER, by_id] if selection.values.get("order") == "year" else [by_id]
    limit_statements(60 * settings.MUUTTO_DOWNLOAD_MINUTES)
    try:
        with closing(batches(selection.records().order_by(*order), RECORD_COLUMNS)) as tables:
            yield from kind.write(tables, RECORD_COLUMNS)
    finally:
        limit_statements(None)
