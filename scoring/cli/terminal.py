"""Helpers that the commands share, to turn options into flags and to print warnings on standard error."""

import argparse
import math
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from scoring.kinds.options import Option
from scoring.notes import Note

_WARNINGS_SHOWN_PER_CODE = 10


def print_warnings(warnings: Iterable[Note], listed_by: str = "--format json") -> None:
    counts: Counter[tuple[str, str]] = Counter()
    for warning in {str(warning): warning for warning in warnings}.values():
        counts[warning.file, warning.code] += 1
        if counts[warning.file, warning.code] <= _WARNINGS_SHOWN_PER_CODE:
            print(f"{warning} [warning]", file=sys.stderr)
    for (file, code), count in counts.items():
        if count > _WARNINGS_SHOWN_PER_CODE:
            print(f"{file}: More “{code}” warnings follow; {listed_by} lists them. [warning]", file=sys.stderr)


def add_options(parser: argparse.ArgumentParser, options: Iterable[Option], aliases: Mapping[str, str] = {}) -> None:
    for option in options:
        parsing: dict[str, Any] = {"choices": option.choices or None}
        if option.value_type is bool:
            parsing = {"action": argparse.BooleanOptionalAction}
        elif option.lists_views:
            parsing = {"action": _AddLine}
        elif option.value_type is not str:
            parsing = {"type": _number_parser(option), "metavar": "N"}
        parser.add_argument(*flags(option.name, aliases), default=option.default, help=as_help(option.help), **parsing)


def as_help(text: str) -> str:
    """Escape a kind's text for argparse, which takes a % for a placeholder."""
    return text.replace("%", "%%")


def flags(name: str, aliases: Mapping[str, str]) -> list[str]:
    return [f"--{name.replace('_', '-')}", *([aliases[name]] if name in aliases else [])]


class _AddLine(argparse.Action):
    def __call__(self, parser: object, namespace: argparse.Namespace, value: Any, flag: str | None = None) -> None:
        lines = vars(namespace).setdefault(f"{self.dest}_lines", [])
        lines.append(value)
        setattr(namespace, self.dest, "\n".join(lines))


def _number_parser(option: Option) -> Callable[[str], float]:
    def number(text: str) -> float:
        value = int(text) if option.value_type is int else float(text.replace(",", "."))
        if not math.isfinite(value):
            raise ValueError(text)
        if option.minimum is not None and value < option.minimum:
            raise argparse.ArgumentTypeError(f"must be at least {option.minimum}")
        return value

    return number
