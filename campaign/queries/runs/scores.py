from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime

from django.db.models import F, Prefetch, QuerySet
from django.shortcuts import get_object_or_404
from django.utils import timezone

from campaign.models import Board, Campaign, Evaluation, Job, Score, Submission, Team, Track
from campaign.permissions import Role, may_see_errors, may_see_scores, may_see_view
from campaign.queries.lookups import chosen_by_name, require
from scoring.kinds.contract import Metrics, View
from scoring.kinds.registry import AnyKind


def runs_visible_to(role: Role) -> QuerySet[Submission]:
    runs = Submission.objects.filter(track__campaign=role.campaign)
    if not role.is_organiser:
        runs = runs.filter(team=role.team)
    evaluations = Evaluation.objects.select_related("job", "board").defer("board__stored_warnings")
    runs = runs.defer("stored_warnings")
    return runs.select_related("track__campaign", "phase", "team", "version__system", "uploaded_by").prefetch_related(
        Prefetch("evaluations", evaluations), "phase__extensions"
    )


def run_of(role: Role, team: Team, number: int) -> Submission:
    return get_object_or_404(runs_visible_to(role), team=team, number=number)


def failed_runs(campaign: Campaign) -> QuerySet[Submission]:
    """Return the runs whose scoring failed on their track's live board."""
    on_live_board = {"evaluations__board": F("track__live_board"), "evaluations__job__state": Job.State.FAILED}
    return Submission.objects.filter(track__campaign=campaign, **on_live_board)


def visible_views(role: Role, track: Track, board: Board) -> list[View]:
    return [view for view in board.views if may_see_view(role, track, view)]


def metrics_by_view(role: Role, run: Submission, now: datetime) -> dict[View, Metrics]:
    """Return the run's scores in each visible view, or {} if it has none yet or they are hidden."""
    if not may_see_scores(role, run, now):
        return {}
    evaluation = run.evaluation
    views = {view.name: view for view in visible_views(role, run.track, evaluation.board)}
    metrics: dict[View, Metrics] = defaultdict(dict)
    for score in evaluation.scores.filter(view__in=views).order_by("pk"):
        metrics[views[score.view]][score.metric] = score.number
    return {view: metrics[view] for view in views.values() if view in metrics}


def headlines(role: Role, runs: Iterable[Submission], now: datetime) -> dict[Submission, float | None]:
    """Return the score that ranks each run by default. Runs whose scores are hidden are left out."""
    wanted = {}
    for run in runs:
        if may_see_scores(role, run, now):
            headline = run.track.kind.headline
            wanted[run] = (run.evaluation.pk, run.evaluation.board.views[0].name, headline.key(headline.ranked_by))
    scores = Score.objects.filter(
        evaluation__in={key[0] for key in wanted.values()}, metric__in={key[2] for key in wanted.values()}
    )
    values = {(score.evaluation_id, score.view, score.metric): score.value for score in scores}
    return {run: values.get(key) for run, key in wanted.items()}


def analysed_view(role: Role, run: Submission, kind: AnyKind, name: str | None) -> View:
    """Return the named view. Raise Http404 unless the run is scored, of this kind, and its errors are visible."""
    require(run.track.kind_name == kind.name and may_see_errors(role, run, timezone.now()))
    require(run.evaluation.job.state == Job.State.DONE)
    views = visible_views(role, run.track, run.evaluation.board)
    return chosen_by_name(name, views)
