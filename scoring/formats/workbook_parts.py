"""openpyxl has no limits of its own, so it is only given a copy of a workbook whose parts have been measured."""

import io
from pyexpat import ExpatError, ParserCreate
from typing import NoReturn
from zipfile import ZipFile

from scoring.formats.xml import MOST_XML_DEPTH, TOO_DEEP, parse_xml
from scoring.formats.zips import parts_of
from scoring.notes import Allowance, refusal, translatable
from scoring.sources import MEBIBYTE, Source

MOST_CELL_ELEMENTS = 1_500_000
MOST_OTHER_ELEMENTS = 200_000
"""This limits styles and the like, each of which costs openpyxl many times more than a cell."""

_CELL_TAGS = {"row", "c", "v", "f", "is", "si", "t"}
# Other parts are not read, and can be large: pivot tables' copies of the data, comments, the order of formulas.
_ROOTS_OF_USEFUL_PARTS = {
    *("Types", "Relationships", "coreProperties", "Properties", "workbook", "sst", "styleSheet"),
    *("worksheet", "dialogsheet", "macrosheet", "chartsheet", "wsDr", "chartSpace"),
}
_LONGEST_NAMESPACE = 1000
_MOST_READINGS = 4


def checked_copy(workbook: Source) -> tuple[bytes, bool]:
    """Return a copy with unused and non-XML parts emptied, and whether it has formulas. Refuse one past a limit."""
    copy, checker = io.BytesIO(), _PartChecker(workbook.name)
    with ZipFile(copy, "w") as archive:
        for name, data in dict(parts_of(workbook)).items():
            archive.writestr(name, data if checker.accepts(data) else b"")
    return copy.getvalue(), checker.has_formulas


class _PartChecker:
    def __init__(self, file: str) -> None:
        self._file, self._depth, self.has_formulas = file, 0, False
        template = translatable(
            "The workbook’s cells, with the empty ones that are formatted, take more than the limit of %(limit)s XML "
            "elements. Save it as CSV."
        )
        self._cells = Allowance(MOST_CELL_ELEMENTS, template, file)
        template = translatable(
            "The workbook’s formatting takes more than the limit of %(limit)s XML elements. Save it as CSV."
        )
        self._others = Allowance(MOST_OTHER_ELEMENTS, template, file)

    def accepts(self, part: bytes) -> bool:
        self._depth = 0
        parser = ParserCreate(namespace_separator=" ")
        parser.StartElementHandler, parser.EndElementHandler = self._start, self._end
        parser.StartDoctypeDeclHandler, parser.StartNamespaceDeclHandler = _reject, _check_namespace
        try:
            parse_xml(parser, part, self._file)
        except (ExpatError, LookupError, ValueError):  # the last two are for an encoding that expat lacks
            return False
        return True

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        name = tag.rpartition(" ")[2]
        if not self._depth and name not in _ROOTS_OF_USEFUL_PARTS:
            _reject()
        (self._cells if name in _CELL_TAGS else self._others).spend(1)
        self.has_formulas |= name == "f"
        self._depth += 1
        if self._depth > MOST_XML_DEPTH:
            raise refusal("limit", TOO_DEEP, self._file, limit=MOST_XML_DEPTH)

    def _end(self, tag: str) -> None:
        self._depth -= 1


def _reject(*details: object) -> NoReturn:
    raise ValueError("openpyxl is not to read this")


def _check_namespace(prefix: str | None, uri: str | None) -> None:
    """Reject a long namespace, because it is copied into the name of each element."""
    if len(uri or "") > _LONGEST_NAMESPACE:
        _reject()


class LimitedBuffer(io.BytesIO):
    """A buffer that limits the bytes read, since many sheets could name one part and have it parsed for each."""

    def __init__(self, data: bytes) -> None:
        super().__init__(data)
        self._left = _MOST_READINGS * len(data) + MEBIBYTE

    def read(self, size: int | None = -1) -> bytes:
        data = super().read(size)
        self._left -= len(data)
        if self._left < 0:
            _reject()
        return data
