import pytest

from app.formats.base import FieldRole
from app.formats.interlinear.alignment import parse_interlinear_lines
from app.grammar.glossing.segments import get_word_category


@pytest.mark.parametrize(
    ("categories", "expected_categories"),
    [
        ("n.\tn. cl.\tpro\tvi.\tadv.", ["n.", "vi.", "adv."]),
        ("n post pro vi adv", ["n", "vi", "adv"]),
        ("n.\tn. cl.\tvi.\tadv.", ["n.", "vi.", "adv."]),
        ("n.\tn.\tn. cl.\tvi.\tv. cl.\tadv.", ["", "vi.", "adv."]),
        ("n.\tpost\tvi.\tadv.", ["", "", ""]),
        ("n.\tvi.\tadv.", ["n.", "vi.", "adv."]),
    ],
)
def test_category_entries_of_clitics_do_not_shift_later_words(categories, expected_categories):
    lines = {
        FieldRole.MORPH: "ibo=me\tni=kin-ra\tharu",
        FieldRole.GLOSS: "tree=INS\t1SG=go-PST\ttoday",
        FieldRole.CATEGORY: categories,
    }
    assert list(map(get_word_category, parse_interlinear_lines(lines))) == expected_categories


def test_clitic_transcribed_as_word_is_part_of_form():
    lines = {
        FieldRole.TRANSCRIPTION: "O ingoll takinra.",
        FieldRole.MORPH: "o=ingoll ta-kin-ra",
        FieldRole.GLOSS: "dog=SIM 3SG-go-PST",
    }
    assert [word.form for word in parse_interlinear_lines(lines)] == ["oingoll", "takinra"]
