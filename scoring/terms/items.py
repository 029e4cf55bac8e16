"""A run's counts in each of its lines, and in each reference term that it misses."""

from collections.abc import Mapping, Set

import numpy as np

from scoring.significance.items import Array, Items, ItemsByView, Links
from scoring.terms.counting import found_by
from scoring.terms.declaration import F1, FORM_F1
from scoring.terms.runs import Run


def by_line(run: Run, references: Mapping[str, Set[str]], rule: str) -> ItemsByView:
    """Return the item counts for both ways of ranking. `references` has each view's forms under this rule."""
    kept = run.kept
    lines = {form: line for form, line in run.owners(rule).items() if line < kept}
    missed = sorted({form for forms in references.values() for form in forms if form not in lines})
    size = kept + len(missed)
    holders = np.fromiter(lines.values(), np.uint32, len(lines))
    links = Links.of([*lines, *missed], np.concatenate([holders, np.arange(kept, size, dtype=np.uint32)]))
    forms = np.bincount(holders, minlength=size)

    items: ItemsByView = {}
    for view, reference in references.items():
        found = np.bincount(np.fromiter(found_by(run, reference, rule).values(), int), minlength=size)
        expected = np.concatenate([found[:kept], np.fromiter((form in reference for form in missed), int)])
        items[view] = {
            f"{rule}.{FORM_F1.name}": Items(_compact(found, forms, found, expected), links),
            f"{rule}.{F1.name}": Items(_compact(found > 0, forms > 0, found, expected), links),
        }
    return items


def _compact(*columns: Array) -> Array:
    counts = np.column_stack(columns)
    return counts.astype(np.min_scalar_type(counts.max(initial=0)))
