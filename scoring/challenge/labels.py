"""Labels that differ only by case, accents or spacing are one label."""

from collections import Counter
from collections.abc import Iterable
from functools import lru_cache

from scoring.challenge.wording import folded, one_line


@lru_cache(maxsize=4096)
def label_key(label: str) -> str:
    """Return a label's comparison key. It is never empty and never holds a +, because keys are stored joined by +."""
    return folded(label).replace(" ", "").replace("+", "⊕") or label


def split_labels(written: str) -> tuple[str, ...]:
    labels: dict[str, str] = {}
    for part in one_line(written).split("+"):
        if label := " ".join(part.split()):
            labels.setdefault(label_key(label), label)
    return tuple(labels.values())


def join_labels(labels: Iterable[str]) -> str:
    return " + ".join(labels)


def usual_spellings(labels: Iterable[str]) -> dict[str, str]:
    """Map each label's key, in alphabetical order, to its commonest spelling. `labels` may be a Counter."""
    spellings: dict[str, str] = {}
    for label, _ in sorted(Counter(labels).items(), key=lambda counted: (-counted[1], counted[0])):
        spellings.setdefault(label_key(label), label)
    return dict(sorted(spellings.items()))
