"""What is allowed in a derived utterance, but worth pointing out."""

from collections.abc import Sequence

from scoring.challenge.wording import SYSTEM_ENCODINGS, comparable, outside_encoding
from scoring.notes import Note, translatable


def sameness_key(text: str) -> str:
    return comparable(text).casefold()


def doubts_about(text: str, initial_text: str, encoding: str, twins: Sequence[str]) -> list[Note]:
    """`twins` are the ids of the other utterances that have this one's sameness key."""
    doubts = []
    if sameness_key(text) == sameness_key(initial_text):
        doubts.append(Note("copy", translatable("It is a copy of the initial utterance.")))
    if twins:
        doubts.append(
            Note("duplicate", translatable("It has the same text as %(ids)s."), {"ids": ", ".join(twins[:3])})
        )
    if characters := outside_encoding(text, encoding):
        shown = " ".join(each if each.isprintable() else f"U+{ord(each):04X}" for each in characters[:10])
        name = "ASCII" if encoding == "ascii" else SYSTEM_ENCODINGS[encoding]
        template = translatable("Outside the system’s encoding (%(encoding)s): %(characters)s")
        doubts.append(Note("encoding", template, {"encoding": name, "characters": shown}))
    return doubts
