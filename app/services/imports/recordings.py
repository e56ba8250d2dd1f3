"""Stores the recordings that are attached to texts, from which examples are played."""

import hashlib
import shutil
from pathlib import Path, PurePath
from tempfile import TemporaryDirectory
from typing import BinaryIO

from app.errors import NotFoundError, UserError
from app.events.log import append_event, load_event_log
from app.events.texts import RecordingEvent, get_recordings_by_text
from app.project import Project
from app.state.imported_corpus import get_imported_corpus
from app.store.files import create_directory, replace_file

MEDIA_TYPES = {
    ".wav": "audio/wav",
    ".mp3": "audio/mpeg",
    ".m4a": "audio/mp4",
    ".flac": "audio/flac",
    ".ogg": "audio/ogg",
    ".opus": "audio/ogg",
    ".mp4": "video/mp4",
    ".webm": "video/webm",
}
"""The media type of each file extension that browsers can play."""


def get_recordings_directory(project: Project) -> Path:
    return project.directory / "recordings"


def attach_recording(project: Project, key: str, name: str, content: BinaryIO) -> None:
    """Store `content` under its SHA-256 hash, as the recording of the text `key`.

    `name` is the uploaded file's name, whose extension must be in `MEDIA_TYPES`.
    """
    get_imported_corpus(project).get_text(key)
    suffix = PurePath(name).suffix.lower()
    if suffix not in MEDIA_TYPES:
        raise UserError(
            f"A browser cannot play {name}. Save it as one of {', '.join(MEDIA_TYPES)}."
        )
    directory = get_recordings_directory(project)
    create_directory(directory)
    with TemporaryDirectory(dir=project.directory) as temporary_directory:
        temporary_path = Path(temporary_directory, "recording")
        with temporary_path.open("w+b") as temporary_file:
            shutil.copyfileobj(content, temporary_file)
            temporary_file.seek(0)
            file_name = hashlib.file_digest(temporary_file, "sha256").hexdigest() + suffix
        replace_file(temporary_path, directory / file_name)
    append_event(project, RecordingEvent(text=key, name=name, file=file_name))


def find_recording_file(project: Project, key: str) -> tuple[Path, str]:
    """Return the path and media type of the recording of text `key`, or raise NotFoundError."""
    recording = get_recordings_by_text(load_event_log(project)).get(key)
    path = get_recordings_directory(project) / recording.file if recording else None
    if path is None or not path.is_file() or path.suffix not in MEDIA_TYPES:
        raise NotFoundError(f"{key} has no recording on this computer. Attach one on its page.")
    return path, MEDIA_TYPES[path.suffix]
