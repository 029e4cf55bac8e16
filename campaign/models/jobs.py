from django.db import models
from django.db.models.functions import Now
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from campaign.models.campaigns import Campaign
from campaign.models.notes import restored
from campaign.models.teams import Team
from scoring.notes import Note


class Job(models.Model):
    """Work for a worker. This table is the queue of record in both modes."""

    class State(models.TextChoices):
        QUEUED = "queued", _("Queued")
        RUNNING = "running", _("Scoring")
        DONE = "done", _("Done")
        FAILED = "failed", pgettext_lazy("a state", "Failed")

    class Breakdown(models.TextChoices):
        """The codes of the failures that no fault in a file explains, so that trying again may help."""

        GAVE_UP = "gave-up"
        TIME_LIMIT = "time-limit"
        MEMORY_LIMIT = "memory-limit"

    UNFINISHED = (State.QUEUED, State.RUNNING)
    ORDER = ("is_low_priority", "is_background", "turn", "pk")

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="jobs")
    # The name of a registered JobType. It has no choices, so that a new type needs no migration.
    type = models.CharField(max_length=40)
    # Whose turn it takes. An organiser's upload has no team.
    team = models.ForeignKey(Team, models.PROTECT, related_name="jobs", null=True, blank=True)
    state = models.CharField(max_length=20, choices=State, default=State.QUEUED)
    is_background = models.BooleanField(default=False)
    # It comes after all other jobs, and is interrupted if one of them waits for a worker.
    is_low_priority = models.BooleanField(default=False)
    turn = models.PositiveBigIntegerField()
    not_before = models.DateTimeField(db_default=Now())
    attempts = models.PositiveSmallIntegerField(default=0)
    lease = models.UUIDField(null=True, blank=True)
    lease_ends_at = models.DateTimeField(null=True, blank=True)
    # The process that claimed it last, as its heartbeat names it.
    worker = models.CharField(max_length=300, blank=True)
    # Why it failed or, while it is queued, why it was put back.
    stored_failure = models.JSONField(default=list, blank=True)
    # When it was made, or last tried again by an organiser.
    queued_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        indexes = [
            models.Index(fields=["state", "is_low_priority", "is_background", "turn", "id"], name="job_next_in_line")
        ]

    def __str__(self) -> str:
        return f"job {self.pk} ({self.state})"

    @property
    def is_finished(self) -> bool:
        return self.state not in self.UNFINISHED

    @property
    def failure(self) -> list[Note]:
        return restored(self.stored_failure) if self.state == self.State.FAILED else []

    @property
    def retry_reasons(self) -> list[Note]:
        return restored(self.stored_failure) if self.state == self.State.QUEUED else []
