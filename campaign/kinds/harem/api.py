"""The API for a HAREM run's errors. They reveal the gold, so it answers 404 until the phase or track shows them."""

from typing import Literal, Self

from django.http import HttpRequest
from ninja import Path, Query, Router
from pydantic import AliasPath, Field

from campaign.api.access import RUN, RunPath
from campaign.api.schemas import Figures, Output, Page, Paging
from campaign.kinds.harem import queries
from campaign.queries.runs.scores import analysed_view
from scoring.harem import KIND
from scoring.harem.analysis import LISTS, Analysis, DocumentResult

router = Router(tags=["HAREM analyses"])


class LabelScores(Output):
    label: list[str]
    """The label is a category, or a category and a type."""
    metrics: Figures


class Confusion(Output):
    gold: str
    """`gold` and `run` are each a category, `(absent)` or `(unclassified)`."""
    run: str
    count: float


class HaremAnalysis(Output):
    labels: list[LabelScores]
    confusions: list[Confusion]


class DocumentScores(Output):
    document: str
    identification: Figures
    classification: Figures

    @classmethod
    def of(cls, result: DocumentResult) -> Self:
        sums = result.sums
        return cls(document=result.gold.id, identification=sums.identification(), classification=sums.classification())


class Entity(Output):
    document: str
    outcome: str
    """The outcome is `right`, `labels`, `missing` or `spurious`."""
    text: str = Field(validation_alias=AliasPath("entity", "plain_text"))
    gold_labels: list[tuple[str, ...]]
    run_labels: list[tuple[str, ...]]
    overlaps: str | None = Field(validation_alias="near_text")
    """If the entity has no match, this is the text of the other side's nearest entity."""
    weight: float
    score: float = Field(validation_alias=AliasPath("sums", "score"))
    gold_max: float = Field(validation_alias=AliasPath("sums", "gold_max"))
    system_max: float = Field(validation_alias=AliasPath("sums", "system_max"))


class EntityQuery(Paging):
    view: str = ""
    show: Literal["all", "boundaries", "missing", "spurious", "labels"] = "all"
    document: str = ""


@router.get(RUN + "/harem", response=HaremAnalysis)
def get_harem_analysis(request: HttpRequest, path: Path[RunPath], view: str = "") -> HaremAnalysis:
    """Return the scores by category and type, and the confusion matrix. `view` names a scenario."""
    analysis = _analysis(request, path, view)
    return HaremAnalysis(
        labels=[LabelScores(label=list(label), metrics=metrics) for label, metrics in analysis.by_label().items()],
        confusions=[Confusion(gold=gold, run=run, count=count) for (gold, run), count in analysis.confusions().items()],
    )


@router.get(RUN + "/harem/documents", response=Page[DocumentScores])
def list_documents(
    request: HttpRequest, path: Path[RunPath], paging: Query[Paging], view: str = ""
) -> Page[DocumentScores]:
    return paging.of(_analysis(request, path, view).documents, DocumentScores.of)


@router.get(RUN + "/harem/entities", response=Page[Entity])
def list_entities(request: HttpRequest, path: Path[RunPath], query: Query[EntityQuery]) -> Page[Entity]:
    findings = filter(LISTS[query.show], _analysis(request, path, query.view).findings)
    return query.of([each for each in findings if query.document in ("", each.document)], Entity.model_validate)


def _analysis(request: HttpRequest, path: RunPath, view_name: str) -> Analysis:
    role, run = path.fetch_run(request)
    return queries.analysis(run.evaluation, analysed_view(role, run, KIND, view_name))
