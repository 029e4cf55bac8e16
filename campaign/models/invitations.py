import secrets
from datetime import datetime, timedelta

from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from campaign.models.accounts import User
from campaign.models.campaigns import Campaign
from campaign.models.teams import Team

LIFETIME = timedelta(days=60)


def new_token() -> str:
    return secrets.token_hex(20)


def new_expiry() -> datetime:
    return timezone.now() + LIFETIME


class InvitationQuerySet(models.QuerySet["Invitation"]):
    def valid(self) -> "InvitationQuerySet":
        return self.filter(expires_at__gt=timezone.now())


class Invitation(models.Model):
    """An invitation works for whoever holds its link, since without mail anybody can sign up under any address."""

    class Purpose(models.TextChoices):
        ORGANISE = "organise", _("To organise")
        REGISTER = "register", _("To register a team")
        JOIN = "join", _("To join a team")
        ANNOTATE = "annotate", _("To annotate")

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="invitations")
    purpose = models.CharField(max_length=20, choices=Purpose)
    team = models.ForeignKey(Team, models.CASCADE, null=True, blank=True, related_name="invitations")
    email = models.EmailField(_("email address"), blank=True)
    is_reusable = models.BooleanField(_("Several teams may use this link"), default=False)
    token = models.CharField(max_length=40, unique=True, default=new_token)
    invited_by = models.ForeignKey(User, models.CASCADE, related_name="+")
    expires_at = models.DateTimeField(default=new_expiry)
    # These people have opened the link, and their home pages lead back to it.
    seen_by = models.ManyToManyField(User, related_name="seen_invitations")

    objects = InvitationQuerySet.as_manager()

    class Meta:
        ordering = ["-pk"]
        constraints = [
            models.CheckConstraint(
                condition=Q(purpose="join", team__isnull=False) | (~Q(purpose="join") & Q(team__isnull=True)),
                name="invitation_team_only_to_join",
            ),
            models.CheckConstraint(
                condition=Q(is_reusable=False) | Q(purpose__in=["register", "annotate"]),
                name="invitation_reusable_by_purpose",
            ),
        ]

    def __str__(self) -> str:
        if self.purpose == self.Purpose.ORGANISE:
            sentence = _("%(person)s invites you to organise %(campaign)s")
        elif self.purpose == self.Purpose.REGISTER:
            sentence = _("%(person)s invites you to register a team for %(campaign)s")
        elif self.purpose == self.Purpose.ANNOTATE:
            sentence = _("%(person)s invites you to annotate for %(campaign)s")
        else:
            sentence = _("%(person)s invites you to join %(team)s in %(campaign)s")
        return sentence % {"person": self.invited_by, "campaign": self.campaign, "team": self.team}

    def get_absolute_url(self) -> str:
        return reverse("invitation", args=[self.token])
