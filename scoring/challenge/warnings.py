"""Warnings about a derived utterance that is allowed but may be a mistake."""

from collections.abc import Sequence

from scoring.challenge.wording import SYSTEM_ENCODINGS, comparable, outside_encoding
from scoring.notes import Note, translatable


def sameness_key(text: str) -> str:
    return comparable(text).casefold()


def utterance_warnings(text: str, initial_text: str, encoding: str, duplicate_ids: Sequence[str]) -> list[Note]:
    """Return the warnings for a text. `duplicate_ids` names the other utterances that are the same as it."""
    warnings = []
    if sameness_key(text) == sameness_key(initial_text):
        warnings.append(Note("copy", translatable("It is a copy of the initial utterance.")))
    if duplicate_ids:
        warnings.append(
            Note("duplicate", translatable("It has the same text as %(ids)s."), {"ids": ", ".join(duplicate_ids[:3])})
        )
    if characters := outside_encoding(text, encoding):
        shown = " ".join(
            character if character.isprintable() else f"U+{ord(character):04X}" for character in characters[:10]
        )
        name = "ASCII" if encoding == "ascii" else SYSTEM_ENCODINGS[encoding]
        template = translatable("Outside the system’s encoding (%(encoding)s): %(characters)s")
        warnings.append(Note("encoding", template, {"encoding": name, "characters": shown}))
    return warnings
