"""Puts an answer and a correction in one cell of the toy project, and finds them again."""

from app.services.editing.review import list_orphaned_events
from app.services.queries.examples import TokenPosition
from app.state.snapshot import get_snapshot
from tests.support import toy
from tests.support.editing_actions import answer_cell, get_scheme, locate_form, place_token

CELL = "subject=3SG;tam=FUT"
POLARITY_YAML = toy.SCHEME_YAML.replace("classes:", "  polarity: {values: [AFF, NEG]}\nclasses:")
POLARITY_YAML = POLARITY_YAML.replace("tam]}", "tam, polarity], absent: {polarity: AFF}}")


def add_evidence(project, lexeme="go", cell=CELL):
    """Put one answer and one corrected token in `cell`."""
    (verb_class,) = get_scheme(project).classes
    place_token(project, TokenPosition("story.eaf", 0, 0), lexeme, verb_class, cell, "placed")
    answer_cell(project, lexeme, verb_class, cell, "answered")


def locate_evidence(project):
    """Return the locations of what `add_evidence` added, which must be the same for both."""
    assert locate_form(project, "placed") == locate_form(project, "answered")
    return locate_form(project, "answered")


def list_orphaned_ids(project):
    return [event.id for event in list_orphaned_events(get_snapshot(project))]
