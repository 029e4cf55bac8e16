"""The analysis of where one version of one system fails."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from typing import Generic, NamedTuple, TypeVar

from scoring.challenge.classes import NO_LABEL, Grouping, Keys
from scoring.challenge.items import UtteranceId, Verdict
from scoring.challenge.labels import label_key, usual_spellings
from scoring.challenge.meanings import Match
from scoring.challenge.statistics import interval
from scoring.challenge.wording import folded
from scoring.rates import rate

Group = TypeVar("Group", bound=Hashable)
Side = TypeVar("Side", int, str)

UNJUDGED = "unjudged"
JUDGED = frozenset(map(str, Verdict))
THIN_ITEMS, THIN_INITIALS = 10, 5
_NOTES_SHOWN = 3
# An elided article, as in “l’heure”, is passed over.
_WORD = re.compile(r"(?:\b[^\W\d]['’])?(\w+(?:-\w+)*)")


class Case(NamedTuple):
    team: str
    initial: int
    labels: Keys
    status: str
    """The status is a verdict, or the reason why there is none."""
    number: int = 0
    text: str = ""
    note: str = ""
    is_automatic: bool = False
    is_suggested: bool = False
    """A rule suggested the text, and nobody has edited it."""
    match: Match | None = None
    """This sets the output against the nearest acceptable meaning, where both are known and are wanted."""

    @property
    def id(self) -> UtteranceId:
        return UtteranceId(self.team, self.initial, self.number)


@dataclass(frozen=True)
class Rate:
    judged: int
    failed: int
    partial: int
    clusters: Sequence[tuple[int, int]]
    automatic: int = 0

    @property
    def value(self) -> float | None:
        return rate(self.failed, self.judged)

    @property
    def initials(self) -> int:
        return len(self.clusters)

    @cached_property
    def bounds(self) -> tuple[float, float] | tuple[None, None]:
        return interval(self.clusters) or (None, None)

    @property
    def is_thin(self) -> bool:
        return self.judged < THIN_ITEMS or self.initials < THIN_INITIALS


NO_RATE = Rate(0, 0, 0, ())


@dataclass(frozen=True)
class Row:
    keys: Keys
    name: str
    rate: Rate
    share: float | None
    """This is the row's share of all failures. An utterance counts under each label, so shares can total over 1."""


class Finding(StrEnum):
    WORSE = "worse"
    MAYBE_WORSE = "maybe-worse"
    NO_WORSE = "no-worse"
    UNKNOWN = "unknown"


@dataclass(frozen=True)
class Combination:
    whole: Row
    parts: list[Row]
    """Each part covers the utterances that have one of the combination's labels and no other."""

    @property
    def finding(self) -> Finding:
        """Compare the whole with its parts. To be cautious, WORSE needs its interval to lie above each part's."""
        whole, parts = self.whole.rate, [part.rate for part in self.parts]
        if any(part.judged and (part.value or 0) >= (whole.value or 0) for part in parts):
            return Finding.NO_WORSE
        if not all(part.judged for part in parts):
            return Finding.UNKNOWN
        is_clear = all((whole.bounds[0] or 0) > (part.bounds[1] or 1) for part in parts)
        return Finding.WORSE if is_clear else Finding.MAYBE_WORSE


@dataclass(frozen=True)
class HeatMap(Generic[Side]):
    columns: list[Row]
    lines: list[tuple[Side, list[Rate]]]


class NoteGroup(NamedTuple):
    key: str
    word: str
    failures: list[Case]

    def commonest_notes(self) -> list[tuple[str, int]]:
        return Counter(case.note for case in self.failures).most_common(_NOTES_SHOWN)


class Analysis:
    def __init__(self, cases: Sequence[Case], *, is_lenient: bool = False) -> None:
        self.cases, self.is_lenient = cases, is_lenient
        self.failing = {Verdict.WRONG.value} if is_lenient else {Verdict.WRONG.value, Verdict.INCOMPLETE.value}
        self.statuses = Counter(case.status for case in cases)
        self.judged = [case for case in cases if case.status in JUDGED]
        self.overall = self._rates(lambda case: [True]).get(True, NO_RATE)

    @property
    def challengers(self) -> int:
        return len({case.team for case in self.judged})

    def rows(self, grouping: Grouping) -> list[Row]:
        """Return a row for each label or class, with the highest failure rate first."""
        rates = self._rates(lambda case: grouping.keys(case.labels))
        return _worst_first(self._row((key,), group_rate, grouping) for key, group_rate in rates.items())

    def combinations(self, grouping: Grouping) -> list[Combination]:
        exact = self._rates(lambda case: [grouping.keys(case.labels)])
        wholes = _worst_first(
            self._row(keys, group_rate, grouping) for keys, group_rate in exact.items() if len(keys) > 1
        )
        return [
            Combination(whole, [self._row((key,), exact.get((key,), NO_RATE), grouping) for key in whole.keys])
            for whole in wholes
        ]

    def by_initial(self, grouping: Grouping) -> HeatMap[int]:
        return self._heat_map(lambda case: case.initial, grouping)

    def by_challenger(self, grouping: Grouping) -> HeatMap[str]:
        return self._heat_map(lambda case: case.team, grouping)

    def lone_challengers(self, grouping: Grouping) -> dict[Keys, str]:
        """Return the groups that only one of several challengers wrote, since their rates may reflect its style."""
        if self.challengers < 2:
            return {}
        teams = defaultdict(set)
        for team, labels in {(case.team, case.labels) for case in self.judged}:
            for key in grouping.keys(labels):
                teams[key,].add(team)
        return {keys: next(iter(codes)) for keys, codes in teams.items() if len(codes) == 1 and keys != NO_LABEL}

    def note_groups(self) -> list[NoteGroup]:
        """Group the failures by their note's first word, the largest group first and those with no note last."""
        worded = [(leading_word(case.note), case) for case in self.judged if case.status in self.failing]
        spellings, groups = usual_spellings(word for word, _ in worded), defaultdict(list)
        for word, case in worded:
            groups[label_key(word)].append(case)
        found = [NoteGroup(key, spellings[key], failures) for key, failures in groups.items()]
        return sorted(found, key=lambda group: (not group.key, -len(group.failures), group.key))

    def _heat_map(self, side_of: Callable[[Case], Side], grouping: Grouping) -> HeatMap[Side]:
        rates = self._rates(lambda case: [(side_of(case), key) for key in grouping.keys(case.labels)])
        columns = self.rows(grouping)
        sides = sorted({side for side, _ in rates})
        return HeatMap(
            columns, [(side, [rates.get((side, row.keys[0]), NO_RATE) for row in columns]) for side in sides]
        )

    def _row(self, keys: Keys, group_rate: Rate, grouping: Grouping) -> Row:
        return Row(keys, grouping.name(keys), group_rate, rate(group_rate.failed, self.overall.failed))

    def _rates(self, groups_of: Callable[[Case], Iterable[Group]]) -> dict[Group, Rate]:
        initials: dict[Group, list[int]] = defaultdict(list)
        failures: dict[Group, list[int]] = defaultdict(list)
        partial: Counter[Group] = Counter()
        automatic: Counter[Group] = Counter()
        for case in self.judged:
            for group in groups_of(case):
                initials[group].append(case.initial)
                if case.status in self.failing:
                    failures[group].append(case.initial)
                if case.status == "incomplete":
                    partial[group] += 1
                if case.is_automatic:
                    automatic[group] += 1
        rates = {}
        for group, numbers in initials.items():
            failed = Counter(failures[group])
            clusters = [(failed.get(initial, 0), size) for initial, size in Counter(numbers).items()]
            rates[group] = Rate(len(numbers), len(failures[group]), partial[group], clusters, automatic[group])
        return rates


def leading_word(note: str) -> str:
    found = _WORD.search(note)
    return found[1].lower() if found else note[:1]


def _worst_first(rows: Iterable[Row]) -> list[Row]:
    return sorted(rows, key=lambda row: (-(row.rate.value or 0), -row.rate.judged, folded(row.name)))
