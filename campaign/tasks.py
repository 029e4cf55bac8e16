from threading import Event, Lock

from celery.signals import worker_shutting_down

from campaign.config.celery import WORK_TASK, app
from campaign.services.jobs import worker

stop = Event()
_one_at_a_time = Lock()


@app.task(name=WORK_TASK)
def work() -> None:
    """The message names no job, so one that is delivered twice or late does no harm."""
    take_a_job()


def take_a_job() -> bool:
    """When Celery says so, and now and then unasked, so that scoring goes on while Redis is away."""
    with _one_at_a_time:
        return not stop.is_set() and worker.run_next_job(stop)


@worker_shutting_down.connect
def hand_the_job_back(**details: object) -> None:
    stop.set()
