"""`joute check challenge`."""

import argparse
import sys

from scoring.challenge.contents import Expected
from scoring.challenge.uploads import read_upload
from scoring.notes import Note, UnusableInputError, collecting
from scoring.options import ENCODING
from scoring.sources import Source
from scoring.terminal import add_options


def check(words: list[str]) -> int:
    description = "Read a challenge's files together, and list every problem."
    parser = argparse.ArgumentParser(prog="joute check challenge", description=description)
    parser.add_argument(
        "files", nargs="+", metavar="FILE", help="INIT, DERIVE or RESULT files, tables, or a zip of them"
    )
    add_options(parser, [ENCODING])
    given = parser.parse_intermixed_args(words)

    problems: list[Note] = []
    sources = []
    for path in given.files:
        with collecting(problems):
            sources.append(Source.from_path(path))
    with collecting(problems):
        notes = read_upload(sources, Expected(), given.encoding).notes
    if problems:
        print(UnusableInputError(problems), file=sys.stderr)
        return 1
    for warning in notes.warnings:
        print(f"{warning} [warning]", file=sys.stderr)
    for file in dict.fromkeys(fact.file for fact in notes.facts):
        print(f"{file}: can be used.", *(fact.message() for fact in notes.facts if fact.file == file))
    return 0
