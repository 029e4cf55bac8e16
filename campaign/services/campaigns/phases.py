from collections.abc import Iterable
from datetime import datetime

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from campaign.models import Extension, Job, Notification, Phase, Team
from campaign.services import db
from campaign.services.notifications import events
from campaign.services.runs import statistics


@transaction.atomic
def save_phase(phase: Phase, fields: Iterable[str] | None = None) -> None:
    others = db.locked(phase.campaign).phases.exclude(pk=phase.pk)
    if overlapped := others.filter(opens_at__lt=phase.deadline, deadline__gt=phase.opens_at).first():
        raise ValidationError(_("This overlaps “%(phase)s”. Phases follow one another.") % {"phase": overlapped})
    db.save(phase, fields)
    statistics.request_after_commit(phase.campaign_id)


def delete_phase(phase: Phase) -> None:
    db.delete(phase, _("This phase has runs or a track of its own, so it cannot be deleted."))


def extend(phase: Phase, team: Team, deadline: datetime) -> None:
    if deadline <= phase.deadline:
        raise ValidationError({"deadline": _("This is no later than the phase’s own deadline.")})
    phase.extensions.update_or_create(team=team, defaults={"deadline": deadline})


def end_extension(extension: Extension) -> None:
    extension.delete()


@transaction.atomic
def release(phase: Phase) -> None:
    """Release the results, which reveals everything that the phase hides until then."""
    phase, now = db.locked(phase), timezone.now()
    if not phase.is_over(now):
        raise ValidationError(_("Teams can still upload. Release the results after the last deadline."))
    if Job.objects.filter(evaluation__submission__phase=phase, state__in=Job.UNFINISHED).exists():
        raise ValidationError(_("Some runs are still being scored. Release the results when all are done."))
    if phase.released_at is None:
        phase.released_at = now
        db.save(phase, ["released_at"])
        events.results_released(phase)


@transaction.atomic
def withdraw_release(phase: Phase) -> None:
    phase.released_at = None
    db.save(phase, ["released_at"])
    events.retract(phase.campaign, Notification.Kind.RESULTS_RELEASED, phase.pk)
