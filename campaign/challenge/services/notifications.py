"""The notifications that tell designers and challengers that it is their turn."""

from collections.abc import Collection

from campaign.models import Entry, Team
from campaign.services.notifications.events import Kind, members_of, notify


def utterances_sent(entry: Entry) -> None:
    notify(members_of(Team.objects.filter(systems=entry.pk)), entry.challenge.campaign, Kind.TO_REVIEW, entry.pk)


def utterances_rejected(entry: Entry, test_set_ids: Collection[int]) -> None:
    challengers = members_of(Team.objects.filter(test_sets__in=test_set_ids))
    notify(challengers, entry.challenge.campaign, Kind.TO_REVISE, entry.pk)
