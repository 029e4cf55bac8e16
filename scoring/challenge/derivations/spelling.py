"""The same words written another way: as a transcript, without accents, or with a typing slip."""

import unicodedata
from collections.abc import Iterator
from itertools import pairwise

from scoring.challenge.derivations.utterance import Utterance

# Hyphens, apostrophes and signs such as % are spelling, and square brackets hold a transcriber's notes.
_PUNCTUATION = frozenset('.,;:!?…"«»“”()–—')
_LIGATURES = {"œ": "oe", "Œ": "Oe", "æ": "ae", "Æ": "Ae"}
_SHORTEST_MISTYPED = 4
_SHORTEST_RECOGNISABLE = 6


def transcripts(utterance: Utterance) -> Iterator[str]:
    words = utterance.words
    if any(utterance.is_in(index - 1, "negations") and word.gap.strip() for index, word in enumerate(words)):
        return  # "Não, quero" would become "não quero"
    opens_as_statement = utterance.verb or utterance.is_in(utterance.head, "determiners", "pronouns")
    if utterance.mood == "question" and opens_as_statement and not utterance.has("questions"):
        return  # only its question mark makes "A porta está fechada?" a question
    kept = utterance.in_values.union(*(range(word.start, word.end) for word in words))
    spaced = "".join(
        " " if character in _PUNCTUATION and position not in kept else character
        for position, character in enumerate(utterance.text)
    )
    yield " ".join(spaced.lower().split())


def missing_accents(utterance: Utterance) -> Iterator[str]:
    """Drop every accent but those of values and names, and those that alone tell two words apart."""
    characters = list(utterance.text)
    for index, word in enumerate(utterance.words):
        if not word.protected and not utterance.is_in(index, "telling_accents"):
            characters[word.start : word.end] = map(_unaccented, word.text)
    yield "".join(characters)


def typing_slips(utterance: Utterance) -> Iterator[str]:
    lexicon, text = utterance.lexicon, utterance.text
    # With neither capitals nor values to go by, any unlisted word may be a name.
    listed_only = not utterance.in_values and (text.islower() or text.isupper())
    for index, word in enumerate(utterance.words):
        if (
            word.protected
            or utterance.is_in(index, "negations")
            or (listed_only and word.key not in lexicon.vocabulary)
        ):
            continue
        for slip in _mistyped(word.text, lexicon.keyboard):
            if lexicon.key(slip) not in lexicon.vocabulary:
                yield text[: word.start] + slip + text[word.end :]


def _unaccented(character: str) -> str:
    base = unicodedata.normalize("NFD", character)[0]
    return _LIGATURES.get(character, base if base.isascii() else character)


def _mistyped(word: str, keyboard: list[str]) -> Iterator[str]:
    """Yield the word with two letters swapped or, if it is long, with one dropped, doubled or hit beside its key."""
    if len(word) < _SHORTEST_MISTYPED:
        return
    neighbours = [pair for row in keyboard for keys in (row, row[::-1]) for pair in pairwise(keys)]
    for place in range(1, len(word) - 1):
        before, letter, after = word[:place], word[place], word[place + 1 :]
        if not (letter.isascii() and word[place - 1 : place + 2].isalpha()):
            continue
        yield before + after[0] + letter + after[1:]
        # The same slips in a short word too often make another word, as "play" makes "pay".
        if len(word) >= _SHORTEST_RECOGNISABLE:
            yield before + after
            if letter not in (before[-1], after[0]):
                yield before + letter * 2 + after
            yield from (before + near + after for key, near in neighbours if key == letter)
