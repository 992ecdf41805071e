"""`/health/`, for load balancers and monitors."""

import logging
from collections.abc import Callable

from django.db import Error, connection
from django.http import HttpRequest, HttpResponse, JsonResponse

logger = logging.getLogger(__name__)
View = Callable[[HttpRequest], HttpResponse]


def answer_health(get_response: View) -> View:
    """Middleware, since a probe comes over plain HTTP and by an address that the site does not go by."""

    def middleware(request: HttpRequest) -> HttpResponse:
        return health() if request.path in ("/health", "/health/") else get_response(request)

    return middleware


def health() -> JsonResponse:
    try:
        with connection.cursor() as cursor:
            cursor.execute("SELECT 1")
    except Error as error:
        logger.error("The database does not answer: %s", error)
        return JsonResponse({"status": "down", "database": False}, status=503)
    return JsonResponse({"status": "ok", "database": True})
