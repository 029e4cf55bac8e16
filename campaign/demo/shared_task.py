"""Helpers for building the demo's shared tasks."""

from datetime import timedelta

from django.utils import timezone

from campaign.models import Campaign, Phase, User, When
from campaign.services.campaigns import lifecycle, phases


def start(campaign: Campaign, organiser: User, errors_shown: When = When.NEVER) -> None:
    """Create the campaign as a draft, with one phase that stays open for a year."""
    lifecycle.create_campaign(campaign, organiser)
    today = timezone.now().replace(hour=11, minute=59, second=0, microsecond=0)
    phase = Phase(campaign=campaign, name="Evaluation", quota=20, errors_shown=errors_shown)
    phase.opens_at, phase.deadline = today - timedelta(days=7, minutes=-1), today + timedelta(days=365)
    phases.save_phase(phase)


def member(code: str) -> User:
    return User.objects.create_user(f"{code.lower()}@example.org", f"Demo member of {code}", password=None)
