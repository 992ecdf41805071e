from django.http import HttpRequest
from django.http.response import HttpResponseBase
from django.middleware.gzip import GZipMiddleware
from rest_framework.throttling import BaseThrottle

TEXT_TYPES = ("text/", "json", "javascript", "+xml")


class CompressText(GZipMiddleware):
    """Leaves scans and archives alone, since they are packed already."""

    def process_response(self, request: HttpRequest, response: HttpResponseBase) -> HttpResponseBase:
        is_text = any(kind in response.get("Content-Type", "") for kind in TEXT_TYPES)
        if is_text and response.status_code != 206:  # a range counts the bytes before packing
            return super().process_response(request, response)
        return response


def client_address(request: HttpRequest) -> str:
    """The visitor's address as the API's rate limits see it: only MUUTTO_PROXIES proxies are believed."""
    return BaseThrottle().get_ident(request)  # type: ignore[arg-type]
