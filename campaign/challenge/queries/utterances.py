"""Queries that find derived utterances and step through them in order."""

from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import Any

from django.db.models import Count, Q, QuerySet

from campaign.models import DerivedUtterance, Entry, Result, Review, Revision, State, TestSet, Withdrawal
from campaign.models.utterances import IN_PLAY, DerivedUtteranceQuerySet
from scoring.challenge.items import UtteranceId
from scoring.challenge.labels import label_key, usual_spellings
from scoring.challenge.wording import folded

Utterances = DerivedUtteranceQuerySet
Event = Revision | Review | Withdrawal | Result


@dataclass(frozen=True)
class Filter:
    team: int | None = None
    initial: int | None = None
    label: str = ""
    search: str = ""

    def apply(self, utterances: Utterances) -> Utterances:
        conditions: dict[str, Any] = {
            "test_set__team": self.team,
            "initial_number": self.initial,
            "label_keys__contains": label_keys([self.label]) if self.label else None,
            "folded_text__contains": folded(self.search) or None,
        }
        return utterances.filter(**{name: value for name, value in conditions.items() if value is not None})


def label_keys(labels: Iterable[str]) -> str:
    return f"+{'+'.join(map(label_key, labels))}+"


def sent_for(entry: Entry) -> Utterances:
    """Return the utterances that were sent for the system. Drafts are left out, since they are private."""
    return in_order(entry.utterances.counted().exclude(state=State.DRAFT))


def in_order(utterances: Utterances) -> Utterances:
    related = utterances.select_related("current", "review__author", "initial", "test_set__team")
    return related.order_by(*DerivedUtterance.ORDER)


def find_sent(entry: Entry, ids: Collection[UtteranceId], *related: str) -> dict[UtteranceId, DerivedUtterance]:
    wanted = set(ids)
    test_sets = entry.test_sets.filter(team__code__in={each.team for each in wanted}).select_related("team")
    by_pk = {test_set.pk: test_set for test_set in test_sets}
    candidates = DerivedUtterance.objects.filter(
        test_set__in=by_pk,
        initial_number__in={each.initial for each in wanted},
        number__in={each.number for each in wanted},
    )
    found = {}
    for utterance in candidates.exclude(current=None).select_related("current", "review").prefetch_related(*related):
        utterance.entry, utterance.test_set = entry, by_pk[utterance.test_set_id]
        if utterance.full_id in wanted:
            found[utterance.full_id] = utterance
    return found


def next_in_queue(
    queue: Utterances, start: DerivedUtterance | None, *, backwards: bool = False
) -> DerivedUtterance | None:
    """Return the utterance after `start`, wrapping round at the end. `start` need not be in the queue any more."""
    keys = queue.select_related(None).values_list("pk", flat=True)
    keys = keys.reverse() if backwards else keys
    found = None
    if start:
        beyond = "lt" if backwards else "gt"
        within_set = Q(test_set=start.test_set_id, **{f"number__{beyond}": start.number})
        within_initial = Q(**{f"test_set__{beyond}": start.test_set_id}) | within_set
        # There are two queries, so that the index can serve each in order.
        found = keys.filter(within_initial, initial_number=start.initial_number).first()
        found = found or keys.filter(**{f"initial_number__{beyond}": start.initial_number}).first()
    found = found or keys.first()
    return in_order(DerivedUtterance.objects.filter(pk=found)).first() if found else None


def spellings_of(utterances: Utterances) -> dict[str, str]:
    """Map each label's key to its most frequent spelling."""
    written: Counter[str] = Counter()
    in_play = utterances.counted().filter(state__in=IN_PLAY)
    for labels, count in in_play.values_list("current__labels").annotate(Count("pk")):
        written.update(dict.fromkeys(labels, count))
    return usual_spellings(written)


def test_sets_of(entry: Entry) -> QuerySet[TestSet]:
    return entry.test_sets.filter(version__gt=0).select_related("team").order_by("team__code")


def history(utterance: DerivedUtterance, *, with_results: bool) -> list[Event]:
    """Return the utterance's events, oldest first. Each revision is followed by its reviews, withdrawal and results."""
    revisions = utterance.revisions.select_related("author", "version").order_by("number")
    later: list[Review | Withdrawal | Result] = [
        *Review.objects.filter(revision__utterance=utterance).select_related("author").order_by("pk"),
        *Withdrawal.objects.filter(revision__utterance=utterance).select_related("author"),
    ]
    if with_results:
        later += utterance.results.select_related("author", "version", "carried_from").order_by("pk")
    later.sort(key=lambda event: event.created_at)
    return [event for each in revisions for event in (each, *(it for it in later if it.revision_id == each.pk))]


def sent_utterance(entry: Entry, pk: int | None) -> DerivedUtterance | None:
    found = in_order(DerivedUtterance.objects.filter(pk=pk, current__isnull=False)).first() if pk else None
    return found if found and found.entry_id == entry.pk else None
