"""Workers and sweepers say that they are alive, for the queue's page and for `joute health`."""

import os
import socket

from django.conf import settings
from django.db.models import QuerySet
from django.db.models.functions import Now

from campaign.models import Heartbeat
from campaign.queries.jobs.health import HEARTBEAT_RETENTION, is_alive


def this_process() -> str:
    return f"{_this_machine()}{os.getpid()}"


def beat(duty: Heartbeat.Duty) -> None:
    lacks_redis = _lacks_redis()
    if not _own(duty).update(seen_at=Now(), lacks_redis=lacks_redis):
        Heartbeat.objects.filter(seen_at__lt=Now() - HEARTBEAT_RETENTION).delete()
        Heartbeat.objects.create(duty=duty, process=this_process(), lacks_redis=lacks_redis)


def sign_off(duty: Heartbeat.Duty) -> None:
    """Delete this process's heartbeat, so that a deliberate stop is not shown as a lost process."""
    _own(duty).delete()


def alive_on_this_machine(duty: Heartbeat.Duty) -> QuerySet[Heartbeat]:
    return Heartbeat.objects.filter(is_alive(), duty=duty, process__startswith=_this_machine())


def _own(duty: Heartbeat.Duty) -> QuerySet[Heartbeat]:
    return Heartbeat.objects.filter(duty=duty, process=this_process())


def _this_machine() -> str:
    return f"{socket.gethostname()}:"


def _lacks_redis() -> bool:
    if not settings.REDIS_URL:
        return False
    from campaign.config.celery import is_redis_reachable

    return not is_redis_reachable()
