from typing import Any

from django import forms
from django.conf import settings
from django.contrib.auth.password_validation import password_validators_help_texts, validate_password
from django.utils.translation import gettext_lazy as _

from campaign.models import User


class ProfileForm(forms.ModelForm[User]):
    class Meta:
        model = User
        fields = ["name", "email", "wants_mail"]
        help_texts = {"wants_mail": _("Invitations and messages about your account are always sent.")}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        # Where mail works, a new address is confirmed first, on a page of its own.
        self.fields["email"].disabled = settings.HAS_MAIL and self.instance.pk is not None
        if not (settings.HAS_MAIL and self.instance.pk):
            del self.fields["wants_mail"]

    def clean_email(self) -> str:
        return str(self.cleaned_data["email"]).lower()


class AdministratorForm(ProfileForm):
    password = forms.CharField(
        label=_("Password"),
        strip=False,
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
        validators=[validate_password],
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["password"].help_text = " ".join(password_validators_help_texts())


class SearchForm(forms.Form):
    q = forms.CharField(required=False)
