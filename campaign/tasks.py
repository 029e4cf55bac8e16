from threading import Event

from celery.signals import worker_shutting_down

from campaign.config.celery import WORK_TASK, app
from campaign.services import worker

_stop = Event()


@app.task(name=WORK_TASK)
def work() -> None:
    """The message names no job, so one that is delivered twice or late does no harm."""
    worker.run_next_job(_stop)


@worker_shutting_down.connect
def hand_the_job_back(**details: object) -> None:
    _stop.set()
