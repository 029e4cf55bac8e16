from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect
from django.utils import timezone
from django.utils.translation import gettext
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from campaign.config.http_server import RECEIVED_AT
from campaign.models import Submission, Team
from campaign.permissions import Role, has_team, may_change_campaign, may_see_errors, may_see_runs, may_see_team
from campaign.queries.admission import admission
from campaign.queries.runs import metrics_by_view, runs_visible_to, with_headlines
from campaign.services import runs
from campaign.web.access import for_role, for_team, require, user_of
from campaign.web.analyses import ANALYSES
from campaign.web.forms.runs import UploadForm
from campaign.web.pages import bind, chosen, download, json_download, page, refusals_on
from campaign.web.views.tracks import track_of
from scoring.contract import Metric, Metrics
from scoring.registry import AnyKind
from scoring.report import Report
from scoring.sources import LARGEST_FILE

_RUNS_PER_PAGE = 50


@for_role(has_team)
def upload(request: HttpRequest, role: Role, track_slug: str) -> HttpResponse:
    assert role.team is not None
    track = track_of(role, track_slug)
    form, checked = bind(request, UploadForm, team=role.team, track=track), None
    if form.is_valid():
        sent = form.upload_by(user_of(request), request.META.get(RECEIVED_AT))
        with refusals_on(form):
            if "check_only" not in request.POST:
                return _submit(request, sent)
            checked = runs.check(sent)
    now = timezone.now()
    context = {"admission": admission(role.team, track, now), "now": now, "largest_file": LARGEST_FILE}
    return page(request, role, "runs/upload.html", form=form, track=track, checked=checked, **context)


def _submit(request: HttpRequest, sent: runs.Upload) -> HttpResponse:
    try:
        return redirect(runs.submit(sent))
    except runs.RepeatedUploadError as repeated:
        messages.info(request, repeated.message)
        return redirect(repeated.earlier)


@for_role(may_see_runs)
def listing(request: HttpRequest, role: Role) -> HttpResponse:
    shown = Paginator(runs_visible_to(role), _RUNS_PER_PAGE).get_page(request.GET.get("page"))
    rows = with_headlines(shown)
    is_moving = any(not run.evaluation.job.is_finished for run, _ in rows)
    return page(request, role, "runs/list.html", page=shown, rows=rows, is_moving=is_moving)


@for_team(may_see_team)
@never_cache
def detail(
    request: HttpRequest, role: Role, team: Team, number: int, template: str = "runs/detail.html"
) -> HttpResponse:
    run = _run(role, team, number)
    kind, results = run.track.kind, metrics_by_view(role, run.evaluation)
    context: dict[str, Any] = {"run": run, "job": run.evaluation.job}
    if results:
        view = chosen(request.GET.get("view"), {each.name: each for each in results}, next(iter(results)))
        context |= {
            "view": view,
            "headlines": {each: _headline(kind, metrics) for each, metrics in results.items()},
            "tables": _tables(kind, results[view]),
            "errors_route": ANALYSES.get(kind.name),
            "may_see_errors": may_see_errors(role, run, timezone.now()),
        }
    return page(request, role, template, **context)


@for_team(may_see_team)
def file(request: HttpRequest, role: Role, team: Team, number: int) -> HttpResponseBase:
    return download(_run(role, team, number))


@for_team(may_see_team)
def report(request: HttpRequest, role: Role, team: Team, number: int) -> HttpResponse:
    run = _run(role, team, number)
    board, metrics = run.evaluation.board, metrics_by_view(role, run.evaluation)
    require(bool(metrics))
    data = Report(run.track.kind, run.file_name, board.signature, metrics, run.facts, run.warnings).as_data(gettext)
    return json_download(data, f"{team.code}-{number}-report.json")


@for_role(may_change_campaign)
@require_POST
def score_again(request: HttpRequest, role: Role, team_id: int, number: int) -> HttpResponse:
    run = get_object_or_404(runs_visible_to(role), team=team_id, number=number)
    runs.score_again(run)
    return redirect(run)


def _run(role: Role, team: Team, number: int) -> Submission:
    return get_object_or_404(runs_visible_to(role), team=team, number=number)


def _headline(kind: AnyKind, metrics: Metrics) -> list[tuple[Metric, float | None]]:
    return [(metric, metrics.get(kind.headline.key(metric))) for metric in kind.headline.highlights]


def _tables(kind: AnyKind, metrics: Metrics) -> list[dict[str, Any]]:
    return [
        {
            "metrics": measures[0].columns,
            "rows": [(each, [(column, metrics.get(each.key(column))) for column in each.columns]) for each in measures],
        }
        for measures in kind.measures_by_metrics().values()
    ]
