import pytest

from app.errors import ConflictError, NotFoundError, UserError
from app.services.projects import create_project, find_project, list_projects, set_project_deleted
from app.state.snapshot import get_snapshot


@pytest.mark.parametrize("name", ["", " ", "a/b", "a\\b", "..", "a\nb", "x" * 61, "\ud800"])
def test_invalid_name_raises_user_error(store, name):
    with pytest.raises(UserError, match="1 to 60 characters"):
        create_project(store, name)


def test_name_comparison_ignores_case_and_unicode_composition(store):
    created_project = create_project(store, "Wugé")
    assert find_project(store, "WUGE\u0301") == created_project
    with pytest.raises(ConflictError):
        create_project(store, "wugé ")


def test_deleted_project_is_restorable_after_name_reuse(project, store):
    set_project_deleted(project, True)
    with pytest.raises(NotFoundError):
        find_project(store, "toy")
    assert get_snapshot(create_project(store, "toy")).analysis.counted_corpus.texts == []
    set_project_deleted(find_project(store, "toy (2)", deleted=True), False)
    token_counts = {
        other.name: len(get_snapshot(other).analysis.verb_tokens) for other in list_projects(store)
    }
    assert token_counts == {"toy": 0, "toy (2)": 14}
