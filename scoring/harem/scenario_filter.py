"""This module filters an entity's labels by a scenario (HAREM's Véus, or veils)."""

from collections.abc import Iterable

from scoring.harem.masks import Scenario
from scoring.harem.taxonomy import Label, Tree, known_part

Values = frozenset[Label]
"""Values hold each label and the levels above it, as in (LOCAL), (LOCAL, HUMANO). Vague labels thus unite as sets."""


class ScenarioFilter(dict[tuple[Label, ...], Values | None]):
    """A cache that maps an entity's labels to its values, or to None if the entity is out of the scenario."""

    def __init__(self, scenario: Scenario, *, keeps_unclassified: bool) -> None:
        super().__init__({(): frozenset() if keeps_unclassified or not scenario.is_filtered else None})
        self._scenario = scenario

    def __missing__(self, labels: tuple[Label, ...]) -> Values | None:
        kept = _labels_in_scenario(labels, self._scenario)
        values = frozenset(label[:depth] for label in kept for depth in range(1, len(label) + 1))
        self[labels] = values if values or not self._scenario.is_filtered else None
        return self[labels]


def _labels_in_scenario(labels: Iterable[Label], scenario: Scenario) -> list[Label]:
    cut = _through_mask if scenario.is_filtered else known_part
    return [kept for label in labels if (kept := cut(label, scenario.tree))]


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
