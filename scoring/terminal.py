"""What the commands share: flags from options, and warnings on standard error."""

import argparse
import math
import sys
from collections import Counter
from collections.abc import Callable, Iterable
from typing import Any

from scoring.notes import Note
from scoring.options import Option

_WARNINGS_SHOWN_PER_CODE = 10


def print_warnings(warnings: Iterable[Note]) -> None:
    counts: Counter[tuple[str, str]] = Counter()
    for warning in {str(warning): warning for warning in warnings}.values():
        counts[warning.file, warning.code] += 1
        if counts[warning.file, warning.code] <= _WARNINGS_SHOWN_PER_CODE:
            print(f"{warning} [warning]", file=sys.stderr)
    for (file, code), count in counts.items():
        if count > _WARNINGS_SHOWN_PER_CODE:
            print(f"{file}: More “{code}” warnings follow; --format json lists them. [warning]", file=sys.stderr)


def add_options(parser: argparse.ArgumentParser, options: Iterable[Option]) -> None:
    for option in options:
        parsing: dict[str, Any] = {"choices": option.choices or None}
        if option.value_type is bool:
            parsing = {"action": argparse.BooleanOptionalAction}
        elif option.value_type is not str:
            parsing = {"type": _number_parser(option), "metavar": "N"}
        flag = f"--{option.name.replace('_', '-')}"
        parser.add_argument(flag, default=option.default, help=option.help.replace("%", "%%"), **parsing)


def _number_parser(option: Option) -> Callable[[str], float]:
    def number(word: str) -> float:
        value = int(word) if option.value_type is int else float(word)
        if not math.isfinite(value):
            raise ValueError(word)
        if option.minimum is not None and value < option.minimum:
            raise argparse.ArgumentTypeError(f"must be at least {option.minimum}")
        return value

    return number
