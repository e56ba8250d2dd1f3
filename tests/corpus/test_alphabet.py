from app.corpus.alphabet import build_letter_inventory
from app.corpus.models import Word

CYRILLIC_A_WITH_DIAERESIS = "\u04d3"


def test_homoglyphs_are_listed_only_if_both_occur():
    forms = ["mäna", f"m{CYRILLIC_A_WITH_DIAERESIS}na", "ta'", "taʼ", "ta’"]
    homoglyphs = {
        letter.text: set(letter.look_alikes)
        for letter in build_letter_inventory(map(Word, forms))
        if letter.look_alikes
    }
    assert homoglyphs["ä"] == {CYRILLIC_A_WITH_DIAERESIS}
    assert homoglyphs["'"] == {"ʼ", "’"}
    assert len(homoglyphs) == 5


def test_letter_includes_combining_marks():
    (letter,) = build_letter_inventory([Word("ɛ\u0301")] * 2)
    assert (letter.count, letter.unicode_name) == (
        2,
        "LATIN SMALL LETTER OPEN E + COMBINING ACUTE ACCENT",
    )
