"""Reading HAREM's XML. No DTD or external entity is ever loaded, and no entity can be declared."""

import re
import unicodedata
from functools import lru_cache
from itertools import zip_longest
from pyexpat import ErrorString, ExpatError, ParserCreate
from typing import NamedTuple, NoReturn

from scoring.harem.documents import Document, DocumentBuilder
from scoring.harem.taxonomy import Label
from scoring.notes import Notes, excerpt, refusal, translatable
from scoring.reading import DETECT, read_text
from scoring.sources import Source, unpack

_DECLARATION = re.compile(rb"""\s*<\?xml[^>]*encoding\s*=\s*["']([\w-]+)""")
_WESTERN = (b"iso-8859-1", b"iso8859-1", b"latin1", b"latin-1", b"windows-1252", b"cp1252")


class Collection(NamedTuple):
    name: str
    documents: dict[str, Document]


def read_collection(source: Source, notes: Notes, *, is_gold: bool, encoding: str = DETECT) -> Collection:
    """Raises UnusableInputError."""
    source = unpack(source, notes)
    declared = found[1].lower() if (found := _DECLARATION.match(source.data)) else b"utf-8"
    # The bytes decide, since editors change a file's encoding and leave its declaration.
    text, used = read_text(source, notes, encoding, is_western_expected=declared in _WESTERN)
    if used == "utf-8" and declared in _WESTERN and not source.data.isascii():
        template = translatable("The file declares %(declared)s, but it is UTF-8, and was read as such.")
        notes.warn("wrong-declaration", template, source.name, 1, declared=declared.decode().upper())
    documents = _Reader(source.name, notes, is_gold).read(unicodedata.normalize("NFC", text))
    if not documents:
        raise refusal("no-document", translatable('The file has no <DOC DOCID="…"> element.'), source.name)
    notes.fact(
        "size",
        translatable("Documents: %(documents)s. Entities: %(entities)s."),
        source.name,
        documents=len(documents),
        entities=sum(len(each.entities) for each in documents.values()),
    )
    return Collection(source.name, documents)


@lru_cache(maxsize=4096)
def _labels(categories: str, types: str, subtypes: str) -> tuple[Label, ...]:
    """A vague entity's labels go by position. A level that is left empty ends its label."""
    labels = []
    for names in zip_longest(
        *(map(str.strip, level.split("|")) for level in (categories, types, subtypes)), fillvalue=""
    ):
        if names[0]:
            labels.append(names[: names.index("")] if "" in names else names)
    return tuple(labels)


class _Reader:
    def __init__(self, file: str, notes: Notes, is_gold: bool) -> None:
        self._file, self._notes, self._is_gold = file, notes, is_gold
        self._documents: dict[str, Document] = {}
        self._builder: DocumentBuilder | None = None
        self._entity: tuple[tuple[Label, ...], str | None, int] | None = None
        self._omissions = 0
        self._texts: list[str] = []
        self._parser = parser = ParserCreate()
        parser.buffer_text = parser.specified_attributes = True
        parser.CharacterDataHandler = self._texts.append
        parser.StartElementHandler, parser.EndElementHandler = self._start, self._end
        parser.EntityDeclHandler = parser.SkippedEntityHandler = self._refuse_entity

    def read(self, text: str) -> dict[str, Document]:
        try:
            self._parser.Parse(text, True)
        except ExpatError as error:
            template = translatable("The XML is broken at column %(column)s (%(cause)s): “%(text)s”.")
            around = text.split("\n", error.lineno)[error.lineno - 1][max(error.offset - 30, 0) :]
            values = {"column": str(error.offset + 1), "cause": ErrorString(error.code), "text": excerpt(around)}
            self._notes.problem("bad-xml", template, self._file, error.lineno, **values)
        self._notes.stop_at_problems()
        return self._documents

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        builder = self._flush()
        if tag == "EM" and builder and not self._entity:
            if "CATEG" not in attributes and (miswritten := [name for name in attributes if name.upper() == "CATEG"]):
                self._refuse("bad-tag", translatable("Write “%(name)s” in capitals."), name=miswritten[0])
            get = attributes.get
            labels = _labels(get("CATEG", ""), get("TIPO", ""), get("SUBTIPO", ""))
            self._entity = (labels, get("ID"), self._parser.CurrentLineNumber)
        elif tag == "DOC" and not builder:
            self._start_document(attributes.get("DOCID", "").strip())
        elif tag == "ALT" and builder and builder.alt is None and not self._entity:
            builder.start_alt()
        elif tag == "OMITIDO" and builder and not self._entity:
            self._omissions += 1
            builder.is_omitting = self._is_gold
        elif tag in ("EM", "DOC", "ALT", "OMITIDO"):
            template = translatable("<%(tag)s> cannot stand here: outside a DOC, inside an EM, or inside its like.")
            self._refuse("bad-nesting", template, tag=tag)
        elif tag.upper() in ("EM", "DOC", "ALT", "OMITIDO"):
            self._refuse("bad-tag", translatable("Write “%(name)s” in capitals."), name=tag)

    def _end(self, tag: str) -> None:
        if tag == "EM" and self._builder and self._entity:
            self._builder.add_entity("".join(self._texts), *self._entity)
            self._texts.clear()
            self._entity = None
        elif builder := self._flush():
            if tag == "ALT":
                builder.end_alt()
            elif tag == "OMITIDO":
                self._omissions -= 1
                builder.is_omitting = self._is_gold and self._omissions > 0
            elif tag == "DOC":
                self._builder = None

    def _flush(self) -> DocumentBuilder | None:
        """Hand over the text before a tag, which ends a word. Returns the document that is being built."""
        builder, texts = self._builder, self._texts
        if self._entity:
            texts.append(" ")
            return builder
        if builder and texts:
            first, *others = "".join(texts).split("|") if builder.alt else ["".join(texts)]
            builder.add_text(first)
            for text in others:
                builder.next_alternative()
                builder.add_text(text)
        texts.clear()
        return builder

    def _start_document(self, name: str) -> None:
        line = self._parser.CurrentLineNumber
        self._builder = DocumentBuilder(name, line)
        if not name:
            self._notes.problem("no-docid", translatable("This DOC has no DOCID."), self._file, line)
        elif name in self._documents:
            template = translatable("The DOCID “%(name)s” is used on line %(first)s too.")
            self._notes.problem(
                "repeated-docid", template, self._file, line, name=excerpt(name), first=self._documents[name].line
            )
        else:
            self._documents[name] = self._builder.document

    def _refuse_entity(self, name: str, *details: object) -> NoReturn:
        template = translatable("The XML entity “%(name)s” is refused. Write the characters themselves.")
        self._refuse("xml-entity", template, name=excerpt(name))

    def _refuse(self, code: str, template: str, **values: str) -> NoReturn:
        raise refusal(code, template, self._file, self._parser.CurrentLineNumber, **values)
