from typing import Any

from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.utils import timezone
from django.utils.translation import gettext

from campaign.models import Track
from campaign.permissions import Role, may_download_files, may_see_results
from campaign.queries import leaderboards
from campaign.queries.leaderboards import Row, Selection
from campaign.queries.runs import visible_views
from campaign.web import exports
from campaign.web.access import for_role
from campaign.web.pages import chosen, csv_download, json_download, page, text_download
from campaign.web.views.tracks import track_of

_ROWS_PER_PAGE = 50
_BARS_IN_CHART = 10
_FORMATS = {"csv": "CSV", "tex": "LaTeX", "json": "JSON"}


@for_role(may_see_results)
def leaderboard(request: HttpRequest, role: Role, track_slug: str) -> HttpResponse:
    track = track_of(role, track_slug)
    context: dict[str, Any] = {"track": track, "may_download": may_download_files(role, track, timezone.now())}
    if selection := _selection(request, role, track):
        shown = Paginator(leaderboards.places(selection), _ROWS_PER_PAGE).get_page(request.GET.get("page"))
        rows = leaderboards.rows(selection, list(shown))
        context |= {
            "selection": selection,
            "views": visible_views(role, selection.board),
            "formats": _FORMATS,
            "page": shown,
            "rows": rows,
            "chart": _chart(selection, rows[:_BARS_IN_CHART]),
            "plot": _plot(selection, rows),
            "correction": leaderboards.last_correction(selection.board),
            "next_board": track.boards.filter(pk__gt=selection.board.pk).last(),
        }
    return page(request, role, "leaderboards/page.html", **context)


@for_role(may_see_results)
def export(request: HttpRequest, role: Role, track_slug: str, extension: str) -> HttpResponse:
    track = track_of(role, track_slug)
    selection = _selection(request, role, track)
    if selection is None or extension not in _FORMATS:
        raise Http404
    rows = leaderboards.rows(selection, leaderboards.places(selection))
    name = f"{role.campaign.slug}-{track.slug}-{selection.view.name}-{selection.measure.name}.{extension}"
    if extension == "json":
        return json_download(exports.as_data(track, selection, rows), name)
    if extension == "tex":
        return text_download(exports.as_latex(track, selection, rows), name, "application/x-tex")
    return csv_download(exports.as_csv(selection, rows), name)


def _selection(request: HttpRequest, role: Role, track: Track) -> Selection | None:
    phases, board, kind, asked = track.phases(), track.live_board, track.kind, request.GET.get
    if board is None or not phases:
        return None
    begun = [phase for phase in phases if phase.opens_at <= timezone.now()]
    views = visible_views(role, board)
    measure = chosen(asked("measure"), {each.name: each for each in kind.measures}, kind.headline)
    return Selection(
        board=board,
        phase=chosen(asked("phase"), {str(each.pk): each for each in phases}, begun[-1] if begun else phases[0]),
        view=chosen(asked("view"), {each.name: each for each in views}, views[0]),
        measure=measure,
        sort=chosen(asked("sort"), {each.name: each for each in measure.metrics}, measure.ranked_by),
        worst_first=asked("order") == "worst",
        all_runs=asked("runs") == "all",
    )


def _chart(selection: Selection, rows: list[Row]) -> dict[str, Any]:
    measure = selection.measure
    return {
        "labels": [_name(row) for row in rows],
        "isRate": measure.ranked_by.is_rate,
        "series": [
            {
                "label": gettext(metric.label),
                "ranks": metric == measure.ranked_by,
                "values": [row.metrics.get(metric) for row in rows],
            }
            for metric in measure.highlights
        ],
    }


def _plot(selection: Selection, rows: list[Row]) -> dict[str, Any] | None:
    """Precision against recall, where the measure has both."""
    metrics = {metric.name: metric for metric in selection.measure.metrics}
    if "precision" not in metrics or "recall" not in metrics:
        return None
    x, y = metrics["recall"], metrics["precision"]
    return {
        "axes": {"x": gettext(x.label), "y": gettext(y.label), "curve": gettext(selection.measure.ranked_by.label)},
        "points": [
            {"x": row.metrics[x], "y": row.metrics[y], "rank": row.rank, "name": _name(row)}
            for row in rows
            if row.metrics[x] is not None and row.metrics[y] is not None
        ],
    }


def _name(row: Row) -> list[str]:
    return [f"{row.run.team.code} #{row.run.number}", row.run.version.system.name]
