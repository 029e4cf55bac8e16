"""The API for the errors of labels, sets and numbers. They reveal the gold, so it answers 404 until they are shown."""

from django.http import HttpRequest
from ninja import Path, Query, Router

from campaign.api.access import RUN, TRACK, RunPath, TrackPath
from campaign.api.schemas import Output, Page, Paging
from campaign.kinds.items import queries
from campaign.permissions import may_organise
from campaign.queries.lookups import chosen
from scoring.items.analysis import listed_items
from scoring.items.classes import ClassScorer
from scoring.items.numbers.scorer import NumberScorer

router = Router(tags=["Analyses of labels, sets and numbers"])


class ClassConfusion(Output):
    gold: str
    """`gold` and `run` are each a label, or empty for none."""
    run: str
    count: int


class ItemAnalysis(Output):
    scores: list[dict[str, str | int | float | None]]
    """There is a row for each class or, for numbers, for each column. Its name is its `label`."""
    confusions: list[ClassConfusion]
    """Numbers have none."""


class ScoredItem(Output):
    id: str
    text: str
    gold: str
    """In `gold` and `run`, a bar divides several values."""
    run: str


class CommonError(ScoredItem):
    agreeing_runs: int
    """This many runs give the commonest answer, which is `run`."""


class ItemQuery(Paging):
    gold: str | None = None
    """Keep the items to which the gold gives this label. An empty one stands for no label."""
    run: str | None = None
    """Keep the items to which the run gives this label."""
    column: str = ""
    """For numbers, this is the column whose errors are listed. By default it is the first."""


@router.get(RUN + "/item-analysis", response=ItemAnalysis)
def get_item_analysis(request: HttpRequest, path: Path[RunPath]) -> ItemAnalysis:
    """Return the scores by class or by column, and the confusion matrix."""
    scorer = queries.visible_scorer(*path.fetch_run(request))
    confusions = scorer.confusions() if isinstance(scorer, ClassScorer) else {}
    return ItemAnalysis(
        scores=next(iter(scorer.tables().values())).as_data(),
        confusions=[ClassConfusion(gold=gold, run=run, count=count) for (gold, run), count in confusions.items()],
    )


@router.get(RUN + "/items", response=Page[ScoredItem])
def list_scored_items(request: HttpRequest, path: Path[RunPath], query: Query[ItemQuery]) -> Page[ScoredItem]:
    """List the wrong items, or those of a class or a confusion. For numbers, the largest errors come first."""
    scorer = queries.visible_scorer(*path.fetch_run(request))
    columns = scorer.columns if isinstance(scorer, NumberScorer) else []
    column = chosen(query.column, {name: at for at, name in enumerate(columns)}, 0)
    return query.of(listed_items(scorer, query.gold, query.run, column), ScoredItem.model_validate)


@router.get(TRACK + "/common-errors", response=Page[CommonError])
def list_common_errors(request: HttpRequest, path: Path[TrackPath], paging: Query[Paging]) -> Page[CommonError]:
    """List, for organisers, the items that the latest run of every system gets wrong."""
    errors = queries.common_errors(path.fetch(request, may_organise)[1]).errors
    return paging.of(errors, lambda each: CommonError.from_row(each[0], agreeing_runs=each[1]))
