from threading import Event

from campaign.config.celery import WORK_TASK, app
from campaign.services import worker


@app.task(name=WORK_TASK)
def work() -> None:
    """The message names no job, so one that is delivered twice or late does no harm."""
    worker.run_next_job(stop=Event())
