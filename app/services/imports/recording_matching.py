"""Attaches the recordings among imported files to the texts that they are named for."""

import html
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from io import BytesIO
from pathlib import PurePosixPath
from urllib.parse import unquote

from app.corpus.normalization import normalize_text
from app.errors import UserError
from app.events.log import load_event_log
from app.events.texts import TextUse, get_recordings_by_text
from app.formats.discovery import SkippedFile, SourceCandidate
from app.project import Project
from app.services.imports.import_reports import FileReport, ImportOutcome
from app.services.imports.recordings import MEDIA_TYPES, attach_recording
from app.state.imported_corpus import get_imported_corpus
from app.store import sources

_MEDIA_URL_PATTERN = re.compile(rb'MEDIA_URL="([^"]+)"')
"""Matches the location of a recording in an ELAN file."""


class RecordingMatcher:
    """Collects the recordings of one import, and attaches them once its texts are stored."""

    def __init__(self) -> None:
        self._recordings: list[SkippedFile] = []
        self._keys_by_media_name: dict[str, set[str]] = defaultdict(set)

    def defer_recording(self, file: SourceCandidate | SkippedFile) -> bool:
        """Retain `file` if it is a playable recording, and return whether it is."""
        if isinstance(file, SkippedFile) and file.open_content and _get_suffix(file) in MEDIA_TYPES:
            self._recordings.append(file)
            return True
        return False

    def add_media_names(self, file: SourceCandidate | SkippedFile, keys: Sequence[str]) -> None:
        """Record that the recordings which `file` names belong to its texts `keys`."""
        if isinstance(file, SourceCandidate):
            for url in _MEDIA_URL_PATTERN.findall(file.source.leading_bytes):
                path = unquote(html.unescape(url.decode(errors="replace"))).replace("\\", "/")
                self._keys_by_media_name[_normalize_stem(path)].update(keys)

    def attach_recordings(self, project: Project) -> Iterator[FileReport]:
        """Attach each recording that has a text, and yield a report for every recording."""
        if not self._recordings:
            return
        keys_by_name = _index_texts_by_name(project)
        recordings_by_key = defaultdict(list)
        for file in self._recordings:
            keys = (
                keys_by_name.get(_normalize_path(file.name))
                or self._keys_by_media_name.get(_normalize_stem(file.name))
                or keys_by_name.get(_normalize_stem(file.name), set())
            )
            if len(keys) == 1:
                recordings_by_key[min(keys)].append(file)
            else:
                cause = "several texts have" if keys else "no text has"
                yield _build_unattached_report(file, f"{cause} its name")
        for key, files in recordings_by_key.items():
            yield from _attach_best_recording(project, key, files)


def _attach_best_recording(
    project: Project, key: str, files: list[SkippedFile]
) -> Iterator[FileReport]:
    """Attach the one of `files` whose type is first in `MEDIA_TYPES`, if `key` has none yet."""
    best_suffix = min(map(_get_suffix, files), key=list(MEDIA_TYPES).index)
    best_files = [file for file in files if _get_suffix(file) == best_suffix]
    previous = get_recordings_by_text(load_event_log(project)).get(key)
    for file in files:
        if previous:
            message = f"{key} keeps its recording {previous.name}. To replace it, use its page."
            yield FileReport(name=file.name, outcome=ImportOutcome.UNCHANGED, message=message)
        elif len(best_files) > 1:
            yield _build_unattached_report(file, f"{key} has several recordings")
        elif file is best_files[0]:
            yield _attach_file(project, key, file)
        else:
            message = f"{file.name} is not needed, since {best_files[0].name} is of the same text."
            yield FileReport(name=file.name, outcome=ImportOutcome.SKIPPED, message=message)


def _attach_file(project: Project, key: str, file: SkippedFile) -> FileReport:
    try:
        with (file.open_content or BytesIO)() as content:
            # The Texts page sends only the name of a recording that it does not upload.
            if not content.read(1):
                return _build_unattached_report(file, "it was sent without its content")
            content.seek(0)
            attach_recording(project, key, PurePosixPath(file.name).name, content)
    except (OSError, UserError) as error:
        message = f"{file.name} was not attached to {key}: {error}"
        return FileReport(name=file.name, outcome=ImportOutcome.FAILED, message=message)
    message = f"It is the recording of {key}."
    return FileReport(name=file.name, outcome=ImportOutcome.ADDED, message=message)


def _index_texts_by_name(project: Project) -> dict[str, set[str]]:
    """Return the keys of the project's texts by title, and by the path and stem of their file."""
    corpus = get_imported_corpus(project)
    uses = corpus.get_text_uses(load_event_log(project))
    with project.store.begin_read() as db:
        file_names = {row.id: row.name for row in sources.list_source_rows(db, project.id)}
    keys_by_name = defaultdict(set)
    for key, stored in corpus.texts.items():
        if uses[key] is not TextUse.DELETED:
            file_name = file_names[stored.source_id]
            title = stored.indexed_text.title.casefold()
            for name in (_normalize_path(file_name), _normalize_stem(file_name), title):
                keys_by_name[name].add(key)
    return keys_by_name


def _build_unattached_report(file: SkippedFile, cause: str) -> FileReport:
    return FileReport(
        name=file.name,
        outcome=ImportOutcome.FAILED if file.is_error else ImportOutcome.SKIPPED,
        message=f"{file.name} was not attached, since {cause}. Attach it on the page of its text.",
    )


def _get_suffix(file: SkippedFile) -> str:
    return PurePosixPath(file.name).suffix.lower()


def _normalize_path(name: str) -> str:
    """Return `name` without its suffix, in NFC and lowercase."""
    return normalize_text(name.removesuffix(PurePosixPath(name).suffix)).casefold()


def _normalize_stem(name: str) -> str:
    return _normalize_path(name).rpartition("/")[2]
