"""Discovery of sources in files, directories and zips. Nothing is written to disk."""

import mimetypes
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from io import BytesIO
from pathlib import Path, PurePosixPath
from typing import BinaryIO
from unicodedata import normalize

from app.errors import UserError
from app.formats import cldf, paralex
from app.formats.base import SourceFile
from app.formats.project_archive import MANIFEST_FILENAME
from app.formats.zip_reader import (
    MAX_FILE_BYTES,
    ZIP_SIGNATURE,
    build_file_size_error,
    detect_office_type,
    list_zip_members,
)

_IGNORED_SUFFIX_PATTERN = re.compile(
    r"(?i)\.(pfsx?|etf|001|bak|prj|typ|lng|fwbackup|fwdata|ldml|lift-ranges|pdf|mts)"
)
_DOCUMENTATION_NAME_PATTERN = re.compile(
    r"(?i)((read_?me|licen[cs]e)[^.]*|copying|citation|contributing|change(s|log)|notice|sources?)"
    r"(\.txt|\.md)?"
)


@dataclass(frozen=True, slots=True)
class SourceCandidate:
    source: SourceFile
    is_explicit: bool
    """Whether the user selected this file itself. If not, `NoTextsError` is not a failure."""


@dataclass(frozen=True, slots=True)
class SkippedFile:
    """A file that will not be read."""

    name: str
    message: str
    is_error: bool
    """False if the file was skipped as irrelevant, such as a recording in a directory."""
    open_content: Callable[[], BinaryIO] | None = None
    """Set if the file was skipped by its name, since a recording may belong to a text."""


@dataclass(frozen=True, slots=True)
class _InputFile:
    path: PurePosixPath
    size_bytes: int
    load: Callable[[], bytes]
    is_explicit: bool
    local_path: Path | None = None

    def open_content(self) -> BinaryIO:
        """Open the file. A local one is streamed, since a recording can exceed the memory."""
        return self.local_path.open("rb") if self.local_path else BytesIO(self.load())


def discover_uploaded_sources(
    files: Iterable[tuple[str, bytes]],
) -> Iterator[SourceCandidate | SkippedFile]:
    """Yield the sources in uploaded (name, content) pairs.

    A name with a directory component comes from an uploaded directory, so it is not explicit.
    """
    input_files = []
    for name, content in files:
        path = _normalize_path(name)
        is_explicit = len(path.parts) < 2
        input_files.append(_InputFile(path, len(content), partial(bytes, content), is_explicit))
    return _discover_sources(input_files)


def discover_local_sources(paths: Iterable[Path]) -> Iterator[SourceCandidate | SkippedFile]:
    """Yield the sources in the files, directories and zips at `paths`, loading each one lazily."""
    files: dict[Path, _InputFile] = {}
    for path in map(Path.resolve, paths):
        if not path.exists():
            yield SkippedFile(
                path.name, f"{path} does not exist. Check its spelling.", is_error=True
            )
        for file_path in filter(Path.is_file, _list_files(path)):
            size_bytes = file_path.stat().st_size
            files[file_path] = _InputFile(
                _normalize_path(str(file_path)),
                size_bytes,
                file_path.read_bytes,
                is_explicit=file_path == path,
                local_path=file_path,
            )
    yield from _discover_sources(list(files.values()))


def _list_files(path: Path) -> list[Path]:
    """List the paths under a directory, excluding hidden directories.

    For a file, return `path` itself and, if it is CLDF or Paralex metadata, its tables.
    """
    if path.is_dir():
        return sorted(
            descendant
            for descendant in path.rglob("*")
            if not any(name.startswith(".") for name in descendant.parent.relative_to(path).parts)
        )
    table_urls = []
    with suppress(OSError):
        if path.suffix.lower() == ".json" and path.stat().st_size <= MAX_FILE_BYTES:
            table_urls = _list_table_urls(path.read_bytes())
    return [path, *(path.parent / url for url in table_urls)]


def _list_table_urls(content: bytes) -> list[str]:
    return cldf.list_table_urls(content) or paralex.list_table_urls(content)


def _normalize_path(name: str) -> PurePosixPath:
    """Normalize Windows backslashes, and the decomposed accents of macOS."""
    encodable_name = name.encode(errors="replace").decode()
    return PurePosixPath(normalize("NFC", encodable_name.replace("\\", "/")))


def _discover_sources(
    files: list[_InputFile], in_zip: bool = False
) -> Iterator[SourceCandidate | SkippedFile]:
    files_by_path = {file.path: file for file in files}
    bundled_paths: set[PurePosixPath] = set()
    short_names = _compute_short_names([file.path for file in files])
    # Process JSON first, so that a CLDF dataset's tables are not also read as separate sources.
    for file in sorted(files, key=lambda file: file.path.suffix.lower() != ".json"):
        name = short_names[file.path]
        if file.path in bundled_paths:
            continue
        if _is_ignored_file(file.path):
            message = _describe_ignored_file(name)
            yield SkippedFile(name, message, file.is_explicit, file.open_content)
            continue
        try:
            content = _load_file(file)
            source = SourceFile(name, content)
            if table_urls := _list_table_urls(content):
                table_paths = {url: file.path.parent / url for url in table_urls}
                bundled_paths.update(table_paths.values())
                tables = {
                    url: _load_file(files_by_path[table_path])
                    for url, table_path in table_paths.items()
                    if table_path in files_by_path
                }
                dataset_format = cldf if cldf.list_table_urls(content) else paralex
                bundle = dataset_format.bundle_dataset(file.path, content, tables)
                yield SourceCandidate(bundle, file.is_explicit)
            elif content.startswith(ZIP_SIGNATURE) and not detect_office_type(source):
                yield from _discover_sources(_expand_zip(file, content, in_zip), in_zip=True)
            else:
                yield SourceCandidate(source, file.is_explicit)
        except UserError as error:
            yield SkippedFile(name, str(error), is_error=True)


def _compute_short_names(paths: list[PurePosixPath]) -> dict[PurePosixPath, str]:
    """Map each path to its shortest trailing sequence of components that is unique in `paths`."""
    names: dict[PurePosixPath, str] = {}
    for depth in range(max((len(path.parts) for path in paths), default=0) + 1, 0, -1):
        path_suffixes = {path: "/".join(path.parts[-depth:]) for path in paths}
        counts = Counter(path_suffixes.values())
        names |= {
            path: path_suffix
            for path, path_suffix in path_suffixes.items()
            if counts[path_suffix] == 1
        }
    return names


def _is_ignored_file(path: PurePosixPath) -> bool:
    """Return whether `path` names media, documentation, or a settings, backup or lock file."""
    mime_type = mimetypes.guess_type(f"x{path.suffix}")[0] or ""
    return (
        mime_type.startswith(("audio/", "video/", "image/"))
        or bool(_IGNORED_SUFFIX_PATTERN.fullmatch(path.suffix))
        or bool(_DOCUMENTATION_NAME_PATTERN.fullmatch(path.name))
        or path.name.startswith((".", "~$"))
        or not {"__MACOSX", ".git"}.isdisjoint(path.parts)
    )


def _describe_ignored_file(name: str) -> str:
    if name.lower().endswith((".fwbackup", ".fwdata")):
        return (
            f"{name} is a FLEx project or its backup, which Paraquest does not read. In FLEx, open "
            "Texts & Words and its Analyze tab, choose File > Export Interlinear, and pick "
            "FLExText. For the lexicon, choose File > Export in Lexicon, and pick LIFT."
        )
    return f"{name} holds no texts, to judge by its name. If it does, rename it."


def _load_file(file: _InputFile) -> bytes:
    if file.size_bytes > MAX_FILE_BYTES:
        raise build_file_size_error(file.path.name, file.size_bytes)
    try:
        return file.load()
    except OSError as error:
        raise UserError(f"{file.path.name} could not be opened: {error.strerror}.") from None


def _expand_zip(file: _InputFile, content: bytes, in_zip: bool) -> list[_InputFile]:
    if in_zip:
        raise UserError(f"{file.path.name} is a zip inside a zip. Unpack it and add its files.")
    zip_members = list_zip_members(SourceFile(file.path.name, content))
    if any(member.name == MANIFEST_FILENAME for member in zip_members):
        raise UserError(
            f"{file.path.name} is a project archive. Import it from the list of projects, "
            "or with `paraquest import-archive`."
        )
    directory = file.path.parent / file.path.name.partition(".")[0]
    return [
        _InputFile(
            directory / _normalize_path(member.name.lstrip("/")),
            member.size_bytes,
            member.load,
            is_explicit=False,
        )
        for member in zip_members
    ]
