"""Health checks of the database, the workers and the sweepers."""

from datetime import timedelta

from django.conf import settings
from django.db import Error, InterfaceError, OperationalError, connection
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.db.models.functions import Now

from campaign.models import Heartbeat, Job

DATABASE_OUTAGES = (OperationalError, InterfaceError)
HEARTBEAT_RETENTION = timedelta(hours=1)
"""A process stays on the list for this long after its last heartbeat."""

_SQLITE_SHORTAGES = ("SQLITE_FULL", "SQLITE_IOERR", "SQLITE_BUSY")
_POSTGRESQL_SHORTAGES = "53"  # the class "insufficient resources"


def database_answers() -> bool:
    try:
        with connection.cursor() as cursor:
            cursor.execute("SELECT 1")
    except Error:
        return False
    return True


def is_resource_shortage(error: Exception) -> bool:
    """Tell whether the database lacks disk space, memory or a lock. It then answers, but cannot write."""
    code = getattr(error.__cause__, "sqlite_errorname", None) or getattr(error.__cause__, "sqlstate", None) or ""
    return code.startswith((*_SQLITE_SHORTAGES, _POSTGRESQL_SHORTAGES))


def processes() -> QuerySet[Heartbeat]:
    """Return the recently seen processes, annotated with `is_alive` and `is_busy`."""
    is_busy = Exists(Job.objects.filter(state=Job.State.RUNNING, worker=OuterRef("process")))
    recently_seen = Heartbeat.objects.filter(seen_at__gte=Now() - HEARTBEAT_RETENTION)
    return recently_seen.annotate(is_alive=is_alive(), is_busy=is_busy)


def is_alive() -> Q:
    return Q(seen_at__gte=Now() - timedelta(seconds=settings.LEASE_SECONDS))
