"""A word-by-word diff of two wordings."""

import re
from difflib import SequenceMatcher
from html import escape
from itertools import groupby
from typing import NamedTuple

_TOKEN = re.compile(r"(\s*)([\w\u0300-\u036f]+|\S)")


class Piece(NamedTuple):
    text: str
    is_changed: bool


def changed_words(old: str, new: str) -> tuple[list[Piece], list[Piece]]:
    """Split both texts into pieces, and mark the words that the other text lacks."""
    old_tokens, new_tokens = _TOKEN.findall(old), _TOKEN.findall(new)
    matcher = SequenceMatcher(None, [word for _, word in old_tokens], [word for _, word in new_tokens])
    blocks = matcher.get_matching_blocks()
    kept_old = {block.a + offset for block in blocks for offset in range(block.size)}
    kept_new = {block.b + offset for block in blocks for offset in range(block.size)}
    return _pieces(old_tokens, kept_old), _pieces(new_tokens, kept_new)


def marked(pieces: list[Piece], element: str) -> str:
    """Return the pieces as HTML, with each changed piece wrapped in `element`."""
    return "".join(
        f"<{element}>{escape(piece.text)}</{element}>" if piece.is_changed else escape(piece.text) for piece in pieces
    )


def _pieces(tokens: list[tuple[str, str]], kept: set[int]) -> list[Piece]:
    pieces = []
    for index, (space, word) in enumerate(tokens):
        is_changed = index not in kept
        pieces += [Piece(space, is_changed and index - 1 not in kept), Piece(word, is_changed)]
    runs = groupby((piece for piece in pieces if piece.text), lambda piece: piece.is_changed)
    return [Piece("".join(piece.text for piece in run), is_changed) for is_changed, run in runs]
