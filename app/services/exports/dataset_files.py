"""Saves a dataset export to a path that the user names."""

from collections.abc import Mapping
from functools import partial
from io import BytesIO
from pathlib import Path
from zipfile import ZipFile

from app.errors import UserError
from app.project import Project
from app.services.exports.datasets import ExportFormat, export_dataset
from app.services.exports.earlier_exports import (
    is_earlier_cldf_file,
    is_earlier_dataset,
    is_earlier_paralex_file,
)
from app.state.snapshot import Snapshot
from app.store.output_files import OutputWriter, Recognizer

_DIRECTORY_RECOGNIZERS = {
    ExportFormat.CLDF: is_earlier_cldf_file,
    ExportFormat.PARALEX: is_earlier_paralex_file,
}


def save_dataset(
    snapshot: Snapshot, export_format: ExportFormat, path: Path, *, include_predictions: bool
) -> Path | None:
    """Write the export to `path`, which for CLDF and Paralex is a directory unless it is a `.zip`.

    If a UniMorph file has language-specific tags, write their key beside it and return its path.
    """
    project = snapshot.project
    content = export_dataset(snapshot, export_format, include_predictions=include_predictions)
    if export_format in _DIRECTORY_RECOGNIZERS and path.suffix.lower() != ".zip":
        archive = ZipFile(BytesIO(content))
        contents = {name: archive.read(name) for name in archive.namelist()}
        recognizer = partial(_DIRECTORY_RECOGNIZERS[export_format], project, contents)
        _save_directory(_create_writer(project, recognizer), contents, path)
        return None
    writer = _create_writer(project, partial(is_earlier_dataset, project, content))
    # A device, such as /dev/stdout, has no directory for a second file.
    is_device = path.is_char_device() or path.is_fifo() or path.parent == Path("/dev")
    if export_format is not ExportFormat.UNIMORPH or b";LGSPEC" not in content or is_device:
        writer.write_file(path, content)
        return None
    key_path = path.with_suffix(".key.tsv")
    key = export_dataset(snapshot, ExportFormat.UNIMORPH_KEY)
    key_writer = _create_writer(project, partial(is_earlier_dataset, project, key))
    key_writer.validate_file(key_path)
    writer.write_file(path, content)
    key_writer.write_file(key_path, key)
    return key_path


def _save_directory(writer: OutputWriter, contents: Mapping[str, bytes], directory: Path) -> None:
    writer.validate_directory(directory, contents)
    existing_names = {path.name for path in directory.glob("[!.]*")}
    if existing_names and existing_names.isdisjoint(contents):
        raise UserError(
            f"{directory} holds other files, so nothing was written. Choose a new or empty folder."
        )
    writer.write_directory(directory, contents)


def _create_writer(project: Project, is_earlier_export: Recognizer) -> OutputWriter:
    return OutputWriter(project.store.directory, project.directory, "export", is_earlier_export)
