"""This module reads a collection of documents from XML, JSON Lines or CoNLL."""

import re

from scoring.formats.text import DETECT, read_text
from scoring.formats.zips import unpack
from scoring.harem.checks import drop_wordless_entities
from scoring.harem.documents import Collection, FileLimits
from scoring.harem.limits import check_entities
from scoring.harem.markup import read_markup
from scoring.harem.words import composed
from scoring.kinds.recognition import naming_other_kinds
from scoring.notes import Notes, refusal, translatable, with_reading_doubts
from scoring.sources import Source

_DECLARATION = re.compile(rb"""\s*<\?xml[^>]*encoding\s*=\s*["']([\w-]+)""")
_WESTERN = (b"iso-8859-1", b"iso8859-1", b"latin1", b"latin-1", b"windows-1252", b"cp1252")


def read_collection(source: Source, notes: Notes, *, is_gold: bool, encoding: str = DETECT) -> Collection:
    """Recognise the file's format and read its documents, or raise UnusableInputError."""
    source = unpack(source, notes)
    collection = Collection(source.name, {}, FileLimits(source.name))
    with with_reading_doubts(notes), naming_other_kinds(source, "harem", notes, also_reads=["spans"]):
        format_name = _read_into(collection, _decoded(source, notes, encoding), notes, is_gold)
        for document in collection.documents.values():
            check_entities(document.entities, source.name, notes)
        notes.stop_at_problems()
    drop_wordless_entities(collection, notes)
    if not collection.documents:
        raise refusal("no-document", translatable('The file has no <DOC DOCID="…"> element.'), source.name)
    labels = [entity.labels for document in collection.documents.values() for entity in document.entities]
    notes.fact(
        "size",
        translatable("%(form)s. Documents: %(documents)s. Entities: %(entities)s."),
        source.name,
        form=format_name,
        documents=len(collection.documents),
        entities=len(labels),
    )
    if count := labels.count(()):
        notes.fact("unclassified", translatable("Entities with no category: %(count)s."), source.name, count=count)
    return collection


def _decoded(source: Source, notes: Notes, encoding: str) -> str:
    declared = found[1].lower() if (found := _DECLARATION.match(source.data)) else b"utf-8"
    # The bytes decide, since editors change a file's encoding and leave its declaration.
    text, used = read_text(source, notes, encoding, is_western_expected=declared in _WESTERN)
    if used == "UTF-8" and declared in _WESTERN and not source.data.isascii():
        template = translatable("The file declares %(declared)s, but it is UTF-8, and was read as such.")
        notes.warn("wrong-declaration", template, source.name, 1, declared=declared.decode().upper())
    return text


def _read_into(collection: Collection, text: str, notes: Notes, is_gold: bool) -> str:
    """Add the text's documents to the collection, and return the name of its format."""
    first = text.lstrip()[:1]
    if first == "<":
        read_markup(composed(text), collection, notes, is_gold=is_gold)
        return "XML"
    if first == "{":
        from scoring.harem.spans import read_spans

        read_spans(text, collection, notes)
        return "JSON Lines"
    if first == "[":
        template = translatable("This is one JSON list. Give JSON Lines: each document on its own line, with no [ ].")
        raise refusal("unknown-form", template, collection.name)
    from scoring.harem.conll import DOCUMENT_START, read_conll

    if not re.search(rf"^[ \t]*{DOCUMENT_START}", text, re.MULTILINE):
        template = translatable(
            "This is not XML, nor JSON Lines with one document a line, nor CoNLL with “-DOCSTART- DOCID” lines."
        )
        raise refusal("unknown-form", template if first else translatable("The file is empty."), collection.name)
    read_conll(composed(text), collection, notes)
    return "CoNLL"
