from django.db import models

from campaign.models.authored import Authored
from campaign.models.challenges import Entry


class InitialUtterance(models.Model):
    entry = models.ForeignKey(Entry, models.CASCADE, related_name="initials")
    number = models.PositiveIntegerField()
    # The text is empty if a past campaign came without its INIT file.
    text = models.TextField(blank=True)
    is_published = models.BooleanField(default=False)
    # This is the number of its latest revision, or 0 while it has none.
    revision = models.PositiveIntegerField(default=0)
    # These are its acceptable meanings, which its derived utterances inherit. Challengers never see them.
    meanings = models.JSONField(default=list, blank=True)

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["entry", "number"], name="initial_number_unique")]

    def __str__(self) -> str:
        return f"{self.number}. {self.text}"


class InitialRevision(Authored):
    initial = models.ForeignKey(InitialUtterance, models.PROTECT, related_name="revisions")
    number = models.PositiveIntegerField()
    text = models.TextField()

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["initial", "number"], name="initial_revision_unique")]

    def __str__(self) -> str:
        return self.text
