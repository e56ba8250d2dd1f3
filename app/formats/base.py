"""The input and output types that all format readers share."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from pathlib import PurePosixPath

from pydantic import BaseModel, ConfigDict

from app.corpus.models import LexiconEntry, Text, Word
from app.errors import UserError

_LEADING_BYTE_COUNT = 20_000
_MAX_TIMESTAMP_DIGITS = 12
_MILLISECONDS_PATTERN = re.compile(rf"\s*\d{{1,{_MAX_TIMESTAMP_DIGITS}}}(\.\d*)?\s*")
_SECONDS_PATTERN = re.compile(r"\s*(\d\d?:){0,2}\d{1,6}(\.\d+)?\s*")


@dataclass(frozen=True, slots=True)
class SourceFile:
    """The unmodified bytes of an uploaded file, which can be parsed again without other files."""

    name: str
    content: bytes

    @property
    def file_stem(self) -> str:
        """The file name without its suffix, which is the default title of a text."""
        return PurePosixPath(self.name).stem

    @property
    def file_suffix(self) -> str:
        return PurePosixPath(self.name).suffix.lower()

    @property
    def leading_bytes(self) -> bytes:
        """The start of the file for format detection, without NUL bytes, BOM or leading whitespace.

        ASCII patterns match it whether the file is in UTF-8 or UTF-16.
        """
        prefix = self.content[:_LEADING_BYTE_COUNT]
        return prefix.replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n")


class FieldRole(StrEnum):
    """The type of content in a tier, marker or column. The values are stored, and label menus."""

    TITLE = "text title"
    LABEL = "reference"
    SPEAKER = "speaker"
    TRANSCRIPTION = "transcription"
    TRANSLATION = "translation"
    WORD = "words"
    MORPH = "morphs"
    GLOSS = "glosses"
    CATEGORY = "part of speech"
    LEMMA = "lemma"
    FEATURES = "features"
    IGNORED = "not read"


class ReadOptions(BaseModel):
    """The user's overrides of the detected encoding and the inferred field roles."""

    model_config = ConfigDict(frozen=True)

    encoding: str | None = None
    roles: dict[str, FieldRole] = {}
    """Roles by field name. Other fields' roles are inferred, and do not compete with these."""


@dataclass(frozen=True, slots=True)
class FieldSummary:
    """A field in the import report. `name` omits the speaker: `mb`, not `mb@AB`."""

    name: str
    role: FieldRole
    samples: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class ReadResult:
    """The parsed content of one source, with its detected format, encoding and field roles."""

    format_name: str
    encoding: str
    texts: tuple[Text, ...] = ()
    fields: tuple[FieldSummary, ...] = ()
    warnings: tuple[str, ...] = ()
    entries: tuple[LexiconEntry, ...] = ()
    paradigm_forms: tuple[Word, ...] = ()
    """The rows of paradigm tables, each with a form, a lemma and features."""
    abbreviations: Mapping[str, str] = frozendict()
    """The meaning of each gloss label that the source itself defines."""


class NoTextsError(UserError):
    """The file is not a corpus, lexicon or paradigm table. A directory import skips such files."""

    def __init__(self, message: str, fields: tuple[FieldSummary, ...] = ()) -> None:
        super().__init__(message)
        self.fields = fields
        """The fields that the file does have, so that the user can assign their roles."""


TimeSpan = tuple[int | None, int | None]
"""The start and end of a unit in the recording, in milliseconds."""


def parse_milliseconds(value: str | None) -> int | None:
    """Parse a non-negative timestamp. Return None if `value` is missing, invalid or too long.

    >>> [parse_milliseconds(value) for value in ("500", "1499.9999999999998", "-1")]
    [500, 1500, None]
    """
    if value and value.isdecimal() and len(value) <= _MAX_TIMESTAMP_DIGITS:
        return int(value)
    return round(float(value)) if value and _MILLISECONDS_PATTERN.fullmatch(value) else None


def parse_seconds(value: str | None) -> int | None:
    """Parse a timestamp in seconds to milliseconds. Return None if `value` is missing or invalid.

    >>> parse_seconds("62.5"), parse_seconds("00:01:02.500")
    (62500, 62500)
    """
    if not value or not _SECONDS_PATTERN.fullmatch(value):
        return None
    parts = reversed(value.split(":"))
    return round(1000 * sum(float(part) * 60**power for power, part in enumerate(parts)))
