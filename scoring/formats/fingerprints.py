"""A hash of a file's content that zipping, another encoding or another order of lines leaves unchanged."""

import bz2
import gzip
import hashlib
import io
import lzma
import re
import tarfile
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
    """Yield the fingerprint of the file and of what it holds, compressed or in a tar or a zip, up to a limit."""
    for data in _decompressed(file):
        yield fingerprint(Source("", data[: LARGEST_FILE + 1]))
        yield from _fingerprints_in_tar(data)
    yield from _fingerprints_in_zip(file)


def _decompressed(file: IO[bytes]) -> Iterator[bytes]:
    """Yield the start of the file as it is, then as any decompressor that fits it gives it."""
    file.seek(0)
    yield file.read(_MOST_UNPACKED)
    for opened in (gzip.open, bz2.open, lzma.open):
        file.seek(0)
        with suppress(OSError, zlib.error, lzma.LZMAError, EOFError), opened(file) as unpacked:
            yield unpacked.read(_MOST_UNPACKED)


def _fingerprints_in_tar(data: bytes) -> Iterator[bytes]:
    with suppress(tarfile.TarError, ValueError), tarfile.TarFile(fileobj=io.BytesIO(data)) as archive:
        for member in archive:
            if member.isfile() and 0 < member.size <= LARGEST_FILE and not member.issparse():
                yield fingerprint(Source("", data[member.offset_data : member.offset_data + member.size]))


def _fingerprints_in_zip(file: IO[bytes]) -> Iterator[bytes]:
    with suppress(zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError), zipfile.ZipFile(file) as archive:
        left = _MOST_UNPACKED
        for member in sorted(archive.infolist(), key=lambda member: member.file_size):
            left -= member.file_size
            # Only stored and deflated members can be unpacked up to a limit.
            if left >= 0 and 0 < member.file_size <= LARGEST_FILE and member.compress_type in (0, 8):
                with archive.open(member) as content:
                    yield fingerprint(Source("", content.read(member.file_size)))
