import uuid

from django.db import models
from django.db.models import Q
from django.db.models.functions import Now

from campaign.models.accounts import User
from campaign.models.invitations import Invitation


class Mail(models.Model):
    """A message in the outbox. It may hold a secret link, so the row is deleted once it is sent or given up."""

    address = models.EmailField(blank=True)
    subject = models.TextField(blank=True)
    body = models.TextField(blank=True)
    # A digest has a reader instead of the three fields above, and is written when it is sent.
    reader = models.ForeignKey(User, models.CASCADE, null=True, blank=True, related_name="+")
    # Withdrawing an invitation takes its mail out of the outbox.
    invitation = models.ForeignKey(Invitation, models.CASCADE, null=True, blank=True, related_name="+")
    # The id is the same at each attempt, so that mail programs can detect duplicates.
    message_id = models.UUIDField(default=uuid.uuid4)
    attempts = models.PositiveSmallIntegerField(default=0)
    not_before = models.DateTimeField(db_default=Now())

    class Meta:
        constraints = [
            models.CheckConstraint(
                condition=Q(reader__isnull=False, address="") | (Q(reader__isnull=True) & ~Q(address="")),
                name="mail_has_one_recipient",
            )
        ]

    def __str__(self) -> str:
        return f"mail {self.pk}"
