"""Tests of files with one name that are a second speaker's or a second dictionary."""

import html
import re

import pytest

from app.corpus.models import Word
from app.formats.discovery import discover_local_sources
from app.services.editing.corrections import correct_tokens
from app.services.imports.importer import import_files
from app.services.imports.version_separation import keep_both_versions
from app.services.queries.examples import TokenPosition
from app.state.imported_corpus import get_imported_corpus
from app.state.snapshot import get_snapshot
from tests.services.imports.test_text_matching import build_csv, upload_file
from tests.support.cli_runner import run_cli

FIRST_LIST = build_csv(range(20))
SECOND_LIST = build_csv(range(20), differing=[3])


def get_fourth_forms(project):
    corpus = get_snapshot(project).analysis.counted_corpus
    return {text.key: corpus.vocabulary[text.word_ids[3]].form for text in corpus.texts}


def build_lexicon(*headwords):
    return "\n".join(["headword,gloss,pos", *(f"{word},go,verb" for word in headwords)]).encode()


def list_headwords(project):
    return sorted(entry.headword for entry in get_imported_corpus(project).entries)


@pytest.mark.parametrize("interface", ["page", "api", "command"])
def test_replaced_sentence_is_named_and_one_action_keeps_both_lists(
    empty_project, client, tmp_path, interface
):
    upload_file(empty_project, "list.csv", FIRST_LIST)
    files = {"files": ("list.csv", SECOND_LIST)}
    if interface == "page":
        report = html.unescape(client.post("/p/toy/texts", files=files).text)
        page = client.post(re.search(r'action="([^"]*keep-both[^"]*)"', report)[1]).text
        assert "now counted beside" in page and "Keep both" not in page
    elif interface == "api":
        (file,) = client.post("/api/projects/toy/texts", files=files).json()["files"]
        (report,) = file["replacement_warnings"]
        client.post(f"/api/projects/toy/source/keep-both?id={file['source']}").raise_for_status()
    else:
        (tmp_path / "list.csv").write_bytes(SECOND_LIST)
        report = run_cli("import", "toy", tmp_path / "list.csv").stderr
        run_cli("import", "toy", tmp_path / "list.csv", "--keep-both")
    assert "‘takin3x0’ no longer counts" in report
    assert get_fourth_forms(empty_project) == {"list.csv": "takin3x0", "list.csv (2)": "takin3x0o"}


def test_keep_both_option_does_not_restore_versions_of_earlier_imports(empty_project, tmp_path):
    directory = tmp_path / "lists"
    directory.mkdir()
    for name, sentence_ids in ("old.csv", range(50, 70)), ("list.csv", range(20)):
        for differing in [], [sentence_ids[3]]:
            (directory / name).write_bytes(build_csv(sentence_ids, differing=differing))
            import_files(empty_project, discover_local_sources([directory]))
    run_cli("import", "toy", directory, "--keep-both")
    assert list(get_fourth_forms(empty_project)) == ["old.csv", "list.csv", "list.csv (2)"]


def test_separated_lists_keep_their_corrections_and_get_their_own_versions(empty_project):
    upload_file(empty_project, "list.csv", FIRST_LIST)
    changes = {TokenPosition("list.csv", 3, 0): Word("takinra", gloss="went")}
    correct_tokens(get_snapshot(empty_project), changes, "Corrected")
    source_id = upload_file(empty_project, "list.csv", SECOND_LIST).source
    for _ in range(2):
        keep_both_versions(empty_project, source_id)
    for content in FIRST_LIST, SECOND_LIST:
        assert upload_file(empty_project, "list.csv", content).outcome == "unchanged"
    report = upload_file(empty_project, "list.csv", build_csv(range(21), differing=[3]))
    assert report.texts == ("list.csv (2)",)
    assert get_fourth_forms(empty_project) == {"list.csv": "takinra", "list.csv (2)": "takin3x0o"}


@pytest.mark.parametrize(
    ("old_content", "new_content"),
    [
        (FIRST_LIST, build_csv(range(25), gloss="walk")),
        (build_csv(range(9), speaker="Ama"), build_csv(range(9), speaker="Ama", differing=[3])),
    ],
    ids=["nothing replaced", "same speaker"],
)
def test_certain_version_has_no_replacement_warning(empty_project, old_content, new_content):
    upload_file(empty_project, "list.csv", old_content)
    report = upload_file(empty_project, "list.csv", new_content)
    assert (report.outcome, report.replacement_warnings) == ("replaced", ())


@pytest.mark.parametrize(
    ("content", "headwords"), [(build_lexicon("mo", "ra"), ["mo", "ra"]), (FIRST_LIST, [])]
)
def test_other_file_with_lexicons_name_does_not_replace_it(empty_project, content, headwords):
    first_lexicon = build_lexicon("fal", "kin")
    upload_file(empty_project, "words.csv", first_lexicon)
    assert not upload_file(empty_project, "words.csv", content).replacement_warnings
    assert list_headwords(empty_project) == ["fal", "kin", *headwords]
    assert upload_file(empty_project, "words.csv", first_lexicon).outcome == "unchanged"


def test_corrected_lexicon_replaces_only_its_own_version(empty_project):
    for headwords in [("fal", "kim"), ("mo", "ra"), ("fal", "kin")]:
        report = upload_file(empty_project, "words.csv", build_lexicon(*headwords))
    assert list_headwords(empty_project) == ["fal", "kin", "mo", "ra"]
    assert "‘kim, verb, go’ no longer counts" in report.replacement_warnings[0]
    keep_both_versions(empty_project, report.source)
    assert set(list_headwords(empty_project)) == {"fal", "kim", "kin", "mo", "ra"}


def test_older_version_of_lexicon_can_be_added_again(empty_project):
    for headword in "kin", "kim", "kin":
        upload_file(empty_project, "words.csv", build_lexicon("fal", headword))
    assert list_headwords(empty_project) == ["fal", "kin"]
