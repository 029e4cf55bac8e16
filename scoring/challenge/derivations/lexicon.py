"""A language's words, read from its file in `languages/`. `en.toml` explains each entry."""

import tomllib
from collections.abc import Iterable
from functools import cache
from importlib.resources import files
from typing import Any, Literal, NamedTuple

from scoring.challenge.wording import folded

Register = Literal["informal", "formal"]


class Verb(NamedTuple):
    infinitive: str
    register: Register | None
    imperative: bool
    opposite: str | None = None


class NameSort(NamedTuple):
    """Names that can stand for an unlisted one, if it follows one of `after` in an utterance on one of the `topics`."""

    after: frozenset[str]
    topics: frozenset[str]
    names: list[str]


class Lexicon:
    def __init__(self, data: dict[str, Any]) -> None:
        self.labels = {phenomenon: _entries(labels) for phenomenon, labels in data["labels"].items()}
        self.keyboard: list[str] = data["keyboard"]
        self.phrases: dict[str, list[str]] = data["phrases"]
        self.templates: dict[str, dict[str, list[str]]] = data["templates"]
        self.classes = {name: _keys(words) for name, words in data["words"].items()}
        self.verbs = _verbs(**data["verbs"])
        self.name_sorts = [
            NameSort(_keys(sort["after"]), _keys(sort["topics"]), _entries(sort["names"])) for sort in data["names"]
        ]
        self.sorts: dict[str, list[str]] = {}
        for sort in [*map(_entries, data["corrections"]["sorts"]), *(sort.names for sort in self.name_sorts)]:
            self.sorts = dict.fromkeys(map(str.lower, sort), sort) | self.sorts
        self.names = {entry.lower() for sort in self.sorts.values() for entry in sort if not entry.islower()}
        entries = {*self.verbs, *self.sorts}.union(*self.classes.values())
        self.vocabulary = {word for entry in entries for word in entry.split()}
        self._accented = {folded(word): word for word in sorted(self.vocabulary)}

    def key(self, word: str) -> str:
        """Return a word as the lists spell it, even if it was typed without its accents."""
        key = word.lower().replace("’", "'")
        return key if key in self.vocabulary else self._accented.get(key, key)


@cache
def read_lexicon(language: str) -> Lexicon:
    by_name = {file.name.removesuffix(".toml"): file for file in (files(__package__) / "languages").iterdir()}
    return Lexicon(tomllib.loads(by_name[language].read_text("utf-8")))


def _entries(written: str) -> list[str]:
    return [" ".join(entry.split()) for entry in written.split(",") if entry.strip()]


def _keys(written: str) -> frozenset[str]:
    return frozenset(_entries(written.lower()))


def _verbs(forms: str, opposites: str) -> dict[str, Verb]:
    paradigms = {paradigm[-1]: paradigm for paradigm in _slashed(forms)}
    opposite_of = {one: other for pair in _slashed(opposites) for one, other in (pair, pair[::-1])}
    verbs = {}
    for infinitive, paradigm in paradigms.items():
        has_registers = len(paradigm) > 1
        registers: list[Register | None] = ["informal", "formal", None] if has_registers else [None]
        for place, (form, register) in enumerate(zip(paradigm, registers, strict=True)):
            opposite = paradigms[opposite_of[infinitive]][place] if infinitive in opposite_of else None
            verbs[form] = Verb(infinitive, register, bool(register) or not has_registers, opposite)
    return verbs


def _slashed(written: str) -> Iterable[list[str]]:
    return (entry.split("/") for entry in _entries(written))
