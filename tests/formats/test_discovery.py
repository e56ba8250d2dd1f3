import zipfile

import pytest

from app.formats import zip_reader
from app.formats.discovery import (
    SourceCandidate,
    discover_local_sources,
    discover_uploaded_sources,
)
from tests.support.file_builders import build_zip

CONTENT = b"ibo takinra"


def get_outcomes(results):
    """Map each file name in `results` to "explicit", "implicit", "skipped" or "error"."""
    outcomes = {}
    for result in results:
        if isinstance(result, SourceCandidate):
            outcomes[result.source.name] = "explicit" if result.is_explicit else "implicit"
        else:
            outcomes[result.name] = "error" if result.is_error else "skipped"
    return outcomes


def test_directory_skips_documentation_media_and_settings(tmp_path):
    ignored_names = [
        "README.txt",
        "SOURCE.txt",
        "LICENSE",
        "a.wav",
        "a.pfsx",
        ".DS_Store",
        "~$a.xlsx",
    ]
    for name in ["story.txt", *ignored_names]:
        (tmp_path / name).write_bytes(CONTENT)
    expected = {"story.txt": "implicit"} | dict.fromkeys(ignored_names, "skipped")
    assert get_outcomes(discover_local_sources([tmp_path])) == expected


def test_explicit_media_file_or_missing_path_is_an_error(tmp_path):
    assert get_outcomes(discover_uploaded_sources([("a.txt", CONTENT), ("a.wav", CONTENT)])) == {
        "a.txt": "explicit",
        "a.wav": "error",
    }
    assert get_outcomes(discover_local_sources([tmp_path / "absent.eaf"])) == {
        "absent.eaf": "error"
    }


def test_duplicate_file_names_get_shortest_unique_path():
    files = [(name, CONTENT) for name in ("all/2020/a.txt", "all\\2021\\a.txt", "all/2021/b.txt")]
    assert set(get_outcomes(discover_uploaded_sources(files))) == {
        "2020/a.txt",
        "2021/a.txt",
        "b.txt",
    }


def test_zip_members_are_never_written_to_disk(tmp_path, monkeypatch):
    (working_directory := tmp_path / "working_directory").mkdir()
    monkeypatch.chdir(working_directory)
    content = build_zip(
        {"../a.txt": CONTENT, "__MACOSX/._a.txt": CONTENT, "in.zip": build_zip({"b": CONTENT})}
    )
    results = get_outcomes(discover_uploaded_sources([("all.zip", content)]))
    assert results == {"a.txt": "implicit", "._a.txt": "skipped", "in.zip": "error"}
    assert list(tmp_path.rglob("*")) == [working_directory]


def test_zip_containing_workbook_is_not_detected_as_workbook():
    workbook = build_zip({"[Content_Types].xml": "", "xl/workbook.xml": ""})
    results = list(
        discover_uploaded_sources([("all", build_zip({"a.xlsx": workbook}, zipfile.ZIP_STORED))])
    )
    assert [item.source.content for item in results] == [workbook]


def test_project_archive_is_rejected():
    (skipped_file,) = discover_uploaded_sources(
        [("all.zip", build_zip({"paraquest-project.json": "{}", "a.txt": CONTENT}))]
    )
    assert "is a project archive" in skipped_file.message


def test_corrupt_zip_does_not_affect_other_files():
    results = discover_uploaded_sources(
        [("all.zip", build_zip({"a.txt": CONTENT})[:-30]), ("b.txt", CONTENT)]
    )
    assert get_outcomes(results) == {"all.zip": "error", "b.txt": "explicit"}


def test_oversized_file_is_rejected(tmp_path):
    with (tmp_path / "huge.eaf").open("wb") as file:
        file.truncate(201_000_000)
    (skipped_file,) = discover_local_sources([tmp_path])
    assert skipped_file.is_error
    assert "201 MB, and the limit for one file is 200 MB" in skipped_file.message


def test_zip_with_too_many_members_is_rejected():
    (skipped_file,) = discover_uploaded_sources(
        [("all.zip", build_zip({f"{i}.txt": "" for i in range(5001)}))]
    )
    assert "5,001 files" in skipped_file.message


@pytest.mark.parametrize(("size_bytes", "expected_outcome"), [(100, "implicit"), (101, "error")])
def test_zip_over_unpacked_size_limit_is_rejected(monkeypatch, size_bytes, expected_outcome):
    monkeypatch.setattr(zip_reader, "MAX_UNPACKED_BYTES", 100)
    content = build_zip({"a.txt": "a" * size_bytes})
    outcomes = get_outcomes(discover_uploaded_sources([("all.zip", content)]))
    assert list(outcomes.values()) == [expected_outcome]
