"""The teams' syntheses, with the utterances that they cite by id."""

import re
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime

from campaign.models import DerivedUtterance, Entry, Result, State, SynthesisSection
from scoring.challenge.items import UtteranceId

_CITED = re.compile(r"(?<![\w-])([A-Za-z0-9][A-Za-z0-9-]*)/([0-9]{1,9})\.([0-9]{1,9})(?![0-9])")


@dataclass(frozen=True)
class Citation:
    utterance: DerivedUtterance
    verdicts: list[Result]

    def as_of(self, moment: datetime | None) -> "Citation":
        """Keep, for each version, only the verdict that was current at that moment. None means now."""
        stood = {each.version_id: each for each in self.verdicts if moment is None or each.created_at <= moment}
        return Citation(self.utterance, [each for each in stood.values() if each.verdict])


@dataclass(frozen=True)
class Passage:
    section: SynthesisSection
    text: str
    citations: list[Citation]
    unknown_ids: list[str]


def passages_of(entries: Collection[Entry], *, of_drafts: bool = False) -> dict[int, list[Passage]]:
    """Return the passages of each system that has any, the overall one first. Only approved utterances can be cited."""
    sections = SynthesisSection.objects.filter(entry__in=entries)
    texts = {each: text for each in sections if (text := each.draft if of_drafts else each.published)}
    cited = {section: _cited_ids(text) for section, text in texts.items()}
    citations = _citations({(section.entry_id, each) for section, ids in cited.items() for each in ids})
    passages = defaultdict(list)
    for section, ids in cited.items():
        moment = None if of_drafts else section.published_at
        known = [
            citations[section.entry_id, each].as_of(moment) for each in ids if (section.entry_id, each) in citations
        ]
        unknown = [str(each) for each in ids if (section.entry_id, each) not in citations]
        passages[section.entry_id].append(Passage(section, texts[section], known, unknown))
    return dict(passages)


def _cited_ids(text: str) -> list[UtteranceId]:
    cited = (UtteranceId(team.upper(), int(initial), int(number)) for team, initial, number in _CITED.findall(text))
    return list(dict.fromkeys(cited))


def _citations(wanted: set[tuple[int, UtteranceId]]) -> dict[tuple[int, UtteranceId], Citation]:
    candidates = DerivedUtterance.objects.filter(
        state=State.APPROVED,
        entry__in={entry for entry, _ in wanted},
        initial_number__in={each.initial for _, each in wanted},
        number__in={each.number for _, each in wanted},
    ).select_related("current", "initial", "test_set__team")
    found = {each.pk: Citation(each, []) for each in candidates if (each.entry_id, each.full_id) in wanted}
    for result in Result.objects.filter(utterance__in=found).select_related("version").order_by("version", "pk"):
        found[result.utterance_id].verdicts.append(result)
    return {(each.utterance.entry_id, each.utterance.full_id): each for each in found.values()}
