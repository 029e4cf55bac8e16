"""The parts of a challenge that are copied to a new edition: its rules, its shifted dates and its classes."""

from datetime import date, datetime

from campaign.hooks.methods import Shift
from campaign.models import Campaign, Challenge, LabelClass

_RULES = ("initial_target", "derived_target", "within_laboratories", "time_zone")
_DATES = ("initials_due", "writing_deadline", "validation_deadline", "results_due")


def first_day(challenge: Challenge) -> date | None:
    return min((instant.astimezone(challenge.zone).date() for instant in _dates(challenge).values()), default=None)


def copy_rules(original: Challenge, campaign: Campaign, shift: Shift) -> None:
    dates = {name: shift(instant, original.zone) for name, instant in _dates(original).items()}
    challenge = Challenge(campaign=campaign, **{name: getattr(original, name) for name in _RULES}, **dates)
    challenge.save()
    LabelClass.objects.bulk_create(
        LabelClass(challenge=challenge, label_key=each.label_key, name=each.name)
        for each in original.label_classes.all()
    )


def _dates(challenge: Challenge) -> dict[str, datetime]:
    return {name: instant for name in _DATES if (instant := getattr(challenge, name))}
