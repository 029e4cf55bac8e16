"""Reading CoNLL: a token a line with its tag last, in BIO or BIOES, after a line `-DOCSTART- DOCID`."""

import re
from collections.abc import Iterator
from functools import lru_cache

from scoring.harem.documents import PARAGRAPH, Collection, Document, Mark, attributes_of, build_document
from scoring.harem.labels import read_labels
from scoring.harem.words import CUT
from scoring.notes import Notes, excerpt, refusal, translatable

DOCUMENT_START = "-DOCSTART-"

_TAG = re.compile(r"O|([BIESLU])(?:[-_](.+))?")
_FILLERS = ("-X-", "O", "_")
_COMMENT = re.compile(r"# ?\w[\w. ]*=")

Line = tuple[int, list[str]]
"""Its number and its columns."""


def read_conll(text: str, collection: Collection, notes: Notes) -> None:
    strays: list[int] = []
    for (number, heading), lines in _documents(text, collection.name):
        while heading and heading[-1] in _FILLERS:
            heading.pop()
        collection.add(_document(" ".join(heading), number, _unnumbered(lines), collection.name, notes, strays), notes)
    if strays:
        template = translatable("I- or E- tags that continue no entity of their label, and so start one: %(count)s.")
        notes.warn("stray-tag", template, collection.name, strays[0], count=len(strays))


def _documents(text: str, file: str) -> Iterator[tuple[Line, list[Line]]]:
    heading: Line | None = None
    lines: list[Line] = []
    for number, line in enumerate(map(str.strip, text.split("\n")), 1):
        if line.startswith(DOCUMENT_START):
            if heading:
                yield heading, lines
            heading, lines = (number, line.removeprefix(DOCUMENT_START).split()), []
        elif heading:
            if not _COMMENT.match(line):
                # Between tabs, a token may hold a space.
                lines.append((number, [each.strip() for each in line.split("\t" if "\t" in line else " ") if each]))
        elif line and not line.startswith("#"):
            template = translatable("“%(text)s” comes before the first line “-DOCSTART- DOCID”.")
            raise refusal("bad-conll", template, file, number, text=excerpt(line))
    if heading:
        yield heading, lines


def _unnumbered(lines: list[Line]) -> list[Line]:
    """Some taggers put each token's number before it."""
    if all(len(columns) > 2 and columns[0].isdecimal() for _, columns in lines if columns):
        return [(number, columns[1:]) for number, columns in lines]
    return lines


def _document(name: str, start: int, lines: list[Line], file: str, notes: Notes, strays: list[int]) -> Document:
    segments: list[str] = []
    marks: list[Mark] = []
    unfinished = None  # the attributes of an entity that the next token may continue
    for number, columns in lines:
        token, *others = columns or [PARAGRAPH, "O"]  # an empty line
        tag = _tag(others[-1]) if others else None
        if tag is None:
            template = translatable("“%(text)s” is not a token and then a tag, such as O or B-LOCAL/HUMANO/PAIS.")
            notes.problem("bad-conll", template, file, number, text=excerpt(" ".join(columns)))
            continue
        position, attributes = tag
        continues = position in "IEL"
        if continues and attributes == unfinished:
            marks[-1] = (marks[-1][0], len(segments) + 1, *marks[-1][2:])
        elif position != "O":
            marks.append((len(segments), len(segments) + 1, attributes, number, None, 0))
            if continues:
                strays.append(number)
        unfinished = attributes if position in "BI" else None
        segments.append(f"{token} ")
    return build_document(name, start, CUT.join(segments), marks)


@lru_cache(maxsize=4096)
def _tag(written: str) -> tuple[str, dict[str, str]] | None:
    found = _TAG.fullmatch(written)
    if not found or (labels := read_labels(found[2] or "")) is None:
        return None
    return written[0], attributes_of(labels)
