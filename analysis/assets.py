"""The scripts that draw a study, and the two large files that they load."""

import gzip
from functools import cache
from importlib import metadata, resources

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.templatetags.static import static
from django.urls import reverse
from django.utils.cache import patch_cache_control, patch_vary_headers
from django.views.decorators.http import require_safe

from analysis.models import ParishArea

PLOTLY_VERSION = metadata.version("plotly")
YEAR_SECONDS = 365 * 24 * 3600


def own_scripts(map_script: str = "") -> list[str]:
    names = ["figures", "charts", *(["atlas", map_script] if map_script else [])]
    return [f"analysis/{name}.js" for name in names]


def script_urls(map_script: str = "") -> list[str]:
    return [reverse("plotly"), *map(static, own_scripts(map_script))]


def plotly_source() -> bytes:
    return resources.files("plotly").joinpath("package_data", "plotly.min.js").read_bytes()


@cache
def _packed_plotly() -> bytes:
    return gzip.compress(plotly_source(), compresslevel=6, mtime=0)


@require_safe
def plotly(request: HttpRequest) -> HttpResponse:
    """It is five megabytes, so it is packed once and kept by browsers. Its address has its version."""
    packed = "gzip" in request.headers.get("Accept-Encoding", "")
    response = HttpResponse(
        _packed_plotly() if packed else plotly_source(),
        content_type="text/javascript; charset=utf-8",
        headers={"Content-Encoding": "gzip"} if packed else {},
    )
    patch_vary_headers(response, ["Accept-Encoding"])
    patch_cache_control(response, public=True, max_age=YEAR_SECONDS, immutable=True)
    return response


@require_safe
def outlines(request: HttpRequest) -> JsonResponse:
    return JsonResponse(
        dict(ParishArea.objects.order_by("pk").values_list("parish", "outline")),
        json_dumps_params={"separators": (",", ":")},
    )
