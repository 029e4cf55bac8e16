"""The reader of TBX, of 2008 or of 2019. No DTD or external entity is ever loaded, and no entity can be declared."""

from pyexpat import ExpatError, ParserCreate
from typing import NoReturn

from scoring.formats.xml import MOST_XML_DEPTH, TOO_DEEP, parse_xml, without_declarations, xml_problem
from scoring.notes import Notes, UnusableInputError, excerpt, refusal, translatable
from scoring.terms.reading.content import Content
from scoring.terms.reading.lines import LONGEST_TERM
from scoring.terms.runs import FORM_BREAK, Run

_ROOTS = ("martif", "tbx")
_ENTRIES = ("termentry", "conceptentry")
_LANGUAGES = ("langset", "langsec")


def read_tbx(content: Content, notes: Notes) -> Run:
    """Read each entry as one candidate, whose forms are all the entry's terms."""
    file, reader = content.file, _Reader(content.file, notes)
    reader.read(content.lines)
    notes.stop_at_problems()
    if not reader.entries:
        raise refusal("empty", translatable("This TBX file has no entry with a term."), file)
    if len(reader.languages) > 1:
        template = translatable("The entries are in several languages (%(languages)s), and the terms of all count.")
        notes.warn("several-languages", template, file, languages=excerpt(", ".join(sorted(reader.languages))))
    template = translatable("TBX. Entries with a term: %(count)s. Each is one candidate, with all its terms.")
    notes.fact("terms", template, file, count=len(reader.entries))
    return Run.ordered(reader.entries, None)


class _Reader:
    def __init__(self, file: str, notes: Notes) -> None:
        self.entries: list[str] = []
        self.languages: set[str] = set()
        self._file, self._notes = file, notes
        self._depth = 0
        self._entry: list[str] | None = None
        self._term: list[str] | None = None
        self._parser = parser = ParserCreate("utf-8")
        parser.buffer_text = parser.specified_attributes = True
        parser.StartElementHandler, parser.EndElementHandler = self._start_root, self._end
        parser.CharacterDataHandler = self._text
        parser.EntityDeclHandler = parser.SkippedEntityHandler = self._refuse_entity

    def read(self, lines: list[str]) -> None:
        text = without_declarations("\n".join(lines))
        try:
            parse_xml(self._parser, text.encode(), self._file)
        except ExpatError as error:
            raise UnusableInputError([xml_problem(error, text, self._file)]) from error

    @property
    def _line(self) -> int:
        return self._parser.CurrentLineNumber

    def _start_root(self, tag: str, attributes: dict[str, str]) -> None:
        if _name(tag) not in _ROOTS:
            template = translatable(
                "This starts with the tag <%(tag)s>, so it is not TBX. Give TBX, a table, or one term a line."
            )
            raise refusal("not-tbx", template, self._file, self._line, tag=excerpt(tag))
        self._parser.StartElementHandler, self._depth = self._start, 1

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        self._depth += 1
        if self._depth > MOST_XML_DEPTH:
            raise refusal("limit", TOO_DEEP, self._file, self._line, limit=MOST_XML_DEPTH)
        name = _name(tag)
        if name in _LANGUAGES and "xml:lang" in attributes:
            self.languages.add(attributes["xml:lang"].lower())
        elif name in _ENTRIES and self._entry is None:
            self._entry = []
        elif name == "term" and self._entry is not None and self._term is None:
            self._term = []
        elif name == "term" or name in _ENTRIES:
            template = translatable("<%(tag)s> is out of place. A TBX file holds entries, and an entry holds terms.")
            raise refusal("bad-tbx", template, self._file, self._line, tag=excerpt(tag))

    def _text(self, text: str) -> None:
        if self._term is not None:
            self._term.append(text)

    def _end(self, tag: str) -> None:
        self._depth -= 1
        name = _name(tag)
        if name == "term" and self._entry is not None:
            self._entry.append(" ".join("".join(self._term or ()).split(maxsplit=LONGEST_TERM)))
            self._term = None
            if len(self._entry[-1]) > LONGEST_TERM:
                template = translatable("This term has over %(limit)s characters. Check that its tag is closed.")
                self._notes.problem("long-line", template, self._file, self._line, limit=LONGEST_TERM)
        elif name in _ENTRIES:
            if forms := FORM_BREAK.join(filter(None, self._entry or ())):
                self.entries.append(forms)
            else:
                template = translatable("The entry that ends here has no term, and was left out.")
                self._notes.warn("no-form", template, self._file, self._line)
            self._entry = None

    def _refuse_entity(self, name: str, *details: object) -> NoReturn:
        template = translatable("The XML or HTML entity “%(name)s” is refused. Write the characters themselves.")
        raise refusal("xml-entity", template, self._file, self._line, name=excerpt(name))


def _name(tag: str) -> str:
    return tag.rpartition(":")[2].lower()
