"""Self-corrections: a wrong word of the same sort, then the original one."""

import re
from collections.abc import Iterator

from scoring.challenge.derivations.editing import said_before
from scoring.challenge.derivations.utterance import Utterance
from scoring.challenge.derivations.words import phrase_end, phrase_key
from scoring.challenge.wording import folded

_NUMBER = re.compile(r"([$€£]?)([0-9]{1,4})((?:[:h][0-9]{2})?[^\d\W]{0,2}[%€$°]?)")
_LONGEST_UNIT = 4
_Slip = tuple[int, int, str]  # the words from one index to another, and what is said in their place


def self_corrections(utterance: Utterance) -> Iterator[str]:
    words, text = utterance.words, utterance.text
    said = f" {phrase_key(words)} "
    for start, end, wrong in (*_wrong_verbs(utterance), *_wrong_words(utterance), *_wrong_numbers(utterance)):
        first, last = _unit(utterance, start, end)
        if last - first > _LONGEST_UNIT or f" {wrong.lower()} " in said:
            continue
        # A speaker gets a part of a date wrong, but not a part of a title.
        if not all(_is_ordinary(utterance, index) for index in (*range(first, start), *range(end, last))):
            continue
        if utterance.is_in(start - 1, "vowel_sensitive") and _opens_on_vowel(wrong) != _opens_on_vowel(
            words[start].text
        ):
            continue
        # One says "de Lyon, non, de Paris", but "a party of 8, no, 9".
        links = [] if words[start].text[0].isdigit() else ["complement_links"]
        first = utterance.retraced(first, "prepositions", *links)
        if words[first].gap.strip().strip(",.!?"):  # it is in quotation marks
            continue
        wrong = wrong.lower() if text.islower() else wrong
        slip = text[words[first].start : words[start].start] + wrong + text[words[end - 1].end : words[last - 1].end]
        for phrase in utterance.worded(utterance.lexicon.phrases["corrections"]):
            yield said_before(utterance, first, f"{slip}, {phrase}, ")


def _wrong_verbs(utterance: Utterance) -> Iterator[_Slip]:
    for start in range(utterance.head, utterance.verb_end):
        end = phrase_end(utterance.words, start, utterance.lexicon.verbs)
        verb = utterance.lexicon.verbs.get(phrase_key(utterance.words[start:end]))
        if verb and verb.opposite and utterance.is_in(end, "determiners"):
            yield start, end, verb.opposite


def _wrong_words(utterance: Utterance) -> Iterator[_Slip]:
    words, lexicon = utterance.words, utterance.lexicon
    end = 0
    for start in range(utterance.verb_end, len(words)):
        if start < end:  # "amanhã" is no word of its own in "depois de amanhã"
            continue
        end = phrase_end(words, start, lexicon.sorts)
        key = phrase_key(words[start:end])
        in_longer_name = end < len(words) and words[end].joined and not _is_ordinary(utterance, end)
        if not key or in_longer_name or (words[start].is_name and key not in lexicon.names):
            yield from _wrong_names(utterance, start)
        elif end == len(words) or not utterance.is_in(start, "particles"):  # "on" is else a preposition
            sort = lexicon.sorts[key]
            place = [entry.lower() for entry in sort].index(key)
            yield from ((start, end, wrong) for wrong in sort[max(place - 2, 0) : place + 3])


def _wrong_names(utterance: Utterance, start: int) -> Iterator[_Slip]:
    words = utterance.words
    if start and words[start].is_name and not words[start].joined and not utterance.is_in(start, "determiners"):
        for sort in utterance.lexicon.name_sorts:
            if words[start - 1].key in sort.after and any(word.key in sort.topics for word in words):
                yield from ((start, _unit(utterance, start, start + 1)[1], wrong) for wrong in sort.names[:3])
                return


def _wrong_numbers(utterance: Utterance) -> Iterator[_Slip]:
    for index, word in enumerate(utterance.words):
        found = _NUMBER.fullmatch(word.text)
        # After 0 or 1 the noun's number would be wrong.
        if found and (number := int(found[2])) > 1 and found[3] not in utterance.lexicon.classes["ordinal_endings"]:
            step = 5 if 10 < number < 1000 and number % 5 == 0 and not found[3].startswith(("h", ":")) else 1
            # A smaller number is still a possible hour or day.
            for wrong in (number - step, number - 2 * step) if number > 3 else (5 - number, 4):
                digits = str(wrong).zfill(len(found[2]) if found[2][0] == "0" else 0)
                yield index, index + 1, found[1] + digits + found[3]


def _unit(utterance: Utterance, start: int, end: int) -> tuple[int, int]:
    """Widen a run of words to the whole value, name or number that it is in."""
    while utterance.words[start].joined:
        start -= 1
    while end < len(utterance.words) and utterance.words[end].joined:
        end += 1
    return start, end


def _is_ordinary(utterance: Utterance, index: int) -> bool:
    word = utterance.words[index]
    is_listed = word.key in utterance.lexicon.vocabulary or word.text[0].isdigit()
    return is_listed and (
        not word.is_name or word.key in utterance.lexicon.names or utterance.is_in(index, "date_words")
    )


def _opens_on_vowel(word: str) -> bool:
    """Tell whether a word begins with a vowel, or with an h, which is often silent."""
    return folded(word).startswith(tuple("aeiouh"))
