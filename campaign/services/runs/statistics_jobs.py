"""The jobs that count a run's items, compare all the pairs of a ranking, and compare one pair."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

from django.db.models import F

from campaign.hooks.job_types import JobType, RetryLaterError, Work
from campaign.models import Board, Evaluation, ItemCounts, Job, PairComparison, RankingComparison
from campaign.queries.leaderboards.rankings import Ranking
from campaign.queries.leaderboards.selections import Selection, runs_that_count
from campaign.queries.leaderboards.significance import MOST_RUNS, have_item_counts
from campaign.services.runs.scoring_jobs import scorer_of
from campaign.services.runs.statistics import ranking_candidates, ranking_digest
from scoring.kinds.registry import AnyKind
from scoring.significance import Interval, tasks


def _prepare_counting(job: Job) -> Work:
    evaluation = Evaluation.objects.select_related("submission", "board__track").get(item_counts__job=job)
    board, run = evaluation.board, evaluation.submission
    arguments = (scorer_of(board), board.sources_by_role(), run.as_source(), board.views, evaluation.options)

    def store(answer: tuple[bytes, dict[str, Any]]) -> None:
        ItemCounts.objects.filter(job=job).update(packed=answer[0], intervals=answer[1])

    return Work(partial(tasks.count_run, *arguments), store)


def _prepare_ranking(job: Job) -> Work:
    """Read the ranking when the job starts, so that one job covers all the changes made while it waited."""
    comparison = RankingComparison.objects.get(job=job)
    board, phase, kind = comparison.board, comparison.phase, _installed_kind(comparison.board)
    digest = ranking_digest(board.track, phase, ranking_candidates(board, phase))
    view, runs = next(each for each in board.views if each.name == comparison.view), runs_that_count(phase)
    rankings = {}
    for measure in kind.measures:
        ranked = sorted(Ranking(Selection(board, phase, view, measure, measure.ranked_by, runs)).ranks)
        is_known = comparison.results.get(measure.ranking_key, {}).get("runs") == ranked
        if not is_known and 2 <= len(ranked) <= MOST_RUNS and have_item_counts(ranked):
            rankings[measure.ranking_key] = ranked
    packed = _packed_counts(pk for ranked in rankings.values() for pk in ranked)

    def store(results: dict[str, Any]) -> None:
        RankingComparison.objects.filter(job=job).update(results=comparison.results | results, digest=digest)

    return Work(partial(tasks.compare_rankings, kind, packed, view.name, rankings), store)


def _prepare_pair(job: Job) -> Work:
    pair = PairComparison.objects.get(job=job)
    kind, packed = _installed_kind(pair.first.board), _packed_counts([pair.first_id, pair.second_id])

    def store(answer: tuple[Interval | None, float]) -> None:
        low, high = answer[0] or (None, None)
        PairComparison.objects.filter(job=job).update(low=low, high=high, p=answer[1])

    arguments = (kind, packed[pair.first_id], packed[pair.second_id], pair.view, pair.metric)
    return Work(partial(tasks.compare_pair, *arguments), store)


def _installed_kind(board: Board) -> AnyKind:
    """Return the board's kind, or raise RetryLaterError. Any version will do, since stored counts stay valid."""
    if board.track.missing_kind:
        raise RetryLaterError(board.track.missing_kind)
    return board.track.kind


def _packed_counts(evaluation_ids: Iterable[int]) -> dict[int, bytes]:
    stored = ItemCounts.objects.filter(evaluation__in=set(evaluation_ids)).values_list("evaluation", "packed")
    return {pk: bytes(packed) for pk, packed in stored}


def _job_type(name: str, prepare: Callable[[Job], Work], board_path: str, *shown_relations: str) -> JobType:
    """Build a type whose jobs are worth retrying only if the board at `board_path` is still live."""
    is_live = {board_path: F(f"{board_path}__track__live_board")}
    return JobType(name, prepare, "queue/statistics_job.html", shown_relations, lambda jobs: jobs.filter(**is_live))


_RUN = "item_counts__evaluation__submission"
JOB_TYPES = [
    _job_type(
        ItemCounts.JOB_TYPE, _prepare_counting, "item_counts__evaluation__board", f"{_RUN}__team", f"{_RUN}__track"
    ),
    _job_type(RankingComparison.JOB_TYPE, _prepare_ranking, "ranking_comparison__board"),
    _job_type(PairComparison.JOB_TYPE, _prepare_pair, "pair_comparison__first__board"),
]
