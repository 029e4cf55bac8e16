"""The kinds of task. Each is a package that holds its declaration as `KIND`."""

from importlib import import_module
from typing import Any, cast

from scoring.kinds.contract import Kind

AnyKind = Kind[Any, Any]

PACKAGES = {
    "harem": "scoring.harem",
    "terms": "scoring.terms",
}


def get_kind(name: str) -> AnyKind:
    return cast(AnyKind, import_module(PACKAGES[name]).KIND)


def all_kinds() -> list[AnyKind]:
    return [get_kind(name) for name in PACKAGES]
