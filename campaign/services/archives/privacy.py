"""An archive tells an organiser nothing that the campaign's pages keep from them."""

from typing import Any

from django.db.models import Case, EmailField, Exists, F, JSONField, OuterRef, Q, Value, When

from campaign import models
from campaign.models import Campaign, State

TEAMS_OWN_ROWS: dict[type[Any], Q] = {
    models.InitialUtterance: Q(is_published=False),
    models.TestSet: Q(version=0),
    models.DerivedUtterance: Q(state=State.DRAFT),
    models.SynthesisSection: Q(published=""),
    models.Import: Q(team__isnull=False),
    models.ImportFile: Q(upload__team__isnull=False),
    models.Job: Q(imported__team__isnull=False),
}
# What stands in the place of a draft, in a row that is otherwise shared.
WITHOUT_DRAFTS: dict[type[Any], dict[str, Any]] = {
    models.DerivedUtterance: {
        "draft_text": Value(""),
        "draft_reply": Value(""),
        "draft_labels": Value([], JSONField()),
    },
    models.SynthesisSection: {"draft": F("published")},
}


def known_address(campaign: Campaign) -> Case:
    """Of those whom an organiser may want to invite back. An annotator's, or a past member's, is in the log only."""
    is_member = Exists(models.Membership.objects.filter(campaign=campaign, user=OuterRef("pk")))
    is_organiser = Exists(campaign.organisers.filter(pk=OuterRef("pk")))
    is_shown = Q(is_stand_in=False, is_deleted=False) & (is_member | is_organiser)
    return Case(When(is_shown, then="email"), default="former_email", output_field=EmailField())
