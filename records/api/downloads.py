"""A whole selection as a file.

It is sent as it is read. An error on the way breaks the connection before the last chunk,
so a client sees a failed download and never a short file.
"""

import zlib
from collections.abc import Generator, Iterator
from contextlib import closing
from typing import Any

from django.conf import settings
from django.db.models import QuerySet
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
from records.domain.tables import Columns
from records.exports.batches import batches
from records.exports.formats import FORMATS, Format
from records.filters.parameters import BadParameters
from records.filters.persons import PersonSelection
from records.filters.records import RecordFilters
from records.filters.selection import Selection

GZIP_WINDOW = 16 + zlib.MAX_WBITS
FILES: dict[Any, Any] = {
    **{(200, kind.content_type.partition(";")[0]): OpenApiTypes.BINARY for kind in FORMATS.values()},
    **PROBLEMS,
}


def _described(what: str) -> Any:
    return extend_schema(
        summary=f"Download every {what} of a selection",
        tags=[f"{what}s"],
        parameters=parameters_of(RecordFilters),
        responses=FILES,
    )


class Download(PublicView):
    @_described("record")
    def get(self, request: Request, format: str) -> StreamingHttpResponse:
        selection = Selection(request.GET, request.user)
        return _download(request, selection, "records", format)


class PersonDownload(PublicView):
    @_described("person")
    def get(self, request: Request, format: str) -> StreamingHttpResponse:
        selection = PersonSelection(request.GET, request.user)
        return _download(request, selection, "persons", format)


def _download(request: Request, selection: Selection, table: str, format: str) -> StreamingHttpResponse:
    kind = FORMATS[format]
    rows, columns = selection.table()
    if kind.most_rows and rows.order_by().values("id")[: kind.most_rows + 1].count() > kind.most_rows:
        message = _("Excel opens at most %(most)d rows. Narrow the selection, or take the plain CSV.")
        raise BadParameters({"format": [message % {"most": kind.most_rows}]})
    name = "-".join(["muutto", *selection.values.get("parish", [])[:3], table])
    return send_table(request, rows, columns, name, format)


def send_table(
    request: HttpRequest, rows: QuerySet, columns: Columns, name: str, format: str
) -> StreamingHttpResponse:
    kind = FORMATS[format]
    pieces = _pieces(rows, columns, kind)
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


def _pieces(rows: QuerySet, columns: Columns, kind: Format) -> Generator[bytes]:
    limit_statements(60 * settings.MUUTTO_DOWNLOAD_MINUTES)
    try:
        with closing(batches(rows, columns)) as tables:
            yield from kind.write(tables, columns)
    finally:
        limit_statements(None)
