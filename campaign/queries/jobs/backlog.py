"""The queue as organisers and administrators see it."""

from dataclasses import dataclass
from datetime import datetime

from django.db.models import Count, Exists, F, Min, OuterRef, Q, QuerySet

from campaign.models import Campaign, Evaluation, Heartbeat, Job, Submission
from campaign.models.notes import restored
from campaign.queries.jobs.health import processes
from scoring.notes import Note

_BOARD_OF_STATISTICS = ("item_counts__evaluation__board", "ranking_comparison__board", "pair_comparison__first__board")


@dataclass(frozen=True)
class Health:
    """Of the whole site, whose workers all campaigns share."""

    workers: list[Heartbeat]
    sweepers: list[Heartbeat]
    has_worker: bool
    lacks_redis: bool


@dataclass(frozen=True)
class Load:
    queued: int
    running: int
    waiting_since: datetime | None
    hitches: list[Note]


def health() -> Health:
    known = list(processes())
    alive = [each for each in known if each.is_alive]  # type: ignore[attr-defined]
    return Health(
        workers=[each for each in known if each.duty == Heartbeat.Duty.WORKER],
        sweepers=[each for each in known if each.duty == Heartbeat.Duty.SWEEPER],
        has_worker=any(each.duty == Heartbeat.Duty.WORKER for each in alive),
        lacks_redis=any(each.lacks_redis for each in alive),
    )


def load(jobs: QuerySet[Job]) -> Load:
    is_queued = Q(state=Job.State.QUEUED)
    figures = jobs.filter(state__in=Job.UNFINISHED).aggregate(
        queued=Count("pk", filter=is_queued),
        running=Count("pk", filter=~is_queued),
        waiting_since=Min("queued_at", filter=is_queued),
    )
    reasons = jobs.filter(is_queued).order_by().values_list("stored_failure", flat=True).distinct()
    return Load(**figures, hitches=[note for stored in reasons for note in restored(stored)])


def unfinished(campaign: Campaign) -> QuerySet[Job]:
    """Those that are running, then the others in the order in which workers will take them."""
    return _jobs_of(campaign).filter(state__in=Job.UNFINISHED).order_by("-state", *Job.ORDER)


def broken_down(campaign: Campaign) -> QuerySet[Job]:
    """Less a run's if it has had a job since or was uploaded again, and the statistics of a replaced board."""
    jobs = _jobs_of(campaign).filter(state=Job.State.FAILED, stored_failure__0__code__in=Job.Breakdown.values)
    later = Evaluation.objects.filter(submission=OuterRef("evaluation__submission"), pk__gt=OuterRef("evaluation"))
    is_live = (Q(**{board: F(f"{board}__track__live_board")}) for board in _BOARD_OF_STATISTICS)
    jobs = jobs.filter(~Exists(later), Q(*is_live, gives_way=False, _connector=Q.OR))
    return jobs.exclude(pk__in=_of_repeated_runs(jobs)).order_by("-pk")


def _of_repeated_runs(jobs: QuerySet[Job]) -> list[int]:
    alike = Submission.objects.counted().filter(
        team=OuterRef("team"), digest=OuterRef("evaluation__submission__digest")
    )
    runs = {job.pk: job.evaluation.submission for job in jobs.filter(Exists(alike))}
    return [job_id for job_id, run in runs.items() if run.counted_twin(run.phase)]


def _jobs_of(campaign: Campaign) -> QuerySet[Job]:
    on_tracks = (Q(**{f"{board}__track__campaign": campaign}) for board in ("evaluation__board", *_BOARD_OF_STATISTICS))
    own = Job.objects.filter(Q(*on_tracks, imported__challenge__campaign=campaign, _connector=Q.OR))
    runs = ("evaluation__submission", "item_counts__evaluation__submission")
    shown = (f"{run}__{part}" for run in runs for part in ("team", "track__campaign"))
    return own.select_related("team", "imported", *shown).defer("item_counts__packed")
