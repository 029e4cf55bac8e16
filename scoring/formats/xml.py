"""The limits that hold for any XML file, and what to tell the author of a broken one."""

import re
from collections.abc import Callable
from pyexpat import ErrorString, ExpatError, errors
from typing import TYPE_CHECKING

from scoring.notes import Allowance, Note, excerpt, refusal, translatable
from scoring.sources import MEBIBYTE

if TYPE_CHECKING:
    from pyexpat import XMLParserType

MOST_XML_DEPTH = 100
MOST_XML_TAGS = 4_000_000
LONGEST_XML_TAG = MEBIBYTE
MOST_DECLARED_ATTRIBUTES = 200
TOO_DEEP = translatable("Elements are nested deeper than the limit of %(limit)s. Check that each is closed.")
_DECLARATION = re.compile(r"<\?xml\s[^<>]{0,200}\?>")
_UNFINISHED = translatable("The file ends before its tags are closed. Check that it is whole.")
_AMPERSAND = translatable(
    "In XML, & is written &amp;, and a letter is written as itself, not by its HTML name: “%(text)s”."
)
_BROKEN = translatable(
    "A tag is broken at column %(column)s: “%(text)s”. Put its values in straight quotes. In text, write < as &lt;."
)
_CAUSES = {
    errors.XML_ERROR_NO_ELEMENTS: _UNFINISHED,
    errors.XML_ERROR_UNCLOSED_TOKEN: _UNFINISHED,
    errors.XML_ERROR_UNDEFINED_ENTITY: _AMPERSAND,
    errors.XML_ERROR_BAD_CHAR_REF: _AMPERSAND,
    errors.XML_ERROR_TAG_MISMATCH: translatable(
        "The tag at column %(column)s does not close the last one that was opened: “%(text)s”. "
        "Look before it for a tag that is left open."
    ),
    errors.XML_ERROR_DUPLICATE_ATTRIBUTE: translatable("A tag gives the same attribute twice: “%(text)s”. Keep one."),
    errors.XML_ERROR_JUNK_AFTER_DOC_ELEMENT: translatable(
        "“%(text)s” comes after the end of the root element, which must hold everything. Remove it, or move it inside."
    ),
}


def without_declarations(text: str) -> str:
    """Blank out each <?xml …?>, which XML allows only at the very start. The text is already decoded."""
    return _DECLARATION.sub(lambda found: re.sub(".", " ", found[0]), text)


def xml_problem(error: ExpatError, text: str, file: str) -> Note:
    """Say in plain words why the parser stopped in this text."""
    line, start = text.split("\n", error.lineno)[error.lineno - 1], max(error.offset - 30, 0)
    is_after_ampersand = re.search(r"&[^\s;<]*\Z", line[start : error.offset])
    template = _CAUSES.get(ErrorString(error.code), _AMPERSAND if is_after_ampersand else _BROKEN)
    return Note("bad-xml", template, {"column": error.offset + 1, "text": excerpt(line[start:])}, file, error.lineno)


def parse_xml(parser: "XMLParserType", data: bytes, file: str, check: Callable[[], None] = lambda: None) -> None:
    """Feed the parser within the limits, and call `check` after each chunk. Broken XML raises ExpatError."""
    if len(data) > MOST_XML_TAGS and data.count(b"<") > MOST_XML_TAGS:
        template = translatable("The XML has more than the limit of %(limit)s tags.")
        raise refusal("limit", template, file, limit=MOST_XML_TAGS)
    # Each declared attribute costs time at every tag of its element.
    template = translatable("The XML declares more than the limit of %(limit)s attributes. Remove its DOCTYPE.")
    declarations = Allowance(MOST_DECLARED_ATTRIBUTES, template, file)
    parser.AttlistDeclHandler = lambda *declaration: declarations.spend(1)
    # An unfinished tag stays in the parser, which then builds all its attributes at once.
    step = LONGEST_XML_TAG // 8
    for start in range(0, len(data), step):
        if start - parser.CurrentByteIndex > LONGEST_XML_TAG:
            template = translatable("A tag or a comment is longer than the limit of %(limit)s MiB. Is it closed?")
            raise refusal("limit", template, file, parser.CurrentLineNumber, limit=LONGEST_XML_TAG // MEBIBYTE)
        parser.Parse(data[start : start + step], False)
        check()
    parser.Parse(b"", True)
