"""Which campaigns the sweeper must look at for missing statistics, so that it can leave all others alone."""

from collections.abc import Callable
from contextlib import suppress
from datetime import timedelta
from typing import Any

from django.db import IntegrityError, transaction
from django.db.models import signals
from django.db.models.functions import Now

from campaign.models import AuditEntry, Recheck, Submission, Track

_ROUTINE = timedelta(hours=1)
"""For what no service did, such as statistics that were deleted by hand."""
_MOST_AT_ONCE = 500


def start() -> None:
    """Whatever an organiser does is logged. That leaves teams' uploads and choices, and the switch of a board."""
    for model in (AuditEntry, Submission, Track):
        signals.post_save.connect(_note_change, model)


def carry_out(check: Callable[[int], bool]) -> None:
    """`check` is given each due campaign's id, and tells whether that campaign is settled."""
    for campaign_id in set(Recheck.objects.filter(due_at__lte=Now()).values_list("campaign", flat=True)):
        # Listed before the check, so that a change which it does not see keeps its row.
        served = list(Recheck.objects.filter(campaign=campaign_id).values_list("pk", flat=True)[:_MOST_AT_ONCE])
        pause = _ROUTINE if check(campaign_id) else timedelta()
        with suppress(IntegrityError), transaction.atomic():  # the campaign has just been deleted
            Recheck.objects.filter(pk__in=served).delete()
            Recheck.objects.create(campaign_id=campaign_id, due_at=Now() + pause)


def _note_change(instance: AuditEntry | Submission | Track, raw: bool, **details: Any) -> None:
    if not raw:
        owned = instance.track if isinstance(instance, Submission) else instance
        Recheck.objects.create(campaign_id=owned.campaign_id)
