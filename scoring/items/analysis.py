"""The lists of items behind an error analysis. They reveal the gold."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any, NamedTuple, overload

import numpy as np

from scoring.items.classes import ClassScorer
from scoring.items.numbers.scorer import NumberScorer
from scoring.items.reading.files import ItemFile
from scoring.items.scorer import Scorer
from scoring.significance.items import Array


class Item(NamedTuple):
    id: str
    text: str
    gold: str
    run: str


class ItemList(Sequence[Item]):
    """Items that are put into words only when they are shown, since a list may have a million."""

    def __init__(self, gold: ItemFile, indexes: Array, answers: Callable[[int], tuple[str, str]]) -> None:
        self._gold, self._indexes, self._answers = gold, indexes, answers

    def __len__(self) -> int:
        return len(self._indexes)

    @overload
    def __getitem__(self, at: int) -> Item: ...
    @overload
    def __getitem__(self, at: slice) -> list[Item]: ...
    def __getitem__(self, at: int | slice) -> Item | list[Item]:
        if isinstance(at, slice):
            return [self[each] for each in range(len(self))[at]]
        gold, item = self._gold, int(self._indexes[at])
        texts = (gold.table.cells[heading][gold.first_rows[item]] for heading in gold.text_headings)
        return Item(gold.item_ids[item].replace("\t", " / "), " · ".join(filter(None, texts)), *self._answers(item))


def listed_items(scorer: Scorer[Any], gold: str | None = None, run: str | None = None, column: int = 0) -> ItemList:
    """Return a column's largest errors, or the items behind a class or a confusion, or else all the wrong ones."""
    if isinstance(scorer, NumberScorer):
        indexes = scorer.largest_errors(column)
        return ItemList(scorer.gold, indexes, partial(scorer.answers_in, slice(column, column + 1)))
    if isinstance(scorer, ClassScorer) and (gold, run) != (None, None):
        return ItemList(scorer.gold, scorer.items_behind(gold, run), scorer.answers)
    return ItemList(scorer.gold, np.flatnonzero(scorer.wrong()), scorer.answers)


def common_errors(scorers: Iterable[Scorer[Any]]) -> list[tuple[Item, int]]:
    """Return the items that every run gets wrong, each with the commonest answer and the number of runs that give it.

    Those on which the runs agree most come first, since they are the likeliest mistakes of the gold.
    """
    given: dict[int, Counter[str]] | None = None
    for scorer in scorers:
        wrong = np.flatnonzero(scorer.wrong()).tolist()
        given = {item: Counter() if given is None else given[item] for item in wrong if given is None or item in given}
        for item, answers in given.items():
            answers[scorer.answers(item)[1]] += 1
    if not given:
        return []
    commonest = {item: answers.most_common(1)[0] for item, answers in given.items()}
    order = sorted(commonest, key=lambda item: -commonest[item][1])
    items = ItemList(scorer.gold, np.array(order), lambda item: (scorer.answers(item)[0], commonest[item][0]))
    return [(item, commonest[index][1]) for item, index in zip(items, order, strict=True)]
