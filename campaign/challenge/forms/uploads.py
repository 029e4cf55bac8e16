from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from campaign.challenge.forms.fields import LineField
from campaign.forms.options import source_of
from campaign.forms.pasting import pasted_source, pasted_text_field, require_file_or_text
from campaign.forms.tracks import ManyFilesField
from campaign.models import Import
from scoring.challenge.contents import Purpose
from scoring.kinds.options import ENCODING
from scoring.sources import LARGEST_FILE, MEBIBYTE, Source


class ImportForm(forms.Form):
    file = ManyFilesField(required=False, allow_empty_file=True, max_length=255)
    text = pasted_text_field(rows=6)
    encoding = forms.ChoiceField(
        label=_(ENCODING.label),
        help_text=_(ENCODING.help),
        choices=[(name, _(label)) for name, label in ENCODING.choices.items()],
        required=False,
    )

    def __init__(self, *args: Any, upload: Import, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.upload = upload
        if upload.entry and upload.purpose == Purpose.RESULTS:
            self._versions = {str(version.pk): version for version in upload.entry.system.versions.all()}
            text = gettext("Add to version %(label)s, or correct it")
            self.fields["version"] = forms.ChoiceField(
                label=_("Which version of the system gave these results?"),
                choices=[
                    *((pk, text % {"label": each.label}) for pk, each in self._versions.items()),
                    ("new", _("Start a new version")),
                ],
                widget=forms.RadioSelect,
            )
            self.fields["new_version"] = LineField(label=_("Name of the new version"), max_length=40)

    def clean(self) -> None:
        given = self.cleaned_data
        files = given.get("file", [])
        require_file_or_text(self, has_file=bool(files))
        if sum(file.size for file in files) > LARGEST_FILE:
            raise ValidationError(_("One upload takes %(limit)d MiB.") % {"limit": LARGEST_FILE // MEBIBYTE})
        self.upload.encoding = (given.get("encoding") or str(ENCODING.default)) if files else "utf-8"
        if "version" in given and "new_version" in given:
            self._choose_version(given["version"], given["new_version"])

    def sources(self) -> list[Source]:
        given = self.cleaned_data
        return [source_of(file) for file in given["file"]] or [pasted_source(given["text"])]

    def _choose_version(self, chosen: str, new_label: str) -> None:
        if chosen != "new" and new_label:
            self.add_error("new_version", _("Empty this, or choose “Start a new version”."))
        elif chosen == "new" and not new_label:
            self.add_error("new_version", _("Name the new version, such as 2."))
        elif any(version.label == new_label for version in self._versions.values()):
            self.add_error("new_version", _("This version exists. Choose it above to correct it."))
        self.upload.version, self.upload.new_version = self._versions.get(chosen), new_label
