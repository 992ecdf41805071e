"""Records: a page of a selection, and one in full."""

from django.http import HttpResponsePermanentRedirect
from django.http.response import HttpResponseBase
from django.urls import reverse
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.exceptions import NotFound
from rest_framework.request import Request
from rest_framework.response import Response

from records.api.base import DEFAULT_LIMIT, Paging, PublicView, at_cursor
from records.api.schema import PROBLEMS, page_of, parameters_of, serializer_of
from records.domain.columns import RECORD_COLUMNS
from records.filters.parameters import StrictForm
from records.filters.records import RecordFilters
from records.filters.selection import MATCH_COLUMNS, Selection
from records.linking.links import counterpart
from records.models import RetiredRecord
from records.models.columns import as_dicts
from records.search.terms import Match
from records.store.visibility import visible_records

MATCH_FIELDS: dict[str, serializers.Field] = {
    "match": serializers.ChoiceField(
        list(dict.fromkeys(match.label for match in Match)),
        required=False,
        help_text=MATCH_COLUMNS[0].description,
    ),
    "match_words": serializers.CharField(required=False, help_text=MATCH_COLUMNS[1].description),
}
LISTED = serializer_of(
    "Record", RECORD_COLUMNS, url=serializers.URLField(help_text="The record's page."), **MATCH_FIELDS
)
IN_FULL = serializer_of(
    "RecordInFull",
    RECORD_COLUMNS,
    url=serializers.URLField(help_text="The record's page."),
    written=serializers.DictField(help_text="The text of each column, as read."),
    boxes=serializers.ListField(help_text="Where the entry is on the scan: left, top, right, bottom."),
    place_candidates=serializers.ListField(help_text="Other places that it may be, with probabilities."),
    name_readings=serializers.ListField(help_text="Each word of the name: text, probability, runners_up."),
    suggested_counterpart=serializers.IntegerField(
        allow_null=True, help_text="The record that is probably the same move in the other parish's book."
    ),
)


class RecordList(PublicView):
    @extend_schema(
        operation_id="records_list",
        summary="Search and list records",
        parameters=parameters_of(RecordFilters, Paging),
        responses={200: page_of("RecordPage", LISTED, "previous"), **PROBLEMS},
    )
    def get(self, request: Request) -> Response:
        selection = Selection(request.GET, request.user, also=Paging.base_fields)
        paging = Paging(request.GET, also=RecordFilters.base_fields).given()
        page = selection.page(paging.get("cursor", ""), paging.get("limit", DEFAULT_LIMIT))
        rows = selection.rows(page)
        # Reversing each address would take longer than the query.
        head, _, tail = _page_of_record(request, 0).rpartition("0")
        for row in rows:
            row["url"] = f"{head}{row['id']}{tail}"
        return Response(
            {
                "results": rows,
                "next": at_cursor(request, page.next),
                "previous": at_cursor(request, page.previous),
            }
        )


class RecordDetail(PublicView):
    @extend_schema(summary="One record. A retired id redirects", responses={200: IN_FULL, **PROBLEMS})
    def get(self, request: Request, pk: int) -> HttpResponseBase:
        StrictForm(request.GET).given()
        visible = visible_records(request.user, duplicates=True)
        record, rows = visible.filter(pk=pk).first(), as_dicts(visible.filter(pk=pk), RECORD_COLUMNS)
        if not (record and rows):
            successor = visible.filter(pk__in=RetiredRecord.objects.filter(pk=pk).values("successor")).first()
            if successor is None:
                raise NotFound
            response = HttpResponsePermanentRedirect(reverse("api:record", args=[successor.pk]))
            response["Cache-Control"] = "no-cache"  # going back to an earlier run revives the id
            return response
        other = counterpart(record, request.user)
        return Response(
            rows[0]
            | {
                "url": _page_of_record(request, pk),
                "written": record.written,
                "boxes": record.boxes,
                "place_candidates": record.place_candidates,
                "name_readings": record.name_readings,
                "suggested_counterpart": other.pk if other else None,
            }
        )


def _page_of_record(request: Request, pk: int) -> str:
    return request.build_absolute_uri(reverse("record", args=[pk]))
