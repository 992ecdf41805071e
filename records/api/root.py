"""The front door of the API."""

from django.urls import reverse
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from records.api.base import PublicView

LISTS = ("records", "books", "openings", "parishes", "releases", "schema", "docs")


@extend_schema(exclude=True)
class Root(PublicView):
    def get(self, request: Request) -> Response:
        return Response({name: request.build_absolute_uri(reverse(f"api:{name}")) for name in LISTS})
