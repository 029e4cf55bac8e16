"""What a language model adds to a list that should have held one term a line and nothing else."""

import re

# A bullet or a number is decoration only before a space: “1.5-T MRI scanner” is a term.
# The last two bullets are what Word's become when they are pasted as text.
_BULLET = "[-*•–—·◦▪‣●○■\uf0b7\uf0a7]"
MARKER = rf"(?:{_BULLET}|\d+[.)]|\(\d+\)|\[[ x]\])"
_MARKERS = re.compile(rf"(?:{MARKER}\s+)+")
_EMPHASIS = re.compile(r"(?<!\w)(\*\*\*|\*\*|__|`)([^*_`]+)\1(?!\w)|^([*_])([^*_]+)\3$")
_LAYOUT_LINE = re.compile(r"(?:```|~~~)[\w-]*|#{1,6}\s.*|[-*_=]{3,}|[-*•]")


def undecorate(line: str, *, is_first: bool) -> str:
    """The term on a trimmed line, or "" if the whole line is decoration."""
    if _LAYOUT_LINE.fullmatch(line):
        return ""
    term = _without_marker(line)
    if "*" in term or "`" in term or "_" in term:
        term = _without_marker(_EMPHASIS.sub(lambda match: match[2] or match[4], term).strip())
    return "" if is_first and term.endswith(":") else term


def _without_marker(text: str) -> str:
    marker = _MARKERS.match(text)
    return text[marker.end() :] if marker else text
