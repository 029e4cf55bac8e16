"""Reminders of deadlines: one for each person and deadline, and another if it is moved."""

from collections.abc import Iterator
from datetime import UTC, datetime, timedelta

from django.db import transaction
from django.db.models import Q

from campaign.hooks.methods import METHODS, Deadline
from campaign.models import Campaign, Phase, Team
from campaign.services.notifications.events import Kind, members_of, notify

NOTICE = timedelta(hours=48)


def remind(now: datetime) -> None:
    of_methods = (deadline for hooks in METHODS.values() for deadline in hooks.deadlines(now, now + NOTICE))
    for campaign, kind, subject_id, deadline, teams in (*_of_phases(now), *of_methods):
        if now <= deadline <= now + NOTICE:
            values = {"deadline": deadline.astimezone(UTC).isoformat()}
            told = campaign.notifications.filter(kind=kind, subject_id=subject_id, values=values)
            members = members_of(teams.filter(status=Team.Status.ADMITTED))
            if untold := set(members) - set(told.values_list("user", flat=True)):
                with transaction.atomic():
                    notify(untold, campaign, kind, subject_id, values)


def _of_phases(now: datetime) -> Iterator[Deadline]:
    soon = (now, now + NOTICE)
    phases = Phase.objects.filter(
        Q(deadline__range=soon) | Q(extensions__deadline__range=soon),
        campaign__status=Campaign.Status.OPEN,
        opens_at__lte=now,
    )
    for phase in phases.distinct().select_related("campaign"):
        teams = phase.campaign.teams
        later = dict(phase.extensions.filter(deadline__gt=phase.deadline).values_list("team", "deadline"))
        yield Deadline(phase.campaign, Kind.PHASE_DEADLINE, phase.pk, phase.deadline, teams.exclude(pk__in=later))
        for team_id, deadline in later.items():
            yield Deadline(phase.campaign, Kind.PHASE_DEADLINE, phase.pk, deadline, teams.filter(pk=team_id))
