"""Outer material is cut from the edges of a word only, and a root is never cut."""

from collections import Counter
from pathlib import Path

import pytest
from hypothesis import given, seed
from hypothesis import strategies as st

from app.corpus.models import Morph, Text, Unit, Word
from app.formats.elan.writer import write_elan
from app.grammar.analysis.analyzer import analyze_words
from app.grammar.glossing.surface_forms import extract_surface_form
from app.grammar.scheme.components import LabelLists
from benchmarks.support.corpora import count_words, iter_texts
from tests.support import toy
from tests.support.synthetic_corpora import (
    VERBS,
    DraftedCorpus,
    build_glossed_word,
    build_regular_corpus,
    expand_template,
)

FIXTURE_DIRECTORY = Path(__file__).parents[2] / "fixtures" / "outer_material"


def draft_fixture(name):
    return DraftedCorpus(count_words(iter_texts(FIXTURE_DIRECTORY / name)))


def analyze_with_outer_labels(drafted, *labels):
    """Return the placements by gloss line, under the draft with `labels` as its outer labels."""
    scheme = drafted.scheme.model_copy(update={"labels": LabelLists(outer=labels)})
    placements = analyze_words(drafted.counts, scheme).placements
    return {word.gloss_line: placement for word, placement in placements.items()}


def build_untagged_word(morph_line, gloss_line):
    """Build a word as plain text gives it: with no boundary symbols and no parts of speech."""
    morphs = map(Morph, morph_line.split("-"), gloss_line.split("-"), strict=True)
    return Word(morph_line.replace("-", ""), tuple(morphs))


def test_label_that_often_stands_inside_inflection_is_not_outer():
    drafted = draft_fixture("outer-inside-word.txt")
    assert drafted.scheme.labels.outer == ()
    assert drafted["3SG-run=FOC-PST"].form == "nipaldoeku"
    assert drafted["1SG-sing=FOC-FUT"].form == "motimdoasa"
    assert drafted.count_tokens(lambda _, placement: bool(placement.cell)) == 21
    assert len(drafted.get_cell_space("3SG-run-PST").cells) == 6


def test_label_that_seldom_stands_inside_inflection_is_cut_at_edge_only():
    counts = build_regular_corpus() + expand_template("1SG-{}-PST=FOC", VERBS)
    inner_word = build_glossed_word("3SG-go=FOC-PST")
    drafted = DraftedCorpus(counts + Counter([inner_word]))
    assert drafted["1SG-go-PST=FOC"].form == drafted["1SG-go-PST"].form
    assert drafted["3SG-go=FOC-PST"].form == inner_word.form


def test_handwritten_outer_label_is_cut_at_edge_only():
    placements = analyze_with_outer_labels(draft_fixture("outer-inside-word.txt"), "FOC")
    assert placements["3SG-run=FOC-PST"].form == "nipaldoeku"
    assert placements["2SG-sleep-PST=FOC"].form == "kuheseku"


def test_incorporated_noun_and_its_nominalizer_are_part_of_stem():
    drafted = draft_fixture("incorporation-cut.txt")
    placement = drafted["FUT-3SG-fish-NMLZ-pick.up"]
    assert (placement.form, placement.lexeme, placement.stem, placement.cell) == (
        "sinisoltekor",
        "fish+pick_up",
        "soltekor",
        "actor=3SG;tam=FUT",
    )
    assert drafted["PST-1SG-wood-NMLZ-throw"].form == "kamodurtebes"
    assert drafted.get_dimension_values("tam") == {"PST", "FUT"}


def test_root_after_case_of_verbal_noun_is_not_cut():
    word = build_untagged_word("si-ni-sol-te-ma-kor", "FUT-3SG-fish-NMLZ-LOC-pick.up")
    drafted = DraftedCorpus(draft_fixture("incorporation-cut.txt").counts + Counter([word]))
    placement = analyze_with_outer_labels(drafted, "LOC")[word.gloss_line]
    assert (placement.form, placement.lexeme) == ("sinisoltemakor", "fish+pick_up")


def test_root_of_another_verb_is_not_cut_even_if_listed_as_outer():
    word = build_untagged_word("ni-pal-eku-tim", "3SG-run-PST-sing")
    drafted = DraftedCorpus(draft_fixture("outer-inside-word.txt").counts + Counter([word]))
    placement = analyze_with_outer_labels(drafted, "sing")[word.gloss_line]
    assert placement == drafted[word.gloss_line]
    assert (placement.form, placement.lexeme) == ("nipalekutim", "run+sing")


@pytest.mark.parametrize(
    ("transcribed", "morphs", "outer_mask", "expected"),
    [
        ("kama", ["ka", "=ama"], [False, True], "ka"),
        ("amak", ["ama=", "ak"], [True, False], "ak"),
        ("paldo", ["pal", "=do", "-Ø"], [False, True, False], "pal"),
        ("do", ["Ø", "=do"], [False, True], "do"),
    ],
)
def test_shared_letters_and_zero_morphs_at_edge(transcribed, morphs, outer_mask, expected):
    assert (
        extract_surface_form(transcribed, tuple(morphs), tuple(outer_mask), frozenset()) == expected
    )


@seed(1)
@given(
    st.text("aikm", min_size=1, max_size=10),
    st.lists(st.tuples(st.text("aikm", max_size=3), st.booleans()), min_size=1, max_size=6),
)
def test_form_is_nonempty_substring_for_any_morphs(transcribed, flagged_morphs):
    morphs, outer_mask = zip(*flagged_morphs, strict=True)
    form = extract_surface_form(transcribed, tuple(morphs), tuple(outer_mask), frozenset())
    assert form
    assert form in transcribed


def test_example_shows_material_cut_from_edge(project, client):
    verb = toy.build_verb("sit", "1SG", "FUT")
    word = Word("narusmudo", (*verb.morphs, Morph("=do")))
    toy.upload_files(project, {"clitic.eaf": write_elan(Text("", (Unit((word,), word.form),)))})
    query = {"lexeme": "sit", "verb_class": "plain", "cell": "subject=1SG;tam=FUT"}
    page = client.get("/p/toy/paradigm", params=query, follow_redirects=True).text
    assert ">narusmu<" in page
    assert ">narusmudo<" in page
