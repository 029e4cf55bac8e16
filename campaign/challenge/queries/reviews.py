"""The history and warnings that the review form shows beside an utterance."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass

from django.db.models import F

from campaign.challenge.queries.utterances import Event, history, in_order
from campaign.models import DerivedUtterance, Entry, Review, Revision, State, User
from campaign.models.utterances import IN_PLAY
from scoring.challenge.wording import sameness_key, utterance_warnings
from scoring.notes import Note


@dataclass(frozen=True)
class ReviewContext:
    events: list[Event]
    warnings: list[Note]
    previous: Revision | None
    """The revision that the designers last decided on or, failing that, the one before the current one."""
    rejection: Review | None
    own_rejection: Review | None
    """The last rejection of the current revision, even if it was undone. It prefills the form."""


def review_context(utterance: DerivedUtterance, entry: Entry) -> ReviewContext:
    events, current = history(utterance, with_results=True), utterance.sent
    earlier = {event.pk: event for event in events if isinstance(event, Revision) and event != current}
    reviews = [event for event in events if isinstance(event, Review) and event.revision_id in earlier]
    previous = earlier[reviews[-1].revision_id] if reviews else next(reversed(earlier.values()), None)
    rejection = reviews[-1] if reviews and reviews[-1].reason else None
    own = [event for event in events if isinstance(event, Review) and event.revision_id == current.pk and event.reason]
    return ReviewContext(
        events, review_warnings([utterance], entry)[utterance.pk], previous, rejection, own[-1] if own else None
    )


def earlier_rejections(entry: Entry) -> dict[int, Review]:
    """Return, for each pending utterance that answers a rejection, that rejection."""
    reviews = Review.objects.filter(revision__utterance__in=entry.utterances.filter(state=State.PENDING))
    earlier = reviews.filter(revision__number__lt=F("revision__utterance__current__number")).select_related("revision")
    latest = {review.revision.utterance_id: review for review in earlier.order_by("pk")}
    return {utterance: review for utterance, review in latest.items() if review.decision == State.REJECTED}


def last_decisions(entry: Entry, user: User | None, basis: str) -> list[Review]:
    """Return the user's latest decision that is still current, with those made in the same click."""
    standing = Review.objects.filter(author=user, basis=basis, stands_for__state=F("decision"))
    # "+ 0" keeps the database on the reviewer's own index, where the latest is the first row that it reads.
    standing = standing.alias(system=F("stands_for__entry") + 0).filter(system=entry.pk)
    latest = standing.order_by("-pk").values_list("created_at", flat=True).first()
    if latest is None:
        return []
    together = standing.filter(created_at=latest).select_related("stands_for__current", "stands_for__test_set__team")
    return list(together.order_by("pk"))


def review_warnings(utterances: Collection[DerivedUtterance], entry: Entry) -> dict[int, list[Note]]:
    """Return each utterance's warnings. Duplicates are sought among all teams' utterances from the same initial one."""
    alike = DerivedUtterance.objects.counted().filter(
        initial__in={each.initial_id for each in utterances}, folded_text__in={each.folded_text for each in utterances}
    )
    by_key = defaultdict(list)
    for other in in_order(alike):
        if other.state in IN_PLAY:
            by_key[other.initial_id, sameness_key(other.sent.text)].append(other)
    warnings = {}
    for each in utterances:
        duplicates = [str(other) for other in by_key[each.initial_id, sameness_key(each.sent.text)] if other != each]
        warnings[each.pk] = utterance_warnings(each.sent.text, each.initial.text, entry.encoding, duplicates)
    return warnings
