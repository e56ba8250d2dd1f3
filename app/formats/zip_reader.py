"""In-memory reading of zip files, and the size limits on imports."""

import io
import zipfile
import zlib
from collections.abc import Callable
from contextlib import suppress
from enum import Enum, auto
from functools import partial
from typing import NamedTuple

from app.errors import UserError
from app.formats.base import SourceFile

MAX_FILE_BYTES = 200_000_000
MAX_UNPACKED_BYTES = 1_000_000_000
MAX_MEMBER_COUNT = 5_000
ZIP_SIGNATURE = b"PK\3\4"

_UTF8_NAME_FLAG = 0x800
_MAX_MIME_TYPE_BYTES = 98
_EXCEL_WORKBOOK_MEMBERS = {"xl/workbook.xml", "xl/workbook.bin"}

# zipfile raises RuntimeError for an encrypted member and for an unsupported compression method.
CORRUPT_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OSError)


class OfficeType(Enum):
    """The types of office file that are zips, but must not be unpacked as a set of sources."""

    WORKBOOK = auto()
    DOCUMENT = auto()


class ZipMember(NamedTuple):
    name: str
    size_bytes: int
    load: Callable[[], bytes]


def build_file_size_error(name: str, size_bytes: int) -> UserError:
    return UserError(
        f"{name} is {size_bytes / 1e6:,.0f} MB, and the limit for one file is "
        f"{MAX_FILE_BYTES / 1e6:.0f} MB. Split it, or leave out the recordings."
    )


def list_zip_members(source: SourceFile) -> list[ZipMember]:
    """List the files in a zip without unpacking them. Raise `UserError` if it is too large."""
    try:
        archive = zipfile.ZipFile(io.BytesIO(source.content))
    except CORRUPT_ZIP_ERRORS:
        raise UserError(f"{source.name} is damaged or cut short. Save or zip it again.") from None
    infos = [info for info in archive.infolist() if not info.filename.endswith("/")]
    total_bytes = sum(info.file_size for info in infos)
    if len(infos) > MAX_MEMBER_COUNT or total_bytes > MAX_UNPACKED_BYTES:
        raise UserError(
            f"{source.name} holds {len(infos):,} files and {total_bytes / 1e6:,.0f} MB. "
            f"The limits for a zip are {MAX_MEMBER_COUNT:,} files and "
            f"{MAX_UNPACKED_BYTES / 1e9:.0f} GB unpacked. "
            "Split it, or leave out the recordings."
        )
    return [
        ZipMember(_decode_name(info), info.file_size, partial(_read_member, source, archive, info))
        for info in infos
    ]


def detect_office_type(source: SourceFile) -> OfficeType | None:
    """Return the type of an Office or OpenDocument file, or None if `source` is neither."""
    if not source.content.startswith(ZIP_SIGNATURE):
        return None
    members = {member.name: member for member in list_zip_members(source)}
    mime_type = b""
    if "mimetype" in members and members["mimetype"].size_bytes <= _MAX_MIME_TYPE_BYTES:
        mime_type = members["mimetype"].load()
    if b"opendocument.spreadsheet" in mime_type or members.keys() & _EXCEL_WORKBOOK_MEMBERS:
        return OfficeType.WORKBOOK
    return OfficeType.DOCUMENT if mime_type or "[Content_Types].xml" in members else None


def _decode_name(info: zipfile.ZipInfo) -> str:
    """Return the member name. macOS writes UTF-8 without the flag, so zipfile assumes cp437."""
    if not info.flag_bits & _UTF8_NAME_FLAG:
        with suppress(UnicodeError):
            return info.filename.encode("cp437").decode()
    return info.filename


def _read_member(source: SourceFile, archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> bytes:
    try:
        with archive.open(info) as member:
            return member.read(info.file_size + 1)
    except CORRUPT_ZIP_ERRORS:
        raise UserError(
            f"{_decode_name(info)} in {source.name} is damaged or has a password. "
            "Unpack the zip and add the file itself."
        ) from None
