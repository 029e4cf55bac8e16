"""A file's name and its bytes, which every reader starts from."""

from pathlib import Path
from typing import NamedTuple

from scoring.notes import refusal, translatable

MEBIBYTE = 2**20
LARGEST_FILE = 64 * MEBIBYTE

_ZIP_SIGNATURES = (b"PK\x03\x04", b"PK\x05\x06")


class Source(NamedTuple):
    name: str
    data: bytes

    @property
    def is_zipped(self) -> bool:
        """Return whether the file is a zip archive, which a workbook is too."""
        return self.data.startswith(_ZIP_SIGNATURES)

    @classmethod
    def from_path(cls, path: str | Path) -> "Source":
        try:
            with Path(path).open("rb") as file:
                return cls(str(path), file.read(LARGEST_FILE + 1))
        except OSError as error:
            template = translatable("The file cannot be opened (%(cause)s). Check its name and its folder.")
            raise refusal("unreadable", template, str(path), cause=str(error.strerror)) from error
