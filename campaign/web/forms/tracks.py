from typing import Any

from django import forms
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from campaign.models import Track, TrackFile
from campaign.web.forms.campaigns import MARKDOWN_HELP
from campaign.web.forms.options import chosen_options, option_fields, reference_field_name, source_of
from scoring.contract import ReferenceFiles
from scoring.options import Scope


class ManyFilesInput(forms.FileInput):
    allow_multiple_selected = True


class ManyFilesField(forms.FileField):
    widget = ManyFilesInput

    def clean(self, data: Any, initial: Any = None) -> list[Any]:
        return [forms.FileField.clean(self, upload) for upload in data or []]


class TrackForm(forms.ModelForm[Track]):
    class Meta:
        model = Track
        fields = ["name", "description", "only_phase"]
        widgets = {"description": forms.Textarea({"rows": 4})}
        help_texts = {
            "name": _("Such as French, or Open track."),
            "description": MARKDOWN_HELP,
            "only_phase": _("A track of one phase, such as a test set, keeps its files back until that phase opens."),
        }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        track = self.instance
        phases = self.fields["only_phase"]
        assert isinstance(phases, forms.ModelChoiceField)
        phases.queryset, phases.empty_label = track.campaign.phases.all(), gettext("Every phase")

        self._options = track.kind.options_in(Scope.MEASURE, Scope.INTAKE)
        self.fields |= option_fields(self._options, track.options)
        for role in track.kind.reference_roles:
            self.fields[reference_field_name(role)] = (ManyFilesField if role.many else forms.FileField)(
                label=gettext(role.label), help_text=gettext(role.help), required=False
            )

    def clean(self) -> None:
        self.instance.options = chosen_options(self._options, self.cleaned_data)

    def fields_by_section(self) -> dict[str, list[forms.BoundField]]:
        return {
            "track": [self[name] for name in self.Meta.fields],
            "reference": [field for field in self if field.name.startswith("reference_")],
            "options": [field for field in self if field.name.startswith("option_")],
        }

    def reference_files(self) -> ReferenceFiles:
        files = {}
        for role in self.instance.kind.reference_roles:
            given = self.cleaned_data[reference_field_name(role)]
            files[role.name] = [source_of(upload) for upload in (given if role.many else [given]) if upload]
        return files


class TrackFileForm(forms.ModelForm[TrackFile]):
    content = forms.FileField(label=_("File"), max_length=255, widget=forms.FileInput)
    field_order = ["content"]

    class Meta:
        model = TrackFile
        fields = ["description"]
