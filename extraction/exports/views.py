"""PAGE XML in the API."""

from django import forms
from django.db.models import QuerySet
from django.http import Http404, HttpResponse, StreamingHttpResponse
from django.utils.http import content_disposition_header
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework.generics import get_object_or_404
from rest_framework.request import Request

from extraction.exports.page_xml import page_files, zipped
from extraction.pipeline.inputs.formats.pagexml.writing import Dialect
from records.api.base import PublicView
from records.api.downloads import send
from records.api.schema import PROBLEMS, parameters_of
from records.filters.parameters import StrictForm
from records.models import Book, Opening
from records.store.visibility import with_visibility

XML, ZIP = "application/xml", "application/zip"


class PageOptions(StrictForm):
    dialect = forms.ChoiceField(
        choices=[(dialect.value, dialect.value) for dialect in Dialect],
        help_text="How tables are written; `transkribus` by default.",
    )


class OpeningPage(PublicView):
    @extend_schema(
        summary="An opening as PAGE XML, with its corrections",
        parameters=parameters_of(PageOptions),
        responses={(200, XML): OpenApiTypes.BINARY, **PROBLEMS},
    )
    def get(self, request: Request, pk: int) -> HttpResponse:
        dialect = _dialect(request)
        book = get_object_or_404(Opening.objects.select_related("book"), pk=pk).book
        name, content = next(page_files(book, _in_sight(request, book, book.openings.filter(pk=pk)), dialect))
        headers = {"Content-Disposition": content_disposition_header(True, name)}
        return HttpResponse(content, content_type=XML, headers=headers)


class BookPages(PublicView):
    @extend_schema(
        summary="A book as PAGE XML: a file for each opening that is not under embargo",
        parameters=parameters_of(PageOptions),
        responses={(200, ZIP): OpenApiTypes.BINARY, **PROBLEMS},
    )
    def get(self, request: Request, pk: int) -> StreamingHttpResponse:
        dialect, book = _dialect(request), get_object_or_404(Book, pk=pk)
        files = page_files(book, _in_sight(request, book, book.openings.all()), dialect)
        return send(request, zipped(book.slug, files), ZIP, f"{book.slug}.zip")


def _dialect(request: Request) -> Dialect:
    return Dialect(PageOptions(request.GET).given().get("dialect", Dialect.TRANSKRIBUS))


def _in_sight(request: Request, book: Book, openings: QuerySet[Opening]) -> list[int]:
    """The ids of the published documents whose cells the visitor may see. There must be some."""
    visible = with_visibility(openings, request.user).filter(("cells_visible", True))
    published = book.published_documents().filter(opening__in=visible.values("pk"))
    if not (found := list(published.order_by("opening__number", "opening_id").values_list("pk", flat=True))):
        raise Http404("It has not been read, or is under embargo.")
    return found
