"""The data that INIT, DERIVE and RESULT files hold."""

import re
from dataclasses import dataclass, field
from datetime import date
from enum import StrEnum
from typing import NamedTuple

PARTIAL_MARK = "[partiel]"
PARTIAL_WORD = "(?i:par[tc]i[ae]l(?:le)?|incompl[eè]t[eoa]?)"
"""This pattern matches the word of PARTIAL_MARK as people write it in French, English or Portuguese."""
_PARTIAL_MARKS = re.compile(rf"\[\s*{PARTIAL_WORD}\s*\]")


class Verdict(StrEnum):
    CORRECT = "correct"
    INCOMPLETE = "incomplete"
    WRONG = "wrong"


class FileKind(StrEnum):
    """The three kinds of item file. Each value is the prefix of the file's name."""

    INITIAL = "INIT"
    DERIVED = "DERIVE"
    RESULT = "RESULT"


class UtteranceId(NamedTuple):
    """A derived utterance's id. It includes the team's code, because every challenger has its own 1.2."""

    team: str
    initial: int
    number: int

    def __str__(self) -> str:
        return f"{self.team}/{self.initial}.{self.number}"


@dataclass(frozen=True)
class Item:
    initial: int
    number: int | None
    """The number is None for an initial utterance."""
    text: str
    labels: tuple[str, ...] = ()
    verdict: Verdict | None = None
    note: str = ""
    line: int = field(default=0, compare=False)

    @property
    def tag(self) -> str:
        return str(self.initial) if self.number is None else f"{self.initial}.{self.number}"


@dataclass(frozen=True)
class Person:
    name: str
    laboratory: str = ""


@dataclass(frozen=True)
class Header:
    """A file's header. The codes of the system and the challenging team come from the file names that it gives."""

    system: str = ""
    team: str = ""
    designer: Person | None = None
    challenger: Person | None = None
    version: int | None = None
    dated: date | None = None
    system_version: str = ""
    constraints: str = ""

    def file_name(self, kind: FileKind) -> str:
        return f"{kind}_{self.system}.TXT" if kind == FileKind.INITIAL else f"{kind}_{self.system}_{self.team}.TXT"


@dataclass(frozen=True)
class ItemFile:
    kind: FileKind
    header: Header
    items: list[Item]
    name: str = field(default="", compare=False)


def split_partial_mark(note: str) -> tuple[bool, str]:
    """Return whether a failure's note starts with PARTIAL_MARK, and the note without that mark."""
    if mark := _PARTIAL_MARKS.match(note):
        return True, note[mark.end() :].strip()
    return False, note
