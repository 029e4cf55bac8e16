"""The reader of HAREM's XML. No DTD or external entity is ever loaded, and no entity can be declared."""

import re
from pyexpat import ExpatError, ParserCreate
from typing import NoReturn

from scoring.formats.xml import MOST_XML_DEPTH, TOO_DEEP, parse_xml, without_declarations, xml_problem
from scoring.harem.checks import check_unread_markup
from scoring.harem.documents import LEVELS, PARAGRAPH, Collection, Mark, Stretch, build_document
from scoring.harem.limits import MOST_ALTERNATIVES
from scoring.harem.words import CUT
from scoring.notes import Notes, excerpt, refusal, translatable

_OWN_TAGS = ("DOC", "EM", "ALT", "OMITIDO")
# All but the first two belong to HAREM's other tracks.
_UNSCORED_ATTRIBUTES = "ID COMENT COREL TIPOREL FACS_ORIGEM FACS_ALVO TEMPO_REF SENTIDO VAL_NORM VAL_DELTA"
_FIRST_HAREM = translatable(
    "This is the older format of the First HAREM, with <DOCID> and tags such as <PESSOA>. "
    'Give that of the Second, with <DOC DOCID="…"> and <EM CATEG="PESSOA">.'
)
_CAPITALS = translatable("Write “%(name)s” in capitals.")


def read_markup(text: str, collection: Collection, notes: Notes, *, is_gold: bool) -> None:
    text = without_declarations(text)
    first_tag = re.search("<(?![?!])", text)
    if first_tag and text.startswith("DOC", first_tag.end()):  # documents that were put end to end have no root
        text = f"{text[: first_tag.start()]}<_>{text[first_tag.start() :]}</_>"
    _Reader(collection, notes, is_gold).read(text)


class _Reader:
    """A streaming XML reader. Each tag cuts the text, and a place is the number of cuts before it."""

    def __init__(self, collection: Collection, notes: Notes, is_gold: bool) -> None:
        self._collection, self._notes, self._is_gold = collection, notes, is_gold
        self._texts: list[str] = []
        self._attribute_names = {*LEVELS, *_UNSCORED_ATTRIBUTES.split()}
        self._unread: dict[str, int] = {}
        self._depth = 0  # of the elements that can nest, which leaves out DOC, ALT and EM
        self._reset(None)
        self._parser = parser = ParserCreate("utf-8")
        parser.buffer_text = parser.specified_attributes = True
        parser.CharacterDataHandler = self._texts.append
        parser.StartElementHandler, parser.EndElementHandler = self._start, self._end
        parser.EntityDeclHandler = parser.SkippedEntityHandler = self._refuse_entity

    def read(self, text: str) -> None:
        try:
            parse_xml(self._parser, text.encode(), self._collection.name, self._check_growth)
        except ExpatError as error:
            self._notes.add_problem(xml_problem(error, text, self._collection.name))
        finally:
            del self._parser  # its handlers point back here, and the cycle would keep the collection in memory
        check_unread_markup(self._unread, self._collection.name, self._notes)

    def _reset(self, document: tuple[str, int] | None) -> None:
        self._document = document
        self._texts.clear()
        self._place = self._alts = self._alt_line = self._alternative = self._alternative_start = 0
        self._entity: tuple[int, dict[str, str], int] | None = None
        self._alt: int | None = None
        self._marks: list[Mark] = []
        self._omitted_marks: list[Mark] = []
        self._replaced: list[Stretch] = []
        self._omitted: list[Stretch] = []
        self._open_omissions: list[int] = []
        self._alt_sizes: list[int] = []

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        self._texts.append(CUT)
        self._place += 1
        if tag == "EM" and self._document and not self._entity:
            if not self._attribute_names.issuperset(attributes):
                self._check_names(attributes)
            self._entity = (self._place, attributes, self._parser.CurrentLineNumber)
        elif tag in _OWN_TAGS:
            self._start_structure(tag, attributes)
        elif tag.upper() in _OWN_TAGS:
            self._refuse("bad-tag", _CAPITALS, name=tag)
        else:
            if tag != "P" and self._document:
                self._note_unknown_tag(tag, has_id=bool(self._document[0]))
            self._descend()
            self._texts.append(PARAGRAPH if tag == "P" else " ")

    def _note_unknown_tag(self, tag: str, *, has_id: bool) -> None:
        if tag == "DOCID" and not has_id:
            self._refuse("first-harem", _FIRST_HAREM)
        self._unread.setdefault(f"<{tag}>", self._parser.CurrentLineNumber)

    def _start_structure(self, tag: str, attributes: dict[str, str]) -> None:
        is_in_text = self._document and not self._entity
        if tag == "DOC" and not self._document:
            self._reset((attributes.get("DOCID", "").strip(), self._parser.CurrentLineNumber))
        elif tag == "ALT" and is_in_text and not self._alt:
            self._alts += 1
            self._alt, self._alternative_start = self._alts, self._place
            self._alt_line = self._parser.CurrentLineNumber
            self._parser.CharacterDataHandler = self._text_in_alt
        elif tag == "OMITIDO" and is_in_text:
            self._descend()
            if self._is_gold:
                self._open_omissions.append(self._place)
        elif self._entity:
            template = translatable("<%(tag)s> stands inside an entity. End that entity with </EM> first.")
            self._refuse("bad-nesting", template, tag=tag)
        else:
            template = translatable("<%(tag)s> cannot stand here: outside a DOC, inside an EM, or inside its like.")
            self._refuse("bad-nesting", template, tag=tag)

    def _descend(self) -> None:
        self._depth += 1
        if self._depth > MOST_XML_DEPTH:
            self._refuse("limit", TOO_DEEP, limit=MOST_XML_DEPTH)

    def _check_growth(self) -> None:
        """Check the limit on entities in mid-document, since the check at its end could come too late."""
        if self._document:
            pending = len(self._marks) + len(self._omitted_marks) + len(self._replaced)
            self._collection.limits.entities.check(pending, self._document[1])

    def _text_in_alt(self, text: str) -> None:
        if not self._entity:
            if self._alternative + (bars := text.count("|")) >= MOST_ALTERNATIVES:
                template = translatable("This ALT has more than the limit of %(limit)s alternatives. Keep fewer.")
                raise refusal("limit", template, self._collection.name, self._alt_line, limit=MOST_ALTERNATIVES)
            for _ in range(bars):
                self._place += 1
                self._replaced.append((self._alternative_start, self._place))
                self._alternative, self._alternative_start = self._alternative + 1, self._place
            text = text.replace("|", CUT)
        self._texts.append(text)

    def _end(self, tag: str) -> None:
        self._texts.append(CUT)
        self._place += 1
        if tag == "EM" and self._entity:
            start, attributes, line = self._entity
            marks = self._omitted_marks if self._open_omissions else self._marks
            marks.append((start, self._place, attributes, line, self._alt, self._alternative))
            self._entity = None
        elif tag == "ALT":
            self._alt_sizes.append(self._alternative + 1)
            self._alt, self._alternative = None, 0
            self._parser.CharacterDataHandler = self._texts.append
        elif tag == "OMITIDO":
            self._end_omission()
        elif tag == "DOC" and self._document:
            text = "".join(self._texts)
            document = build_document(
                self._collection.limits,
                *self._document,
                text,
                self._marks,
                self._replaced,
                self._omitted,
                self._omitted_marks,
            )
            self._collection.add(document._replace(alt_sizes=self._alt_sizes), self._notes)
            self._reset(None)
        else:
            self._depth -= 1
            self._texts.append(PARAGRAPH if tag == "P" else " ")

    def _end_omission(self) -> None:
        self._depth -= 1
        if len(self._open_omissions) == 1:
            self._omitted.append((self._open_omissions[0], self._place))
        del self._open_omissions[-1:]

    def _check_names(self, attributes: dict[str, str]) -> None:
        """Refuse a label attribute that is not in capitals, and note any other that is not HAREM's."""
        for name in sorted(attributes.keys() - self._attribute_names):
            if name.upper() in LEVELS:
                self._refuse("bad-tag", _CAPITALS, name=name)
            self._unread[name] = self._parser.CurrentLineNumber
        self._attribute_names.update(attributes)

    def _refuse_entity(self, name: str, *details: object) -> NoReturn:
        template = translatable("The XML or HTML entity “%(name)s” is refused. Write the characters themselves.")
        self._refuse("xml-entity", template, name=excerpt(name))

    def _refuse(self, code: str, template: str, **values: str | int) -> NoReturn:
        raise refusal(code, template, self._collection.name, self._parser.CurrentLineNumber, **values)
