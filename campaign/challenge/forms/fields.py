from typing import Any

from django import forms

from scoring.challenge.wording import one_line


class LineField(forms.CharField):
    """A text joined into one line, as files hold an utterance or a note. The services check its length."""

    def __init__(self, **arguments: Any) -> None:
        super().__init__(**{"required": False, **arguments})

    def to_python(self, value: Any) -> str:
        return one_line(super().to_python(value) or "")


class RowNumberField(forms.IntegerField):
    def __init__(self, **arguments: Any) -> None:
        super().__init__(min_value=0, max_value=2**63 - 1, **arguments)
