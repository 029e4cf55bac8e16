"""This module turns Python's arguments into what the command line's flags would give."""

import math
from collections.abc import Iterable, Mapping
from numbers import Real
from os import PathLike, fspath
from typing import Any, TypeGuard

from scoring.kinds.contract import Kind, ReferenceFiles, ReferenceRole
from scoring.kinds.options import Option, Options, Value
from scoring.kinds.registry import AnyKind, all_kinds, find_kind
from scoring.sources import Source

Input = str | PathLike[str] | Iterable[Any]
"""A string or a path names a file. A list or a mapping is the data."""


def kind_of(kind: str | AnyKind) -> AnyKind:
    if found := kind if isinstance(kind, Kind) else find_kind(kind):
        return found
    raise ValueError(f"There is no kind “{kind}”. The kinds are: {', '.join(each.name for each in all_kinds())}.")


def options_of(kind: AnyKind, keywords: Mapping[str, object]) -> Options:
    """Return every option's value. Raise TypeError for an unknown keyword, and ValueError for a wrong value."""
    known = [option.name for option in kind.options] + [role.name for role in kind.reference_roles[1:]]
    if unknown := [name for name in keywords if name not in known]:
        raise TypeError(f"“{kind.name}” has no option “{unknown[0]}”. Its options are: {', '.join(known)}.")
    given = [option for option in kind.options if keywords.get(option.name) is not None]
    return kind.values({option.name: _value(option, keywords[option.name]) for option in given})


def reference_of(kind: AnyKind, gold: Input, keywords: Mapping[str, Any]) -> ReferenceFiles:
    given = {**keywords, kind.reference_roles[0].name: gold}
    return {role.name: _sources(kind, role, given.get(role.name)) for role in kind.reference_roles}


def source_of(kind: AnyKind, given: Input, name: str) -> Source:
    return Source.from_path(fspath(given)) if is_path(given) else kind.source_of(given, name)


def is_path(given: object) -> TypeGuard[str | PathLike[str]]:
    return isinstance(given, str | PathLike)


def _sources(kind: AnyKind, role: ReferenceRole, given: Input | None) -> list[Source]:
    if given is None:
        if role.required:
            raise TypeError(f"“{kind.name}” needs the argument “{role.name}”.")
        return []
    if role.many and isinstance(given, Mapping):
        return [source_of(kind, each, str(name))._replace(name=f"{name}.txt") for name, each in given.items()]
    if role.many and isinstance(given, list | tuple) and given and all(isinstance(each, PathLike) for each in given):
        return [source_of(kind, each, role.name) for each in given]
    return [source_of(kind, given, role.name)]


def _value(option: Option, value: object) -> Value:
    if option.value_type is str:
        parts = value if isinstance(value, Iterable) and not isinstance(value, str) else [value]
        text = ("\n" if option.lists_views else ",").join(map(str, parts))
        if option.choices and text not in option.choices:
            raise ValueError(f"“{option.name}” must be one of: {', '.join(option.choices)}.")
        return text
    if option.value_type is bool and isinstance(value, bool):
        return value
    if option.value_type is not bool and isinstance(value, Real) and math.isfinite(number := float(value)):
        converted = option.value_type(number)
        if converted == number and (option.minimum is None or number >= option.minimum):
            return converted
    at_least = "" if option.minimum is None else f" and at least {option.minimum}"
    raise ValueError(f"“{option.name}” must be of type {option.value_type.__name__}{at_least}, not {value!r}.")
