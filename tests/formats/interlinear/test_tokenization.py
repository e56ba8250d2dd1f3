import pytest

from app.corpus.models import Morph, Word
from app.formats.interlinear.tokenization import normalize_word, normalize_words


@pytest.mark.parametrize(
    ("form", "gloss", "expected_form", "expected_morphs"),
    [
        ("ta-kin-∅", "3SG-go-PRS", "takin", [("ta", "3SG"), ("kin", "go"), ("∅", "PRS")]),
        ("i=kin=me", "1SG=go=Q", "ikinme", [("i=", "1SG"), ("kin", "go"), ("=me", "Q")]),
        ("ki~kin", "IPFV~go", "kikin", [("ki~", "IPFV"), ("kin", "go")]),
        ("ki~kin-ra", "go.PL-PST", "kikinra", [("ki~kin", "go.PL"), ("ra", "PST")]),
        ("k<um>in", "<PL>go", "kumin", [("kin", "go"), ("<um>", "PL")]),
        ("ta\\kin/ra", "3SG:PST\\go", "takinra", [("ta\\kin/ra", "3SG:PST\\go")]),
        ("ta--ra", "3SG--PST", "tara", [("ta", "3SG"), ("ra", "PST")]),
        ("ta-kinra", "3SG-go-PST", "takinra", [("ta-kinra", "3SG-go-PST")]),
    ],
)
def test_form_is_split_into_morphs_only_if_segment_counts_match(
    form, gloss, expected_form, expected_morphs
):
    word = normalize_word(Word(form, gloss=gloss))
    assert (word.form, [morph[:2] for morph in word.morphs]) == (expected_form, expected_morphs)


@pytest.mark.parametrize("form", ["ta'", "'ibo", "ki7n", "ta3kin21", "kiN", "#kin", "ta:kin"])
def test_characters_that_can_be_letters_are_preserved(form):
    assert normalize_word(Word(f"“{form},”")).form == form


@pytest.mark.parametrize(("morph", "form"), [("kin", "kin"), ("Kin", "Kin")])
def test_initial_capital_is_preserved_only_if_morph_has_it(morph, form):
    assert normalize_word(Word("Kin", (Morph(morph, "go"),))).form == form


@pytest.mark.parametrize("token", ["...", "/", "#", "%", "0", "∅", "(0.5)", "832", ""])
def test_punctuation_pauses_and_zeros_are_not_words(token):
    assert normalize_word(Word(token)) is None


def test_category_is_split_across_morphs_if_segment_counts_match():
    by_morph, by_word = (
        normalize_word(Word("", (Morph("kin-ra", "go-PST", category),)))
        for category in ("v-suf", "v")
    )
    assert ([morph.category for morph in by_morph.morphs], by_morph.category) == (["v", "suf"], "")
    assert ([morph.category for morph in by_word.morphs], by_word.category) == (["", ""], "v")


def test_clitics_merge_into_host_with_host_category():
    rows = [("i=", "1SG=", "PRON"), ("kin", "go", "VERB"), ("=me", "=Q", "PART")]
    (word,) = normalize_words([Word(form, (), gloss, category) for form, gloss, category in rows])
    assert (word.form, word.gloss_line, word.category, word.tokens) == (
        "ikinme",
        "1SG=go=Q",
        "VERB",
        3,
    )
