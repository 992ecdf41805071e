"""Persons: a page of a selection, and one by id."""

from django import forms
from django.urls import reverse
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.exceptions import NotFound
from rest_framework.request import Request
from rest_framework.response import Response

from records.api.base import DEFAULT_LIMIT, Paging, PublicView, at_cursor
from records.api.records import MATCH_FIELDS
from records.api.schema import PROBLEMS, page_of, parameters_of, serializer_of
from records.domain.person_columns import PERSON_COLUMNS
from records.filters.parameters import StrictForm
from records.filters.persons import PersonSelection
from records.filters.records import RecordFilters
from records.models.columns import as_dicts
from records.store.visibility import visible_persons

PERSON = serializer_of(
    "Person", PERSON_COLUMNS, url=serializers.URLField(help_text="The record's page."), **MATCH_FIELDS
)


class PersonPaging(Paging):
    cursor = forms.CharField(max_length=200, help_text="From a page's `next`.")


class PersonList(PublicView):
    @extend_schema(
        operation_id="persons_list",
        summary="Search and list persons",
        parameters=parameters_of(RecordFilters, PersonPaging),
        responses={200: page_of("PersonPage", PERSON), **PROBLEMS},
    )
    def get(self, request: Request) -> Response:
        selection = PersonSelection(request.GET, request.user, also=Paging.base_fields)
        paging = PersonPaging(request.GET, also=RecordFilters.base_fields).given()
        page = selection.page_of_persons(paging.get("cursor", ""), paging.get("limit", DEFAULT_LIMIT))
        return Response(
            {"results": _shown(request, page.ids, selection), "next": at_cursor(request, page.next)}
        )


class PersonDetail(PublicView):
    @extend_schema(summary="One person", responses={200: PERSON, **PROBLEMS})
    def get(self, request: Request, pk: int) -> Response:
        StrictForm(request.GET).given()
        if not (shown := _shown(request, [pk], PersonSelection({}))):
            raise NotFound
        return Response(shown[0])


def _shown(request: Request, ids: list[int], selection: PersonSelection) -> list[dict]:
    persons = visible_persons(request.user, duplicates=True).filter(id__in=ids)
    by_id = {row["id"]: row for row in as_dicts(*selection.explained(persons, PERSON_COLUMNS))}
    head, _, tail = request.build_absolute_uri(reverse("record", args=[0])).rpartition("0")
    return [
        by_id[pk] | {"url": f"{head}{by_id[pk]['record']}{tail}#person-{pk}"} for pk in ids if pk in by_id
    ]
