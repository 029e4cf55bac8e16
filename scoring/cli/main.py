"""`joute score`, `joute check`, `joute compare` and `joute text`: from the kind's name to its commands."""

import argparse
import gc
import io
import os
import sys
from collections.abc import Iterable
from importlib import import_module
from typing import NoReturn

from scoring.kinds.registry import PACKAGES, all_kinds, get_kind
from scoring.notes import UnusableInputError

CHALLENGE = "challenge"


def score(words: list[str]) -> NoReturn:
    _run("score", words, [*PACKAGES, CHALLENGE])


def check(words: list[str]) -> NoReturn:
    _run("check", words, [*PACKAGES, CHALLENGE])


def compare(words: list[str]) -> NoReturn:
    _run("compare", words, [kind.name for kind in all_kinds() if kind.resampling_help], "scoring.cli.compare")


def text(words: list[str]) -> NoReturn:
    _run("text", words, [kind.name for kind in all_kinds() if kind.handouts])


def _run(command: str, words: list[str], names: Iterable[str], module: str = "") -> NoReturn:
    """Read the first word alone, so that only the package that it names is imported."""
    gc.disable()  # what is read has no cycles, and looking for them would take a fifth of the time
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    parser = argparse.ArgumentParser(prog=f"joute {command}")
    parser.add_argument("kind", choices=names, help=f"`joute {command} KIND --help` lists its options")
    name = parser.parse_args(words[:1]).kind
    if name == CHALLENGE:
        commands = import_module("scoring.challenge.cli")
    else:
        kind = get_kind(name)
        commands = import_module(module or kind.commands).Commands(kind, f"joute {command} {name}")
    try:
        getattr(commands, command)(words[1:])
        sys.stdout.flush()
    except BrokenPipeError:  # as after `| head`
        os._exit(1)
    except UnusableInputError as error:
        print(error, file=sys.stderr)
        _leave(1)
    _leave(0)


def _leave(status: int) -> NoReturn:
    """At once: freeing a collection object by object would add a tenth to the time."""
    sys.stdout.flush()
    sys.stderr.flush()
    os._exit(status)
