"""The dated releases, and their files."""

from collections.abc import Iterator

from django.core.files.storage import default_storage
from django.db.models import QuerySet
from django.http import StreamingHttpResponse
from django.urls import reverse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.exceptions import NotFound
from rest_framework.generics import get_object_or_404
from rest_framework.request import Request
from rest_framework.response import Response

from records.api.base import PublicView
from records.api.downloads import send
from records.api.schema import PROBLEMS, page_of
from records.filters.parameters import StrictForm
from records.models import Release
from records.store.visibility import last_public_year

BINARY = "application/octet-stream"


class ReleaseSerializer(serializers.ModelSerializer):
    files = serializers.SerializerMethodField(help_text="Each with `name`, `url`, `bytes` and `sha256`.")

    class Meta:
        model = Release
        fields = ("version", "created", "record_count", "last_public_year", "citation", "files")

    def get_files(self, release: Release) -> list[dict]:
        absolute = self.context["request"].build_absolute_uri
        return [
            {
                "name": name,
                "url": absolute(reverse("api:release-file", args=[release.version, name])),
                "bytes": file["bytes"],
                "sha256": file["sha256"],
            }
            for name, file in sorted(release.files.items())
        ]


def public_releases() -> QuerySet[Release]:
    """The releases on offer: not withdrawn, and not made under a shorter embargo."""
    return Release.objects.filter(withdrawn="", last_public_year__lte=last_public_year())


class ReleaseList(PublicView):
    @extend_schema(
        operation_id="releases_list",
        summary="Dated releases of the whole collection, newest first",
        responses={200: page_of("Releases", ReleaseSerializer()), **PROBLEMS},
    )
    def get(self, request: Request) -> Response:
        StrictForm(request.GET).given()
        releases = ReleaseSerializer(public_releases(), many=True, context={"request": request})
        return Response({"results": releases.data, "next": None})


class ReleaseFile(PublicView):
    @extend_schema(
        summary="One file of a release", responses={(200, BINARY): OpenApiTypes.BINARY, **PROBLEMS}
    )
    def get(self, request: Request, version: str, name: str) -> StreamingHttpResponse:
        StrictForm(request.GET).given()
        file = get_object_or_404(public_releases(), pk=version).files.get(name)
        if not file or not default_storage.exists(file["stored"]):
            raise NotFound

        def pieces() -> Iterator[bytes]:
            with default_storage.open(file["stored"]) as stored:
                yield from stored.chunks()

        response = send(request, pieces(), BINARY, name)
        response["Content-Length"] = file["bytes"]
        return response
