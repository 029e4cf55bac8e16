"""The JSON Lines reader. Each line is a document with its id, its text, and spans counted in characters."""

import json
import re
from collections import Counter
from functools import partial
from itertools import accumulate, pairwise
from typing import Any, NamedTuple

from scoring.formats.text import check_line_lengths
from scoring.harem.documents import (
    LONGEST_DOCUMENT,
    PARAGRAPH,
    Collection,
    Document,
    FileLimits,
    attributes_of,
    build_document,
)
from scoring.harem.labels import read_labels
from scoring.harem.limits import MOST_ENTITIES_ON_A_WORD
from scoring.harem.words import CUT, composed
from scoring.notes import Notes, UnusableInputError, excerpt, refusal, translatable

_ID_KEYS = ("id", "docid", "doc_id", "document_id")
# These are the names that spaCy, Hugging Face, Stanza, Flair, doccano and Label Studio give.
_SPANS_KEYS = ("spans", "entities", "ents", "labels", "label", "annotations", "predictions")
_START_KEYS = ("start", "start_char", "start_offset", "start_pos", "begin")
_END_KEYS = ("end", "end_char", "end_offset", "end_pos")
_LABEL_KEYS = ("label", "labels", "label_", "entity_group", "entity_type", "entity", "category", "categ", "tag", "type")
_LOWER_LEVEL_KEYS = ("type", "subtype", "tipo", "subtipo")
_INSIDE_A_WORD = re.compile(r"(?:[^\W\d_]|[\u0300-\u036f]){2}")  # an accent may be stored apart from its letter
_bad_line = partial(refusal, "bad-json")


class _Span(NamedTuple):
    start: int
    end: int
    attributes: dict[str, str]


def read_spans(text: str, collection: Collection, notes: Notes) -> None:
    word_cuts: list[tuple[int, str]] = []
    lines = text.split("\n")
    check_line_lengths(lines, collection.name, LONGEST_DOCUMENT)
    # Spans may overlap, and each gets its own copy of the text.
    copies = FileLimits(collection.name).characters
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        try:
            name, own_text, spans = _record(line)
        except UnusableInputError as error:
            notes.add_problem(error.problems[0]._replace(file=collection.name, line=number))
        else:
            copies.spend(sum(span.end - span.start for span in spans), number)
            word_cuts += [(number, own_text[span.start : span.end]) for span in spans if _cuts_a_word(span, own_text)]
            collection.add(_document(collection.limits, name, number, own_text, spans), notes)
    if word_cuts:
        template = translatable(
            "Spans that start or end inside a word: %(count)s. First: “%(text)s”. "
            "Offsets count characters from 0, and the end is not included."
        )
        notes.warn(
            "cut-word", template, collection.name, word_cuts[0][0], count=len(word_cuts), text=excerpt(word_cuts[0][1])
        )


def _record(line: str) -> tuple[str, str, list[_Span]]:
    try:
        record = json.loads(line, parse_float=_number)
        json.dumps(record, ensure_ascii=False).encode()  # half of a surrogate pair is JSON, but not text
    except json.JSONDecodeError as error:
        template = translatable("The JSON is broken at column %(column)s (%(cause)s). Give one whole document a line.")
        raise _bad_line(template, column=error.colno, cause=error.msg) from error
    except (ValueError, RecursionError) as error:
        raise _bad_line(translatable("This line holds a value that cannot be read as text or a number.")) from error
    fields = _fields(record)
    name, text = _first(fields, _ID_KEYS), fields.get("text")
    lists = [key for key in _SPANS_KEYS if isinstance(fields.get(key), list)]
    if type(name) not in (str, int) or not isinstance(text, str) or not lists:
        raise _bad_line(translatable("A document needs an “id”, its “text”, and a list of “spans”."))
    # A tagger may add its own list, and leave the empty one that it was given.
    filled = [key for key in lists if fields[key]] or lists[:1]
    if len(filled) > 1:
        template = translatable("Both “%(first)s” and “%(second)s” may hold the entities. Keep one.")
        raise _bad_line(template, first=filled[0], second=filled[1])
    spans = fields[filled[0]]
    return str(name).strip(), text, _within_limit([_span(each, text, place) for place, each in enumerate(spans, 1)])


def _number(written: str) -> float:
    """Parse a whole float as an int, since data frames write the offset 14 as 14.0."""
    number = float(written)
    return int(number) if number.is_integer() else number


def _fields(record: object) -> dict[str, Any]:
    return {key.lower(): value for key, value in record.items()} if isinstance(record, dict) else {}


def _first(fields: dict[str, Any], keys: tuple[str, ...]) -> Any:
    return next((fields[key] for key in keys if key in fields), ...)


def _span(given: Any, text: str, place: int) -> _Span:
    if isinstance(given, list) and len(given) == 3:
        given = dict(zip(("start", "end", "label"), given, strict=True))
    fields = _fields(given)
    fields = _fields(fields.get("value")) or fields
    label_key = next((key for key in _LABEL_KEYS if key in fields), "")
    start, end, label = _first(fields, _START_KEYS), _first(fields, _END_KEYS), fields.pop(label_key, ...)
    written = label if isinstance(label, list) else ["" if label is None else label]
    written, quoted = [_fields(each).get("value", each) for each in written], fields.get("text")
    if type(start) is not int or type(end) is not int or not all(isinstance(each, str) for each in written):
        template = translatable("Span %(place)s needs a whole “start” and “end”, and a “label”, which may be null.")
        raise _bad_line(template, place=place)
    if level_key := next(filter(fields.get, _LOWER_LEVEL_KEYS), None):
        template = translatable("Span %(place)s has a “%(key)s”. Put it in the label, like LOCAL/HUMANO/PAIS.")
        raise _bad_line(template, place=place, key=level_key)
    if any(re.match("[BI]-", each) for each in written):
        template = translatable("Span %(place)s has a token’s tag, “%(text)s”. Give one span for each whole entity.")
        raise _bad_line(template, place=place, text=excerpt("|".join(written)))
    if not 0 <= start < end <= len(text):
        template = translatable("Span %(place)s is empty, or outside the text, which has %(length)s characters.")
        raise _bad_line(template, place=place, length=len(text))
    if isinstance(quoted, str) and quoted.split() != text[start:end].split():
        template = translatable(
            "Span %(place)s says “%(quoted)s”, but its offsets hold “%(text)s”. Count characters, not bytes or tokens."
        )
        raise _bad_line(template, place=place, quoted=excerpt(quoted), text=excerpt(text[start:end]))
    if (labels := read_labels("|".join(written))) is None:
        template = translatable("The label of span %(place)s is “%(text)s”. Write it like LOCAL/HUMANO/PAIS.")
        raise _bad_line(template, place=place, text=excerpt("|".join(written)))
    return _Span(start, end, attributes_of(labels))


def _within_limit(spans: list[_Span]) -> list[_Span]:
    changes = Counter(span.start for span in spans)
    changes.subtract(span.end for span in spans)
    if max(accumulate(change for _, change in sorted(changes.items())), default=0) > MOST_ENTITIES_ON_A_WORD:
        template = translatable("More than the limit of %(limit)s spans cover one place of this text.")
        raise _bad_line(template, limit=MOST_ENTITIES_ON_A_WORD)
    return sorted(spans, key=lambda span: (span.start, span.end))


def _cuts_a_word(span: _Span, text: str) -> bool:
    return any(offset and _INSIDE_A_WORD.match(text, offset - 1) for offset in (span.start, span.end))


def _document(limits: FileLimits, name: str, line: int, text: str, spans: list[_Span]) -> Document:
    cuts = sorted({0, len(text), *(offset for span in spans for offset in (span.start, span.end))})
    places = {offset: place for place, offset in enumerate(cuts)}
    segments = (composed(text[start:end]).replace(CUT, " ").replace("\n", PARAGRAPH) for start, end in pairwise(cuts))
    marks = [(places[span.start], places[span.end], span.attributes, line, None, 0) for span in spans]
    return build_document(limits, name, line, CUT.join(segments), marks)
