"""What a worker does with a job, whether Celery woke it or it polls inside `joute serve`."""

import logging
import math
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from functools import partial
from threading import Event, Thread
from typing import Any, TypeVar

from django.conf import settings
from django.db import connection, transaction
from django.utils import timezone

from campaign.models import Board, Evaluation, Import, Job, PairComparison, RankingComparison, Score
from campaign.queries.jobs.health import DATABASE_OUTAGES, database_answers, is_shortage
from campaign.services.challenge import imports
from campaign.services.jobs import queue, subprocesses
from campaign.services.runs import boards, statistics
from scoring.kinds.contract import Metrics
from scoring.notes import Note, UnusableInputError, translatable

Result = TypeVar("Result")

_RENEWALS_PER_LEASE = 4
_OUTAGE_PAUSE_SECONDS = 1
_PATIENCE = timedelta(hours=6)
_NO_FILES = Note("no-files", translatable("A worker could not reach the files, or its disk is full."))
_OTHER_SCORER = Note("other-scorer", translatable("A worker has another version of the scorer, and must be upgraded."))

logger = logging.getLogger(__name__)


class _NotNowError(Exception):
    """This worker cannot go on for the moment, and the job is not to blame."""

    def __init__(self, *hitches: Note) -> None:
        self.hitches = hitches


class _OtherScorerError(Exception):
    pass


def run_next_job(stop: Event) -> bool:
    """Returns whether there was a job. Setting `stop` hands it back unfinished."""
    job = queue.claim()
    if job is None:
        return False
    queue.wake_a_worker()  # if more jobs wait, another worker starts on them now
    try:
        _attempt(job, stop)
    except _NotNowError as error:
        with suppress(_NotNowError):  # stopped during an outage: the lease will run out
            _outlasting_outages(partial(queue.hand_back, job, error.hitches), stop)
    except queue.LeaseLostError:
        logger.warning("Job %s was taken back from this worker", job.pk)
        if not _is_overdue(job):
            with suppress(_NotNowError):
                _outlasting_outages(partial(queue.hand_back, job, ()), stop)
    except Exception:
        logger.exception("Job %s broke down", job.pk)
        queue.retry_or_give_up(job)
    boards.switch_all_ready()
    return True


def sweep() -> None:
    """Mend what a dead worker or a lost message left behind, and ask for the statistics that are missing."""
    queue.take_back_expired()
    boards.switch_all_ready()
    queue.wake_a_worker()
    statistics.request_missing()


def _attempt(job: Job, stop: Event) -> None:
    try:
        with _lease_kept_meanwhile(job):
            task, conclude = _outlasting_outages(lambda: _work_of(job), stop)
        answer = subprocesses.work(task, _lease_keeper(job, stop))
        _outlasting_outages(lambda: conclude(job, answer), stop)
    except (OSError, _OtherScorerError) as error:
        # The uploads may be unmounted, a disk full, or this worker not yet upgraded.
        if _is_overdue(job):
            raise
        logger.warning("Job %s must wait: %s", job.pk, error)
        raise _NotNowError(_NO_FILES if isinstance(error, OSError) else _OTHER_SCORER) from error
    except UnusableInputError as error:
        _outlasting_outages(partial(queue.fail, job, error.problems), stop)


def _is_overdue(job: Job) -> bool:
    """Every job must end, so in time even attempts that were not its fault are counted."""
    return timezone.now() - job.queued_at > _PATIENCE


def _work_of(job: Job) -> tuple[Callable[[], Any], Callable[[Job, Any], None]]:
    """What runs in a process of its own, and what then stores its answer."""
    if upload := Import.objects.filter(job=job).first():
        return imports.reading_task(upload), imports.conclude
    if board := Board.objects.filter(evaluations__item_counts__job=job).first():
        _require_scorer(board)
        return statistics.counting_work(job)
    if ranking := RankingComparison.objects.filter(job=job).first():
        return statistics.ranking_work(ranking)
    if pair := PairComparison.objects.filter(job=job).first():
        return statistics.pair_work(pair)
    evaluation = Evaluation.objects.select_related("submission", "board__track").get(job=job)
    board, submission, kind = evaluation.board, evaluation.submission, evaluation.board.track.kind
    _require_scorer(board)
    arguments = (board.sources_by_role(), submission.as_source(), board.views, evaluation.options)
    return partial(kind.score_files, *arguments), _record


def _require_scorer(board: Board) -> None:
    kind = board.track.kind
    if board.scorer_version != kind.version:
        raise _OtherScorerError(f"The board needs version {board.scorer_version} of {kind.name}, not {kind.version}")


@transaction.atomic
def _record(job: Job, metrics_by_view: dict[str, Metrics]) -> None:
    queue.finish(job)
    Score.objects.bulk_create(
        Score(evaluation=job.evaluation, view=view, metric=metric, value=_finite(value))
        for view, metrics in metrics_by_view.items()
        for metric, value in metrics.items()
    )


def _finite(value: float | None) -> float | None:
    return value if value is not None and math.isfinite(value) else None


@contextmanager
def _lease_kept_meanwhile(job: Job) -> Iterator[None]:
    """For as long as a job may last. Fetching its files from a slow store can take longer than a lease."""
    is_over, deadline = Event(), time.monotonic() + settings.JOB_SECONDS

    def keep() -> None:
        while not is_over.wait(settings.LEASE_SECONDS / _RENEWALS_PER_LEASE) and time.monotonic() < deadline:
            with suppress(queue.LeaseLostError, *DATABASE_OUTAGES):
                queue.renew(job)
            _reconnect_next_time()

    Thread(target=keep, daemon=True).start()
    try:
        yield
    finally:
        is_over.set()


def _lease_keeper(job: Job, stop: Event) -> Callable[[], None]:
    renewed_at = time.monotonic()

    def keep() -> None:
        nonlocal renewed_at
        if stop.is_set():
            raise _NotNowError
        try:
            if queue.is_in_the_way(job):
                raise _NotNowError
            if time.monotonic() - renewed_at >= settings.LEASE_SECONDS / _RENEWALS_PER_LEASE:
                renewed_at = time.monotonic()
                queue.renew(job)
        except DATABASE_OUTAGES:
            _reconnect_next_time()

    return keep


def _outlasting_outages(action: Callable[[], Result], stop: Event) -> Result:
    seemed_well = False
    while True:
        try:
            return action()
        except DATABASE_OUTAGES as error:
            _reconnect_next_time()
            # Twice in a row from a database that seems well, the error is no outage.
            if (seems_well := database_answers() and not is_shortage(error)) and seemed_well:
                raise
            seemed_well = seems_well
            logger.warning("Waiting for the database: %s", error)
            if stop.wait(_OUTAGE_PAUSE_SECONDS):
                raise _NotNowError from error


def _reconnect_next_time() -> None:
    with suppress(*DATABASE_OUTAGES):
        connection.close()
