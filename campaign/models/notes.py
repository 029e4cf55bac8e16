from collections.abc import Iterable
from typing import Any

from django.db import models

from scoring.notes import Note, Notes


def stored(notes: Iterable[Note]) -> list[dict[str, Any]]:
    return [note._asdict() for note in notes]


def restored(records: Iterable[dict[str, Any]]) -> list[Note]:
    return [Note(**record) for record in records]


class ReadingNotes(models.Model):
    """The facts and warnings that were reported when the files were read and accepted."""

    stored_facts = models.JSONField(default=list, blank=True)
    stored_warnings = models.JSONField(default=list, blank=True)

    class Meta:
        abstract = True

    @property
    def facts(self) -> list[Note]:
        return restored(self.stored_facts)

    @property
    def warnings(self) -> list[Note]:
        return restored(self.stored_warnings)

    def keep_notes(self, notes: Notes) -> None:
        self.stored_facts, self.stored_warnings = stored(notes.facts), stored(notes.warnings)
