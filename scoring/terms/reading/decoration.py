"""This module removes the bullets, numbers, Markdown, preambles and tokens that language models add to a list."""

import re

from scoring.formats.text import BULLET
from scoring.notes import Notes, excerpt, translatable
from scoring.terms.reading.lines import Lines

# A bullet or a number is decoration only before a space: “1.5-T MRI scanner” is a term.
MARKER = rf"(?:{BULLET}|\d+[.)]|\(\d+\)|\[[ x]\])"
_MARKERS = re.compile(rf"(?:{MARKER}\s+)+")
_EMPHASIS = re.compile(r"(?<!\w)(\*\*\*|\*\*|__|`)([^*_`]+)\1(?!\w)|^([*_])([^*_]+)\3$")
_LAYOUT_LINE = re.compile(r"(?:```|~~~)[\w-]*|#{1,6}\s.*|[-*_=]{3,}|[-*•]")
FENCES = ("```", "~~~")
MODEL_TOKEN = (
    r"</?s>|<(?:\|im_start\||\|start_header_id\||start_of_turn)>\w*|<[|｜][\w▁]+[|｜]>|<(?:bos|eos|pad|unk|end_of_turn)>"
    r"|\[INST\].*\[/INST\]|\[/?INST\]|\[(?:CLS|SEP|PAD|end of text)\]"
)
_MODEL_TOKENS = re.compile(MODEL_TOKEN)
_LEADING_NUMBER = re.compile(r"\d+(?:[.,]\d+)?(?: ?[-–:])?\s+(?=\S)")


def remove_decoration(lines: Lines, file: str, notes: Notes, *, clean: bool) -> None:
    """Remove the decoration. Each line that changes gets a warning or, without `clean`, a problem."""
    unusual, is_first = lines.unusual(), True
    unusual_numbers = dict(unusual)
    first_ordinary = next((number for number in lines.texts if number not in unusual_numbers), None)
    for number, text in unusual:
        is_first = is_first and (first_ordinary is None or number < first_ordinary)
        term = _undecorated(text, is_first=is_first)
        is_first = is_first and not term
        if term != text:
            lines.rewrite(number, term)
            report = notes.warn if clean else notes.problem
            report("decoration", _template(term, clean), file, number, text=excerpt(text), term=excerpt(term))


def remove_leading_numbers(lines: Lines, file: str, notes: Notes, *, clean: bool) -> None:
    """Remove a count, a score or a rank from the start of the lines. A term may start with a number, but not all do."""
    if len(lines) < 2 or not all(map(_LEADING_NUMBER.match, lines.texts.values())):
        return
    template = translatable("Every line starts with a number, as in “%(text)s”. The numbers were left out.")
    if not clean:
        template = translatable("Every line starts with a number, as in “%(text)s”. Write only the terms.")
    [(first, text)] = lines.first(1)
    (notes.warn if clean else notes.problem)("decoration", template, file, first, text=excerpt(text))
    for number, text in lines.texts.items():
        lines.rewrite(number, _LEADING_NUMBER.sub("", text, count=1))


def _template(term: str, clean: bool) -> str:
    if clean and term:
        return translatable("“%(text)s” was read as “%(term)s”.")
    if clean:
        return translatable("“%(text)s” is not a term, and was left out.")
    if term:
        return translatable("“%(text)s” holds more than a term. Write only “%(term)s”.")
    return translatable("“%(text)s” is not a term. Remove this line.")


def _undecorated(line: str, *, is_first: bool) -> str:
    """Return the term on a trimmed line, or "" if the whole line is decoration."""
    if _MODEL_TOKENS.search(line):
        line = " ".join(_MODEL_TOKENS.sub(" ", line).split())
    if _LAYOUT_LINE.fullmatch(line):
        return ""
    term = _without_marker(line)
    if "*" in term or "`" in term or "_" in term:
        term = _without_marker(_EMPHASIS.sub(lambda match: match[2] or match[4], term).strip())
    return "" if is_first and term.endswith(":") else term


def _without_marker(text: str) -> str:
    marker = _MARKERS.match(text)
    return text[marker.end() :] if marker else text
