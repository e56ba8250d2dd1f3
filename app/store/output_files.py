"""Writes to paths that the user names: atomically, and over nothing but an earlier export.

A project's ledger records the digest of each file that was exported from it. A file is replaced
only if the ledger has its digest, so one that has been edited since is kept. A path that is not in
the ledger, such as one that 0.4.0 wrote or a download, is judged by the caller's `Recognizer`.
"""

import hashlib
import shutil
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from app.errors import UserError
from app.store.files import atomic_write, fsync_file

LEDGER_FILE_NAME = "exports.txt"
"""In a project's directory. A line has an export's kind, and digests of its path and content."""
MAX_WRITE_INTERVAL_SECONDS = 10
"""A file that was modified this long after the others of its export has been edited."""

Recognizer = Callable[[Path], bool]
"""Returns whether an existing path that is not in the ledger is an unedited earlier export."""


def validate_output_path(data_directory: Path, path: Path) -> None:
    """Raise UserError if `path` is in `data_directory`, under any link or letter case."""
    resolved_path = path.resolve()
    ancestors = filter(Path.exists, (resolved_path, *resolved_path.parents))
    if any(ancestor.samefile(data_directory) for ancestor in ancestors):
        raise UserError(
            f"{path} is in Paraquest's own data folder, so nothing was written. "
            f"Choose a path outside {data_directory}."
        )


def is_written_together(paths: Collection[Path]) -> bool:
    """Return whether all `paths` exist, and none was modified after the others."""
    times = [path.stat().st_mtime for path in paths if path.is_file()]
    return len(times) == len(paths) and max(times) - min(times) <= MAX_WRITE_INTERVAL_SECONDS


@dataclass(frozen=True, slots=True)
class OutputWriter:
    """Writes one project's exports of one `kind`, which never replace those of another."""

    data_directory: Path
    project_directory: Path
    kind: str
    is_earlier_export: Recognizer

    def validate_file(self, path: Path) -> None:
        """Raise UserError unless `path` is absent, empty or an unedited earlier export."""
        validate_output_path(self.data_directory, path)
        if not path.is_file() or not path.stat().st_size:
            return
        digests = self._load_digests(path)
        if not (compute_file_digest(path) in digests if digests else self.is_earlier_export(path)):
            raise UserError(
                f"{path} exists, and is not an unchanged earlier {self.kind} of this project, so "
                "nothing was written. Choose another name, or delete it first."
            )

    def validate_directory(self, directory: Path, file_names: Collection[str]) -> None:
        """Raise UserError unless each of `file_names` may be written in `directory`."""
        validate_output_path(self.data_directory, directory)
        if directory.exists() and not directory.is_dir():
            raise UserError(f"{directory} is a file. Give the name of a folder to write in.")
        for name in file_names:
            self.validate_file(directory / name)

    @contextmanager
    def replace_file(self, path: Path) -> Iterator[Path]:
        """Yield a temporary path to write, which then replaces `path` or the target of its link."""
        self.validate_file(path)
        if path.is_char_device() or path.is_fifo():
            yield path  # Such as /dev/stdout, which stores nothing and cannot be renamed over.
            return
        with atomic_write(path) as temporary_path:
            if path.exists():
                shutil.copymode(path, temporary_path)
            yield temporary_path
            # Recorded before the rename, so that after a crash either version is recognized.
            self._record_digests(path, filter(Path.exists, (path, temporary_path)))

    def write_file(self, path: Path, content: bytes) -> None:
        with self.replace_file(path) as temporary_path:
            temporary_path.write_bytes(content)

    def write_directory(self, directory: Path, contents: Mapping[str, bytes]) -> None:
        """Write `contents` by file name. No file is replaced until all are written."""
        self.validate_directory(directory, contents)
        directory.mkdir(parents=True, exist_ok=True)
        with ExitStack() as stack:
            for name, content in contents.items():
                stack.enter_context(self.replace_file(directory / name)).write_bytes(content)

    def _load_digests(self, path: Path) -> set[str]:
        """Return the digests of the contents that were written to `path`."""
        ledger_path = self.project_directory / LEDGER_FILE_NAME
        lines = ledger_path.read_text("ascii", "replace").split() if ledger_path.exists() else []
        prefix = self._format_prefix(path)
        return {line.removeprefix(prefix) for line in lines if line.startswith(prefix)}

    def _record_digests(self, path: Path, content_paths: Iterable[Path]) -> None:
        ledger_path = self.project_directory / LEDGER_FILE_NAME
        digests = set(map(compute_file_digest, content_paths)) - self._load_digests(path)
        with ledger_path.open("a", encoding="ascii") as ledger:
            ledger.writelines(f"{self._format_prefix(path)}{digest}\n" for digest in digests)
        fsync_file(ledger_path)

    def _format_prefix(self, path: Path) -> str:
        # A digest, because a path can name a text that is later erased.
        return f"{self.kind}:{hashlib.sha256(bytes(path.resolve())).hexdigest()[:16]}:"


def compute_file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
