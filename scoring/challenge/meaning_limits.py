"""The meanings that a site stores. One that states nothing would let any output pass."""

import json
from collections.abc import Sequence

from scoring.challenge.meaning_texts import checked
from scoring.challenge.meanings import Meaning, without_keys
from scoring.notes import Note, translatable

MOST_MEANINGS = 20
LONGEST_MEANING = 20_000


def meanings_fault(meanings: Sequence[Meaning]) -> Note | None:
    if len(meanings) > MOST_MEANINGS:
        return Note(
            "too-long", translatable("An utterance takes at most %(limit)s meanings."), {"limit": MOST_MEANINGS}
        )
    for meaning in meanings:
        try:
            written = json.dumps(checked(meaning), ensure_ascii=False)
            json.dumps(meaning, allow_nan=False)
        except ValueError:
            return Note("bad-meaning", translatable("A meaning must be plain JSON, with finite numbers and text."))
        if len(written) > LONGEST_MEANING:
            template = translatable("A meaning has at most %(limit)s characters.")
            return Note("too-long", template, {"limit": LONGEST_MEANING})
        if without_keys(meaning, ()) in (None, "", {}):
            return Note("empty-meaning", translatable("This meaning states nothing, so any output would pass."))
    return None
