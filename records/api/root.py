"""The front door of the API."""

from django.urls import reverse
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from records.api.base import PublicView

LISTS = ("records", "persons", "books", "openings", "parishes", "releases", "schema", "docs")
FLOWS = ("annual-flows", "routes")  # served by the analysis app


@extend_schema(exclude=True)
class Root(PublicView):
    def get(self, request: Request) -> Response:
        names = [*(f"api:{name}" for name in LISTS), *FLOWS]
        return Response(
            {name.removeprefix("api:"): request.build_absolute_uri(reverse(name)) for name in names}
        )
