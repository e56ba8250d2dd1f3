"""The schema and reader of project archives. docs/data.md specifies the format.

An archive stores the parsed texts as well as their sources, so that corrections still resolve to
their words if a later version of Paraquest parses a source differently.
"""

import errno
import os
import re
import shutil
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import IO, Annotated, Any

from pydantic import AwareDatetime, BaseModel, Field, NonNegativeInt, ValidationError

from app.corpus.models import LexiconEntry, Word
from app.errors import UserError
from app.formats.zip_reader import CORRUPT_ZIP_ERRORS, MAX_FILE_BYTES, MAX_UNPACKED_BYTES

ARCHIVE_VERSION = 1
MANIFEST_FILENAME = "paraquest-project.json"
VOCABULARY_FILENAME = "words.json"
HISTORY_FILENAME = "history.json"
OMISSIONS_FILENAME = "LEFT OUT.txt"
RECORDINGS_DIRECTORY = "recordings"

_MAX_SOURCE_NAME_LENGTH = 60

Timestamp = Annotated[
    AwareDatetime, Field(gt=datetime(1970, 1, 1, tzinfo=UTC), lt=datetime(3000, 1, 1, tzinfo=UTC))
]
Milliseconds = Annotated[int, Field(gt=-(2**53), lt=2**53)]


class ArchivedSource(BaseModel):
    name: str
    file: str
    sha256: str
    author: str
    added_at: Timestamp
    encoding: str | None
    report: dict[str, Any]
    entries: list[LexiconEntry]


class ArchivedUnit(BaseModel):
    words: list[NonNegativeInt]
    """Indices into `ArchivedVocabulary.words`."""
    transcription: str
    translation: str
    speaker: str
    label: str
    start_ms: Milliseconds | None
    end_ms: Milliseconds | None


class ArchivedText(BaseModel):
    key: str
    title: str
    source: str
    """The `file` of its source."""
    use: str
    units: list[ArchivedUnit]


class ArchivedEvent(BaseModel):
    kind: str
    summary: str
    author: str
    made_at: Timestamp
    undone_by: str | None
    undone_at: Timestamp | None
    body: dict[str, Any]


class ArchivedVocabulary(BaseModel):
    words: list[Word]


class ArchivedEventLog(BaseModel):
    decisions: list[ArchivedEvent]


class ManifestHeader(BaseModel):
    """The part of the manifest that is the same in every archive version."""

    version: int


class ArchiveManifest(ManifestHeader):
    name: str
    sources: list[ArchivedSource]
    texts: list[str]
    """The member path of each text, in import order."""
    deleted_texts: NonNegativeInt = 0
    """The number of texts that were left out because they are deleted."""


class DamagedArchiveError(UserError):
    """The zip, or one member of it, is corrupt."""


def build_source_path(source_number: int, name: str) -> str:
    """Return the member path of a source, sanitized to be valid on every file system.

    >>> build_source_path(7, "../field: notes?.eaf")
    'sources/7/_field_ notes_.eaf'
    """
    safe_name = re.sub(r"[^\w .-]", "_", name)[-_MAX_SOURCE_NAME_LENGTH:].strip(". ")
    return f"sources/{source_number}/{safe_name or 'source'}"


class ArchiveReader:
    """Reads an untrusted, possibly corrupt archive. Member paths are never used on disk."""

    def __init__(self, name: str, file: IO[bytes]) -> None:
        self._name = name
        size_bytes = file.seek(0, os.SEEK_END)
        with self._translate_zip_errors():
            self._zip = zipfile.ZipFile(file)
        if MANIFEST_FILENAME not in self._zip.namelist():
            raise UserError(f"{name} is not a project archive. If it holds texts, import those.")
        members = self._zip.infolist()
        # zipfile enforces a member's declared size only for these two compression methods.
        compression_methods = {member.compress_type for member in members}
        if compression_methods - {zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED}:
            raise self.build_error("it was zipped again in an unusual way")
        # Recordings barely compress, so any amount of them fits within this limit.
        if sum(member.file_size for member in members) > MAX_UNPACKED_BYTES + 2 * size_bytes:
            raise self.build_error(
                f"it swells by over {MAX_UNPACKED_BYTES / 1e9:.0f} GB when unpacked"
            )
        if self.parse_member(MANIFEST_FILENAME, ManifestHeader).version > ARCHIVE_VERSION:
            raise UserError(f"{name} is from a newer version of Paraquest. Update, and try again.")
        self.manifest = self.parse_member(MANIFEST_FILENAME, ArchiveManifest)
        listed_paths = [*self.manifest.texts, *(source.file for source in self.manifest.sources)]
        if len(set(listed_paths)) < len(listed_paths):
            raise self.build_error("its manifest lists a file twice")

    def parse_member[Model: BaseModel](self, member_path: str, model_type: type[Model]) -> Model:
        with self.translate_validation_errors(member_path):
            return model_type.model_validate_json(self._read_member(member_path))

    def read_source_content(self, source: ArchivedSource) -> bytes:
        """Return the content of `source`, unverified, or b"" if its member is corrupt."""
        try:
            return self._read_member(source.file)
        except DamagedArchiveError:
            return b""

    def extract_recording(self, name: str, directory: Path) -> bool:
        """Copy the recording `name` to `directory`. Return False if it is corrupt or absent."""
        member_path = f"{RECORDINGS_DIRECTORY}/{name}"
        if member_path not in self._zip.NameToInfo:
            return False
        try:
            with (
                self._translate_zip_errors(),
                self._zip.open(member_path) as input_stream,
                (directory / name).open("wb") as output_stream,
            ):
                shutil.copyfileobj(input_stream, output_stream)
        except DamagedArchiveError:
            (directory / name).unlink(missing_ok=True)
            return False
        return True

    def build_error(self, cause: str, error_type: type[UserError] = UserError) -> UserError:
        return error_type(
            f"{self._name} cannot be imported, because {cause}. Nothing was changed. "
            "Export the project again, and copy the file as it is."
        )

    @contextmanager
    def translate_validation_errors(self, location: str) -> Iterator[None]:
        """Convert a `ValidationError` into a `UserError` that names `location` and the field."""
        try:
            yield
        except ValidationError as error:
            first_error = error.errors()[0]
            field = ".".join(map(str, first_error["loc"])) or "its top"
            raise self.build_error(
                f"{location} is wrong at {field} ({first_error['msg']})"
            ) from None

    def _read_member(self, member_path: str) -> bytes:
        if member_path not in self._zip.NameToInfo:
            raise self.build_error(f"it lacks {member_path}")
        size_bytes = self._zip.getinfo(member_path).file_size
        if size_bytes > MAX_FILE_BYTES:
            raise self.build_error(
                f"{member_path} is over the limit of {MAX_FILE_BYTES / 1e6:.0f} MB"
            )
        with self._translate_zip_errors(), self._zip.open(member_path) as stream:
            return stream.read(size_bytes + 1)

    @contextmanager
    def _translate_zip_errors(self) -> Iterator[None]:
        try:
            yield
        except CORRUPT_ZIP_ERRORS as error:
            # EINVAL comes from a seek to a corrupt offset. Other OS errors, such as a full disk,
            # are not caused by the archive.
            if isinstance(error, OSError) and error.errno != errno.EINVAL:
                raise
            raise self.build_error(
                "it is damaged, cut short or not a zip", DamagedArchiveError
            ) from None
