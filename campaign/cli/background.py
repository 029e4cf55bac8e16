"""The threads that `joute serve` runs beside the web server, and `joute worker` beside Celery."""

import logging
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from threading import Event, Thread

from django.conf import settings
from django.db import close_old_connections
from django.utils import timezone

from campaign.services import digests, outbox, reminders, worker

BUILT_IN_WORKERS = 2
_POLL_SECONDS = 0.25
_SWEEPS_PER_LEASE = 4
_REMINDER_SECONDS = 60
_GATHERING_SECONDS = 5
_PAUSE_AFTER_ERROR_SECONDS = 2

logger = logging.getLogger(__name__)


@contextmanager
def background_work() -> Iterator[None]:
    stop = Event()
    threads = [_repeating(worker.sweep, settings.LEASE_SECONDS / _SWEEPS_PER_LEASE, stop)]
    threads += [_repeating(lambda: reminders.remind(timezone.now()), _REMINDER_SECONDS, stop)]
    if not settings.REDIS_URL:
        threads += _mailing(stop)
        threads += [_repeating(lambda: worker.run_next_job(stop), _POLL_SECONDS, stop) for _ in range(BUILT_IN_WORKERS)]
    with _stopping(threads, stop):
        yield


def mail_work() -> AbstractContextManager[None]:
    """Not a Celery task: a worker takes one at a time, so a mail server that hangs would hold up its scoring."""
    stop = Event()
    return _stopping(_mailing(stop), stop)


def _mailing(stop: Event) -> list[Thread]:
    if not settings.HAS_MAIL:
        return []
    gathering = _repeating(lambda: digests.gather(timezone.now()), _GATHERING_SECONDS, stop)
    return [gathering, _repeating(outbox.send_next, _POLL_SECONDS, stop)]


@contextmanager
def _stopping(threads: list[Thread], stop: Event) -> Iterator[None]:
    try:
        yield
    finally:
        stop.set()
        for thread in threads:
            thread.join(timeout=5)


def _repeating(step: Callable[[], bool | None], pause: float, stop: Event) -> Thread:
    """Repeat the step until told to stop, with a pause unless it says that there was work."""

    def repeat() -> None:
        while not stop.is_set():
            try:
                if not step():
                    stop.wait(pause)
            except Exception:
                logger.exception("Background work failed, and will be tried again")
                close_old_connections()
                stop.wait(_PAUSE_AFTER_ERROR_SECONDS)

    thread = Thread(target=repeat, daemon=True)
    thread.start()
    return thread
