import pytest

from app.grammar.scheme.cells import ParadigmAxis, parse_cell
from app.reports.cell_labels import build_cell_labels

AXES = (
    ParadigmAxis("tam", ("PST", "unmarked")),
    ParadigmAxis("actor", ("1SG", "3SG"), is_argument=True),
    ParadigmAxis("gender", ("M", "F", "unmarked"), is_argument=True),
    ParadigmAxis("undergoer", ("1SG", "3PL"), is_argument=True),
)


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        ("tam=PST;actor=1SG;undergoer=3PL", "1SG > 3PL · PST"),
        ("actor=3SG;gender=F", "3SG · F"),
        ("tam=unmarked;actor=3SG;gender=unmarked", "3SG"),
        ("tam=PST;actor=unmarked", "PST"),
        ("tam=unmarked", "unmarked"),
    ],
)
def test_labels_list_participants_first_and_omit_unmarked_values(cell, expected):
    labels = build_cell_labels(parse_cell(cell), AXES)
    assert "".join(label.separator + label.value for label in labels) == expected
