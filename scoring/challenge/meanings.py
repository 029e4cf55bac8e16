"""The verdict on a system's output, from the meanings that are acceptable. A meaning is any JSON value."""

import json
from collections import Counter
from collections.abc import Collection, Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from scoring.challenge.items import Verdict
from scoring.challenge.wording import uniform

Meaning = Any
ALWAYS_IGNORED = "confidence"
OMISSION, INSERTION, SUBSTITUTION = "omission", "insertion", "substitution"

_BEST_FIRST = (Verdict.CORRECT, Verdict.INCOMPLETE, Verdict.WRONG)


@dataclass(frozen=True)
class Fact:
    """One value of a meaning, under its keys. Two facts are equal whatever the case and spacing of their texts."""

    keys: tuple[str, ...]
    identity: Hashable
    value: Meaning = field(compare=False)

    @property
    def path(self) -> str:
        return ".".join(self.keys)

    @property
    def text(self) -> str:
        """Return the value as people read it: an object inside a list is given as its own facts."""
        if isinstance(self.value, dict | list):
            return ", ".join(f"{each.path}: {each.text}" if each.keys else each.text for each in facts_of(self.value))
        return self.value if isinstance(self.value, str) else json.dumps(self.value)


class Match(NamedTuple):
    """An output set against one acceptable meaning."""

    shared: list[Fact]
    missing: list[Fact]
    extra: list[Fact]

    @property
    def verdict(self) -> Verdict:
        if self.extra or (self.missing and not self.shared):
            return Verdict.WRONG
        return Verdict.INCOMPLETE if self.missing else Verdict.CORRECT

    @property
    def errors(self) -> list[tuple[str, str]]:
        """Return the sort of error at each path that has one: substitutions, then insertions, then omissions."""
        lost, added = (dict.fromkeys(fact.path for fact in facts) for facts in (self.missing, self.extra))
        return [
            *((SUBSTITUTION, path) for path in lost if path in added),
            *((INSERTION, path) for path in added if path not in lost),
            *((OMISSION, path) for path in lost if path not in added),
        ]

    @property
    def note(self) -> str:
        return " ".join(self.errors[0]).strip() if self.errors else ""


def best_match(output: Meaning, acceptable: Sequence[Meaning], ignored: Collection[str] = ()) -> Match | None:
    """Return the match with the best verdict and the fewest errors, or None if no meaning is acceptable."""
    matches = (_match(output, expected, ignored) for expected in acceptable)
    return min(
        matches, key=lambda each: (_BEST_FIRST.index(each.verdict), len(each.missing + each.extra)), default=None
    )


def same_facts(one: Meaning, other: Meaning, ignored: Collection[str] = ()) -> bool:
    return Counter(facts_of(one, ignored)) == Counter(facts_of(other, ignored))


def facts_of(meaning: Meaning, ignored: Collection[str] = ()) -> list[Fact]:
    return list(_facts(without_keys(meaning, ignored), ()))


def texts_in(meaning: Meaning) -> list[str]:
    """Return the values at any depth, as texts. A rewrite that alters one of them changes the meaning."""
    if isinstance(meaning, dict | list):
        return [
            text for part in (meaning.values() if isinstance(meaning, dict) else meaning) for text in texts_in(part)
        ]
    return [] if meaning is None else [str(meaning)]


def without_keys(meaning: Meaning, ignored: Collection[str], prefix: str = "") -> Meaning:
    """Drop the ignored keys at any depth. A path such as `slots.day` names a key in one place."""
    if isinstance(meaning, dict):
        kept = (key for key in meaning if key != ALWAYS_IGNORED and key not in ignored and prefix + key not in ignored)
        return {key: without_keys(meaning[key], ignored, f"{prefix}{key}.") for key in kept}
    return [without_keys(each, ignored, prefix) for each in meaning] if isinstance(meaning, list) else meaning


def _match(output: Meaning, expected: Meaning, ignored: Collection[str]) -> Match:
    if isinstance(expected, dict) and isinstance(output, dict):
        output = {key: value for key, value in output.items() if key in expected}
    wanted, given = Counter(facts_of(expected, ignored)), Counter(facts_of(output, ignored))
    return Match(*(list(facts.elements()) for facts in (wanted & given, wanted - given, given - wanted)))


def _facts(meaning: Meaning, keys: tuple[str, ...]) -> Iterator[Fact]:
    if isinstance(meaning, dict):
        for key, value in meaning.items():
            yield from _facts(value, (*keys, key))
        return
    for value in meaning if isinstance(meaning, list) else [meaning]:
        if identity := _identity(value):
            yield Fact(keys, identity, value)


def _identity(value: Meaning) -> Hashable:
    """Return what equal values share, or something false for a value that states nothing."""
    if isinstance(value, dict | list):
        return frozenset(Counter(_facts(value, ())).items())
    if isinstance(value, str):
        return uniform(value.casefold())
    return None if value is None else (isinstance(value, bool), value)  # to Python, True is 1
