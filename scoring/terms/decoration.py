"""What a language model adds to a list that should have held one term a line and nothing else."""

import re

# A bullet or a number is decoration only before a space: “1.5-T MRI scanner” is a term.
_MARKER = re.compile(r"(?:(?:[-*•]|\d+[.)])\s+)+")
_EMPHASIS = re.compile(r"(?<!\w)(\*\*\*|\*\*|__|`)([^*_`]+)\1(?!\w)|^\*([^*]+)\*$")
_LAYOUT_LINE = re.compile(r"(?:```|~~~)[\w-]*|#{1,6}\s.*|[-*_=]{3,}|[-*•]")


def undecorate(line: str, *, is_first: bool) -> str:
    """The term on a trimmed line, or "" if the whole line is decoration."""
    if _LAYOUT_LINE.fullmatch(line):
        return ""
    term = _without_marker(line)
    if "*" in term or "`" in term or "__" in term:
        term = _without_marker(_EMPHASIS.sub(lambda match: match[2] or match[3], term).strip())
    return "" if is_first and term.endswith(":") else term


def _without_marker(text: str) -> str:
    marker = _MARKER.match(text)
    return text[marker.end() :] if marker else text
