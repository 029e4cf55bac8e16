"""What each temporal attribute earned in a scenario, under strict ALT. It reveals the gold."""

from typing import NamedTuple

from scoring.harem.documents import Document
from scoring.harem.evaluation import Evaluator
from scoring.harem.findings import Finding, find
from scoring.harem.summary import Sums
from scoring.harem.tempo.attributes import AttributeScore
from scoring.harem.tempo.evaluation import Extended


class AttributeFinding(NamedTuple):
    finding: Finding
    score: AttributeScore


class DocumentTimes(NamedTuple):
    gold: Document
    findings: list[Finding]
    attributes: dict[int, list[AttributeScore]]
    """These are keyed by the number of their entity's finding."""
    sums: Sums

    @property
    def listed(self) -> list[AttributeFinding]:
        return [
            AttributeFinding(each, score) for each in self.findings for score in self.attributes.get(each.number, ())
        ]


def analyse(extended: Extended, evaluator: Evaluator) -> DocumentTimes:
    scores = {id(each.entity): each.scores for each in extended.additions["strict"] if each.scores}
    findings, attributes = [], {}
    for finding in find(extended.judgement, evaluator):
        if own := scores.get(id(finding.entity), []):
            attributes[finding.number] = own
        findings.append(finding._replace(has_wrong_attribute=not all(each.is_right for each in own)))
    return DocumentTimes(extended.judgement.alignment.gold, findings, attributes, extended.sums(evaluator)["strict"])
