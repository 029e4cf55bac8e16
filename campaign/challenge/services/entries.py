"""Services that enter a system in a challenge, and set which teams challenge it."""

from collections.abc import Mapping

from django.db import transaction

from campaign.models import Challenge, Entry, System, Team
from campaign.services import db
from campaign.services.audit import differences, log
from campaign.services.audit.log import Action, Subject
from campaign.services.campaigns.slugs import first_free
from scoring.challenge.headers import code_from

_LONGEST_STEM = 30


def enter(system: System) -> Entry:
    challenge = db.locked(system.team.campaign).challenge
    stem = "-".join(filter(None, code_from(system.name)[:_LONGEST_STEM].replace("_", "-").split("-"))) or "SYSTEM"
    taken = set(challenge.entries.values_list("code", flat=True))
    return Entry.objects.create(system=system, challenge=challenge, code=first_free(stem, taken))


@transaction.atomic
def set_pairings(
    challenge: Challenge, choices: Mapping[tuple[Entry, Team], bool], *, within_laboratories: bool
) -> None:
    """Set only the pairs that the organiser saw, so that a team that registered meanwhile still challenges everyone."""
    challenge.within_laboratories = within_laboratories
    db.save(challenge, ["within_laboratories"])
    spared, pairs = set(challenge.entries.values_list("pk", "spared_by")), []
    for (entry, team), is_challenging in choices.items():
        was_challenging = (entry.pk, team.pk) not in spared
        if is_challenging != was_challenging:
            (entry.spared_by.remove if is_challenging else entry.spared_by.add)(team)
        pairs.append(differences.of_values(f"{team.code} → {entry.code}", was_challenging, is_challenging))
    log.record(challenge.campaign, Subject.PAIRINGS, Action.CHANGED, differences=pairs)
