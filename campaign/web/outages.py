"""The response when the database or storage is unreachable or full: a 503 page, and one line in the log."""

import errno
import logging
import sys

from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.utils.deprecation import MiddlewareMixin
from django.views.defaults import server_error

from campaign.models.files import UnreadableUploadError
from campaign.queries.jobs.health import DATABASE_OUTAGES

_RETRY_SECONDS = 10

logger = logging.getLogger(__name__)


class OutageMiddleware(MiddlewareMixin):
    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        return _unavailable(error)


def server_error_page(request: HttpRequest) -> HttpResponse:
    """Serve as `handler500`, for errors that other middleware raises as it reads an upload or saves a session."""
    return _unavailable(sys.exception()) or server_error(request)


def _unavailable(error: BaseException | None) -> HttpResponse | None:
    is_full = isinstance(error, OSError) and error.errno == errno.ENOSPC
    if not (is_full or isinstance(error, (*DATABASE_OUTAGES, UnreadableUploadError))):
        return None
    logger.error("%s", error)
    # Render without the request, because its session and user are in the database.
    return HttpResponse(render_to_string("503.html"), status=503, headers={"Retry-After": str(_RETRY_SECONDS)})
