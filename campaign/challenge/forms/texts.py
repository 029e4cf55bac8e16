"""Forms for texts that several people edit. They post the original texts too, so that conflicts can be detected."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from django import forms
from django.core.exceptions import BadRequest, ValidationError
from django.utils.translation import gettext

from campaign.challenge.forms.fields import LineField
from campaign.challenge.services.synthesis import Edit, EditConflictsError
from scoring.challenge.wording import labels_fault

LONGEST_PASSAGE = 50_000


class TextsForm(forms.Form):
    """A form with a field for each (key, name, text) in `shown`. A bound form uses the `shown` that was posted."""

    def __init__(self, *args: Any, shown: Sequence[tuple[str, str, str]], **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.shown = self._posted_shown() if self.is_bound else [list(each) for each in shown]
        for index, (_key, name, text) in enumerate(self.shown):
            self.fields[f"text-{index}"] = self.text_field(label=name, initial=text)

    def text_field(self, **arguments: Any) -> forms.Field:
        widget = forms.Textarea({"rows": 3, "class": "grows", "dir": "auto"})
        return forms.CharField(required=False, max_length=LONGEST_PASSAGE, widget=widget, **arguments)

    @property
    def stored_shown(self) -> str:
        return json.dumps(self.shown)

    def keyed_fields(self) -> list[tuple[str, forms.BoundField]]:
        return [(each[0], field) for each, field in zip(self.shown, self, strict=True)]

    def edits(self) -> list[Edit]:
        typed = (self.cleaned_data[name].replace("\r\n", "\n") for name in self.fields)
        return [Edit(key, name, seen, text) for (key, name, seen), text in zip(self.shown, typed, strict=True)]

    @contextmanager
    def saving(self) -> Iterator[None]:
        """Show a refusal on the form. After a conflict, show the other text and let the next save replace it."""
        try:
            yield
        except ValidationError as error:
            self.add_error(None, error)
            standing = error.standing if isinstance(error, EditConflictsError) else {}
            for each, name in zip(self.shown, self.fields, strict=True):
                if each[0] in standing:
                    each[2] = standing[each[0]]
                    self.add_error(name, gettext("It now reads: “%(text)s”") % {"text": each[2]})

    def _posted_shown(self) -> list[list[str]]:
        try:
            shown = [[key, name[:100], text] for key, name, text in json.loads(self.data.get("shown", ""))]
        except (ValueError, TypeError) as error:
            raise BadRequest from error
        if not all(isinstance(each, str) and "\0" not in each for row in shown for each in row):
            raise BadRequest
        return shown


class ClassField(LineField):
    def validate(self, value: str) -> None:
        if fault := labels_fault([value]):
            raise ValidationError(fault.message(gettext))


class ClassesForm(TextsForm):
    def text_field(self, **arguments: Any) -> forms.Field:
        attributes = {"class": "form-control form-control-sm", "list": "classes", "autocomplete": "off"}
        return ClassField(widget=forms.TextInput(attributes), **arguments)

    def clean(self) -> None:
        """Fill each empty class with its suggestion, if that was ticked."""
        for name, suggestion in (each.partition(":")[::2] for each in self.data.getlist("selected")):  # type: ignore[attr-defined]
            if self.cleaned_data.get(name) == "":
                self.cleaned_data[name] = self.fields[name].clean(suggestion)
