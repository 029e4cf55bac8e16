from typing import Any

from django import forms
from django.conf import settings
from django.utils.translation import gettext_lazy as _

from campaign.models import Invitation, System, SystemVersion, Team


class TeamForm(forms.ModelForm[Team]):
    class Meta:
        model = Team
        fields = ["name", "code", "laboratory"]
        help_texts = {
            "code": _("It stands for the team in tables and file names, such as LEXI."),
            "laboratory": _("Or your company, or your class."),
        }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if self.instance.pk and self.instance.test_sets.filter(version__gt=0).exists():
            self.fields["code"].disabled = True
            self.fields["code"].help_text = _("It stays as it is, because the ids of your utterances hold it.")

    def clean_code(self) -> str:
        return str(self.cleaned_data["code"]).upper()


class SystemForm(forms.ModelForm[System]):
    class Meta:
        model = System
        fields = ["name", "approach"]
        widgets = {"approach": forms.Textarea({"rows": 3})}
        help_texts = {"approach": _("How it works, in a sentence or two. The other teams can read this.")}


class NewSystemForm(SystemForm):
    first_version = forms.CharField(
        label=_("Version"), max_length=40, initial="1", help_text=_("You can add versions as the system improves.")
    )


class VersionForm(forms.ModelForm[SystemVersion]):
    class Meta:
        model = SystemVersion
        fields = ["label", "notes"]


class InvitationForm(forms.ModelForm[Invitation]):
    class Meta:
        model = Invitation
        fields = ["email", "is_reusable"]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if self.instance.purpose == Invitation.Purpose.ANNOTATE:
            self.fields["is_reusable"].label = _("Several people may use this link")
        elif self.instance.purpose != Invitation.Purpose.REGISTER:
            del self.fields["is_reusable"]
        self.fields["email"].help_text = (
            _("The link is mailed there. Leave it empty to pass the link on yourself.")
            if settings.HAS_MAIL
            else _(
                "Optional: a reminder of who the link is for. This site sends no mail, so pass the link on yourself."
            )
        )
