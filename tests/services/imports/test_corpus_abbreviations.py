"""The abbreviations of a CLDF dataset are read, stored with its source, and erased with it."""

import csv
import io
import json

import pytest

from app.events.texts import TextUse
from app.services.exports.archive_export import write_archive
from app.services.exports.archive_import import import_archive
from app.services.exports.erasure import erase_text
from app.services.imports.text_commands import set_text_use
from app.state.abbreviations import load_corpus_declarations
from app.state.cache import project_cache
from app.state.snapshot import get_snapshot
from app.store import sources
from tests.support import toy
from tests.support.file_builders import STORY_DIRECTORY
from tests.support.withdrawn_text import MARKER, list_marked_files

FILES = {path.name: path.read_bytes() for path in (STORY_DIRECTORY / "cldf").iterdir()}
PAST_CELLS = ['{"PST": "past"}', "", "", ""]


def import_dataset(project, cells, tables=None):
    """Import the story, with `cells` as its column of abbreviations and with further `tables`."""
    metadata = json.loads(FILES["metadata.json"])
    metadata["tables"][0]["tableSchema"]["columns"].append({"name": "Abbreviations"})
    for url, content in (tables or {}).items():
        columns = [{"name": name} for name in content.decode().splitlines()[0].split(",")]
        metadata["tables"].append({"url": url, "tableSchema": {"columns": columns}})
    rows = csv.reader(io.StringIO(FILES["examples.csv"].decode()))
    examples = io.StringIO()
    csv.writer(examples).writerows(
        [*row, cell] for row, cell in zip(rows, ["Abbreviations", *cells], strict=True)
    )
    files = FILES | {
        "metadata.json": json.dumps(metadata).encode(),
        "examples.csv": examples.getvalue().encode(),
        **(tables or {}),
    }
    report = toy.upload_files(project, {f"story/{name}": files[name] for name in files})
    assert report.error_messages == []
    return report.files[0]


def get_meanings(project):
    analysis = get_snapshot(project).analysis
    keys = [text.key for text in analysis.counted_corpus.texts]
    declarations = load_corpus_declarations(analysis.imported_corpus, keys)
    return {declaration.label: declaration.meaning for declaration in declarations}


def test_label_takes_its_commonest_meaning(empty_project):
    cells = ['{"PST": "paste"}', "", '{"Q": "question", "PST": "past"}', '{"PST": "past"}']
    import_dataset(empty_project, cells)
    assert get_meanings(empty_project) == {"PST": "past", "Q": "question"}


@pytest.mark.parametrize(
    "cell", ["{", "[1]", '"Q"', '{"Q": null}', '{"Q": [1]}', '{" ": "a"}', r'{"Q": "\ud800"}']
)
def test_invalid_cell_is_skipped(empty_project, cell):
    import_dataset(empty_project, [*PAST_CELLS[:3], cell])
    assert get_meanings(empty_project) == {"PST": "past"}


@pytest.mark.parametrize(
    ("url", "content"),
    [
        ("abbreviations.csv", b"ID,Description\nPST,remote past\n"),
        ("glossabbreviations.csv", b"ID,Name\nPST,remote past\n"),
        ("abbreviations.csv", b"ID,Name,Description\n7,PST,remote past\n"),
    ],
)
def test_table_of_abbreviations_overrides_examples(empty_project, url, content):
    import_dataset(empty_project, PAST_CELLS, {url: content})
    assert get_meanings(empty_project) == {"PST": "remote past"}


def test_draft_has_meanings_of_corpus(empty_project):
    import_dataset(empty_project, ['{"PST": "remote past"}', "", "", ""])
    rows = get_snapshot(empty_project).analysis.scheme_draft.labels
    assert [row.meaning for row in rows if row.label == "PST"] == ["remote past"]


def test_abbreviations_survive_archive(empty_project, store):
    import_dataset(empty_project, PAST_CELLS)
    file = io.BytesIO()
    write_archive(empty_project, file)
    assert get_meanings(import_archive(store, "toy.zip", file)) == {"PST": "past"}


def test_source_with_no_counted_text_defines_nothing(project):
    report = import_dataset(project, PAST_CELLS)
    set_text_use(project, report.texts, TextUse.LEFT_OUT)
    assert get_meanings(project) == {}


def test_abbreviations_are_erased_with_source(project):
    report = import_dataset(project, [json.dumps({"PST": MARKER}), "", "", ""])
    assert get_meanings(project) == {"PST": MARKER}
    erase_text(project, report.texts[0], report.texts[0])
    assert (get_meanings(project), list_marked_files(project.store.directory)) == ({}, [])


def test_source_with_report_of_previous_release_is_parsed_for_abbreviations(empty_project):
    source_id = import_dataset(empty_project, PAST_CELLS).source
    with empty_project.store.begin_write() as db:
        report = json.loads(sources.get_source_row(db, source_id).report)
        del report["abbreviations"]
        sources.update_report(db, source_id, json.dumps(report))
    project_cache.evict_project(empty_project)
    assert get_meanings(empty_project) == {"PST": "past"}
