"""`joute score` and `joute check`."""

import argparse
import io
import sys
from collections.abc import Callable
from importlib import import_module

from scoring.notes import Note, Notes, UnusableInputError, collecting
from scoring.options import Scope
from scoring.registry import PACKAGES, AnyKind, get_kind
from scoring.report import FORMATS, Report
from scoring.sources import Source
from scoring.terminal import add_options, print_warnings

CHALLENGE = "challenge"


def score(words: list[str]) -> int:
    return _run("score", words, _score)


def check(words: list[str]) -> int:
    return _run("check", words, _check)


def _score(kind: AnyKind, parser: argparse.ArgumentParser, words: list[str]) -> int:
    parser.add_argument("runs", nargs="+", metavar="RUN", help=kind.run_help)
    for role in kind.reference_roles:
        flag = f"--{role.name}"
        parser.add_argument(flag, action="append", default=[], required=role.required, metavar="FILE", help=role.help)
    add_options(parser, kind.options)
    parser.add_argument("--format", choices=FORMATS, default="text")
    given = vars(parser.parse_intermixed_args(words))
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
                metrics = kind.score(reference, run, options, notes)[main_view.name]
                facts, warnings = reference_notes.facts + notes.facts, reference_notes.warnings + notes.warnings
                reports.append(Report(kind, path, signature, metrics, facts, warnings))
    if problems:
        print(UnusableInputError(problems), file=sys.stderr)
        return 1
    if given["format"] in ("text", "csv"):
        print_warnings(warning for report in reports for warning in report.warnings)
    sys.stdout.write(FORMATS[given["format"]](reports))
    return 0


def _check(kind: AnyKind, parser: argparse.ArgumentParser, words: list[str]) -> int:
    parser.add_argument("files", nargs="+", metavar="FILE", help=kind.run_help)
    add_options(parser, kind.options_in(Scope.INTAKE, Scope.RUN))
    given = vars(parser.parse_intermixed_args(words))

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


def _run(command: str, words: list[str], of_kind: Callable[[AnyKind, argparse.ArgumentParser, list[str]], int]) -> int:
    """Read the first word alone, so that only the package that it names is imported."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    parser = argparse.ArgumentParser(prog=f"joute {command}")
    parser.add_argument("kind", choices=[*PACKAGES, CHALLENGE], help=f"`joute {command} KIND --help` lists its options")
    name = parser.parse_args(words[:1]).kind
    if name == CHALLENGE:
        return int(getattr(import_module("scoring.challenge.cli"), command)(words[1:]))
    kind = get_kind(name)
    return of_kind(
        kind, argparse.ArgumentParser(prog=f"joute {command} {name}", description=kind.description), words[1:]
    )
