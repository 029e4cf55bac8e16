"""A database that is away or a disk that is full is no bug, and the visitor is told to try again."""

import errno
import sys

from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.views.defaults import server_error

from campaign.queries.health import DATABASE_OUTAGES

_RETRY_SECONDS = 10


def unavailable_or_broken(request: HttpRequest) -> HttpResponse:
    """As Django's `handler500`, it also sees what middleware raises."""
    error = sys.exception()
    if isinstance(error, DATABASE_OUTAGES) or (isinstance(error, OSError) and error.errno == errno.ENOSPC):
        # Without the request, whose session and user are in the database.
        return HttpResponse(render_to_string("503.html"), status=503, headers={"Retry-After": str(_RETRY_SECONDS)})
    return server_error(request)
