"""The limits that hold for any XML file."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from scoring.notes import Allowance, refusal, translatable
from scoring.sources import MEBIBYTE

if TYPE_CHECKING:
    from pyexpat import XMLParserType

MOST_XML_DEPTH = 100
MOST_XML_TAGS = 4_000_000
LONGEST_XML_TAG = MEBIBYTE
MOST_DECLARED_ATTRIBUTES = 200
TOO_DEEP = translatable("Elements are nested deeper than the limit of %(limit)s. Check that each is closed.")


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
