import pytest

from app.errors import NotFoundError
from app.formats.discovery import discover_local_sources
from app.services.imports.importer import import_files
from app.services.imports.recordings import find_recording_file
from tests.support import toy
from tests.support.file_builders import EafBuilder, build_zip

STORY_EAF, SONG_EAF = toy.build_eaf(toy.STORY_SENTENCES), toy.build_eaf(toy.SONG_SENTENCES)


def read_recording(project, key):
    return find_recording_file(project, key)[0].read_bytes()


def test_audio_beside_text_in_directory_is_attached_and_not_replaced(empty_project, tmp_path):
    (directory := tmp_path / "session").mkdir()
    for name, content in {"A.WAV": b"audio", "a.eaf": STORY_EAF, "a.mp4": b"video"}.items():
        (directory / name).write_bytes(content)
    report = import_files(empty_project, discover_local_sources([directory]))
    assert [file.outcome for file in report.files] == ["added", "added", "passed over"]
    (file_report,) = toy.upload_files(empty_project, {"a.wav": b"other"}).files
    assert "keeps its recording A.WAV" in file_report.message
    assert read_recording(empty_project, "a.eaf") == b"audio"


def test_recording_is_attached_to_text_that_was_imported_earlier(project):
    assert not toy.upload_files(project, {"story.mp3": b"audio"}).error_messages
    assert read_recording(project, "story.eaf") == b"audio"


def test_recording_that_elan_file_names_is_attached_from_zip(empty_project):
    builder = EafBuilder('<MEDIA_DESCRIPTOR MEDIA_URL="file:///C:/data/take%201.wav"/>')
    eaf = str(builder.add_root_tier("tx", ["ibo takinra"]))
    toy.upload_files(empty_project, {"a.zip": build_zip({"a.eaf": eaf, "take 1.wav": "audio"})})
    assert read_recording(empty_project, "a.eaf") == b"audio"


def test_directory_distinguishes_recordings_with_same_name(empty_project):
    files = {"x/a.eaf": STORY_EAF, "y/a.eaf": SONG_EAF, "x/a.wav": b"x", "y/a.wav": b"y"}
    keys = [key for file in toy.upload_files(empty_project, files).files for key in file.texts]
    assert [read_recording(empty_project, key) for key in keys] == [b"x", b"y"]


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"a.eaf": STORY_EAF, "b.wav": b"b"}, "no text has its name"),
        ({"a.eaf": STORY_EAF, "a.wav": b""}, "without its content"),
        ({"x/a.eaf": STORY_EAF, "y/a.eaf": SONG_EAF, "a.wav": b"a"}, "several texts"),
        ({"a.eaf": STORY_EAF, "x/a.wav": b"x", "y/a.wav": b"y"}, "several recordings"),
    ],
)
def test_unmatched_or_ambiguous_recording_is_reported(empty_project, files, cause):
    report = toy.upload_files(empty_project, files)
    assert cause in report.files[-1].message
    with pytest.raises(NotFoundError):
        read_recording(empty_project, report.files[0].texts[0])
