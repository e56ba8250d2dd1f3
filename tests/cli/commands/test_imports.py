import json

from tests.support import toy
from tests.support.cli_runner import run_cli


def test_import_prints_counts_when_one_file_fails(tmp_path):
    directory = tmp_path / "texts"
    directory.mkdir()
    (directory / "story.eaf").write_bytes(toy.build_eaf(toy.STORY_SENTENCES))
    (directory / "cut.eaf").write_bytes(toy.build_eaf(toy.SONG_SENTENCES)[:700])
    (directory / "other.wav").write_bytes(b"RIFF")
    result = run_cli("import", "new", directory, "--json", check=False)
    report = json.loads(result.stdout)
    assert result.returncode == 1
    assert [report[key] for key in ("texts", "units", "words", "verb_tokens")] == [1, 8, 16, 8]
    assert report["placed"] + report["set_aside"] + report["unplaced"] == 8
    assert "cut.eaf" in report["errors"][0] and "other.wav" in report["warnings"][0]


def test_reference_warns_when_it_reclassifies_a_text(project, tmp_path):
    (tmp_path / "story.eaf").write_bytes(toy.build_eaf(toy.STORY_SENTENCES))
    result = run_cli("reference", "toy", tmp_path / "story.eaf")
    assert "story.eaf was natural speech, and is now" in result.stderr
