"""A corpus's own ways of writing labels are read with no settings."""

from collections import Counter

import pytest

from app.corpus.models import Morph, Word
from app.grammar.glossing.inventory import find_label_meanings, find_meaning
from tests.support.synthetic_corpora import (
    PERSONS,
    VERBS,
    DraftedCorpus,
    build_regular_corpus,
    expand_template,
)

TENSES = ["PST", "FUT"]


@pytest.mark.parametrize(
    ("markers", "expected_values"),
    [
        (["E1S", "E2S", "E1P", "E3S"], {"1SG", "2SG", "1PL", "3SG"}),
        (["1S", "2S", "3.S", "12", "3PL"], {"1SG", "2SG", "3SG", "1PL.INCL", "3PL"}),
        (["1ЕД", "3ЕД", "3МН"], {"1SG", "3SG", "3PL"}),
    ],
)
def test_regional_agreement_notation_is_read(markers, expected_values):
    drafted = DraftedCorpus(expand_template("{}-{}-{}", markers, VERBS, TENSES))
    assert drafted.get_dimension_values("actor") == expected_values
    assert list(drafted.scheme.dimensions) == ["actor", "tam"]


def test_numbered_case_is_no_object():
    counts = build_regular_corpus() + expand_template("{}-NMLZ-{}", VERBS, ["ACC2", "LOC"])
    counts += expand_template(
        "{}-{}", ["dog", "tree"], ["ACC2", "LOC"], token_count=9, category="n"
    )
    drafted = DraftedCorpus(counts)
    assert "undergoer" not in drafted.scheme.dimensions
    assert drafted["go-NMLZ-ACC2"].cell == drafted["go-NMLZ-LOC"].cell == "tam=NMLZ"


def test_unknown_lowercase_label_is_no_root():
    words = [
        Word(prefix + verb, (Morph(prefix, label), Morph(verb, verb)), category="v")
        for prefix, label in [("ta", "ptc"), ("mo", "ipf"), ("ki", "dcl"), ("su", "pst")]
        for verb in VERBS
    ]
    drafted = DraftedCorpus(Counter(words))
    assert set(drafted.analysis.lexemes) == set(VERBS)
    assert drafted.get_dimension_values("tam") == {"PTC", "IPF", "DCL", "PST"}


def test_tense_joined_to_gloss_by_underscore_is_no_separate_verb():
    drafted = DraftedCorpus(expand_template("{}{}", VERBS, ["", "_past", "_future"]))
    assert set(drafted.analysis.lexemes) == set(VERBS)
    assert drafted["go_past"].cell == "tam=PAST"


def test_tense_name_is_label_if_corpus_has_no_other_for_it():
    drafted = DraftedCorpus(expand_template("{}-{}{}", PERSONS, VERBS, ["", "_past"]))
    assert drafted["1SG-go_past"].cell == "actor=1SG;tam=PAST"


def test_non_plural_is_singular_in_language_with_no_dual():
    drafted = DraftedCorpus(expand_template("{}-{}-{}-PST", "123", VERBS, ["NPL", "PL"]))
    assert drafted.get_dimension_values("actor") == set(PERSONS)


def test_ordinary_words_of_root_gloss_are_no_labels():
    verbs = ["go.past", "walk.past", "run.past", "go.up", "climb.up", "get.up"]
    drafted = DraftedCorpus(expand_template("{}-{}-{}", PERSONS, verbs, TENSES))
    assert len(drafted.analysis.lexemes) == len(verbs)


def test_label_with_underscore_is_one_row():
    drafted = DraftedCorpus(expand_template("{}-RT_EXT-{}-{}", PERSONS, VERBS, TENSES))
    assert drafted.rows["RT_EXT"].tokens == 72
    assert "RT" not in drafted.rows


def test_tensed_copula_clitic_is_verb_and_its_host_is_outer():
    hosts = {"ka": "this", "mi": "which", "su": "here"}
    words = [
        Word(host + copula, (Morph(host, gloss), Morph(f"={copula}", f"COP.{tense}.SG")))
        for host, gloss in hosts.items()
        for copula, tense in [("dan", "PRS"), ("daya", "PST")]
    ]
    drafted = DraftedCorpus(Counter(words))
    assert list(drafted.analysis.lexemes) == ["COP"]
    assert {placement.form for placement in drafted.analysis.placements.values()} == {"dan", "daya"}


@pytest.mark.parametrize(
    ("label", "name"),
    [("BEN", "bénéfactif"), ("DISTR", "distributive"), ("ПРОШ", "pasado"), ("CLF", "classifier")],
)
def test_inventory_gives_label_and_its_foreign_name_one_meaning(label, name):
    assert find_label_meanings(label)[0] is find_meaning(name)


def test_inventory_has_every_label_of_leipzig_list():
    labels = """1 2 3 A ABL ABS ACC ADJ ADV AGR ALL ANTIP APPL ART AUX BEN CAUS CLF COM COMP COMPL
        COND COP CVB DAT DECL DEF DEM DET DIST DISTR DU DUR ERG EXCL F FOC FUT GEN IMP INCL IND INDF
        INF INS INTR IPFV IRR LOC M N NEG NMLZ NOM OBJ OBL P PASS PFV PL POSS PRED PRF PRS PROG PROH
        PROX PST PTCP PURP Q QUOT RECP REFL REL RES S SBJ SBJV SG TOP TR VOC"""
    assert [label for label in labels.split() if not find_label_meanings(label)] == []
