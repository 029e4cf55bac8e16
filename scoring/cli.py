"""`joute score` and `joute check`."""

import argparse
import io
import math
import sys
from collections import Counter
from collections.abc import Callable, Iterable
from typing import Any

from scoring.notes import Note, Notes, UnusableInputError, collecting
from scoring.options import Option, Scope
from scoring.registry import PACKAGES, AnyKind, get_kind
from scoring.report import FORMATS, Report
from scoring.sources import Source

_WARNINGS_SHOWN_PER_CODE = 10


def score(words: list[str]) -> int:
    kind, parser = _start("joute score", words)
    parser.add_argument("runs", nargs="+", metavar="RUN", help=kind.run_help)
    for role in kind.reference_roles:
        flag = f"--{role.name}"
        parser.add_argument(flag, action="append", default=[], required=role.required, metavar="FILE", help=role.help)
    _add_options(parser, kind.options)
    parser.add_argument("--format", choices=FORMATS, default="text")
    given = vars(parser.parse_intermixed_args(words[1:]))
    for role in kind.reference_roles:
        if len(given[role.name]) > 1 and not role.many:
            parser.error(f"--{role.name} takes one file")
    options = kind.values(given)

    problems: list[Note] = []
    reference_notes = Notes()
    with collecting(problems):
        files = {role.name: list(map(Source.from_path, given[role.name])) for role in kind.reference_roles}
        reference = kind.read_reference(files, kind.values(options, Scope.MEASURE), reference_notes)
        signature, main_view = kind.signature(files, options), kind.views(reference)[0]

    reports = []
    for path in given["runs"]:
        with collecting(problems):
            notes = Notes()
            run = kind.read_run(Source.from_path(path), options, notes)
            if not problems:
                metrics = kind.score(reference, run, options)[main_view.name]
                facts, warnings = reference_notes.facts + notes.facts, reference_notes.warnings + notes.warnings
                reports.append(Report(kind, path, signature, metrics, facts, warnings))
    if problems:
        print(UnusableInputError(problems), file=sys.stderr)
        return 1
    if given["format"] in ("text", "csv"):
        _print_warnings(warning for report in reports for warning in report.warnings)
    sys.stdout.write(FORMATS[given["format"]](reports))
    return 0


def check(words: list[str]) -> int:
    kind, parser = _start("joute check", words)
    parser.add_argument("files", nargs="+", metavar="FILE", help=kind.run_help)
    _add_options(parser, kind.options_in(Scope.INTAKE, Scope.RUN))
    given = vars(parser.parse_intermixed_args(words[1:]))

    problems: list[Note] = []
    for path in given["files"]:
        with collecting(problems):
            notes = Notes()
            kind.read_run(Source.from_path(path), kind.values(given), notes)
            for warning in notes.warnings:
                print(f"{warning} [warning]", file=sys.stderr)
            print(f"{path}: can be scored.", *(fact.message() for fact in notes.facts))
    if problems:
        print(UnusableInputError(problems), file=sys.stderr)
    return 1 if problems else 0


def _start(command: str, words: list[str]) -> tuple[AnyKind, argparse.ArgumentParser]:
    """Read the first word alone, so that only the kind that it names is imported."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    parser = argparse.ArgumentParser(prog=command)
    parser.add_argument("kind", choices=PACKAGES, help=f"`{command} KIND --help` lists its options")
    kind = get_kind(parser.parse_args(words[:1]).kind)
    return kind, argparse.ArgumentParser(prog=f"{command} {kind.name}", description=kind.description)


def _print_warnings(warnings: Iterable[Note]) -> None:
    counts: Counter[tuple[str, str]] = Counter()
    for warning in {str(warning): warning for warning in warnings}.values():
        counts[warning.file, warning.code] += 1
        if counts[warning.file, warning.code] <= _WARNINGS_SHOWN_PER_CODE:
            print(f"{warning} [warning]", file=sys.stderr)
    for (file, code), count in counts.items():
        if count > _WARNINGS_SHOWN_PER_CODE:
            print(f"{file}: More “{code}” warnings follow; --format json lists them. [warning]", file=sys.stderr)


def _add_options(parser: argparse.ArgumentParser, options: Iterable[Option]) -> None:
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
