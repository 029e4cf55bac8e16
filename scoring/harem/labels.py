"""Labels in one word, as CoNLL and JSON Lines hold them: LOCAL/HUMANO/PAIS, and PESSOA|LOCAL for a vague entity."""

from collections.abc import Iterable

from scoring.harem.documents import LEVELS
from scoring.harem.taxonomy import Label

LONGEST_LABELS = 10_000
_DIVIDERS = "/.:- "


def read_labels(written: str) -> list[Label] | None:
    """Parse labels. Return None if they are too long, or if one has too many levels or an empty level above another."""
    if len(written) > LONGEST_LABELS:
        return None
    labels = []
    for each in filter(None, map(str.strip, written.upper().split("|"))):
        divider = next((sign for sign in _DIVIDERS if sign in each), "/")
        label = tuple(name.strip() for name in each.rstrip(divider).split(divider))
        if len(label) > len(LEVELS) or not all(label):
            return None
        labels.append(label)
    return labels


def write_labels(labels: Iterable[Label]) -> str:
    return " | ".join("/".join(label) for label in labels)
