"""A challenger's own utterances for one system, drafts included."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from campaign.challenge.queries.draft_hashes import hash_of_drafts
from campaign.models import DerivedUtterance, Entry, InitialUtterance, Result, State, Team, TestSet
from scoring.challenge.labels import label_key, usual_spellings
from scoring.challenge.wording import sameness_key, utterance_warnings
from scoring.notes import Note

GRID_ROWS = 50

Number = tuple[int, int]


@dataclass(frozen=True)
class GridRow:
    initial: InitialUtterance
    total: int
    cells: list[tuple[str, int]]


class Desk:
    def __init__(self, entry: Entry, team: Team) -> None:
        self.entry, self.team = entry, team
        self.test_set = entry.test_sets.filter(team=team).first()
        self.initials = {each.number: each for each in entry.initials.filter(is_published=True)}
        own = self.test_set.utterances.select_related("current", "review") if self.test_set else None
        self.utterances = list(own.order_by(*DerivedUtterance.ORDER)) if own is not None else []
        for utterance in self.utterances:
            utterance.entry, utterance.initial = entry, self.initials[utterance.initial_number]
        self.live = [each for each in self.utterances if each.draft_text or each.state != State.WITHDRAWN]
        self.drafts = [each for each in self.utterances if each.draft_text]
        self.rejections = [each for each in self.utterances if each.state == State.REJECTED and not each.draft_text]

    @property
    def draft_hash(self) -> str:
        return hash_of_drafts(self.drafts)

    @property
    def drafts_with_warnings_first(self) -> list[DerivedUtterance]:
        return sorted(self.drafts, key=lambda draft: not self.warnings[draft.pk])

    @property
    def suggested_drafts(self) -> list[DerivedUtterance]:
        return [draft for draft in self.drafts if draft.current is None and draft.is_suggested]

    @property
    def has_revisions(self) -> bool:
        return any(draft.current for draft in self.drafts)

    @cached_property
    def judged(self) -> set[int]:
        return Result.objects.filter(
            utterance__entry=self.entry, utterance__test_set__team=self.team
        ).judged_utterances()

    @cached_property
    def warnings(self) -> dict[int, list[Note]]:
        texts = {(each.initial_number, each.number): each.own_text for each in self.live}
        found = warnings_by_number(
            texts, {number: each.text for number, each in self.initials.items()}, self.entry.encoding
        )
        return {each.pk: found.get((each.initial_number, each.number), []) for each in self.utterances}

    @cached_property
    def labels(self) -> dict[str, str]:
        return usual_spellings(label for each in self.live for label in each.own_labels)

    @cached_property
    def corrected(self) -> list[InitialUtterance]:
        """Return the initial utterances that were corrected after the team derived from them."""
        outdated = (each.initial for each in self.live if 0 < each.initial_revision < each.initial.revision)
        return list(dict.fromkeys(outdated))

    def grid(self, initials: Sequence[InitialUtterance]) -> list[GridRow]:
        totals = Counter(each.initial_number for each in self.live)
        counts = Counter((each.initial_number, label_key(label)) for each in self.live for label in each.own_labels)
        return [
            GridRow(
                each, totals[each.number], [(label, counts[each.number, key]) for key, label in self.labels.items()]
            )
            for each in initials
        ]


def line_warnings(utterance: DerivedUtterance) -> list[Note]:
    """Return the same warnings as the desk does, for one utterance and without loading the whole desk."""
    others = utterance.test_set.utterances.exclude(pk=utterance.pk).exclude(state=State.WITHDRAWN, draft_text="")
    texts = others.order_by(*DerivedUtterance.ORDER).values_list(
        "initial_number", "number", "draft_text", "current__text"
    )
    key = sameness_key(utterance.own_text)
    duplicates = [f"{initial}.{number}" for initial, number, draft, sent in texts if sameness_key(draft or sent) == key]
    return utterance_warnings(utterance.own_text, utterance.initial.text, utterance.entry.encoding, duplicates)


def team_labels(team: Team) -> list[str]:
    """Return the labels that the team has used for any system."""
    written = DerivedUtterance.objects.filter(test_set__team=team).values_list("draft_labels", "current__labels")
    return list(usual_spellings(label for draft, sent in written for label in draft or sent or ()).values())


def drafts_of(test_set: TestSet) -> list[DerivedUtterance]:
    return list(test_set.utterances.exclude(draft_text="").order_by(*DerivedUtterance.ORDER))


def warnings_by_number(
    texts: Mapping[Number, str], initial_texts: Mapping[int, str], encoding: str
) -> dict[Number, list[Note]]:
    keys = {number: sameness_key(text) for number, text in texts.items()}
    numbers_by_key = defaultdict(list)
    for number, key in sorted(keys.items()):
        numbers_by_key[key].append(number)
    warnings = {}
    for number, text in texts.items():
        duplicates = [
            f"{duplicate[0]}.{duplicate[1]}" for duplicate in numbers_by_key[keys[number]][:4] if duplicate != number
        ]
        warnings[number] = utterance_warnings(text, initial_texts[number[0]], encoding, duplicates)
    return warnings
