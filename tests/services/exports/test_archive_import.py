"""Round trips through `write_archive` and `import_archive`, and validation of invalid archives."""

import io
import json
import zipfile

import pytest

from app.errors import ConflictError, UserError
from app.events.log import load_event_log
from app.events.registry import EVENT_TYPES_BY_KIND
from app.formats.discovery import discover_local_sources
from app.formats.project_archive import MANIFEST_FILENAME
from app.services.exports.archive_export import write_archive
from app.services.exports.archive_import import import_archive
from app.services.imports.import_reports import ImportOutcome
from app.services.imports.importer import import_files
from app.services.imports.recordings import attach_recording, find_recording_file
from app.services.projects import create_project, list_projects, open_store
from tests.support import toy
from tests.support.cli_runner import run_cli
from tests.support.sample_project import append_all_event_types, dump_project_state


@pytest.fixture
def other_store(tmp_path):
    """A second store, with a project so that its row ids differ from those of `store`."""
    store = open_store(tmp_path / "other_store")
    toy.upload_files(create_project(store, "other"), {"other.eaf": toy.build_eaf(["run 1SG PST"])})
    return store


def build_archive(project, include_recordings=True):
    file = io.BytesIO()
    write_archive(project, file, project if include_recordings else None)
    return file


def modify_archive(archive, member, change, compression=zipfile.ZIP_DEFLATED):
    """Return a copy of `archive` with a changed `member`.

    `change` is either the new content, or a function that mutates the member's parsed JSON.
    """
    files = {name: zipfile.Path(archive, name).read_bytes() for name in list_member_names(archive)}
    if callable(change):
        change(content := json.loads(files[member]))
        change = json.dumps(content)
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", compression) as zip_file:
        for name, content in (files | {member: change}).items():
            zip_file.writestr(name, content)
    return buffer


def corrupt_member(archive, name):
    """Return a copy of `archive` with one byte of the member `name` inverted."""
    content = bytearray(archive.getvalue())
    member = zipfile.ZipFile(archive).getinfo(name)
    content[member.header_offset + 30 + len(name) + member.compress_size // 2] ^= 255
    return io.BytesIO(content)


def list_member_names(archive):
    return zipfile.ZipFile(archive).namelist()


def replace_first_event(kind, **body):
    """Return a `change` for `modify_archive` that overwrites the first event of the history."""
    return lambda history: history["decisions"][0].update(kind=kind, body=body)


def test_round_trip_preserves_project_state(project, other_store):
    append_all_event_types(project)
    imported_project = import_archive(other_store, "toy.zip", build_archive(project))
    assert dump_project_state(imported_project) == dump_project_state(project)
    assert any(row.undone_at for row in load_event_log(imported_project).rows)


def test_imported_project_detects_unchanged_and_updated_sources(project, other_store):
    imported_project = import_archive(other_store, "toy.zip", build_archive(project))
    files = {
        "song.eaf": toy.build_eaf(toy.SONG_SENTENCES, "CD"),
        "story.eaf": toy.build_eaf([*toy.STORY_SENTENCES, "go 2SG PST"]),
    }
    outcomes = [file.outcome for file in toy.upload_files(imported_project, files).files]
    assert outcomes == [ImportOutcome.UNCHANGED, ImportOutcome.REPLACED]


def test_archive_without_recordings_imports(project, other_store):
    attach_recording(project, "story.eaf", "story.wav", io.BytesIO(b"sound"))
    imported_project = import_archive(
        other_store, "toy.zip", build_archive(project, include_recordings=False)
    )
    with pytest.raises(UserError, match="no recording"):
        find_recording_file(imported_project, "story.eaf")


def test_import_never_overwrites_existing_project(project, store):
    assert import_archive(store, "toy.zip", build_archive(project)).name == "toy (2)"
    with pytest.raises(ConflictError):
        import_archive(store, "toy.zip", build_archive(project), name="TOY")


@pytest.mark.parametrize(
    ("member", "change", "message"),
    [
        (MANIFEST_FILENAME, lambda m: m.update(version=2, sources=None), "newer version"),
        (MANIFEST_FILENAME, b"[" * 100_000, "is wrong at"),
        (MANIFEST_FILENAME, lambda m: m.update(name="../up"), "no slashes"),
        (MANIFEST_FILENAME, lambda m: m["texts"].append("texts/1.json"), "twice"),
        (MANIFEST_FILENAME, lambda m: m["texts"].append("../paraquest.db"), "lacks"),
        (
            MANIFEST_FILENAME,
            lambda m: m["sources"][0].update(report={"texts": 1}),
            "report on story.eaf",
        ),
        ("words.json", lambda words: words["words"].pop(), "does not exist"),
        ("texts/1.json", lambda text: text.update(use="secret"), "does not exist"),
        ("texts/1.json", lambda text: text.update(key="song.eaf"), "one key"),
        ("texts/1.json", lambda text: text["units"][0].update(end_ms=10**30), "end_ms"),
        ("history.json", replace_first_event("telepathy"), "does not know"),
        ("history.json", replace_first_event("scheme", scheme=1), "change 1"),
        (
            "history.json",
            replace_first_event("recording", text="", name="", file="../../x.wav"),
            "at file",
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_invalid_archive_creates_no_project(project, store, member, change, message):
    with pytest.raises(UserError, match=message):
        import_archive(store, "toy.zip", modify_archive(build_archive(project), member, change))
    assert list_projects(store) == [project]


def test_corrupt_zip_raises_user_error(project, store):
    valid_content = build_archive(project).getvalue()
    corrupt_content = corrupt_member(io.BytesIO(valid_content), "history.json").getvalue()
    for content in (b"", b"notes", valid_content[:-40], corrupt_content):
        with pytest.raises(UserError, match="damaged"):
            import_archive(store, "toy.zip", io.BytesIO(content))


def test_zip_bomb_raises_user_error(project, store, monkeypatch):
    monkeypatch.setattr("app.formats.project_archive.MAX_UNPACKED_BYTES", 10**6)
    for compression, message in (
        (zipfile.ZIP_DEFLATED, "swells"),
        (zipfile.ZIP_BZIP2, "unusual"),
    ):
        oversized_archive = modify_archive(
            build_archive(project), "padding", bytes(2 * 10**6), compression
        )
        with pytest.raises(UserError, match=message):
            import_archive(store, "toy.zip", oversized_archive)


def test_large_project_is_written_within_expansion_limit(project, other_store, monkeypatch):
    for module in ("app.formats.project_archive", "app.services.exports.archive_export"):
        monkeypatch.setattr(f"{module}.MAX_UNPACKED_BYTES", 30_000)
    toy.upload_files(project, {"long.eaf": toy.build_eaf(toy.STORY_SENTENCES * 30)})
    imported_project = import_archive(other_store, "toy.zip", build_archive(project))
    assert dump_project_state(imported_project) == dump_project_state(project)


def test_member_path_cannot_escape_project_directory(project, store, tmp_path):
    import_archive(
        store, "toy.zip", modify_archive(build_archive(project), "recordings/../../stray", b"x")
    )
    assert list(tmp_path.rglob("stray")) == []


def test_archive_round_trips_through_http_and_cli(project, client, tmp_path):
    archive_path = tmp_path / "toy.zip"
    archive_path.write_bytes(client.get("/api/projects/toy/archive").content)
    run_cli("import-archive", archive_path, "--name", "second")
    run_cli("export", "second", "--format", "archive", "--out", archive_path)
    response = client.post("/archives", files={"archive": archive_path.read_bytes()})
    assert response.url.path == "/p/second (2)/"
    assert dump_project_state(list_projects(project.store)[1]) == dump_project_state(project)


def test_sample_project_has_every_event_type(project):
    append_all_event_types(project)
    assert {row.kind for row in load_event_log(project).rows} == set(EVENT_TYPES_BY_KIND)


def test_round_trip_preserves_komnzo_state(shared_directory, empty_project, other_store):
    import_files(empty_project, discover_local_sources([shared_directory / "corpora/elan/komnzo"]))
    append_all_event_types(empty_project)
    expected_state = dump_project_state(empty_project)
    assert len(expected_state["tokens"]) > 2_500
    assert (
        dump_project_state(import_archive(other_store, "komnzo.zip", build_archive(empty_project)))
        == expected_state
    )
