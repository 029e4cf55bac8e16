"""Every upload form takes a file or pasted text, and never both."""

from django import forms
from django.core.exceptions import ValidationError
from django.utils.translation import gettext_lazy as _

from campaign.forms.options import source_of
from scoring.sources import Source

PASTED = "pasted.txt"


def pasted_text_field(rows: int) -> forms.CharField:
    """Return a text area that is not stripped, so that a problem's line number matches the line in the box."""
    widget = forms.Textarea({"rows": rows, "spellcheck": "false", "wrap": "off", "class": "font-monospace"})
    return forms.CharField(label=_("Or paste its text"), required=False, strip=False, widget=widget)


def require_file_or_text(form: forms.Form, *, has_file: bool) -> None:
    has_text = form.cleaned_data.get("text", "").strip()
    if has_file and has_text:
        raise ValidationError(_("There is both a file and pasted text. Give only one of them."))
    if not has_file and not has_text and not form.errors:
        raise ValidationError(_("Choose a file, or paste its text."))


def pasted_source(text: str) -> Source:
    return Source(PASTED, text.encode())


class FileOrTextForm(forms.Form):
    file = forms.FileField(label=_("Your file"), required=False, allow_empty_file=True, max_length=255)
    text = pasted_text_field(rows=7)

    def clean(self) -> None:
        require_file_or_text(self, has_file=self.cleaned_data.get("file") is not None)

    def source(self) -> Source:
        file = self.cleaned_data["file"]
        return pasted_source(self.cleaned_data["text"]) if file is None else source_of(file)
