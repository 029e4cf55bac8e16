"""Meanings and outputs as text: in a sheet's cell, and as the lines of facts that a designer types."""

import ast
import json
import re
from typing import NoReturn

from scoring.challenge.meanings import Meaning, facts_of, same_facts

DEEPEST_MEANING = 30
_EQUALS = " = "
_FACT = re.compile(r"[\w.-]+ =( .*)?")


def read_meaning(text: str) -> Meaning:
    """Read JSON, or an object as Python prints it, which is what pandas writes. Any other text stands for itself."""
    try:
        return checked(json.loads(text))
    except (ValueError, RecursionError):
        try:
            return checked(ast.literal_eval(text.strip())) if looks_structured(text) else text
        except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            return text


def write_meaning(meaning: Meaning) -> str:
    """Return the text that read_meaning() reads as this meaning."""
    is_text = isinstance(meaning, str) and meaning.strip() and not looks_structured(meaning)
    return meaning if is_text and read_meaning(meaning) == meaning else json.dumps(meaning, ensure_ascii=False)


def write_expected(meaning: Meaning) -> str:
    """Return a meaning's cell in the column `expected`. A text is quoted if it would be read as facts."""
    return json.dumps(meaning, ensure_ascii=False) if looks_like_facts(text := write_meaning(meaning)) else text


def read_structured_text(value: Meaning) -> Meaning:
    """Return the object or the list that a text spells out, as a language model's reply does. Leave the rest alone."""
    return read_meaning(value) if isinstance(value, str) and looks_structured(value) else value


def looks_structured(text: str) -> bool:
    return text.lstrip().startswith(("{", "["))


def looks_like_facts(text: str) -> bool:
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    return bool(lines) and all(map(_FACT.fullmatch, lines))


def checked(value: object, depth: int = 0) -> Meaning:
    """Return the value as plain JSON data, or raise ValueError if a database could not hold it as such."""
    if depth > DEEPEST_MEANING:
        _refuse(f"it is nested more than {DEEPEST_MEANING} deep")
    if isinstance(value, dict):
        return {checked(str(key)): checked(part, depth + 1) for key, part in value.items()}
    if isinstance(value, list | tuple):
        return [checked(part, depth + 1) for part in value]
    if isinstance(value, str) and ("\0" in value or value != value.encode(errors="ignore").decode()):
        _refuse("it holds a character that is not text")
    if not isinstance(value, str | int | float | None):
        _refuse(f"a {type(value).__name__} is not JSON")
    return None if value != value or value in (float("inf"), float("-inf")) else value


def read_typed(text: str) -> Meaning:
    """Read lines such as `slots.city = Tours`, where a repeated path makes a list. Anything else is as in a cell."""
    lines = [f"{line.strip()} ".partition(_EQUALS) for line in text.splitlines() if line.strip()]
    if looks_structured(text) or not lines or not all(sign for _, sign, _ in lines):
        return read_meaning(text.strip())
    values: dict[tuple[str, ...], list[Meaning]] = {}
    for path, _, value in lines:
        values.setdefault(tuple(map(str.strip, path.split("."))), []).append(read_meaning(value.strip()))
    meaning: dict[str, Meaning] = {}
    for (*parents, last), given in values.items():
        if any(tuple(parents[:length]) in values for length in range(1, len(parents) + 1)):
            _refuse(".".join(parents))
        branch = meaning
        for key in parents:
            branch = branch.setdefault(key, {})
        branch[last] = given[0] if len(given) == 1 and not isinstance(given[0], dict) else given
    return checked(meaning)


def write_typed(meaning: Meaning) -> str:
    """Return lines of facts if read_typed() gets the same meaning from them, and JSON otherwise."""
    if isinstance(meaning, dict):
        facts = facts_of(meaning)
        stated = {fact.keys[0] for fact in facts}
        lines = [f"{fact.path}{_EQUALS}{write_meaning(fact.value)}" for fact in facts]
        text = "\n".join([*lines, *(f"{key}{_EQUALS}".rstrip() for key in meaning if key not in stated)])
    else:
        text = write_meaning(meaning)
    try:
        is_faithful = same_facts(read_typed(text), meaning)
    except ValueError:
        is_faithful = False
    return text if is_faithful else json.dumps(meaning, ensure_ascii=False)


def _refuse(cause: str) -> NoReturn:
    raise ValueError(cause)
