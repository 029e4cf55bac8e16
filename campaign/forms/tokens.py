from django import forms
from django.utils.translation import gettext_lazy as _

from campaign.models import Token


class TokenForm(forms.ModelForm[Token]):
    class Meta:
        model = Token
        fields = ["name"]
        help_texts = {"name": _("Say where it will be used, such as “laptop” or “cluster”.")}
