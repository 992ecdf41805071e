"""What every API view shares: read-only JSON, strict parameters and cursor paging."""

from typing import Any

from django import forms
from django.db.models import QuerySet
from rest_framework.negotiation import BaseContentNegotiation
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.serializers import BaseSerializer
from rest_framework.utils.urls import replace_query_param
from rest_framework.views import APIView

from records.filters.fields import LARGEST_ID, number
from records.filters.parameters import BadParameters, StrictForm

DEFAULT_LIMIT, MOST_RESULTS = 100, 1000


class Paging(StrictForm):
    cursor = forms.CharField(max_length=80, help_text="From a page's `next` or `previous`; or `last`.")
    limit = number("Limit", f"Results on a page; {DEFAULT_LIMIT} by default.", 1, MOST_RESULTS)


class IdPaging(Paging):
    cursor = number("Cursor", "From a page's `next`.", high=LARGEST_ID)  # type: ignore[assignment]


class _ByAddress(BaseContentNegotiation):
    """Ignores the Accept header, since the address decides the format."""

    def select_renderer(self, request: Request, renderers: Any, format_suffix: str | None = None) -> Any:
        return renderers[0], renderers[0].media_type


class PublicView(APIView):
    http_method_names = ["get", "head", "options"]
    content_negotiation_class = _ByAddress  # type: ignore[assignment]

    def handle_exception(self, exc: Exception) -> Response:
        if isinstance(exc, BadParameters):
            return Response({"detail": str(exc), "errors": exc.errors}, status=400)
        return super().handle_exception(exc)


def at_cursor(request: Request, cursor: str | int | None) -> str | None:
    return None if cursor is None else replace_query_param(request.build_absolute_uri(), "cursor", cursor)


def page_by_id(
    request: Request, rows: QuerySet, given: dict[str, Any], serializer: type[BaseSerializer]
) -> Response:
    limit = given.get("limit", DEFAULT_LIMIT)
    found = list(rows.filter(pk__gt=given.get("cursor", 0)).order_by("pk")[: limit + 1])
    last = found[limit - 1].pk if len(found) > limit else None
    results = serializer(found[:limit], many=True, context={"request": request}).data
    return Response({"results": results, "next": at_cursor(request, last)})
