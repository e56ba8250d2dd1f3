"""Writes a data directory and archives in the current storage format, as a test fixture.

Run `python -m tests.support.storage_fixtures` when a new format is released. The fixture is named
after the database revision and the version of Paraquest that wrote it.
"""

import json
from importlib.metadata import version
from pathlib import Path
from shutil import copytree
from tempfile import TemporaryDirectory

from pydantic import BaseModel

from app.events.log import load_event_log
from app.events.registry import EVENT_TYPES_BY_KIND
from app.services.auth.accounts import create_setup_link
from app.services.auth.authentication import accept_invitation
from app.services.exports.archive_export import save_archive
from app.services.exports.backups import create_backup
from app.services.exports.datasets import ExportFormat, export_dataset
from app.services.permissions import set_member_role
from app.services.projects import create_project, open_store, set_project_deleted
from app.state.snapshot import get_snapshot
from app.store.accounts import ProjectRole
from app.store.migration import list_known_revisions
from tests.support import toy
from tests.support.expected_state import fetch_project_state, trim_verb_rows
from tests.support.fixture_projects import (
    populate_drafted_project,
    populate_edited_project,
    populate_labeled_project,
)
from tests.support.sample_project import append_all_event_types
from tests.support.shared_server import PASSWORD, SharedServer, sign_in

FORMAT_FIXTURES_DIRECTORY = Path(__file__).parents[1] / "fixtures" / "formats"


def dump_project_lines(project):
    """Return the texts, events, forms and verbs export that every later version must reproduce."""
    snapshot = get_snapshot(project)
    event_lines = [
        f"{row.made_at} {row.author} {row.kind}{' (undone)' if row.undone_at else ''}"
        for row in snapshot.event_log.rows
    ]
    form_lines = [
        f"{' '.join(key)} {cell} {known_form.form} {known_form.attested} {known_form.elicited}"
        for key, paradigm in sorted(snapshot.known_paradigms.items())
        for cell, cell_forms in sorted(paradigm.forms.items())
        for known_form in cell_forms
    ]
    text_lines = [f"{key} {use}" for key, use in snapshot.analysis.text_uses.items()]
    return [
        *text_lines,
        *event_lines,
        *form_lines,
        *trim_verb_rows(export_dataset(snapshot, ExportFormat.VERBS).decode()),
    ]


def list_unset_fields(projects):
    """List the optional fields, at any depth, that all events of `projects` leave at default."""
    optional_fields, set_fields = set(), set()

    def visit_value(value):
        if isinstance(value, BaseModel):
            for name, field in type(value).model_fields.items():
                if not field.is_required() and name != "action":
                    optional_fields.add(qualified_name := f"{type(value).__name__}.{name}")
                    if getattr(value, name) != field.get_default(call_default_factory=True):
                        set_fields.add(qualified_name)
                visit_value(getattr(value, name))
        elif isinstance(value, dict | tuple):
            for item in value.values() if isinstance(value, dict) else value:
                visit_value(item)

    for row in (row for project in projects for row in load_event_log(project).rows):
        visit_value(EVENT_TYPES_BY_KIND[row.kind].model_validate_json(row.body))
    return sorted(optional_fields - set_fields)


def write_fixture(data_directory, fixture_directory):
    store = open_store(data_directory)
    project = create_project(store, "toy")
    toy.populate_project(project)
    append_all_event_types(project)
    set_project_deleted(create_project(store, "deleted"), True)
    populate_edited_project(edited_project := create_project(store, "edited"))
    populate_drafted_project(drafted_project := create_project(store, "drafted"))
    populate_labeled_project(labeled_project := create_project(store, "labeled"))
    projects = [project, edited_project, drafted_project, labeled_project]
    unset_fields = list_unset_fields(projects)
    assert not unset_fields, f"set these fields in fixture_projects.py: {unset_fields}"
    accept_invitation(store, create_setup_link(store).partition("key=")[2], "Ama", PASSWORD, "")
    for shared_project in projects:
        set_member_role(shared_project, "Ama", ProjectRole.OWNER)
    fixture_directory.mkdir(parents=True)
    copytree(
        project.directory,
        fixture_directory / "data" / project.directory.relative_to(data_directory),
    )
    create_backup(store, fixture_directory / "data" / "paraquest.db")
    save_archive(project, fixture_directory / "archive.zip", include_recordings=True)
    for other_project in projects[1:]:
        save_archive(other_project, fixture_directory / f"{other_project.name}.zip")
    (fixture_directory / "shown.txt").write_text(
        "\n".join(dump_project_lines(project)) + "\n", encoding="utf-8"
    )
    client = SharedServer(store).create_anonymous_client()
    sign_in(client, "Ama")
    for name in (project.name for project in projects):
        state = json.dumps(fetch_project_state(client, name), ensure_ascii=False, indent=1)
        (fixture_directory / f"{name}.json").write_text(state + "\n", encoding="utf-8")
    store.close()


if __name__ == "__main__":
    with TemporaryDirectory() as temporary_directory:
        write_fixture(
            Path(temporary_directory),
            FORMAT_FIXTURES_DIRECTORY / f"{list_known_revisions()[0]}-{version('paraquest')}",
        )
