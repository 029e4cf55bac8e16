from django.core.validators import RegexValidator
from django.db import models
from django.utils.translation import gettext_lazy as _

from campaign.models.accounts import User
from campaign.models.campaigns import Campaign


class Annotator(models.Model):
    """An annotator hands in a reference list of their own, whose file is named after their initials."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="annotators")
    user = models.ForeignKey(User, models.CASCADE, related_name="annotating")
    initials = models.CharField(
        _("your initials"),
        max_length=12,
        validators=[RegexValidator(r"^[^\W_]+(-[^\W_]+)*\Z", _("Use letters, digits and hyphens only."))],
    )

    class Meta:
        ordering = ["initials"]
        constraints = [
            models.UniqueConstraint(
                fields=["campaign", "user"],
                name="annotator_once",
                violation_error_message=_("You already annotate for this campaign."),
            ),
            models.UniqueConstraint(
                fields=["campaign", "initials"],
                name="annotator_initials_unique",
                violation_error_message=_("Another annotator has these initials. Add a letter or a digit."),
            ),
        ]

    def __str__(self) -> str:
        return self.initials


class FormerAnnotator(models.Model):
    """A removed annotator who comes back gets these initials again, or their lists would vote twice."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="former_annotators")
    user = models.ForeignKey(User, models.CASCADE, related_name="formerly_annotating")
    initials = models.CharField(max_length=12)

    def __str__(self) -> str:
        return self.initials
