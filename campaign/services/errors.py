"""The refusal that carries a code for programs, and that can be stored and translated later."""

from django.core.exceptions import ValidationError
from django.utils.translation import gettext

from scoring.notes import Note


class RefusedError(ValidationError):
    def __init__(self, note: Note) -> None:
        super().__init__(note.message(gettext), code=note.code)
        self.note = note
