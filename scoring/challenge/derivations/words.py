"""Split a text into words, and find those that no rule may alter or part: values, names and numbers."""

import re
from collections.abc import Collection, Container, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from scoring.challenge.derivations.lexicon import Lexicon
from scoring.challenge.wording import folded

_LETTERS = r"[\w\u0300-\u036f]+"
_WORD = re.compile(
    r"\w+://\S*[\w/]"  # a web address
    r"|(?:[^\W\d]\.){2,}"  # p.m.
    rf"|(?:(?<!\S)[-+.](?=\d)|[$€£#@])?{_LETTERS}(?:(?:[-–'’./:@&+]|(?<=\d),(?=\d)){_LETTERS})*[%€$°+#]*"
)
_ELISION = re.compile(r"\w+['’](?=\w)")
_QUOTATION = re.compile(r"\"[^\"]*\"|«[^«»]*»|“[^“”]*”|\[[^\[\]]*\]|(?<!\S)['‘][^'‘’]*['’](?!\w)")
_SENTENCE_END = re.compile(r"[.!?…]")
_LONGEST_PHRASE = 6
_SHORTEST_STEM = 4


@dataclass
class Word:
    text: str
    key: str
    start: int
    end: int
    gap: str  # what stands between it and the word before
    protected: bool = False  # its spelling must stay
    joined: bool = False  # nothing may come between it and the word before
    is_name: bool = False

    @property
    def follows_full_stop(self) -> bool:
        return bool(_SENTENCE_END.search(self.gap))


def value_positions(text: str, values: Collection[str]) -> set[int]:
    """Return the positions of the characters that belong to a value, whatever its case, accents and spacing.

    A system's tokeniser may have turned a hyphen or a colon into a space.
    """
    letters = [(position, letter) for position, character in enumerate(text) for letter in folded(character)]
    searched = "".join(letter for _, letter in letters)
    positions: set[int] = set()
    for words in filter(None, (folded(value).split() for value in values)):
        pattern = r"\W?".join(map(re.escape, words))
        for found in re.finditer(f"(?=({pattern}))", searched) if words[0] in searched else ():
            value, start, end = found[1], letters[found.start()][0], letters[found.end(1) - 1][0] + 1
            # "pizza" protects "pizzas", but "on" does not protect "London".
            if len(value) >= _SHORTEST_STEM or not (text[start - 1 : start].isalpha() or text[end : end + 1].isalpha()):
                positions.update(range(start, end))
    return positions


def split_words(text: str, lexicon: Lexicon, in_values: set[int]) -> list[Word]:
    kept = in_values.union(*(range(*found.span()) for found in _QUOTATION.finditer(text)))
    words: list[Word] = []
    for start, end in _word_spans(text, lexicon):
        gap_start = words[-1].end if words else 0
        word = Word(text[start:end], lexicon.key(text[start:end]), start, end, text[gap_start:start])
        word.protected = not kept.isdisjoint(range(start, end))
        word.joined = bool(words) and kept.issuperset(range(gap_start, start))  # an elision leaves no gap
        words.append(word)
    _protect_names(words, lexicon, trust_capitals=not text.isupper())
    _protect_numbers(words, lexicon)
    for index in range(len(words)):
        for word in words[index + 1 : phrase_end(words, index, lexicon.classes["set_phrases"])]:
            word.joined = True
    return words


def phrase_key(words: Sequence[Word]) -> str:
    return "".join(f" {word.key}" if word.gap else word.key for word in words).strip()


def phrase_end(words: Sequence[Word], start: int, phrases: Container[str]) -> int:
    """Return the index after the longest of the phrases that begins at `start`, or `start` if none does."""
    ends = range(min(start + _LONGEST_PHRASE, len(words)), start, -1)
    return next((end for end in ends if phrase_key(words[start:end]) in phrases), start)


def _word_spans(text: str, lexicon: Lexicon) -> Iterator[tuple[int, int]]:
    for found in _WORD.finditer(text):
        start, end = found.span()
        if (elided := _ELISION.match(found[0])) and lexicon.key(elided[0]) in lexicon.classes["elisions"]:
            yield start, start + elided.end()
            start += elided.end()
        yield start, end


def _protect_names(words: list[Word], lexicon: Lexicon, trust_capitals: bool) -> None:
    for index, word in enumerate(words):
        capitalised = trust_capitals and not word.text.islower() and word.text[0].isalpha()
        if word.key in lexicon.classes["capitalised"]:
            capitalised = False
        elif (index == 0 or word.follows_full_stop) and word.text[1:] == word.text[1:].lower():
            # An unlisted word that opens a sentence may be a name, unless it has an object, as a verb does.
            has_object = any(after.text in lexicon.classes["determiners"] for after in words[index + 1 : index + 2])
            capitalised &= word.key.split("-")[0] not in lexicon.vocabulary and word.key not in lexicon.vocabulary
            capitalised &= not has_object
        word.is_name |= capitalised
        for listed in words[index : phrase_end(words, index, lexicon.names)]:
            listed.is_name = True
        word.protected |= word.is_name or bool(re.search(r"[.@/_#]", word.text))
    _join_runs(words, [index for index, word in enumerate(words) if word.is_name], lexicon.classes["name_links"])


def _protect_numbers(words: list[Word], lexicon: Lexicon) -> None:
    numbers = [
        index
        for index, word in enumerate(words)
        if any(map(str.isdigit, word.text))
        or word.key.split("-")[0] in lexicon.classes["numbers"]
        or word.key in lexicon.classes["date_words"]
    ]
    for index in numbers:
        words[index].protected = True
    _join_runs(words, numbers, lexicon.classes["number_links"])


def _join_runs(words: list[Word], members: list[int], links: frozenset[str]) -> None:
    """Make one unit of members that only linking words part, as in "Lord of the Rings" or "4 out of 5"."""
    for first, last in pairwise(members):
        if all(word.key in links for word in words[first + 1 : last]) and "," not in words[last].gap:
            for word in words[first + 1 : last + 1]:
                word.joined = word.protected = True
