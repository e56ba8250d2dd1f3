import io
import zipfile

import pytest

from app.demo.corpus import generate_wugish_files
from app.services.models.study import STUDY_JOB
from tests.support import toy
from tests.support.cli_runner import run_cli

API = "/api/projects/toy/study"
REPORT_FILE_NAMES = {
    "report.html",
    "figure-1-corpus.csv",
    "figure-1-model.csv",
    "figures-2-and-3.csv",
    "table-1.csv",
}


@pytest.fixture
def wugish_project(empty_project):
    toy.upload_files(empty_project, dict(generate_wugish_files(scale=0.012)))
    return empty_project


def test_study_runs_once_and_is_stale_after_import(client, wugish_project):
    assert client.get(f"{API}/report.html").status_code == 404
    assert "under way" in client.post("/p/toy/study", data={"seed": 3, "verbs": ["call"]}).text
    assert toy.run_jobs(wugish_project, [STUDY_JOB]) == [STUDY_JOB.label]
    page = client.get("/p/toy/study").text
    assert "with seed 3" in page and "for want of a reference paradigm" in page
    assert (
        set(zipfile.ZipFile(io.BytesIO(client.get(f"{API}/files.zip").content)).namelist())
        == REPORT_FILE_NAMES
    )

    toy.upload_files(wugish_project, {"song.eaf": toy.build_eaf(toy.SONG_SENTENCES)})
    assert toy.run_jobs(wugish_project, [STUDY_JOB]) == []
    assert client.get(API).json()["is_behind"]


def test_stopped_study_is_not_run(client, wugish_project):
    assert client.post(API, json={}).status_code == 202
    client.delete(API)
    assert toy.run_jobs(wugish_project, [STUDY_JOB]) == []


@pytest.mark.parametrize(("options", "status"), [({"verbs": ["wug"]}, 404), ({"model": "x"}, 400)])
def test_invalid_study_options_are_rejected_before_queueing(
    client, wugish_project, options, status
):
    assert client.post(API, json=options).status_code == status
    assert not client.get(API).json()["is_pending"]


def test_study_command_writes_report_and_csv_files(wugish_project, tmp_path):
    result = run_cli("study", "toy", "--out", tmp_path / "out", "--random")
    assert result.stdout.strip() == str(tmp_path / "out" / "report.html")
    assert {path.name for path in (tmp_path / "out").iterdir()} == REPORT_FILE_NAMES
