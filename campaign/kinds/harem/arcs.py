"""This module draws relations as arcs beside a column of entities: the gold's on the left, the run's on the right."""

from collections import Counter
from collections.abc import Sequence
from textwrap import shorten
from typing import NamedTuple

from scoring.harem.documents import Entity
from scoring.harem.findings import Outcome
from scoring.harem.rerelem.analysis import RelationFinding, Side

_WIDTH, _TOP, _ROW = 760, 44, 34
_MIDDLE, _HALF_COLUMN, _WIDEST_ARC = _WIDTH // 2, 110, 230
_LONGEST_NAME = 30


class Name(NamedTuple):
    entity: int
    text: str
    y: int


class Arc(NamedTuple):
    side: Side
    outcome: Outcome
    line: str
    head: str
    """The line and the arrow's head are SVG paths."""
    label_x: int
    label_y: int


class Drawing(NamedTuple):
    width: int
    height: int
    middle: int
    names: list[Name]
    arcs: list[Arc]


def draw(findings: Sequence[RelationFinding], entities: list[Entity]) -> Drawing:
    ends = {end for each in findings for side in each.sides for end in (side.source_index, side.target_index)}
    y_of = {index: _TOP + row * _ROW for row, index in enumerate(sorted(ends))}
    drawn: Counter[tuple[int, int]] = Counter()
    arcs = []
    for finding in findings:
        for sign, side in ((-1, finding.gold), (1, finding.run)):
            if side:
                start, end = y_of[side.source_index], y_of[side.target_index]
                # Arcs with the same middle, such as a relation and its inverse, would hide each other's labels.
                rank = drawn[sign, start + end]
                drawn[sign, start + end] += 1
                reach = min(40 + 5 * abs(end - start) // _ROW + 58 * rank, _WIDEST_ARC)
                x, far = _MIDDLE + sign * _HALF_COLUMN, _MIDDLE + sign * (_HALF_COLUMN + reach * 4 // 3)
                line = f"M{x} {start + 4} C{far} {start + 4} {far} {end - 4} {x + sign * 7} {end - 4}"
                head = f"M{x} {end - 4} l{sign * 9} -4 v8 z"
                label_y = (start + end) // 2 + (7 if rank % 2 else -7)
                arcs.append(Arc(side, finding.outcome, line, head, x + sign * reach, label_y))
    names = [Name(index, shorten(entities[index].text, _LONGEST_NAME, placeholder="…"), y) for index, y in y_of.items()]
    return Drawing(_WIDTH, _TOP + len(ends) * _ROW, _MIDDLE, names, arcs)
