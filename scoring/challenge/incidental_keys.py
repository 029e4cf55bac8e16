"""Finds the keys of an output that follow the wording and not the meaning, such as an echo of the text or an offset."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from scoring.challenge.items import Verdict
from scoring.challenge.meanings import Meaning, best_match, without_keys
from scoring.challenge.result_rows import ResultRow

_SAMPLE = 200
_FEWEST_TO_TELL = 5
_OFFSET = re.compile(
    r"(?i)(char|token)?_?(start|begin|end|stop|offset|span|range|pos|position|index|d[eé]but|fin|in[ií]cio|fim)s?"
    r"_?(char|token|index|idx|pos|offset)?"
)


def incidental_keys(rows: Sequence[ResultRow]) -> list[str]:
    """Return the keys to ignore, if that would make some failures correct and still leave facts to compare."""
    judged = [row for row in rows if row.match]
    sample = judged[:: len(judged) // _SAMPLE + 1]
    failures = [row for row in sample if row.verdict != Verdict.CORRECT]
    differing: dict[str, list[str]] = defaultdict(list)
    keys = set()
    for row in failures:
        expected, given = (_values_by_key(each, row.ignored) for each in (row.meanings[0], row.output))
        for key in expected.keys() & given.keys():
            if Counter(map(repr, expected[key])) != Counter(map(repr, given[key])):
                differing[key].append(repr(given[key]))
                if all(_is_incidental(key, value, row.text) for value in given[key]):
                    keys.add(key)
    # A time or a request's id is new in nearly every output.
    keys |= {key for key, values in differing.items() if len(set(values)) >= max(0.9 * len(sample), _FEWEST_TO_TELL)}
    matches = (best_match(row.output, row.meanings, {*row.ignored, *keys}) for row in failures)
    return sorted(keys) if any(each and each.shared and each.verdict == Verdict.CORRECT for each in matches) else []


def _is_incidental(key: str, value: Meaning, text: str) -> bool:
    is_probability = isinstance(value, float) and 0 < value < 1
    return value == text or is_probability or (isinstance(value, int) and bool(_OFFSET.fullmatch(key)))


def _values_by_key(meaning: Meaning, ignored: Sequence[str]) -> dict[str, list[Meaning]]:
    values = defaultdict(list)
    for key, value in _leaves(without_keys(meaning, ignored), ""):
        if key:
            values[key].append(value)
    return values


def _leaves(meaning: Meaning, key: str) -> Iterator[tuple[str, Meaning]]:
    if isinstance(meaning, dict | list):
        for inner_key, part in meaning.items() if isinstance(meaning, dict) else ((key, each) for each in meaning):
            yield from _leaves(part, inner_key)
    else:
        yield key, meaning
