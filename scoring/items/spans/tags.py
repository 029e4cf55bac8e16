"""A file's tokens and tags, and the spans that the tags mark in IOB1, IOB2, IOBES or BILOU."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise, starmap
from typing import NamedTuple

import numpy as np

from scoring.notes import Notes, excerpt, refusal, translatable
from scoring.significance.items import Array

MOST_TYPES = 1000
LONGEST_TYPE = 100
TAG = re.compile(rf'O|[BIESLU]-[^\s"]{{1,{LONGEST_TYPE}}}')
DOCUMENT_START = "-DOCSTART-"
BLANK_TOKEN = "_"
"""This stands for a token of spaces, which would be an empty line in the handout."""

_MOST_BAD_TAGS_NAMED = 5
_OUTSIDE, _BEGIN, _INSIDE, _END, _SINGLE = range(5)
_PLACES = {"O": _OUTSIDE, "B": _BEGIN, "I": _INSIDE, "E": _END, "L": _END, "S": _SINGLE, "U": _SINGLE}


class Spans(NamedTuple):
    """Spans in the text's order, which never overlap. Tokens are counted over the whole file."""

    starts: Array
    ends: Array
    """A span ends before this token."""
    types: Array

    def only(self, wanted: Array) -> "Spans":
        return Spans(*(each[wanted] for each in self))


class TaggedText:
    """A gold or a run. Making one raises UnusableInputError unless it has tags, and all of them are valid."""

    def __init__(
        self,
        name: str,
        token_lines: bytes,
        tags: list[str],
        codes: Array,
        bounds: Array,
        lines: Array,
        *,
        is_json: bool = False,
    ) -> None:
        self.name, self.is_json = name, is_json
        self.token_lines = token_lines
        """The tokens are kept one a line, which is fast to compare. This is empty if the file has only tags."""
        used = np.bincount(codes, minlength=len(tags)) > 0
        self.tags = [unicodedata.normalize("NFC", tag) if keep else "O" for tag, keep in zip(tags, used, strict=True)]
        self.codes = codes
        """This gives each token's index in `tags`."""
        self.bounds = bounds
        """This gives each sentence's first token, and then the number of tokens."""
        self.lines = lines
        """This gives each token's line in the file."""
        self.types = sorted({tag[2:] for tag in self.tags} - {""})
        self._check_tags()
        places = np.array([_PLACES[tag[0]] for tag in self.tags], dtype=np.int8)[codes]
        self.spans = self._spans(places)
        self.scheme, self.follows_scheme = self._scheme(places)

    @cached_property
    def tokens(self) -> list[str]:
        return self.token_lines.decode().split("\n")[:-1] or [BLANK_TOKEN] * len(self.codes)

    def sentences(self) -> Iterator[slice]:
        return starmap(slice, pairwise(self.bounds.tolist()))

    def sentence_of(self, tokens: Array | int) -> Array:
        return np.asarray(np.searchsorted(self.bounds, tokens, side="right") - 1)

    def _check_tags(self) -> None:
        if not len(self.codes):
            raise refusal("empty", translatable("The file has no tokens."), self.name)
        notes, is_bad = Notes(), np.array([not (TAG.fullmatch(tag) and tag.isprintable()) for tag in self.tags])
        for at in np.flatnonzero(is_bad[self.codes])[:_MOST_BAD_TAGS_NAMED]:
            tag = self.tags[self.codes[at]]
            notes.problem("bad-tag", _why_not_a_tag(tag), self.name, int(self.lines[at]), text=excerpt(tag))
        notes.stop_at_problems()
        if len(self.types) > MOST_TYPES:
            template = translatable("The file has more than the limit of %(limit)s types of span.")
            raise refusal("limit", template, self.name, limit=MOST_TYPES)

    def _spans(self, places: Array) -> Spans:
        """Find the spans as conlleval does: a tag that continues none starts one."""
        index = {name: number for number, name in enumerate(self.types)}
        types = np.array([index.get(tag[2:], -1) for tag in self.tags], dtype=np.int16)[self.codes]
        is_open, is_sequel = (places == _BEGIN) | (places == _INSIDE), (places == _INSIDE) | (places == _END)
        continues = np.zeros(len(places) + 1, dtype=bool)
        continues[1:-1] = is_open[:-1] & is_sequel[1:] & (types[:-1] == types[1:])
        continues[self.bounds] = False
        is_tagged = places != _OUTSIDE
        starts = np.flatnonzero(is_tagged & ~continues[:-1])
        return Spans(starts, np.flatnonzero(is_tagged & ~continues[1:]) + 1, types[starts].astype(int))

    def _scheme(self, places: Array) -> tuple[str, Array]:
        """Return the file's scheme, and whether each span follows it."""
        starts, ends, types = self.spans
        first, last, prefixes = places[starts], places[ends - 1], {tag[0] for tag in self.tags}
        if prefixes & set("ESLU"):
            scheme = "BILOU" if prefixes & set("LU") else "IOBES"
            return scheme, (first == _SINGLE) | (first == _BEGIN) & (last == _END)
        if 2 * np.count_nonzero(first == _INSIDE) <= len(first):
            return "IOB2", first == _BEGIN
        touches_its_like = np.append(False, (starts[1:] == ends[:-1]) & (types[1:] == types[:-1]))
        return "IOB1", (first == _INSIDE) | touches_its_like & ~np.isin(starts, self.bounds)


def _why_not_a_tag(text: str) -> str:
    if re.fullmatch(r"[-+]?[\d.,]+", text):
        return translatable("“%(text)s” is a number, where a tag must be. Give each tag’s name, such as O or B-PER.")
    if re.search(rf'[,;]"?(?:{TAG.pattern})[",;]*$', text):
        return translatable("In “%(text)s”, a comma or a semicolon divides the columns. Use a tab or a space.")
    if TAG.fullmatch(text.strip('"')) and text.isprintable():
        return translatable("The tag %(text)s has quotation marks. Save the columns without them.")
    if text.endswith("]}"):
        return translatable("JSON starts on this line, under other text. Remove what stands above it.")
    return translatable(
        "“%(text)s” is not a tag. Each token needs one, in the last column: "
        "O, or a capital B, I, E, S, L or U with a hyphen and a type, as in B-PER."
    )
