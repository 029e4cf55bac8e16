"""The bytes to read: a bare file, or the files inside a zip archive."""

import io
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING, NamedTuple

from scoring.notes import Notes, excerpt, refusal, translatable

if TYPE_CHECKING:
    from zipfile import ZipFile, ZipInfo

MEBIBYTE = 2**20
LARGEST_FILE = 64 * MEBIBYTE
MOST_FILES = 500

_ZIP_SIGNATURES = (b"PK\x03\x04", b"PK\x05\x06")
_CLUTTER = {"__macosx", "thumbs.db", "desktop.ini"}
_OFFICE_MEMBERS = {"[Content_Types].xml", "META-INF/manifest.xml", "Index/Document.iwa"}


class Source(NamedTuple):
    name: str
    data: bytes

    @property
    def is_zipped(self) -> bool:
        """An archive or a workbook."""
        return self.data.startswith(_ZIP_SIGNATURES)

    @classmethod
    def from_path(cls, path: str | Path) -> "Source":
        try:
            with Path(path).open("rb") as file:
                return cls(str(path), file.read(LARGEST_FILE + 1))
        except OSError as error:
            template = translatable("The file cannot be opened (%(cause)s). Check its name and its folder.")
            raise refusal("unreadable", template, str(path), cause=str(error.strerror)) from error


def unpack(source: Source, notes: Notes) -> Source:
    """A bare file as it is, or the only file of an archive, whatever folders wrap it."""
    members = _members(source, most=1)
    if members is None:
        return source
    template = translatable("Found “%(member)s” in the archive.")
    notes.fact("archive", template, source.name, member=excerpt(members[0].name))
    return Source(source.name, members[0].data)


def unpack_all(source: Source) -> list[Source]:
    """A bare file as it is, or every file of an archive."""
    members = _members(source, MOST_FILES)
    return [Source(f"{source.name}/{member.name}", member.data) for member in members] if members else [source]


def _members(source: Source, most: int) -> list[Source] | None:
    """None if it is no archive."""
    _check_size(source.name, len(source.data))
    if not source.is_zipped:
        return None

    import zipfile
    import zlib

    members, size = [], 0
    try:
        with zipfile.ZipFile(io.BytesIO(source.data)) as archive:
            if _OFFICE_MEMBERS.intersection(archive.namelist()):
                return None
            for member in _listed(archive, source.name, most):
                with archive.open(member) as file:
                    members.append(Source(member.filename, file.read(LARGEST_FILE + 1 - size)))
                size += len(members[-1].data)
                _check_size(source.name, size)
    except (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError) as error:
        template = translatable("The archive is damaged or has a password. Give the file itself, not zipped.")
        raise refusal("bad-archive", template, source.name) from error
    return members


def _listed(archive: "ZipFile", name: str, most: int) -> list["ZipInfo"]:
    members = [member for member in archive.infolist() if not is_clutter(member.filename)]
    if not members:
        raise refusal("empty-archive", translatable("The archive holds no file. Give the file itself."), name)
    if len(members) > most:
        template = translatable("The archive holds %(count)s files (%(names)s). Give one file at a time.")
        if most > 1:
            template = translatable("The archive holds %(count)s files (%(names)s). The limit is %(most)s.")
        names = excerpt(", ".join(PurePosixPath(member.filename).name for member in members[:10]))
        raise refusal("several-files", template, name, count=len(members), names=names, most=most)
    # Only "stored" and "deflated" can be unpacked up to a limit.
    if any(member.compress_type not in (0, 8) for member in members):
        template = translatable("The archive uses an unusual compression. Give the file itself, not zipped.")
        raise refusal("bad-archive", template, name)
    return members


def is_clutter(member_name: str) -> bool:
    *folders, file = member_name.lower().replace("\\", "/").split("/")
    return not file or file.startswith(".") or bool(_CLUTTER.intersection([*folders, file]))


def _check_size(name: str, size: int) -> None:
    if size > LARGEST_FILE:
        template = translatable("The file is larger than the limit of %(limit)s MiB. Check that it is the right one.")
        raise refusal("too-large", template, name, limit=LARGEST_FILE // MEBIBYTE)
