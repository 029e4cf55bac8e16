"""Hesitations, repetitions and false starts."""

import re
from collections.abc import Iterator

from scoring.challenge.derivations.editing import framings, said_before, said_within
from scoring.challenge.derivations.utterance import Utterance
from scoring.challenge.wording import folded

# A word is cut before a vowel, with at least three letters said and three unsaid.
_FRAGMENT = re.compile(r"\w{2,}?[^aeiouy](?<![^aeiouy]{3})(?=[aeiouy]\w\w)")
_LONGEST_RESTART = 3


def hesitations(utterance: Utterance) -> Iterator[str]:
    for filler in utterance.lexicon.phrases["hesitations"]:
        yield said_before(utterance, utterance.start, f"{filler}, ")
        for index in utterance.phrase_starts() + utterance.word_searches():
            yield said_within(utterance, index, filler)


def repetitions(utterance: Utterance) -> Iterator[str]:
    """Repeat the small words that open a phrase, or the utterance's first words."""
    for end in utterance.word_searches():
        if (start := utterance.retraced(end, "prepositions", "complement_links")) < end:
            yield said_before(utterance, start, f"{utterance.span(start, end)}, ")
    for end in _restart_points(utterance):
        if end == utterance.verb_end or utterance.is_in(end - 1, "determiners", "pronouns", "auxiliaries", "questions"):
            yield said_before(utterance, utterance.head, f"{utterance.span(utterance.head, end)}, ")


def false_starts(utterance: Utterance) -> Iterator[str]:
    """Begin with another construction, or break off in one of the first words and begin again."""
    yield from framings(utterance, "false_start")
    head = utterance.head
    for index in (head, *_restart_points(utterance)):
        word = utterance.words[index]
        if word.text.isalpha() and not word.protected and (fragment := _FRAGMENT.match(folded(word.text))):
            cut = word.start + fragment.end()
            yield said_before(utterance, head, f"{utterance.text[utterance.words[head].start : cut]}... ")


def _restart_points(utterance: Utterance) -> Iterator[int]:
    """Yield the indexes before which a speaker may stop and begin again, having said no value or name."""
    for index in range(utterance.head + 1, min(utterance.head + _LONGEST_RESTART + 1, len(utterance.words))):
        if utterance.words[index - 1].protected or utterance.words[index].gap.strip():
            return
        if utterance.is_open(index):
            yield index
