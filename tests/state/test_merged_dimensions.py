"""Evidence and long names in a dimension whose values are pairs."""

import pytest

from app.grammar.scheme.operations.dimension_merge import MergeDimensionsOperation
from tests.state.evidence import POLARITY_YAML, add_evidence, locate_evidence
from tests.support.editing_actions import change_scheme, get_scheme, submit_dimension_form

MERGE = MergeDimensionsOperation(first="tam", second="polarity")


@pytest.mark.parametrize("is_answered_first", [True, False])
@pytest.mark.parametrize(
    "renames", [{"PST.NEG": "FUT"}, {"FUT": "PST", "PST.NEG": "PST"}], ids=["two", "three"]
)
def test_evidence_stays_when_other_pairs_with_its_parts_are_merged(
    project, renames, is_answered_first
):
    change_scheme(project, yaml=POLARITY_YAML)
    if is_answered_first:
        add_evidence(project, cell="subject=3SG;tam=FUT;polarity=NEG")
    change_scheme(project, MERGE)
    if not is_answered_first:
        add_evidence(project, cell="subject=3SG;tam=FUT.NEG")
    submit_dimension_form(project, "tam", renames=renames)
    assert locate_evidence(project) == [("go", "plain", "subject=3SG;tam=FUT.NEG")]


def test_merge_keeps_long_names(project):
    change_scheme(project, yaml=POLARITY_YAML)
    submit_dimension_form(project, "tam", long_names={"PST": "hesternal"})
    change_scheme(project, MERGE)
    assert get_scheme(project).dimensions["tam"].long_names == {
        "PST": "hesternal",
        "PST.NEG": "hesternal negative",
    }
