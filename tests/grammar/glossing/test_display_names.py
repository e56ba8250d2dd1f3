import pytest

from app.grammar.glossing.display_names import format_long_name


@pytest.mark.parametrize(
    ("value", "roles", "expected_name"),
    [
        ("2DU", ["A"], "you two"),
        ("1DU.INCL", ["A"], "we two (with you)"),
        ("3SG.F", ["P"], "her"),
        ("2SG.F", ["S"], "you (one, feminine)"),
        ("II.PL", ["prefix"], "gender II plural"),
        ("RMPST", [], "remote past"),
        ("VENT", [], "towards the speaker"),
        ("XYZ.PST", [], "XYZ past"),
    ],
)
def test_standard_value_has_english_long_name(value, roles, expected_name):
    assert format_long_name(value, roles) == expected_name
