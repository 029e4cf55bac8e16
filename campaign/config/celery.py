"""Celery only wakes workers. The jobs themselves are rows, so a lost message loses nothing."""

from celery import Celery
from django.conf import settings

WORK_TASK = "joute.work"

app = Celery("joute", include=["campaign.tasks"])
app.conf.update(
    broker_url=settings.REDIS_URL,
    broker_connection_max_retries=None,
    task_default_queue="joute",
    task_ignore_result=True,
    # Scoring has a process of its own already. A prefork pool would add only its occasional hang at shutdown.
    worker_pool="solo",
    worker_concurrency=1,
    # A busy worker must leave the next message to an idle one.
    task_acks_late=True,
    worker_prefetch_multiplier=1,
    worker_enable_remote_control=False,
)


def send_wake_up() -> None:
    """Fails within seconds even if Redis accepts the connection and never answers."""
    impatient = {"socket_timeout": 1, "socket_connect_timeout": 1, "max_retries": 0}
    with app.connection_for_write(settings.REDIS_URL, transport_options=impatient) as connection:
        app.send_task(WORK_TASK, connection=connection, retry=False)
