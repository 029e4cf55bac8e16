import re
from datetime import date
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.utils.formats import date_format
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from campaign.models import Campaign
from campaign.services.campaigns.editions import first_day_of

_YEAR = re.compile(r"\b(?:19|20)\d\d\b")


class ShortNameField(forms.SlugField):
    def __init__(self, help_text: Any) -> None:
        super().__init__(label=_("Short name"), max_length=50, required=False, help_text=help_text)

    def clean(self, value: Any) -> str:
        slug = str(super().clean(value)).lower()
        if Campaign.objects.filter(slug=slug).exists():
            raise ValidationError(_("Another campaign has this short name."))
        return slug


class ImportForm(forms.Form):
    archive = forms.FileField(label=_("Archive"), widget=forms.FileInput({"accept": ".zip"}))
    slug = ShortNameField(
        _("For the campaign’s address. Leave it empty to keep its own, with a number if it is taken.")
    )


class EditionForm(forms.Form):
    name = forms.CharField(label=_("Name of the new edition"), max_length=120)
    slug = ShortNameField(_("For its address. Leave it empty to have one made from the name."))
    years = forms.IntegerField(label=_("Move the dates by this many years"), initial=1, min_value=0, max_value=50)
    first_day = forms.DateField(
        label=_("Or start on this day"), required=False, widget=forms.DateInput({"type": "date"}, format="%Y-%m-%d")
    )
    with_files = forms.BooleanField(label=_("Copy the files for participants"), required=False)
    with_references = forms.BooleanField(
        label=_("Copy the references"),
        required=False,
        help_text=_("They are secret in the copy. Whoever read a released one still knows it."),
    )

    def __init__(self, *args: Any, campaign: Campaign, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.initial["name"] = _YEAR.sub(lambda year: str(int(year[0]) + 1), campaign.name)
        if campaign.is_challenge:
            del self.fields["with_files"], self.fields["with_references"]
        if first_day := first_day_of(campaign):
            help_text = gettext("The first date is now %(day)s. The others keep their distance from it.")
            self.fields["first_day"].help_text = help_text % {"day": date_format(first_day, gettext("j M Y"))}
        else:
            del self.fields["years"], self.fields["first_day"]

    def clean_first_day(self) -> date | None:
        day: date | None = self.cleaned_data["first_day"]
        if day and not 1990 <= day.year <= 2200:
            raise ValidationError(_("Check the year."))
        return day
