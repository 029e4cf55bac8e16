"""The metrics of spans, and their statistics by sentence. The exact and strict ones are seqeval's."""

from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from scoring.items.classes import average_from_sums, class_table
from scoring.items.scorer import divided
from scoring.items.spans.tags import Spans, TaggedText
from scoring.kinds.contract import Metrics
from scoring.rates import f_measure, rate
from scoring.reports.tables import Table
from scoring.significance.items import Array, Items

_MACRO_F1, _ACCURACY = "exact.macro_f1", "tokens.accuracy"


class Overlaps(NamedTuple):
    """The pairs of a gold span and a run's span that share a token, from left to right."""

    gold: Array
    run: Array
    same_type: Array
    same_boundaries: Array

    def paired_once(self, wanted: Array) -> Array:
        """Return the indexes of the wanted pairs, less those with a span that an earlier one has taken."""
        candidates = np.flatnonzero(wanted)
        gold, run = self.gold[candidates], self.run[candidates]
        is_taken = np.ones(len(candidates), dtype=bool)
        last_gold = last_run = -1
        for at in (np.flatnonzero((np.diff(gold) == 0) | (np.diff(run) == 0)) + 1).tolist():
            if is_taken[at - 1]:
                last_gold, last_run = gold[at - 1], run[at - 1]
            is_taken[at] = gold[at] != last_gold and run[at] != last_run
        return candidates[is_taken]


class SpanScorer:
    """A run beside a gold with the same sentences."""

    def __init__(self, gold: TaggedText, run: TaggedText) -> None:
        self.gold, self.run = gold, run
        run_types = types_as_in_gold(gold, run)
        self.types = list(dict.fromkeys([*gold.types, *run_types]))
        """These are the gold's types, and then the run's others."""
        renumbered = np.array(list(map(self.types.index, run_types)), dtype=int)
        self.expected, self.given = gold.spans, run.spans._replace(types=renumbered[run.spans.types])
        self.overlaps = _overlaps(self.expected, self.given)

    def metrics(self) -> Metrics:
        metrics: Metrics = {}
        for measure in ("exact", "strict", "overlap", "untyped"):
            correct, given, expected = (len(spans.starts) for spans in self._counted[measure])
            precision, recall = rate(correct, given), rate(correct, expected)
            figures = {"gold": expected, "system": given, "correct": correct, "precision": precision, "recall": recall}
            metrics |= {f"{measure}.{name}": value for name, value in figures.items()}
            metrics[f"{measure}.f1"] = f_measure(precision, recall)
        sums = np.append([1.0, 0.0], self._counts_by_type()[:, : len(self.gold.types)])
        return metrics | {_MACRO_F1: float(from_sums(_MACRO_F1, sums)), _ACCURACY: float(self._same_tags().mean())}

    def type_table(self) -> Table:
        return class_table(self.types, self._counts_by_type())._replace(caption="By type")

    def items(self) -> dict[str, Items]:
        """Return the statistics of each metric that can rank, with a row for each sentence."""
        bounds = self.gold.bounds
        right = np.add.reduceat(self._same_tags(), bounds[:-1], dtype=int)
        items = {_MACRO_F1: self._items_by_type(), _ACCURACY: Items(np.column_stack([right, np.diff(bounds)]))}
        for measure, counted in self._counted.items():
            counts = Items(np.column_stack([np.diff(np.searchsorted(spans.starts, bounds)) for spans in counted]))
            items |= {f"{measure}.{name}": counts for name in ("precision", "recall", "f1")}
        return items

    @cached_property
    def _counted(self) -> dict[str, tuple[Spans, Spans, Spans]]:
        """Give each measure its correct spans, the run's and the gold's."""
        pairs, given, expected = self.overlaps, self.given, self.expected
        is_exact = pairs.same_type & pairs.same_boundaries
        is_strict = is_exact & self.gold.follows_scheme[pairs.gold] & self.run.follows_scheme[pairs.run]
        well_formed = given.only(self.run.follows_scheme), expected.only(self.gold.follows_scheme)
        return {
            "exact": (given.only(pairs.run[is_exact]), given, expected),
            "strict": (given.only(pairs.run[is_strict]), *well_formed),
            "overlap": (given.only(pairs.run[pairs.paired_once(pairs.same_type)]), given, expected),
            "untyped": (given.only(pairs.run[pairs.same_boundaries]), given, expected),
        }

    def _counts_by_type(self) -> Array:
        return np.array([np.bincount(spans.types, minlength=len(self.types)) for spans in self._counted["exact"]])

    def _items_by_type(self) -> Items:
        """Return the columns that average_from_sums() takes. Sentences with the same counts share a row."""
        from scipy.sparse import coo_array, hstack

        size, gold_types = len(self.gold.bounds) - 1, len(self.gold.types)
        blocks = [coo_array(np.tile([1, 0], (size, 1)))]
        for spans in self._counted["exact"]:
            starts, _, types = spans.only(spans.types < gold_types)
            blocks.append(coo_array((np.ones(len(types)), (self.gold.sentence_of(starts), types)), (size, gold_types)))
        table = hstack(blocks, format="csr")
        cells = np.column_stack([table.indices, table.data])
        first_like: dict[bytes, int] = {}
        alike = [first_like.setdefault(cells[a:b].tobytes(), row) for row, (a, b) in enumerate(pairwise(table.indptr))]
        distinct, rows = np.unique(alike, return_inverse=True)
        return Items(table[distinct], rows=rows)

    def _same_tags(self) -> Array:
        index = {tag: number for number, tag in enumerate(self.gold.tags)}
        expected, given = (
            np.array([index.get(tag, -1) for tag in text.tags], dtype=np.int32)[text.codes]
            for text in (self.gold, self.run)
        )
        return np.asarray(expected == given)


def types_as_in_gold(gold: TaggedText, run: TaggedText) -> list[str]:
    """Return the run's types in the gold's case, unless the gold has two that differ only by it."""
    spellings = {name.casefold(): name for name in gold.types}
    if len(spellings) < len(gold.types):
        return run.types
    return [spellings.get(name.casefold(), name) for name in run.types]


def from_sums(key: str, sums: Array) -> Array:
    if key == _MACRO_F1:
        return average_from_sums("macro_f1", sums)
    if key.endswith(".f1"):
        correct, given, expected = sums
        return np.where(expected > 0, divided(2 * correct, given + expected), np.nan)
    return divided(sums[0], sums[2 if key.endswith(".recall") else 1], np.nan)


def _overlaps(gold: Spans, run: Spans) -> Overlaps:
    first = np.searchsorted(run.ends, gold.starts, side="right")
    counts = np.searchsorted(run.starts, gold.ends) - first
    in_gold = np.repeat(np.arange(len(counts)), counts)
    in_run = np.arange(len(in_gold)) + np.repeat(first - (np.cumsum(counts) - counts), counts)
    same_start, same_end, same_type = (ours[in_gold] == theirs[in_run] for ours, theirs in zip(gold, run, strict=True))
    return Overlaps(in_gold, in_run, same_type, same_start & same_end)
