"""Drafts that rules suggest, for the holes in a team's grid of initial utterances and phenomena."""

from collections.abc import Sequence

from django.db import transaction

from campaign.challenge.queries.desk import Desk
from campaign.challenge.queries.suggestions import holes, suggestion
from campaign.challenge.services import drafting
from campaign.challenge.services.guards import Actor
from campaign.challenge.services.sending import locked_test_set
from campaign.models import Entry, State, Team


@transaction.atomic
def fill_holes(
    entry: Entry, team: Team, numbers: Sequence[int], language: str, actor: Actor, *, is_widened: bool
) -> int:
    """Draft a suggestion for each hole of these initial utterances that a rule can fill. Return how many there are."""
    locked_test_set(entry, team, actor)
    desk, count = Desk(entry, team), 0
    for initial, phenomenon in holes(desk, numbers, is_widened=is_widened):
        if found := suggestion(desk, initial, phenomenon, language):
            drafting.add(initial, team, drafting.Draft(found.text, (found.label,), suggested_text=found.text), actor)
            count += 1
    return count


@transaction.atomic
def discard_suggestions(entry: Entry, team: Team, actor: Actor) -> int:
    """Delete the suggested drafts that nobody has edited or sent. Return how many there were."""
    drafts = locked_test_set(entry, team, actor).utterances.filter(state=State.DRAFT)
    return drafts.filter(pk__in=[each.pk for each in drafts if each.is_suggested]).delete()[0]
