"""The analyses that need to know what was expected of each utterance, or whether a rule suggested it."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from scoring.challenge.analysis import Analysis, Case, Rate
from scoring.challenge.classes import Grouping, Keys
from scoring.challenge.items import Verdict
from scoring.challenge.meanings import INSERTION, OMISSION, SUBSTITUTION, Fact, Match
from scoring.challenge.wording import folded

MOST_VALUES = 20
_LONGEST_VALUE = 60


@dataclass(frozen=True)
class PathErrors:
    """The numbers of utterances, among those of one label or class, that concern one path."""

    keys: Keys | None
    """The keys are None in the rows for all utterances."""
    path: str
    expected: int
    lost: int
    added: int
    replaced: int
    automatic: int
    """This many of the errors come with an automatic verdict."""

    @property
    def errors(self) -> int:
        return self.lost + self.added + self.replaced


@dataclass(frozen=True)
class Confusion:
    path: str
    values: list[str]
    """The values that are expected come first, and then the commonest of those that only outputs have."""
    counts: list[list[int]]
    """There is a line for each expected value. Its columns are the values, then any other value, then none."""
    automatic: int
    is_main: bool
    """At least three quarters of the utterances expect this path, as they do an intent."""

    @property
    def total(self) -> int:
        return sum(map(sum, self.counts))


def path_errors(analysis: Analysis, grouping: Grouping) -> list[PathErrors]:
    """Return the paths that have an error: for all utterances, then for each group, with the most errors first."""
    counts: dict[tuple[Keys | None, str], Counter[str]] = defaultdict(Counter)
    for case, match in _matches(analysis):
        errors = match.errors if case.status in analysis.failing else []
        tallied = [("expected", path) for path in {fact.path for fact in match.shared + match.missing}] + errors
        tallied += [("automatic", path) for _, path in errors if case.is_automatic]
        for keys in (None, *((key,) for key in grouping.keys(case.labels))):
            for sort, path in tallied:
                counts[keys, path][sort] += 1
    sorts = ("expected", OMISSION, INSERTION, SUBSTITUTION, "automatic")
    rows = [PathErrors(keys, path, *(count[sort] for sort in sorts)) for (keys, path), count in counts.items()]
    totals: Counter[Keys | None] = Counter()
    for row in rows:
        totals[row.keys] += row.errors
    return sorted(
        (row for row in rows if row.errors),
        key=lambda row: (row.keys is not None, -totals[row.keys], row.keys, -row.errors, row.path),
    )


def confusions(analysis: Analysis) -> list[Confusion]:
    """Return a matrix for each path that takes one value at a time, out of a few. The commonest path comes first."""
    pairs: dict[str, Counter[tuple[Fact, Fact | None]]] = defaultdict(Counter)
    automatic, unfit, total = Counter[str](), set[str](), 0
    for case, match in _matches(analysis):
        total += 1
        expected = match.shared + match.missing
        # An output that a person found correct is as good as the expected one.
        given = {
            fact.keys: fact for fact in (expected if case.status == Verdict.CORRECT else match.shared + match.extra)
        }
        if len({fact.keys for fact in expected}) < len(expected):
            unfit.update(path for path, count in Counter(fact.path for fact in expected).items() if count > 1)
        for fact in expected:
            pairs[fact.path][fact, given.get(fact.keys)] += 1
            automatic[fact.path] += case.is_automatic
    return [
        _confusion(path, counts, automatic[path], is_main=4 * counts.total() >= 3 * total)
        for path, counts in sorted(pairs.items(), key=lambda each: (-each[1].total(), each[0]))
        if path not in unfit and _are_few({expected for expected, _ in counts})
    ]


def origins(analysis: Analysis) -> dict[str, Rate]:
    """Return the rates of the `suggested` and the `written` utterances, or nothing unless both were judged."""
    suggested = [case for case in analysis.judged if case.is_suggested]
    if len(suggested) in (0, len(analysis.judged)):
        return {}
    groups = {"suggested": suggested, "written": [case for case in analysis.judged if not case.is_suggested]}
    return {name: Analysis(cases, is_lenient=analysis.is_lenient).overall for name, cases in groups.items()}


def _matches(analysis: Analysis) -> Iterator[tuple[Case, Match]]:
    return ((case, case.match) for case in analysis.judged if case.match)


def _are_few(values: set[Fact]) -> bool:
    return 2 <= len(values) <= MOST_VALUES and all(map(_is_a_name, values))


def _is_a_name(fact: Fact) -> bool:
    return not isinstance(fact.value, dict | list) and len(fact.text) <= _LONGEST_VALUE


def _confusion(path: str, pairs: Counter[tuple[Fact, Fact | None]], automatic: int, *, is_main: bool) -> Confusion:
    expected = sorted(dict.fromkeys(fact for fact, _ in pairs), key=lambda fact: folded(fact.text))
    unexpected = Counter(
        given for _, given in pairs.elements() if given and given not in expected and _is_a_name(given)
    )
    values = expected + [fact for fact, _ in unexpected.most_common(MOST_VALUES - len(expected))]
    places = {fact: place for place, fact in enumerate(values)}
    counts = [[0] * (len(values) + 2) for _ in expected]
    for (wanted, given), count in pairs.items():
        counts[places[wanted]][places.get(given, -2) if given else -1] += count
    return Confusion(path, [fact.text for fact in values], counts, automatic, is_main)
