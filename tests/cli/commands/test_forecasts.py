from typer.testing import CliRunner

from app.cli.application import create_cli
from app.services.demo import create_demo_project
from app.services.models.study import get_study_status
from app.state.snapshot import get_snapshot


def test_interrupted_study_is_not_left_pending(store, tmp_path, monkeypatch):
    def raise_interrupt(*_):
        raise KeyboardInterrupt

    project = create_demo_project(store, scale=0.1)
    monkeypatch.setattr("app.services.models.study.run_study", raise_interrupt)
    result = CliRunner().invoke(
        create_cli(), ["study", project.name, "--out", str(tmp_path / "study")]
    )
    assert (result.exit_code, get_study_status(get_snapshot(project)).is_pending) == (130, False)
