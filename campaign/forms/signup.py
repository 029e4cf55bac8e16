"""The sign-up form. It has its own module, because allauth imports it while building its own forms."""

from django import forms
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from campaign.models import User
from campaign.services import db
from campaign.services.campaigns import invitations


class NameForm(forms.Form):
    field_order = ["name"]

    name = forms.CharField(
        label=_("Your name"), max_length=150, widget=forms.TextInput({"autocomplete": "name", "autofocus": True})
    )

    def signup(self, request: HttpRequest, user: User) -> None:
        user.name = self.cleaned_data["name"]
        db.save(user, ["name"])
        invitations.remember(request.session.pop("invitation", ""), user)
