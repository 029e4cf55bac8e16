from datetime import datetime
from typing import Literal, Self

from django.http import HttpRequest
from django.utils import timezone
from django.utils.translation import gettext
from ninja import Path, Query, Router

from campaign.api.access import TRACK, TrackPath
from campaign.api.shapes import Figures, Number, Output, Page, Paging
from campaign.permissions import may_see_results
from campaign.queries import leaderboards, selections
from campaign.queries.runs import visible_views
from campaign.queries.selections import Selection

router = Router(tags=["Leaderboards"])


class LeaderboardQuery(Paging):
    phase: Number | None = None
    """An id. By default, the last phase that has begun."""
    board: Number | None = None
    """The number of an earlier board."""
    view: str = ""
    measure: str = ""
    runs: Literal["official", "best", "all"] | None = None
    """By default, the ranking that counts. Where a phase has official runs, participants see no others."""
    sort: str = ""
    """A metric of the measure. The ranks stay as they are."""
    order: Literal["best", "worst"] = "best"
    names: Literal["shown", "hidden"] = "shown"


class RankedRun(Output):
    """In an anonymous ranking, the team is an alias, and nothing else tells of the run's origin."""

    rank: int | None
    team: str
    team_code: str
    laboratory: str
    system: str
    version: str
    run: int | None
    received_at: datetime | None
    is_own: bool
    is_baseline: bool
    has_organiser: bool
    metrics: Figures

    @classmethod
    def of(cls, row: leaderboards.Row, selection: Selection) -> Self:
        who = row.entrant
        return cls(
            rank=row.place.rank,
            team=who.team,
            team_code=who.code,
            laboratory=who.laboratory,
            system=who.system,
            version=who.version,
            run=who.number,
            received_at=who.received_at,
            is_own=row.is_own,
            is_baseline=who.is_baseline,
            has_organiser=who.has_organiser,
            metrics={selection.measure.key(metric): value for metric, value in row.metrics.items()},
        )


class View(Output):
    name: str
    label: str


class Board(Output):
    """One way of scoring the track. A corrected reference makes a new one."""

    number: int
    signature: str
    live_since: datetime


class Leaderboard(Page[RankedRun]):
    phase_id: int
    board: int
    view: str
    measure: str
    runs: str
    ranked_by: str
    signature: str
    is_anonymous: bool
    views: list[View]
    """This and the next are what else can be asked for."""
    boards: list[Board]


@router.get(TRACK + "/leaderboard", response=Leaderboard)
def get_leaderboard(request: HttpRequest, at: Path[TrackPath], asked: Query[LeaderboardQuery]) -> Leaderboard:
    """It takes the same parameters as the page, and answers 404 while it is hidden."""
    role, track = at.fetch(request, may_see_results)
    selection = selections.select(role, track, dict(asked), timezone.now())
    page = asked.of_batch(
        leaderboards.places(selection),
        lambda shown: [RankedRun.of(row, selection) for row in leaderboards.rows(role, selection, shown)],
    )
    return Leaderboard(
        **dict(page),
        phase_id=selection.phase.pk,
        board=selection.board.number,
        view=selection.view.name,
        measure=selection.measure.name,
        runs=selection.runs,
        ranked_by=selection.measure.key(selection.measure.ranked_by),
        signature=selection.signature,
        is_anonymous=selection.is_anonymous,
        views=[View(name=each.name, label=gettext(each.label)) for each in visible_views(role, track, selection.board)],
        boards=list(map(Board.model_validate, selections.shown_boards(track))),
    )
