"""This module filters an entity's labels by a scenario (HAREM's Véus, or veils)."""

from collections.abc import Iterable

from scoring.harem.masks import Scenario
from scoring.harem.taxonomy import Label, Tree, known_part

Values = frozenset[Label]
"""Values hold each label and the levels above it, as in (LOCAL), (LOCAL, HUMANO). Vague labels thus unite as sets."""


class Veil(dict[tuple[Label, ...], Values | None]):
    """A cache that maps an entity's labels to its values, or to None if the entity is out of the scenario."""

    def __init__(self, scenario: Scenario, *, keeps_unclassified: bool) -> None:
        super().__init__({(): frozenset() if keeps_unclassified or not scenario.is_veiled else None})
        self._scenario = scenario

    def __missing__(self, labels: tuple[Label, ...]) -> Values | None:
        left = veiled(labels, self._scenario)
        values = frozenset(label[:depth] for label in left for depth in range(1, len(label) + 1))
        self[labels] = values if values or not self._scenario.is_veiled else None
        return self[labels]


def veiled(labels: Iterable[Label], scenario: Scenario) -> list[Label]:
    cut = _through_mask if scenario.is_veiled else known_part
    return [left for label in labels if (left := cut(label, scenario.tree))]


def _through_mask(label: Label, mask: Tree) -> Label:
    """Cut a label where the mask stops. Drop it if the mask names only others at one of its levels."""
    for depth, name in enumerate(label):
        if not mask:
            return label[:depth]
        if name not in mask:
            return ()
        mask = mask[name]
    return label


def labels_of(values: Values) -> list[Label]:
    """Return the most specific values, which have no other below them."""
    return sorted(values - {value[:-1] for value in values})
