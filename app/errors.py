"""Exceptions whose messages are displayed to the user."""

from pathlib import Path


class UserError(Exception):
    """Displayed verbatim, so the message must name the file, position, cause and fix."""


class DiskError(UserError):
    """A write failed because the disk is full or not writable."""

    def __init__(self) -> None:
        super().__init__(
            "The disk is full or cannot be written to, so this was not finished. All that was "
            "saved before is safe. Make some room on the disk and try again."
        )


class CorruptDatabaseError(UserError):
    """The file at `database_path` is corrupt or is not a Paraquest database."""

    def __init__(self, database_path: Path) -> None:
        super().__init__(
            f"{database_path} is damaged, or is not a Paraquest database. "
            "Run `paraquest restore` to choose a backup to go back to."
        )


class NotFoundError(UserError):
    """The requested project, text or verb does not exist."""


class ConflictError(UserError):
    """The object being edited was modified concurrently."""
