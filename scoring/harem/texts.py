"""The text to annotate. It is made from the bare text alone, so it cannot tell where the gold's tags stood."""

import json
import re
from collections.abc import Callable, Iterable
from html import escape

from scoring.harem.conll import DOCUMENT_START
from scoring.harem.documents import PARAGRAPH, Document

_TOKEN = re.compile(r"[^\W_]+|\S")
# An indented gold has spaces between its entities and the punctuation around them.
_TELLTALE_SPACE = re.compile(r" (?=[,.;:!?)\]»”])|(?<=[(\[«“]) ")


def paragraphs(document: Document) -> list[str]:
    spaced = (" ".join(paragraph.split()) for paragraph in "".join(document.segments).split(PARAGRAPH))
    return [_TELLTALE_SPACE.sub("", paragraph) for paragraph in spaced if paragraph]


def _as_xml(documents: Iterable[Document]) -> str:
    lines = ['<?xml version="1.0" encoding="UTF-8"?>', "<colHAREM>"]
    for document in documents:
        own = (f"<P>{escape(paragraph, quote=False)}</P>" for paragraph in paragraphs(document))
        lines += [f'<DOC DOCID="{escape(document.id)}">', *own, "</DOC>"]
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
