from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse
from django.utils.translation import gettext_lazy

from campaign.kinds.harem import queries
from campaign.kinds.harem.arcs import draw
from campaign.kinds.harem.pages import at_position, documents_page, page_of, with_analysis
from scoring.harem.findings import Outcome
from scoring.harem.rerelem import KIND
from scoring.harem.rerelem.analysis import DocumentRelations, RelationFinding
from scoring.harem.rerelem.expansion import Rule
from scoring.harem.rerelem.relation_types import SCORED, scored_type
from scoring.harem.summary import Sums
from scoring.harem.viewer import Passage, mark_up
from scoring.kinds.contract import Metrics

_RELATIONS_IN_A_DRAWING = 30
_RULES = {
    Rule.STATED: gettext_lazy("Stated."),
    Rule.INVERSE: gettext_lazy("Inferred, as the inverse of:"),
    Rule.CHAIN: gettext_lazy("Inferred, since a chain of ident links the two."),
    Rule.IDENTITY: gettext_lazy("Inferred, since identical entities share their relations:"),
    Rule.TRANSITIVITY: gettext_lazy("Inferred, since inclusion is transitive:"),
    Rule.LOCATION: gettext_lazy("Inferred, since location carries over to an including place or an included entity:"),
}
_with_relations = with_analysis(KIND, queries.relations, rules=_RULES)


class _Mention(NamedTuple):
    """A passage of the text, with the indexes of its gold entities and the relations that start from them."""

    passage: Passage
    entities: list[int]
    findings: list[RelationFinding]

    @property
    def right(self) -> int:
        return sum(each.outcome == Outcome.RIGHT for each in self.findings)


@_with_relations
def summary(request: HttpRequest, results: list[DocumentRelations]) -> HttpResponse:
    listed = [(position, each) for position, result in enumerate(results, 1) for each in result.findings]
    by_type: dict[str, list[RelationFinding]] = {name: [] for name in SCORED}
    for _, each in listed:
        by_type[scored_type(each.shown.type)].append(each)
    wrong = [each for each in listed if each[1].outcome != Outcome.RIGHT]
    wrong.sort(key=lambda each: not each[1].is_stated)
    context = {"by_type": {name: _scores(own) for name, own in by_type.items()}, "page": page_of(request, wrong)}
    return TemplateResponse(request, "rerelem/summary.html", context)


@_with_relations
def documents(request: HttpRequest, results: list[DocumentRelations]) -> HttpResponse:
    rows = [{"id": each.gold.id, **_scores(each.findings)} for each in results]
    return documents_page(request, rows, "rerelem/documents.html")


@_with_relations
def document(request: HttpRequest, results: list[DocumentRelations], position: int) -> HttpResponse:
    result = at_position(results, position)
    paragraphs, asked = _mentions(result), request.GET.get("entity", "")
    chosen = next((each for own in paragraphs for each in own if asked in map(str, each.entities)), None)
    page = page_of(request, chosen.findings if chosen else result.findings, _RELATIONS_IN_A_DRAWING)
    context = {
        "position": position,
        "count": len(results),
        "document": result.gold,
        "scores": _scores(result.findings),
        "paragraphs": paragraphs,
        "chosen": chosen,
        "page": page,
        "drawing": draw(list(page), result.gold.entities),
    }
    return TemplateResponse(request, "rerelem/document.html", context)


def _mentions(result: DocumentRelations) -> list[list[_Mention]]:
    """Return the text's paragraphs. Only the entities from which a relation starts are marked."""
    by_source: dict[int, list[RelationFinding]] = {}
    for each in result.findings:
        by_source.setdefault(each.shown.source_index, []).append(each)
    sources = {id(result.gold.entities[index]): index for index in by_source}

    def mention(passage: Passage) -> _Mention:
        indexes = [sources[id(each.entity)] for each in passage.findings]
        return _Mention(passage, indexes, [each for index in indexes for each in by_source[index]])

    reading = mark_up(result.gold, [each for each in result.entities if id(each.entity) in sources])
    return [list(map(mention, paragraph)) for paragraph in reading.paragraphs]


def _scores(findings: Iterable[RelationFinding]) -> Metrics:
    counts = Counter(each.outcome for each in findings)
    right = counts[Outcome.RIGHT]
    return Sums(gold=right + counts[Outcome.MISSING], correct=right, spurious=counts[Outcome.SPURIOUS]).identification()
