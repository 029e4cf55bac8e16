"""From bytes to lines or to XML, in whatever encoding people saved them, or a problem that names the cause."""

import codecs
import re
import sys

from scoring.formats.zips import unpack
from scoring.notes import Notes, excerpt, refusal, translatable
from scoring.sources import Source

MOST_LINES = 2_000_000
LONGEST_LINE = 100_000
LONGEST_WIDE_TEXT = 16_000_000
"""One character past U+FFFF makes Python keep every character of a text in four bytes."""
TOO_LONG = translatable("This line has more than the limit of %(limit)s characters. Check the file’s format.")
DETECT = "auto"
ENCODINGS = {
    "utf-8": "UTF-8",
    "utf-16-le": "UTF-16 LE",
    "utf-16-be": "UTF-16 BE",
    "windows-1252": "Windows-1252 / Latin-1",
    "iso-8859-15": "Latin-9",
    "windows-1250": "Windows-1250",
    "windows-1251": "Windows-1251",
    "mac-roman": "Mac Roman",
    "cp850": "DOS 850",
}

# UTF-32's little-endian mark starts with UTF-16's, so it comes first.
_BYTE_ORDER_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}
_NOT_TEXT = {
    (b"%PDF-",): translatable("This is a PDF document. Copy its content into a plain text file."),
    (b"{\\rtf",): translatable("This is a formatted document (RTF). Save it as plain text (.txt)."),
    (b"PK\x03\x04", b"\xd0\xcf\x11\xe0"): translatable(
        "This is a word-processor document or a workbook. Save it as plain text (.txt)."
    ),
    (b"\x1f\x8b", b"7z\xbc\xaf", b"Rar!\x1a", b"\xfd7zXZ"): translatable(
        "This is a compressed file other than a zip. Give the file itself."
    ),
}
_UNDECODED = re.compile("[\udc80-\udcff]")
_CONTROLS = [chr(code) for code in (*range(0x09), *range(0x0E, 0x20), *range(0x7F, 0x85), *range(0x86, 0xA0))]
# In capitals, a real Ã can end a word and stand before a closing quote.
# They are apart because a pattern that starts with a fixed character is found many times faster.
_DOUBLY_ENCODED = ("Ã(?<![A-Z]{2}Ã)[\xa1-\xbf‰€]", "â€[™œ“”˜]", "Å“", "\ufffd")
_UTF8_LETTER = re.compile(rb"[\xc3\xc5][\x80-\xbf]|\xe2\x80[\x90-\xa6]")
_WESTERN_LETTERS = bytes(range(0xC0, 0x100))
# Where Mac Roman and DOS keep their accented letters, and Windows-1252 only rare signs.
_OTHER_CODE_PAGE = b"\x81\x82\x83\x87\x88\x89\x8a\x8b\x8d\x8e\x8f\x90\x98\x9b\x9d\x9f"
_OTHER_ALPHABET = re.compile(rb"[\xc0-\xff]{5}")


def read_lines(source: Source, notes: Notes, encoding: str = DETECT) -> list[str]:
    """The file's lines without their ends. The first is line 1 in an editor."""
    lines = read_text(unpack(source, notes), notes, encoding)[0].split("\n")
    check_line_lengths(lines, source.name)
    return lines


def check_line_lengths(lines: list[str], file: str, longest: int = LONGEST_LINE) -> None:
    if max(map(len, lines), default=0) > longest:
        number = next(number for number, line in enumerate(lines, 1) if len(line) > longest)
        raise refusal("long-line", TOO_LONG, file, number, limit=longest)


def read_text(source: Source, notes: Notes, encoding: str, *, is_western_expected: bool = False) -> tuple[str, str]:
    """A bare file's text, with one kind of line end, and the encoding that it was read in."""
    for signatures, template in _NOT_TEXT.items():
        if source.data.startswith(signatures):
            raise refusal("not-text", template, source.name)

    declared = _marked_encoding(source.data) or (None if encoding == DETECT else encoding)
    chosen = declared or _detect(source, is_western_expected)
    text = _decode(source, chosen, notes)
    notes.fact("encoding", translatable("Encoding: %(name)s."), source.name, name=ENCODINGS.get(chosen, "UTF-32"))
    if not declared and chosen == "windows-1252" and not is_western_expected:
        _show_guess(text, source.name, notes)
    if damage := [found.start() for pattern in _DOUBLY_ENCODED if (found := re.search(pattern, text))]:
        template = translatable(
            "“%(text)s” looks damaged by an earlier change of encoding. If so, save it again from the original."
        )
        number, line = _line_at(text, min(damage))
        notes.warn("damaged-text", template, source.name, number, text=excerpt(line))
    return text, chosen


def _marked_encoding(data: bytes) -> str | None:
    return next((name for mark, name in _BYTE_ORDER_MARKS.items() if data.startswith(mark)), None)


def _detect(source: Source, is_western_expected: bool) -> str:
    start = source.data[:4096]
    even_zeros, odd_zeros = start[0::2].count(0), start[1::2].count(0)
    if max(even_zeros, odd_zeros) > len(start) / 4 > min(even_zeros, odd_zeros) * 4:
        return "utf-16-be" if even_zeros > odd_zeros else "utf-16-le"
    if 0 in start:
        raise refusal("not-text", translatable("This is not a text file. Save it as plain text (.txt)."), source.name)
    try:
        source.data.decode("utf-8")
    except UnicodeDecodeError as error:
        if is_western_expected:
            return "windows-1252"
        # With some UTF-8 letters the file is a mixture, and reading it as UTF-8 names the lines to mend.
        if not _UTF8_LETTER.search(source.data):
            _check_western(source, error.start)
            return "windows-1252"
    return "utf-8"


def _check_western(source: Source, first_offset: int) -> None:
    western, other = (
        len(source.data) - len(source.data.translate(None, letters)) for letters in (_WESTERN_LETTERS, _OTHER_CODE_PAGE)
    )
    if other * 4 > western or _OTHER_ALPHABET.search(source.data):
        template = translatable("The file is neither UTF-8 nor Windows-1252. Save it again as UTF-8.")
        before = source.data[:first_offset]
        raise refusal("unknown-encoding", template, source.name, max(map(before.count, b"\r\n")) + 1)


def _decode(source: Source, encoding: str, notes: Notes) -> str:
    name = ENCODINGS.get(encoding, "UTF-32")
    try:
        text, is_valid = _decoded(source.data, encoding)
    except UnicodeDecodeError as error:
        template = translatable("The file is cut short, or is not %(name)s. Save it again as UTF-8.")
        raise refusal("bad-encoding", template, source.name, name=name) from error

    if len(text) > LONGEST_WIDE_TEXT and sys.getsizeof(text) > 4 * len(text):
        template = translatable("The file has emoji or other rare signs, so its limit is %(limit)s characters.")
        raise refusal("too-large", template, source.name, limit=LONGEST_WIDE_TEXT)

    # Joined files keep their byte-order marks, and DOS programs end a file with Ctrl-Z.
    text = text.replace("\ufeff", "").removesuffix("\x1a")
    for line_end in ("\r\r\n", "\r\n", *"\r\x0b\x85\u2028\u2029"):
        if line_end[0] in text:
            text = text.replace(line_end, "\n")

    if text.count("\n") > MOST_LINES:
        template = translatable("The file has more than the limit of %(limit)s lines. Check that it is the right one.")
        raise refusal("too-many-lines", template, source.name, limit=MOST_LINES)
    if not is_valid or _controls_in(text):
        for number, line in enumerate(text.split("\n"), 1):
            if _UNDECODED.search(line):
                template = translatable("“%(text)s” is not valid %(name)s. Retype it, and save the file as UTF-8.")
                shown = excerpt(_UNDECODED.sub("\ufffd", line))
                notes.problem("bad-encoding", template, source.name, number, text=shown, name=name)
            elif not line.isprintable() and (controls := _controls_in(line)):
                template = translatable("“%(text)s” holds the control character U+%(point)s. Remove it.")
                point = f"{ord(controls[0]):04X}"
                notes.problem("control-character", template, source.name, number, text=excerpt(line), point=point)
        notes.stop_at_problems()
    return text


def _decoded(data: bytes, encoding: str) -> tuple[str, bool]:
    try:
        return data.decode(encoding), True
    except UnicodeDecodeError:
        return data.decode(encoding, errors="surrogateescape"), False


def _controls_in(text: str) -> list[str]:
    return [control for control in _CONTROLS if control in text]


def _show_guess(text: str, file: str, notes: Notes) -> None:
    """Many encodings fit any bytes, so show a line by which a person can tell a wrong guess."""
    template = translatable(
        "The file is not UTF-8, so it was read as Windows-1252: “%(text)s”. If that looks wrong, save it as UTF-8."
    )
    number, line = _line_at(text, next(index for index, character in enumerate(text) if not character.isascii()))
    notes.warn("guessed-encoding", template, file, number, text=excerpt(line))


def _line_at(text: str, offset: int) -> tuple[int, str]:
    start = text.rfind("\n", 0, offset) + 1
    return text.count("\n", 0, offset) + 1, text[start:].partition("\n")[0]
