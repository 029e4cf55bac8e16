"""A hash of a file's content that zipping, another encoding or another order of lines leaves unchanged."""

import gzip
import hashlib
import re
import unicodedata
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import suppress
from typing import IO

from scoring.formats.text import DETECT, read_text
from scoring.formats.zips import unpack
from scoring.notes import Notes, UnusableInputError
from scoring.sources import LARGEST_FILE, Source

_MOST_UNPACKED = 4 * LARGEST_FILE
_XML_DECLARATION = re.compile(r"\s*<\?xml[^>]*>")  # it names the encoding


def fingerprint(source: Source) -> bytes:
    with suppress(UnusableInputError):
        source = unpack(source, Notes())
        text = _XML_DECLARATION.sub("", read_text(source, Notes(), DETECT)[0], count=1)
        lines = sorted(filter(None, (" ".join(line.split()) for line in text.split("\n"))))
        return hashlib.sha256(unicodedata.normalize("NFD", "\n".join(lines)).encode()).digest()
    return hashlib.sha256(source.data).digest()


def fingerprints_in(file: IO[bytes]) -> Iterator[bytes]:
    """Yield the fingerprint of the file and of what it holds as a gzip or a zip, the smallest first, up to a limit."""
    file.seek(0)
    yield fingerprint(Source("", file.read(LARGEST_FILE + 1)))
    file.seek(0)
    with suppress(gzip.BadGzipFile, zlib.error, EOFError), gzip.GzipFile(fileobj=file, mode="rb") as unpacked:
        yield fingerprint(Source("", unpacked.read(LARGEST_FILE + 1)))
    with suppress(zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError), zipfile.ZipFile(file) as archive:
        left = _MOST_UNPACKED
        for member in sorted(archive.infolist(), key=lambda member: member.file_size):
            left -= member.file_size
            # Only stored and deflated members can be unpacked up to a limit.
            if left >= 0 and 0 < member.file_size <= LARGEST_FILE and member.compress_type in (0, 8):
                with archive.open(member) as content:
                    yield fingerprint(Source("", content.read(member.file_size)))
