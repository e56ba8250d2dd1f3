import pytest

from app.grammar.scheme.cells import format_manual_placement, parse_manual_placement, try_parse_cell


@pytest.mark.parametrize("cell", ["", "tam=INF", "actor=2|3SG;tam=PST"])
def test_manual_placement_round_trips(cell):
    assert parse_manual_placement(format_manual_placement("middle", cell)) == ("middle", cell)


@pytest.mark.parametrize(
    ("text", "expected_by_default", "expected_with_empty_pairs"),
    [
        ("actor=1SG;tam=PST", {"actor": "1SG", "tam": "PST"}, {"actor": "1SG", "tam": "PST"}),
        ("", None, {}),
        ("tam=PST;", None, {"tam": "PST"}),
        ("tam=PST;nonsense", None, None),
    ],
)
def test_try_parse_cell_returns_none_for_malformed_text(
    text, expected_by_default, expected_with_empty_pairs
):
    assert try_parse_cell(text) == expected_by_default
    assert try_parse_cell(text, allow_empty_pairs=True) == expected_with_empty_pairs
