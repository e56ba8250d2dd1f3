"""File uploads, and the assignment of roles to their tiers, markers and columns."""

from typing import Annotated

from fastapi import Depends, File, Form, UploadFile
from fastapi.responses import RedirectResponse
from pydantic import WithJsonSchema

from app.coverage.problems import Problem
from app.errors import UserError
from app.events.texts import TextUse
from app.formats.base import FieldRole
from app.formats.discovery import discover_uploaded_sources
from app.services.imports.import_reports import ImportReport
from app.services.imports.importer import get_imported_file_count, import_files, update_field_roles
from app.services.imports.version_separation import keep_both_versions
from app.state.problems import list_open_problems
from app.state.snapshot import get_snapshot
from app.web.body_limits import MAX_UPLOAD_BYTES, MAX_UPLOAD_FILE_COUNT
from app.web.dependencies import CurrentPage, CurrentProject, create_api_router, create_page_router
from app.web.forms import FormString

page_router, api_router = create_page_router(), create_api_router()

_TEXT_USE_CHOICES = ["", *TextUse]
"""The values of the `use` field. An empty one lets the importer infer the use of each text."""


class UploadResponse(ImportReport, frozen=True):
    problems: list[Problem]


def _import_uploaded_files(
    project: CurrentProject,
    # A file input with no selection may be submitted as an empty string.
    files: Annotated[list[UploadFile | str], File(default_factory=list)],
    encoding: FormString = "",
    use: Annotated[str, WithJsonSchema({"enum": _TEXT_USE_CHOICES}), Form()] = "",
) -> ImportReport:
    named_contents = [
        (file.filename, _read_and_close(file))
        for file in files
        if not isinstance(file, str) and file.filename
    ]
    if not named_contents:
        raise UserError("Choose at least one file to add.")
    if use not in _TEXT_USE_CHOICES:
        raise UserError(f"A text's use is one of {', '.join(TextUse)}.")
    return import_files(
        project,
        discover_uploaded_sources(named_contents),
        encoding.strip(),
        TextUse(use) if use else None,
    )


def _read_and_close(file: UploadFile) -> bytes:
    """Return the content of `file`, and release its buffer before the import starts."""
    with file.file:
        return file.file.read()


ImportReportDependency = Annotated[ImportReport, Depends(_import_uploaded_files)]


@page_router.post(
    "/texts", max_body_size=MAX_UPLOAD_BYTES, form_limits={"max_files": MAX_UPLOAD_FILE_COUNT}
)
def handle_upload_form(page: CurrentPage, _: ImportReportDependency) -> RedirectResponse:
    return page.redirect_to("texts")


@page_router.post("/source/keep-both")
def handle_keep_both_files_form(page: CurrentPage, id: int) -> RedirectResponse:
    keep_both_versions(page.project, id)
    return page.redirect_to("texts")


@page_router.post("/roles")
def handle_roles_form(
    page: CurrentPage,
    field: Annotated[list[str], Form()],
    was: Annotated[list[FieldRole], Form()],
    role: Annotated[list[FieldRole], Form()],
    source: Annotated[int | None, Form()] = None,
    forget: Annotated[bool, Form()] = False,
) -> RedirectResponse:
    role_selections = zip(field, was, role, strict=False)
    changed_roles = {
        name: new_role for name, old_role, new_role in role_selections if new_role is not old_role
    }
    update_field_roles(page.project, dict.fromkeys(field) if forget else changed_roles)
    return page.redirect_to("source", id=source) if source else page.redirect_to("texts")


@api_router.post(
    "/texts", max_body_size=MAX_UPLOAD_BYTES, form_limits={"max_files": MAX_UPLOAD_FILE_COUNT}
)
def upload_texts(project: CurrentProject, report: ImportReportDependency) -> UploadResponse:
    """Import `files`, which may be zips. A file name may include a directory path."""
    return UploadResponse(**dict(report), problems=list_open_problems(get_snapshot(project)))


@api_router.post("/source/keep-both", status_code=204)
def keep_both_source_versions(project: CurrentProject, id: int) -> None:
    """Restore the texts and the lexicon that the source `id` replaced, and count both."""
    keep_both_versions(project, id)


@api_router.get("/texts/progress")
def read_import_progress(project: CurrentProject) -> int:
    """Return the number of files that the running import has processed, or 0 if there is none."""
    return get_imported_file_count(project)


@api_router.patch("/roles", status_code=204)
def submit_field_roles(project: CurrentProject, roles: dict[str, FieldRole | None]) -> None:
    """Assign roles to tiers, markers or columns. A null role restores automatic detection."""
    update_field_roles(project, roles)
