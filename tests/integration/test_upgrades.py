"""A new version of Paraquest opens a data directory that an older version wrote."""

import pytest

from app.events.lexemes import LexemeEditEvent
from app.events.log import append_event, load_event_log
from app.grammar.induction import pipeline
from app.grammar.lexicon.operations import RenameLexemeOperation
from app.services.editing.review import dismiss_orphaned_event, list_orphaned_events
from app.services.elicitation.candidates import ELICITATION_SAMPLE_JOB
from app.services.models.predictions import get_model_status
from app.services.models.training import QUICK_MODEL_JOB
from app.services.projects import find_project, open_store
from app.state import analysis, results
from app.state.snapshot import get_snapshot
from tests.support import toy


@pytest.fixture
def upgrader(monkeypatch):
    """A function that changes the application version, and returns the reopened project."""

    def reopen_project():
        monkeypatch.setattr(results, "APP_VERSION", "next")
        return find_project(open_store(), "toy")

    return reopen_project


def test_upgrade_reruns_model_jobs_once(project, upgrader):
    job_specs = QUICK_MODEL_JOB, ELICITATION_SAMPLE_JOB
    toy.run_jobs(project, job_specs)
    upgraded_project = upgrader()
    assert get_model_status(get_snapshot(upgraded_project)).serving is None
    assert toy.run_jobs(upgraded_project, job_specs) == [spec.label for spec in job_specs]
    assert toy.run_jobs(upgraded_project, job_specs) == []
    assert len(list(upgraded_project.directory.glob("*.safetensors"))) == 1


def test_upgrade_recomputes_draft_scheme(empty_project, upgrader, monkeypatch):
    toy.upload_files(empty_project, {"story.eaf": toy.build_eaf(toy.STORY_SENTENCES)})
    old_analysis = get_snapshot(empty_project).analysis
    empty_draft = pipeline.induce_scheme({}, None)
    monkeypatch.setattr(analysis, "induce_scheme", lambda *_: empty_draft)
    new_analysis = get_snapshot(upgrader()).analysis
    assert (len(old_analysis.verb_tokens), len(new_analysis.verb_tokens)) == (8, 0)
    assert new_analysis.fingerprint != old_analysis.fingerprint


def test_upgrade_preserves_events_and_dismissals(project, upgrader):
    append_event(
        project, LexemeEditEvent(edit=RenameLexemeOperation(lexeme="no such verb", name="other"))
    )
    (orphaned_event,) = list_orphaned_events(get_snapshot(project))
    dismiss_orphaned_event(get_snapshot(project), orphaned_event.key)
    upgraded_project = upgrader()
    assert load_event_log(upgraded_project).rows == load_event_log(project).rows
    assert list_orphaned_events(get_snapshot(upgraded_project)) == []
