import pytest

from app.errors import UserError
from app.grammar.scheme.serialization import parse_scheme
from tests.grammar.scheme.sample_scheme import SCHEME_YAML


def test_cell_space_applies_joins_parts_and_exclusions():
    space = parse_scheme(SCHEME_YAML).cell_spaces["transitive"]
    assert set(space.cells) == {
        "actor=1SG;undergoer=3SG;tam=PRS",
        "actor=2|3SG;undergoer=1SG;tam=PRS",
        "actor=2|3SG;undergoer=3SG;tam=PRS",
        "actor=SG;undergoer=1SG;tam=PST",
        "actor=SG;undergoer=3SG;tam=PST",
        "actor=2SG;undergoer=1SG;tam=IMP",
        "actor=2SG;undergoer=3SG;tam=IMP",
        "tam=INF",
    }
    assert len(space.cells) == 8
    assert len(space.doubtful) == 3


def test_axes_have_joined_values_and_long_names():
    actor, _, tam = parse_scheme(SCHEME_YAML).cell_spaces["transitive"].axes
    assert actor.expand_value("2|3SG") == ("2SG", "3SG")
    assert actor.long_names["2|3SG"] == "you (one) or he/she/it"
    assert (tam.long_names["PST"], tam.long_names["PRS"]) == ("long ago", "present")


@pytest.mark.parametrize("size", [11, 100])
def test_class_over_cell_limit_raises_user_error(size):
    dimensions = "".join(f"  {name}: {{values: {list(range(size))}}}\n" for name in "abcde")
    with pytest.raises(UserError, match=r"“huge”.*100,000.*Take a dimension out"):
        parse_scheme(f"dimensions:\n{dimensions}classes: {{huge: {{dimensions: [a, b, c, d, e]}}}}")
