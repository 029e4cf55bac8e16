"""The three matching rules. Each is applied to the forms that the one before it gives."""

import unicodedata
from collections.abc import Iterable

_LOOSE_EQUIVALENTS = {"œ": "oe", "æ": "ae", **dict.fromkeys("-\u2010\u2011\u2012\u2013\u2014\u2015", " ")}

FormsByRule = dict[str, set[str]]


def exact(term: str) -> str:
    return " ".join(unicodedata.normalize("NFC", term).split()).replace("’", "'").replace("‘", "'").replace("ʼ", "'")


def loosen(lowercase_form: str) -> str:
    if lowercase_form.isascii():
        return " ".join(lowercase_form.replace("-", " ").split())
    characters = (
        _LOOSE_EQUIVALENTS.get(character, character)
        for character in unicodedata.normalize("NFD", lowercase_form)
        if not unicodedata.combining(character)
    )
    return " ".join("".join(characters).split())


def forms_by_rule(terms: Iterable[str]) -> FormsByRule:
    exact_forms = set(map(exact, terms)) - {""}
    # Not casefold(), which would turn “ß-bloquants” into “ss-bloquants”.
    lowercase_forms = set(map(str.lower, exact_forms))
    return {"exact": exact_forms, "lowercase": lowercase_forms, "loose": set(map(loosen, lowercase_forms)) - {""}}
