"""The report on each file of an import, and the stored report on how a source was parsed."""

from collections.abc import Mapping
from enum import StrEnum

from pydantic import BaseModel

from app.formats.base import FieldRole, FieldSummary


class SourceReport(BaseModel, frozen=True):
    format: str = ""
    encoding: str = ""
    letters: str = ""
    """The non-ASCII characters of the word forms, which reveal a wrong encoding."""
    fields: tuple[FieldSummary, ...] = ()
    chosen_roles: dict[str, FieldRole] = {}
    """The roles that the user had assigned to `fields` when the source was parsed."""
    texts: dict[str, str] = {}
    """Maps each text's title to its key."""
    entries: int = 0
    warnings: tuple[str, ...] = ()
    abbreviations: dict[str, str] | None = None
    """The meaning of each label that the source defines. None if 0.4.0 parsed the source."""
    replacement_warnings: tuple[str, ...] = ()
    """What the source replaced, if it may be no new version but another speaker's or dictionary."""
    keeps_previous: bool = False
    """Whether the user has said that it replaces nothing. `store.lexicons` reads this key."""

    def filter_roles(self, roles: Mapping[str, FieldRole]) -> dict[str, FieldRole]:
        """Return the entries of `roles` for the fields that this source has."""
        return {field.name: roles[field.name] for field in self.fields if field.name in roles}


class ImportOutcome(StrEnum):
    ADDED = "added"
    REPLACED = "replaced"
    UNCHANGED = "unchanged"
    SKIPPED = "passed over"
    FAILED = "failed"


class FileReport(BaseModel, frozen=True):
    name: str
    outcome: ImportOutcome
    message: str = ""
    warnings: tuple[str, ...] = ()
    source: int | None = None
    texts: tuple[str, ...] = ()
    """The keys of the file's texts."""
    left_out: tuple[str, ...] = ()
    """The keys of the texts, of any file, that this one caused to be left out as copies."""
    replacement_warnings: tuple[str, ...] = ()
    """What the file replaced, if it may be no new version. `keep_both_versions` restores that."""
    fields: tuple[FieldSummary, ...] = ()
    """The file's fields. Set only if no text was found in it, or it was misread."""
    check_summary: str = ""
    """How much of the file was used, and how many of its words are glossed."""

    @property
    def summary_line(self) -> str:
        if self.outcome in (ImportOutcome.FAILED, ImportOutcome.SKIPPED):
            return f"{self.outcome.capitalize()}: {self.message}"
        if self.outcome is ImportOutcome.UNCHANGED:
            return self.message
        return " ".join(filter(None, [f"Read {self.name}.", self.check_summary, self.message]))


class ImportReport(BaseModel, frozen=True):
    files: tuple[FileReport, ...] = ()
    error: str = ""
    """Set if no file failed, and yet there was nothing to import."""

    def filter_files(self, *outcomes: ImportOutcome) -> list[FileReport]:
        return [file for file in self.files if file.outcome in outcomes]

    @property
    def first_source_id(self) -> int | None:
        """The source id of the first file that was added or replaced."""
        imported_files = self.filter_files(ImportOutcome.ADDED, ImportOutcome.REPLACED)
        return imported_files[0].source if imported_files else None

    @property
    def error_messages(self) -> list[str]:
        messages = [file.message for file in self.filter_files(ImportOutcome.FAILED)]
        return [*messages, self.error] if self.error else messages

    @property
    def file_warnings(self) -> list[str]:
        """The warnings about the contents of the files."""
        return [warning for file in self.files for warning in file.warnings]

    @property
    def replacement_warnings(self) -> list[str]:
        """What each file replaced that may be another speaker's, with the fix for a command."""
        return [
            f"{warning} To keep both, import it again with --keep-both."
            for file in self.files
            for warning in file.replacement_warnings
        ]

    @property
    def all_warnings(self) -> list[str]:
        """The warnings about contents and replacements, and a line for each skipped file."""
        skipped_lines = [file.summary_line for file in self.filter_files(ImportOutcome.SKIPPED)]
        return self.file_warnings + self.replacement_warnings + skipped_lines
