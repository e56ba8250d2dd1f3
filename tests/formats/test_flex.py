from unicodedata import normalize

import pytest

from app.corpus.models import Morph
from app.formats.base import FieldRole
from tests.support.file_builders import list_interlinear_lines, list_units, list_words, read_content


def build_item(item_type, text, lang="en", attributes=""):
    return f'<item type="{item_type}" lang="{lang}" {attributes}>{text}</item>'


def build_morph(form, gloss, *items, morph_type="stem"):
    children = build_item("txt", form) + build_item("gls", gloss) + "".join(items)
    return f'<morph type="{morph_type}">{children}</morph>'


def build_word(form, *morphs, items="", attributes=""):
    morphemes = f"<morphemes {attributes}>{''.join(morphs)}</morphemes>"
    return f"<word>{build_item('txt', form)}{items}{morphemes}</word>"


def build_text(*words, title="Story", tag="phrase", attributes=""):
    translation = build_item("gls", "It went.")
    phrase = f"<{tag} {attributes}><words>{''.join(words)}</words>{translation}</{tag}>"
    paragraphs = f"<paragraphs><paragraph><phrases>{phrase}</phrases></paragraph></paragraphs>"
    return f"<interlinear-text>{build_item('title', title)}{paragraphs}</interlinear-text>"


def read_flex(*texts, **options):
    return read_content(f"<document>{''.join(texts)}</document>", "export.xml", **options)


GO_WORD = build_word("kin", build_morph("kin", "go"))


@pytest.mark.parametrize(
    "guessed_word",
    [
        build_word(
            "ibo",
            build_morph("ibo", "tree"),
            attributes='analysisStatus="guessByStatisticalAnalysis"',
        ),
        build_word(
            "ibo",
            build_morph("ibo", "tree", build_item("msa", "n", attributes='analysisStatus="guess"')),
        ),
        build_word(
            "ibo",
            items=build_item("gls", "tree", attributes='analysisStatus="guessByHumanApproved"'),
        ),
    ],
)
def test_unapproved_guess_leaves_word_unglossed(guessed_word):
    result = read_flex(build_text(guessed_word, GO_WORD))
    assert list_interlinear_lines(result) == [[("ibo", "ibo", ""), ("kin", "kin", "go")]]
    assert "guesses" in result.warnings[0]


def test_legacy_export_with_word_element_as_phrase_is_read():
    result = read_flex(build_text(GO_WORD, tag="word"))
    assert list_interlinear_lines(result) == [[("kin", "kin", "go")]]
    assert list_units(result)[0].translation == "It went."


def test_duplicate_titles_are_numbered():
    result = read_flex(build_text(GO_WORD), build_text(GO_WORD), build_text(GO_WORD, title=""))
    assert [text.title for text in result.texts] == ["Story", "Story (2)", "export"]


def test_lemma_includes_homograph_number_and_gloss_includes_suffix():
    items = (
        build_item("cf", "kin"),
        build_item("hn", "2"),
        build_item("glsAppend", ".PST"),
        build_item("msa", "v"),
    )
    assert list_words(read_flex(build_text(build_word("kan", build_morph("kan", "go", *items)))))[
        0
    ].morphs == (Morph("kan", "go.PST", "v", "kin2"),)


def test_morph_type_determines_boundary_symbol():
    morphs = (
        build_morph("ta", "3SG", morph_type="prefix"),
        build_morph("*kin", "go"),
        build_morph("-um-", "PL", morph_type="infix"),
    )
    forms = [
        morph.form
        for morph in list_words(read_flex(build_text(build_word("takumin", *morphs))))[0].morphs
    ]
    assert forms == ["ta-", "kin", "<um>"]


def test_runs_are_joined_in_nfc_and_punctuation_is_not_a_word():
    runs = normalize("NFD", "<run>mä</run><run>na</run>")
    result = read_flex(
        build_text(build_word(runs), f"<word>{build_item('punct', ',')}</word>", GO_WORD)
    )
    assert [word.form for word in list_words(result)] == ["mäna", "kin"]
    assert list_units(result)[0].transcription == "mäna, kin"


def test_gloss_language_defaults_to_english_and_can_be_overridden():
    bilingual_text = build_text(
        build_word("kin", build_morph("kin", "go", build_item("gls", "ir", "es")))
    )
    assert list_words(read_flex(bilingual_text))[0].gloss_line == "go"
    assert (
        list_words(read_flex(bilingual_text, roles={"morph-gls-es": FieldRole.GLOSS}))[0].gloss_line
        == "ir"
    )


def test_word_gloss_is_read_in_addition_to_morph_glosses():
    items = build_item("gls", "3s.go.ind") + build_item("pos", "v")
    word = list_words(
        read_flex(build_text(build_word("kin", build_morph("kin", "go"), items=items)))
    )[0]
    assert (word.gloss, word.category, word.morphs[0].gloss) == ("3s.go.ind", "v", "go")


def test_phrase_speaker_and_timestamps_are_read():
    attributes = 'speaker="Ana" begin-time-offset="10" end-time-offset="90"'
    unit = list_units(read_flex(build_text(GO_WORD, attributes=attributes)))[0]
    assert (unit.speaker, unit.start_ms, unit.end_ms) == ("Ana", 10, 90)
