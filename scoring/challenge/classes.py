"""Shared classes for the teams' own labels. A label that is in no class is a class by itself."""

import re
from collections.abc import Iterable, Mapping
from difflib import get_close_matches

from scoring.challenge.labels import join_labels, label_key, usual_spellings
from scoring.challenge.wording import folded, labels_fault
from scoring.notes import Notes, excerpt, refusal, translatable
from scoring.reading import read_lines
from scoring.sources import Source
from scoring.tables import undefuse

Keys = tuple[str, ...]
NO_LABEL: Keys = ("",)
_LIKENESS = 0.85


class Grouping:
    """Sorts utterances by their labels or, given each label key's class, by their classes."""

    def __init__(self, spellings: Mapping[str, str], classes: Mapping[str, str] | None = None) -> None:
        self._class_keys = {key: label_key(name) for key, name in (classes or {}).items()}
        self._names = {**spellings, **usual_spellings((classes or {}).values())}
        self._known: dict[Keys, Keys] = {(): NO_LABEL}

    def keys(self, label_keys: Keys) -> Keys:
        if label_keys not in self._known:
            self._known[label_keys] = tuple(sorted({self._class_keys.get(key, key) for key in label_keys}))
        return self._known[label_keys]

    def name(self, keys: Keys) -> str:
        """Empty for utterances with no label."""
        return join_labels(sorted((self._names.get(key, key) for key in keys), key=folded))


def read_classes(source: Source, notes: Notes) -> dict[str, str]:
    """Each label key's class, from one `LABEL<TAB>CLASS` a line. Raises UnusableInputError."""
    classes: dict[str, str] = {}
    for number, line in enumerate(read_lines(source, notes), 1):
        cells = [_unquoted(" ".join(cell.split())) for cell in line.rstrip().split("\t")]
        if not any(cells):
            continue
        if len(cells) != 2 or not all(cells):
            template = translatable("“%(text)s” is not a label, one tab and a class.")
            notes.problem("bad-class", template, source.name, number, text=excerpt(line))
        elif fault := labels_fault(cells):
            notes.problem(fault.code, fault.template, source.name, number, **fault.values)
        elif label_key(earlier := classes.setdefault(label_key(cells[0]), cells[1])) != label_key(cells[1]):
            template = translatable("“%(label)s” is in the class “%(name)s” already. A label has one class.")
            notes.problem("two-classes", template, source.name, number, label=cells[0], name=earlier)
    notes.stop_at_problems()
    if not classes:
        raise refusal("no-item", translatable("The file is empty."), source.name)
    return classes


def suggest_classes(labels: Iterable[str], classes: Mapping[str, str]) -> dict[str, str]:
    """For each label key that has no class, that of a near-identical label. Give the most used labels first."""
    anchors = {_letters(name): name for name in classes.values()} | {
        _letters(key): name for key, name in classes.items()
    }
    suggestions = {}
    for label in labels:
        if (key := label_key(label)) in classes:
            continue
        if not (near := get_close_matches(_letters(label), anchors, n=1, cutoff=_LIKENESS)):
            anchors[_letters(label)] = label
        elif label_key(anchors[near[0]]) != key:
            suggestions[key] = anchors[near[0]]
    return suggestions


def _unquoted(cell: str) -> str:
    """As a spreadsheet may have saved it."""
    return undefuse(cell[1:-1].replace('""', '"') if len(cell) > 1 and cell[0] == cell[-1] == '"' else cell)


def _letters(label: str) -> str:
    return re.sub(r"[\W_]", "", label_key(label))
