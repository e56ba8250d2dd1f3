"""Downloads of dataset exports and project archives."""

from collections.abc import Iterator
from datetime import date
from tempfile import TemporaryFile
from typing import IO

from fastapi.responses import Response, StreamingResponse

from app.services.exports.archive_export import write_archive
from app.services.exports.datasets import EXPORT_FILE_TYPES, ExportFormat, export_dataset
from app.web.dependencies import CurrentProject, CurrentSnapshot, create_api_router
from app.web.responses import build_attachment_headers, build_download_response

api_router = create_api_router()

DOWNLOAD_CHUNK_BYTES = 1 << 20


@api_router.get("/export")
def download_export(
    snapshot: CurrentSnapshot, format: ExportFormat, predictions: bool = False
) -> Response:
    """Export the project. `predictions` adds labeled predicted forms to the formats with paradigms.

    Only predictions that have already been computed are included.
    """
    filename_suffix, media_type = EXPORT_FILE_TYPES[format]
    content = export_dataset(snapshot, format, include_predictions=predictions)
    return build_download_response(
        content, f"{snapshot.project.name} {filename_suffix}", media_type
    )


@api_router.get("/archive")
def download_archive(project: CurrentProject, recordings: bool = True) -> StreamingResponse:
    """Export the whole project as a zip that `POST /api/archives` imports.

    Deleted texts are left out. If anything is left out or damaged, the zip's `LEFT OUT.txt` says
    what, and the header `Paraquest-Warnings` gives the number of its lines.
    """
    # Recordings may not fit in memory. `_iter_file_chunks` closes the file, which deletes it.
    file = TemporaryFile(dir=project.store.directory)  # noqa: SIM115
    report = write_archive(project, file, project if recordings else None)
    headers = build_attachment_headers(f"{project.name} {date.today()}.paraquest.zip")
    headers["Paraquest-Warnings"] = str(len(report.messages))
    headers["Content-Length"] = str(file.tell())
    return StreamingResponse(_iter_file_chunks(file), media_type="application/zip", headers=headers)


def _iter_file_chunks(file: IO[bytes]) -> Iterator[bytes]:
    with file:
        file.seek(0)
        while chunk := file.read(DOWNLOAD_CHUNK_BYTES):
            yield chunk
