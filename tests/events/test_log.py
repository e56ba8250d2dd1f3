import pytest

from app.errors import ConflictError, NotFoundError
from app.events.log import append_event, load_event_log, set_event_undone
from app.events.settings import ModelChoiceEvent
from app.services.projects import create_project


def test_undo_restores_previous_event_and_redo_reverts_that(empty_project):
    for seed in (1, 2):
        append_event(empty_project, ModelChoiceEvent(seed=seed))
    event_id = load_event_log(empty_project).rows[-1].id
    set_event_undone(empty_project, event_id, True)
    assert load_event_log(empty_project).get_latest_event(ModelChoiceEvent).seed == 1
    set_event_undone(empty_project, event_id, False)
    assert load_event_log(empty_project).get_latest_event(ModelChoiceEvent).seed == 2


def test_outdated_expected_version_raises_conflict(empty_project):
    version = load_event_log(empty_project).compute_version(ModelChoiceEvent)
    append_event(empty_project, ModelChoiceEvent(seed=1), expected_version=version)
    with pytest.raises(ConflictError):
        append_event(empty_project, ModelChoiceEvent(seed=2), expected_version=version)
    assert load_event_log(empty_project).list_events(ModelChoiceEvent) == [ModelChoiceEvent(seed=1)]


def test_undo_rejects_event_of_another_project(store, empty_project):
    append_event(empty_project, ModelChoiceEvent(seed=1))
    with pytest.raises(NotFoundError):
        set_event_undone(
            create_project(store, "other"), load_event_log(empty_project).rows[0].id, True
        )
