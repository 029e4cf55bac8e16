from typing import Any, NamedTuple, NoReturn

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from campaign.models.accounts import User, worded_name
from campaign.models.campaigns import Campaign


class Form(models.TextChoices):
    """How a logged value is shown."""

    TEXT = "text"  # as it is
    WORD = "word"  # one of the site's own, stored in English and translated
    MOMENT = "moment"  # stored in ISO 8601
    NAMED = "named"  # as it is, and so is its label, which is somebody's name for a thing


class Difference(NamedTuple):
    """It holds its own label, in English, so that it can still be read when the field or the option is gone."""

    label: str
    old: str = ""
    new: str = ""
    form: str = Form.TEXT


class AppendOnlyError(TypeError):
    pass


class AuditQuerySet(models.QuerySet["AuditEntry"]):
    def update(self, **changes: Any) -> NoReturn:
        raise AppendOnlyError

    def delete(self) -> NoReturn:
        raise AppendOnlyError

    def redact(self, **changes: Any) -> None:
        """The one exception: a person who deletes their account takes their name and address with them."""
        super().update(**changes)


class AuditEntry(models.Model):
    """Who changed what. It names things and does not point to them, so it goes only with its campaign."""

    class Subject(models.TextChoices):
        CAMPAIGN = "campaign", _("Campaign")
        ORGANISER = "organiser", _("Organiser")
        INVITATION = "invitation", _("Invitation")
        TRACK = "track", _("Track")
        REFERENCE = "reference", _("Reference")
        FILE = "file", _("File for participants")
        ANNOTATOR = "annotator", _("Annotator")
        PHASE = "phase", _("Phase")
        EXTENSION = "extension", _("Extension")
        TEAM = "team", _("Team")
        MEMBER = "member", _("Team member")
        SYSTEM = "system", _("System")
        VERSION = "version", _("Version of a system")
        RUN = "run", _("Run")
        BASELINE = "baseline", _("Baseline")
        CHALLENGE = "challenge", _("Challenge")
        PAIRINGS = "pairings", _("Who challenges whom")
        CLASSES = "classes", _("Classes of labels")
        SETTLEMENT = "settlement", _("Settled utterances")
        PAST = "past", _("Past campaign")
        ARCHIVE = "archive", _("Imported archive")
        JOB = "job", _("Job")

    class Action(models.TextChoices):
        ADDED = "added", _("Added")
        CHANGED = "changed", _("Changed")
        REMOVED = "removed", _("Removed")
        APPLIED = "applied", _("Applied")
        EXPORTED = "exported", _("Exported")
        COPIED = "copied", _("Copied for another edition")
        SCORED_AGAIN = "scored-again", _("Scored again")
        TRIED_AGAIN = "tried-again", _("Tried again")

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="audit_entries")
    created_at = models.DateTimeField(default=timezone.now)
    author = models.ForeignKey(User, models.SET_NULL, null=True, blank=True, related_name="+")
    # As it was then. Empty for what the site did by itself, or a command.
    author_name = models.CharField(max_length=150, blank=True)
    subject = models.CharField(max_length=20, choices=Subject)
    name = models.TextField(blank=True)
    # Whose name and address `name` holds, so that they can be found after both have changed.
    person = models.ForeignKey(User, models.SET_NULL, null=True, blank=True, related_name="+")
    action = models.CharField(max_length=20, choices=Action)
    stored_differences = models.JSONField(default=list, blank=True)

    objects = AuditQuerySet.as_manager()

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return f"{self.subject} {self.name}: {self.action}"

    def save(self, **options: Any) -> None:
        if not self._state.adding:
            raise AppendOnlyError
        super().save(**options)

    def delete(self, *args: Any, **kwargs: Any) -> NoReturn:
        raise AppendOnlyError

    @property
    def differences(self) -> list[Difference]:
        return [Difference(**each) for each in self.stored_differences]

    @property
    def shown_name(self) -> str:
        return worded_name(self.name)

    @property
    def shown_author(self) -> str:
        return worded_name(self.author_name)
