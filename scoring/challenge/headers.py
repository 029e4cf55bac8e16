"""This module reads and writes a file's header: the `KEY : value` lines between two lines of `=`."""

import re
from contextlib import suppress
from datetime import date, datetime

from scoring.challenge.items import FileKind, Header, Person
from scoring.challenge.wording import ITEM_TAG, folded, one_line
from scoring.notes import Notes, excerpt, refusal, translatable

RULE = re.compile(r"\s*={3,}\s*")
FILLER = re.compile(r"[.…\s]*")
LONGEST_VERSION_LABEL = 40
MOST_HEADER_LINES = 200

_FILE_KEYS = {
    FileKind.RESULT: "FICHIER RESULTAT",
    FileKind.DERIVED: "FICHIER TEST",
    FileKind.INITIAL: "FICHIER INITIAL",
}
_KEYS = {*_FILE_KEYS.values(), "CONCEPTEUR TEST", "CONCEPTEUR SYSTEME", "VERSION", "DATE", "VERSION SYSTEME"}
_FILE_NAME = re.compile(r"(INIT|DERIVE|RESULT)_(.+?)(?:\.TXT)?", re.IGNORECASE)
_PERSON = re.compile(r"(.*)\(([^()]*)\)")
_VERSION = re.compile(r"[vV]?\s*([0-9]{1,6})")
_DATE_FORMATS = ("%d/%m/%Y", "%d/%m/%y", "%Y/%m/%d")
_NO_PARENTHESES = str.maketrans("()", "[]")


def code_from(name: str) -> str:
    """Return the code that stands for a system or a team in file names."""
    return re.sub(r"[^A-Z0-9_]+", "-", folded(name).upper()).strip("-_")


def read_header(lines: list[str], file: str, notes: Notes) -> tuple[Header, FileKind | None, range]:
    """Return the header, the kind of file that it announces, and its line indexes. A file may have no header."""
    span = _find_header(lines, file)
    if len(span) > MOST_HEADER_LINES:
        template = translatable("The header that starts here has more than the limit of %(limit)s lines.")
        raise refusal("limit", template, file, span.start + 1, limit=MOST_HEADER_LINES)
    fields = _Fields(lines, span, file, notes)
    challenger = _parse_person(fields.get("CONCEPTEUR TEST"))
    system, team = fields.codes()
    if not team and challenger:
        team = code_from(challenger.laboratory or challenger.name).replace("_", "-")
    header = Header(
        system=system,
        team=team,
        designer=_parse_person(fields.get("CONCEPTEUR SYSTEME")),
        challenger=challenger,
        version=fields.version(),
        dated=fields.dated(),
        system_version=fields.system_version(),
        constraints=fields.get("ENCODAGE"),
    )
    return header, next((kind for kind, key in _FILE_KEYS.items() if fields.get(key)), None), span


def header_lines(kind: FileKind, header: Header) -> list[str]:
    fields = {}
    if kind == FileKind.RESULT:
        fields["FICHIER RESULTAT"] = header.file_name(FileKind.RESULT)
    if kind != FileKind.INITIAL:
        fields["FICHIER TEST"] = header.file_name(FileKind.DERIVED)
        fields["CONCEPTEUR TEST"] = _format_person(header.challenger)
        fields["VERSION"] = "" if header.version is None else str(header.version)
        fields["DATE"] = f"{header.dated:%d/%m/%Y}" if header.dated else ""
    fields["FICHIER INITIAL"] = header.file_name(FileKind.INITIAL)
    fields["CONCEPTEUR SYSTEME"] = _format_person(header.designer)
    fields["ENCODAGE"] = header.constraints
    fields["VERSION SYSTEME"] = header.system_version
    rule = "=" * 62
    return [rule, *(f"{key} : {one_line(value)}" for key, value in fields.items() if value), rule]


def _find_header(lines: list[str], file: str) -> range:
    start = None
    for index, line in enumerate(lines):
        if ITEM_TAG.match(line.lstrip()):
            break
        if RULE.fullmatch(line):
            if start is not None:
                return range(start, index + 1)
            start = index
    if start is not None:
        template = translatable("The header that starts here has no end. Put a second line of = after it.")
        raise refusal("unclosed-header", template, file, start + 1)
    return range(0)


class _Fields:
    def __init__(self, lines: list[str], span: range, file: str, notes: Notes) -> None:
        self._file, self._notes = file, notes
        self._values: dict[str, str] = {}
        self._lines: dict[str, int] = {}
        for index in span[1:-1]:
            if not FILLER.fullmatch(lines[index]):
                self._read(lines[index], index + 1)

    def get(self, key: str) -> str:
        return self._values.get(key, "")

    def codes(self) -> tuple[str, str]:
        """Return the codes of the system and the team. The file's own name counts only where the header gives none."""
        own_name = self._file.replace("\\", "/").rpartition("/")[2]
        system = team = ""
        for key in reversed(_FILE_KEYS.values()):
            named_system, named_team = _codes_in(self.get(key), system)
            if (system and named_system not in ("", system)) or (team and named_team not in ("", team)):
                self._problem(key, translatable("%(key)s names another system or team than the rest of the header."))
            system, team = system or named_system, team or named_team
        own_system, own_team = _codes_in(own_name, system)
        if team and own_system == system and own_team and not own_team.startswith(team):
            template = translatable("The file’s name says %(named)s, but its header says %(team)s. The header counts.")
            self._notes.warn("other-name", template, self._file, named=own_team, team=team)
        return system or own_system, team or own_team

    def version(self) -> int | None:
        if (found := _VERSION.fullmatch(self.get("VERSION"))) and int(found[1]):
            return int(found[1])
        if self.get("VERSION"):
            self._problem("VERSION", translatable("%(key)s is “%(value)s”. Write a whole number, from 1."))
        return None

    def dated(self) -> date | None:
        written = re.sub(r"\s?[-./]\s?", "/", " ".join(self.get("DATE").split()))
        for date_format in _DATE_FORMATS:
            with suppress(ValueError):
                if (parsed := datetime.strptime(written, date_format).date()).year >= 1900:  # noqa: DTZ007
                    return parsed
        if written:
            self._problem("DATE", translatable("%(key)s is “%(value)s”. Write the day first, as in 25/04/2001."))
        return None

    def system_version(self) -> str:
        if len(self.get("VERSION SYSTEME")) > LONGEST_VERSION_LABEL:
            self._problem("VERSION SYSTEME", translatable("%(key)s is too long. Write a short name, such as 2."))
        return self.get("VERSION SYSTEME")

    def _read(self, line: str, number: int) -> None:
        written_key, colon, value = line.partition(":")
        key, value = folded(written_key.replace("_", " ")).upper(), value.strip()
        if not colon:
            template = translatable("“%(text)s” stands in the header, but is not a line such as “VERSION : 2”.")
            self._notes.problem("bad-header", template, self._file, number, text=excerpt(line))
        elif key in _KEYS and self._values.get(key, value) != value:
            self._lines[key] = number
            self._problem(key, translatable("The header has two different lines for %(key)s. Keep one."))
        elif key in _KEYS:
            self._values[key], self._lines[key] = value, number
        elif key == "ENCODAGE":
            self._values[key] = f"{self.get(key)} {value}".strip()
        else:
            template = translatable("The header’s line “%(key)s” is not used.")
            self._notes.fact("unknown-key", template, self._file, key=excerpt(written_key))

    def _problem(self, key: str, template: str) -> None:
        self._notes.problem("bad-header", template, self._file, self._lines[key], key=key, value=excerpt(self.get(key)))


def _codes_in(file_name: str, known_system: str) -> tuple[str, str]:
    found = _FILE_NAME.fullmatch(file_name)
    if not found:
        return "", ""
    codes = code_from(found[2])
    if found[1].upper() == FileKind.INITIAL or "_" not in codes:
        return codes, ""
    if known_system and codes.startswith(f"{known_system}_"):
        return known_system, codes.removeprefix(f"{known_system}_").replace("_", "-").strip("-")
    system, _, team = codes.rpartition("_")
    return code_from(system), code_from(team)


def _parse_person(written: str) -> Person | None:
    if found := _PERSON.fullmatch(written):
        return Person(found[1].strip() or found[2].strip(), found[2].strip())
    return Person(written) if written else None


def _format_person(person: Person | None) -> str:
    if person is None:
        return ""
    return f"{person.name} ({person.laboratory.translate(_NO_PARENTHESES)})" if person.laboratory else person.name
