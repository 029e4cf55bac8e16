"""Asking workers for per-item counts and comparisons, and storing their answers.

Nothing that changes a ranking needs to call this: `rechecks` tells the sweeper where to look.
"""

import hashlib
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from typing import Any

from django.db import IntegrityError, transaction
from django.db.models import Q

from campaign.models import Board, Evaluation, ItemCounts, Job, PairComparison, Phase, RankingComparison, Track
from campaign.queries.leaderboards.rankings import Ranking
from campaign.queries.leaderboards.selections import Selection, runs_that_count
from campaign.queries.leaderboards.significance import MOST_RUNS, are_counted, pair_fields
from campaign.services.jobs import queue
from campaign.services.runs import rechecks
from scoring.kinds.registry import all_kinds
from scoring.significance import Interval, tasks

Work = tuple[Callable[[], Any], Callable[[Job, Any], None]]

_COUNTS_PER_SWEEP = 200
_MOST_WAITING_PAIRS = 20


def request_missing() -> None:
    """One query, unless something has happened."""
    rechecks.carry_out(_request_for_campaign)


def request_pair(selection: Selection, one: int, other: int) -> None:
    """Any visitor can ask, so only a few pairs may wait at once. A page that waits asks again."""
    fields = pair_fields(selection, one, other)
    waiting = PairComparison.objects.filter(first__board=selection.board, job__state__in=Job.UNFINISHED)
    if PairComparison.objects.filter(**fields).exists() or waiting.count() >= _MOST_WAITING_PAIRS:
        return
    if are_counted([one, other]):
        with suppress(IntegrityError), transaction.atomic():  # another visitor has just asked
            PairComparison.objects.create(job=queue.enqueue([None], gives_way=True)[0], **fields)


def counting_work(job: Job) -> Work:
    evaluation = Evaluation.objects.select_related("submission", "board__track").get(item_counts__job=job)
    board, run = evaluation.board, evaluation.submission
    arguments = (board.track.kind, board.sources_by_role(), run.as_source(), board.views, evaluation.options)

    def store(job: Job, answer: tuple[bytes, dict[str, Any]]) -> None:
        with transaction.atomic():
            queue.finish(job)
            ItemCounts.objects.filter(job=job).update(packed=answer[0], intervals=answer[1])
        if track := Track.objects.filter(pk=board.track_id).first():
            _request_rankings(track, run.phase)

    return partial(tasks.count_run, *arguments), store


def ranking_work(comparison: RankingComparison) -> Work:
    """The ranking is read now, so one job serves all the changes that came while it waited."""
    board, phase = comparison.board, comparison.phase
    digest = _digest(board.track, phase, _contenders(board, phase))
    view, runs = next(each for each in board.views if each.name == comparison.view), runs_that_count(phase)
    rankings = {}
    for measure in board.track.kind.measures:
        ranked = sorted(Ranking(Selection(board, phase, view, measure, measure.ranked_by, runs)).ranks)
        is_known = comparison.results.get(measure.ranking_key, {}).get("runs") == ranked
        if not is_known and 2 <= len(ranked) <= MOST_RUNS and are_counted(ranked):
            rankings[measure.ranking_key] = ranked
    packed = _packed(pk for ranked in rankings.values() for pk in ranked)

    @transaction.atomic
    def store(job: Job, results: dict[str, Any]) -> None:
        queue.finish(job)
        RankingComparison.objects.filter(job=job).update(results=comparison.results | results, digest=digest)

    return partial(tasks.compare_rankings, packed, view.name, rankings), store


def pair_work(pair: PairComparison) -> Work:
    packed = _packed([pair.first_id, pair.second_id])

    @transaction.atomic
    def store(job: Job, answer: tuple[Interval | None, float]) -> None:
        queue.finish(job)
        low, high = answer[0] or (None, None)
        PairComparison.objects.filter(job=job).update(low=low, high=high, p=answer[1])

    return partial(tasks.compare_pair, packed[pair.first_id], packed[pair.second_id], pair.view, pair.metric), store


def _request_for_campaign(campaign_id: int) -> bool:
    """Whether it is settled: no job of its own is left whose end could call for more."""
    kinds = [kind.name for kind in all_kinds() if kind.resampling_help]
    tracks = Track.objects.filter(campaign=campaign_id, kind_name__in=kinds).select_related("live_board", "campaign")
    # Asked first, or a job that ended meanwhile would go unnoticed.
    is_settled = not _has_unfinished_jobs(campaign_id)
    for track in tracks.prefetch_related("campaign__phases"):
        if _request_counts(track):
            is_settled = False
        for phase in track.phases():
            _request_rankings(track, phase)
    return is_settled


def _has_unfinished_jobs(campaign_id: int) -> bool:
    unfinished = Job.objects.filter(state__in=Job.UNFINISHED)
    owners = ("evaluation", "item_counts__evaluation", "ranking_comparison")
    return any(unfinished.filter(**{f"{owner}__board__track__campaign": campaign_id}).exists() for owner in owners)


def _request_counts(track: Track) -> bool:
    """Whether any were lacking."""
    countable = track.boards.filter(scorer_version=track.kind.version)
    lacking = Evaluation.objects.filter(board__in=countable, job__state=Job.State.DONE, item_counts=None)
    # The latest boards first. One that is not yet live may never be.
    wanted = lacking.exclude(board__live_since=None).order_by("-board", "pk").values_list("pk", "submission__team")
    if teams := dict(wanted[:_COUNTS_PER_SWEEP]):
        with suppress(IntegrityError), transaction.atomic():  # another sweeper was faster
            queued = queue.enqueue(list(teams.values()), gives_way=True)
            ItemCounts.objects.bulk_create(
                ItemCounts(evaluation_id=pk, job=job) for pk, job in zip(teams, queued, strict=True)
            )
    return bool(teams)


def _request_rankings(track: Track, phase: Phase) -> None:
    if (board := track.live_board) is None:
        return
    contenders = _contenders(board, phase)
    if len(contenders) < 2 or any(state is None or state in Job.UNFINISHED for _, state in contenders):
        return
    digest = _digest(track, phase, contenders)
    settled = board.comparisons.filter(Q(digest=digest) | Q(job__state__in=Job.UNFINISHED), phase=phase)
    settled_views = set(settled.values_list("view", flat=True))
    for view in board.views:
        if view.name not in settled_views:
            with suppress(IntegrityError):  # the campaign has just been deleted
                _request_ranking(board, phase, view.name, digest)


@transaction.atomic
def _request_ranking(board: Board, phase: Phase, view: str, digest: str) -> None:
    comparison, _ = RankingComparison.objects.select_for_update().get_or_create(board=board, phase=phase, view=view)
    earlier = comparison.job
    if earlier is None or (earlier.is_finished and comparison.digest != digest):
        comparison.job, comparison.digest = queue.enqueue([None], gives_way=True)[0], digest
        comparison.save(update_fields=["job", "digest"])
        if earlier:
            earlier.delete()


def _contenders(board: Board, phase: Phase) -> list[tuple[int, str | None]]:
    """The scored evaluations that the ranking that counts is drawn from, each with the state of its counting."""
    measure = board.track.kind.headline
    scored = Ranking(Selection(board, phase, board.views[0], measure, measure.ranked_by, runs_that_count(phase))).scored
    states = (
        board.evaluations.filter(submission__phase=phase).order_by("pk").values_list("pk", "item_counts__job__state")
    )
    return [(pk, state) for pk, state in states if pk in scored]


def _digest(track: Track, phase: Phase, contenders: list[tuple[int, str | None]]) -> str:
    keys = [measure.ranking_key for measure in track.kind.measures]
    return hashlib.sha256(repr((keys, runs_that_count(phase).value, contenders)).encode()).hexdigest()


def _packed(evaluation_ids: Iterable[int]) -> dict[int, bytes]:
    stored = ItemCounts.objects.filter(evaluation__in=set(evaluation_ids)).values_list("evaluation", "packed")
    return {pk: bytes(packed) for pk, packed in stored}
