"""Documents as the aligner needs them. Systems alter spacing and punctuation, so places are words, not offsets."""

import re
from collections import Counter
from typing import NamedTuple

from scoring.harem.taxonomy import Label

Key = tuple[str, int]
"""A word, and which of its occurrences in the document it is."""

FUNCTION_WORDS = frozenset(
    [
        "A",
        "À",
        "ÀS",
        "AO",
        "AS",
        "COM",
        "COMO",
        "DA",
        "DAS",
        "DE",
        "DO",
        "DOS",
        "E",
        "EM",
        "FOR",
        "MAIS",
        "NA",
        "NO",
        "NOS",
        "O",
        "OS",
        "OU",
        "PARA",
        "PELA",
        "PELO",
        "POR",
        "QUE",
        "SE",
        "UM",
        "UMA",
    ]
)
# To Python, superscripts and fractions are word characters but not digits.
_WORDS = re.compile(r"[^\W\d_¹²³¼½¾]+|\d").findall


class Entity(NamedTuple):
    text: str
    words: list[str]
    anchors: list[Key]
    labels: tuple[Label, ...]
    """Several if it is vague, and none if it is unclassified."""
    id: str | None
    line: int
    alt: int | None
    """The number of the ALT that it stands in."""
    alternative: int


class Document(NamedTuple):
    id: str
    line: int
    words: list[str]
    """With the last alternative of each ALT."""
    entities: list[Entity]
    omitted: set[Key]


class DocumentBuilder:
    """Takes a document's text and entities in order."""

    def __init__(self, name: str, line: int) -> None:
        self.document = Document(name, line, [], [], set())
        self.is_omitting = False
        self.alt: int | None = None
        self._counts: Counter[str] = Counter()
        self._alts = self._alternative = self._alt_start = 0

    def add_text(self, text: str) -> None:
        words = _WORDS(text.upper())
        if self.is_omitting:
            self.document.omitted.update(key for key in self._keys(words) if key[0] not in FUNCTION_WORDS)
        elif words:
            self._counts.update(words)
            self.document.words.extend(words)

    def add_entity(self, text: str, labels: tuple[Label, ...], name: str | None, line: int) -> None:
        words = _WORDS(text.upper())
        keys = self._keys(words)
        anchors = (
            keys if FUNCTION_WORDS.isdisjoint(words) else [key for key in keys if key[0] not in FUNCTION_WORDS] or keys
        )
        if self.is_omitting:
            self.document.omitted.update(anchors)
        else:
            self.document.entities.append(Entity(text, words, anchors, labels, name, line, self.alt, self._alternative))

    def start_alt(self) -> None:
        self._alts += 1
        self.alt, self._alt_start = self._alts, len(self.document.words)

    def next_alternative(self) -> None:
        """It starts from the counts before the ALT."""
        self._counts.subtract(self.document.words[self._alt_start :])
        del self.document.words[self._alt_start :]
        self._alternative += 1

    def end_alt(self) -> None:
        self.alt, self._alternative = None, 0

    def _keys(self, words: list[str]) -> list[Key]:
        counts, keys = self._counts, []
        for word in words:
            counts[word] = occurrence = counts.get(word, 0) + 1
            keys.append((word, occurrence))
        self.document.words.extend(words)
        return keys
