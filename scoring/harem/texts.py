"""The text to annotate. It is made from the bare text alone, so it cannot reveal where the gold's tags stood."""

import json
import re
from collections.abc import Callable, Iterable
from html import escape

from scoring.harem.conll import DOCUMENT_START
from scoring.harem.documents import PARAGRAPH, Document

_TOKEN = re.compile(r"[^\W_]+|\S")
# An indented gold has spaces between its entities and the punctuation around them.
_TELLTALE_SPACE = re.compile(r" (?=[,.;:!?)\]»”])|(?<=[(\[«“]) ")
_STRAIGHT_QUOTES = {'"': re.compile('"'), "'": re.compile(r"(?<!\w)'|'(?!\w)")}


def paragraphs(document: Document) -> list[str]:
    return list(filter(None, map(_respaced, "".join(document.segments).split(PARAGRAPH))))


def _respaced(paragraph: str) -> str:
    """Normalise spacing. Spaces just inside straight quotes go, but if one is unpaired, all get a space each side."""
    for quote, pattern in _STRAIGHT_QUOTES.items():
        parts = pattern.split(paragraph)
        parts[1::2] = map(str.strip, parts[1::2])
        paragraph = (quote if len(parts) % 2 else f" {quote} ").join(parts)
    return _TELLTALE_SPACE.sub("", " ".join(paragraph.split()))


def _as_xml(documents: Iterable[Document]) -> str:
    lines = ['<?xml version="1.0" encoding="UTF-8"?>', "<colHAREM>"]
    for document in documents:
        elements = (f"<P>{escape(paragraph, quote=False)}</P>" for paragraph in paragraphs(document))
        lines += [f'<DOC DOCID="{escape(document.id)}">', *elements, "</DOC>"]
    return "\n".join([*lines, "</colHAREM>", ""])


def _as_conll(documents: Iterable[Document]) -> str:
    lines = []
    for document in documents:
        lines += [f"{DOCUMENT_START} {document.id}", ""]
        for paragraph in paragraphs(document):
            lines += [*(f"{token}\tO" for token in _TOKEN.findall(paragraph)), ""]
    return "\n".join([*lines, ""])


def _as_json_lines(documents: Iterable[Document]) -> str:
    records = ({"id": each.id, "text": "\n".join(paragraphs(each)), "spans": []} for each in documents)
    return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records)


WRITERS: dict[str, Callable[[Iterable[Document]], str]] = {"xml": _as_xml, "conll": _as_conll, "jsonl": _as_json_lines}
