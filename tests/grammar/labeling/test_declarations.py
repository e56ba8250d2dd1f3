"""What the user says of a label constrains the draft, which works out the rest again."""

from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from app.grammar.analysis.analyzer import analyze_words
from app.grammar.labeling.models import LabelDeclaration, LabelKind
from app.grammar.scheme.serialization import parse_scheme, serialize_scheme
from tests.support.synthetic_corpora import (
    PERSONS,
    VERBS,
    DraftedCorpus,
    build_glossed_word,
    build_regular_corpus,
    expand_template,
)

TENSES = ["PST", "FUT"]


def draft_with(counts, *rows):
    return DraftedCorpus(counts, declarations=[LabelDeclaration(**row) for row in rows])


def count_cells(drafted):
    return [len(space.cells) for space in drafted.scheme.cell_spaces.values()]


@pytest.mark.parametrize(
    ("kind", "expected_lexeme", "keeps_morph"),
    [("derivation", "go+HAB", True), ("outer", "go", False), ("ignored", "go", True)],
)
def test_label_that_is_no_inflection_leaves_no_dead_cells(kind, expected_lexeme, keeps_morph):
    counts = build_regular_corpus() + expand_template("{}-{}-PST-HAB", PERSONS, VERBS)
    assert count_cells(DraftedCorpus(counts)) == [18]
    drafted = draft_with(counts, {"label": "hab", "kind": kind})
    placement = drafted["1SG-go-PST-HAB"]
    assert count_cells(drafted) == [12]
    assert (placement.lexeme, placement.cell) == (expected_lexeme, "actor=1SG;tam=PST")
    assert (placement.form != drafted["1SG-go-PST"].form) == keeps_morph


def test_known_meaning_settles_kind_and_names_value():
    counts = build_regular_corpus() + expand_template("1SG-{}-ZZ-PST", VERBS[:3])
    aspect = draft_with(counts, {"label": "ZZ", "meaning": "Imperfective aspect"})
    assert aspect.scheme.dimensions["tam"].long_names == {"ZZ.PST": "Imperfective aspect past"}
    assert aspect.rows["ZZ"].confidence == 1
    causative = draft_with(counts, {"label": "ZZ", "meaning": "каузатив"})
    assert causative["1SG-go-ZZ-PST"].lexeme == "go+ZZ"


def test_named_dimension_is_crossed():
    counts = build_regular_corpus() + expand_template("{}-{}-ZZ-{}", PERSONS, VERBS[:2], TENSES)
    drafted = draft_with(counts, {"label": "ZZ", "dimension": "politeness"})
    assert drafted["1SG-go-ZZ-PST"].cell == "actor=1SG;tam=PST;politeness=ZZ"
    assert count_cells(drafted) == [24]


def test_label_spelled_like_gender_is_kept_apart_from_person():
    counts = expand_template("{}-{}.{}", VERBS, PERSONS, ["I", "D"])
    drafted = draft_with(counts, *({"label": label, "dimension": "tam"} for label in "ID"))
    assert drafted["go-1SG.D"].cell == "actor=1SG;tam=D"
    assert count_cells(drafted) == [12]


def test_label_has_two_readings_by_slot():
    counts = expand_template("{}-{}-{}", ["B", "D", "J"], VERBS, ["PST", "FUT", "D"])
    drafted = draft_with(
        counts,
        {"label": "D", "dimension": "agreement"},
        {"label": "D", "slot": "suffix", "dimension": "tam", "meaning": "dependent"},
    )
    assert (drafted.rows["D"].tokens, drafted.rows["D", "suffix"].tokens) == (18, 18)
    assert count_cells(drafted) == [9]
    assert drafted["D-go-PST"].cell == "gender=D;tam=PST"
    assert drafted["B-go-D"].cell == "gender=B;tam=D@SUFFIX"


@pytest.mark.parametrize(("label", "target"), [("ZZ", "PST"), ("ZZ", "PST.PFV"), ("QQ", "1SG")])
def test_same_as_merges_cells(label, target):
    counts = expand_template("{}-{}-{}", PERSONS, VERBS, ["PST", "PST.PFV"])
    glosses = {"ZZ": "1SG-go-{}", "QQ": "{}-go-PST"}
    counts += Counter({build_glossed_word(glosses[label].format(label)): 5})
    drafted = draft_with(counts, {"label": label, "same_as": target})
    assert drafted[glosses[label].format(label)].cell == drafted[glosses[label].format(target)].cell
    assert (drafted.rows[label].same_as, count_cells(drafted)) == (target, [12])


def test_guessed_synonym_can_be_rejected():
    counts = expand_template("{}-{}-{}", PERSONS, VERBS, ["IPFV", "PST"])
    counts += expand_template("{}-{}-IPF", PERSONS[:3], VERBS)
    assert DraftedCorpus(counts).rows["IPF"].same_as == "IPFV"
    drafted = draft_with(counts, {"label": "IPF", "same_as": "IPF"})
    assert drafted.get_dimension_values("tam") == {"IPFV", "IPF", "PST"}


def test_qualified_meanings_are_not_synonyms():
    counts = expand_template("{}-{}-{}", PERSONS, VERBS, ["ZA", "ZB"])
    drafted = draft_with(
        counts,
        {"label": "ZA", "meaning": "past (seen)"},
        {"label": "ZB", "meaning": "past (heard)"},
    )
    assert drafted.get_dimension_values("tam") == {"ZA", "ZB"}


def test_meaning_spells_out_unknown_agreement_label():
    counts = expand_template("{}-{}-{}", ["ZA", "ZB"], VERBS, TENSES)
    drafted = draft_with(
        counts,
        {"label": "ZA", "meaning": "first person singular"},
        {"label": "ZB", "meaning": "3rd person plural subject"},
    )
    assert drafted.get_dimension_values("actor") == {"1SG", "3PL"}


def test_agreement_label_with_no_meaning_is_value_of_argument():
    counts = expand_template("{}-{}-{}", ["ZA", "ZB", "ZC"], VERBS, TENSES)
    drafted = draft_with(counts, *({"label": f"Z{x}", "dimension": "agreement"} for x in "ABC"))
    assert drafted.get_dimension_values("gender") == {"CL#ZA", "CL#ZB", "CL#ZC"}


def test_declared_agreement_beside_person_is_kept_if_it_contrasts():
    counts = expand_template("{}-{}-{}", ["1SG", "2SG", "2SG.ZH", "3SG"], VERBS, TENSES)
    assert count_cells(draft_with(counts, {"label": "ZH", "dimension": "agreement"})) == [8]


@pytest.mark.parametrize(
    ("labels", "meanings"),
    [
        (["PST", "PST'"], ["recent past", "remote past"]),
        (["ZA", "ZB"], ["past stem", "past tense"]),
    ],
)
def test_labels_with_different_declared_meanings_are_not_synonyms(labels, meanings):
    counts = expand_template("{}-{}-{}", PERSONS, VERBS, [*labels, "FUT"])
    rows = ({"label": x, "meaning": y} for x, y in zip(labels, meanings, strict=True))
    assert count_cells(draft_with(counts, *rows)) == [18]


def test_meanings_declared_by_slot_are_separate_values():
    counts = expand_template("{}-{}-{}", PERSONS, VERBS, ["ZA", "FUT"])
    drafted = draft_with(
        counts + expand_template("ZA-{}-{}", PERSONS, VERBS),
        {"label": "ZA", "slot": "suffix", "meaning": "past"},
        {"label": "ZA", "slot": "prefix", "meaning": "irrealis"},
    )
    assert drafted["1SG-go-ZA"].cell != drafted["ZA-1SG-go"].cell


def test_person_declared_for_one_slot_is_agreement():
    counts = expand_template("{}-{}-{}", ["ZA", "2SG", "3SG"], VERBS, TENSES)
    row = {"label": "ZA", "slot": "prefix", "meaning": "first person singular"}
    assert draft_with(counts, row)["ZA-go-PST"].cell == "actor=1SG;tam=PST"


def test_declared_person_clitics_are_agreement_although_mobile():
    counts = expand_template("{}-{}={}", VERBS, TENSES, PERSONS)
    counts += expand_template("{}={}", ["dog", "here"], PERSONS, token_count=9, category="n")
    rows = ({"label": person, "dimension": "agreement"} for person in PERSONS)
    assert count_cells(draft_with(counts, *rows)) == [12]


def test_copula_clitic_declared_as_tam_leaves_verb_its_host():
    counts = expand_template("{}-PTCP=COP.{}.{}", VERBS, TENSES, PERSONS)
    drafted = draft_with(counts, {"label": "COP", "dimension": "tam"})
    assert set(drafted.analysis.lexemes) == set(VERBS)


def test_labels_of_named_dimension_identify_uncategorized_verbs():
    counts = expand_template("{}-{}", VERBS, ["ZA", "ZO"], category="")
    drafted = draft_with(counts, *({"label": x, "dimension": "tense"} for x in ["ZA", "ZO"]))
    assert drafted["go-ZO"].cell == "tense=ZO"


@pytest.mark.parametrize("name", ["class", "outer", "derivation"])
def test_dimension_with_reserved_name_is_crossed(name):
    counts = expand_template("{}-{}-{}{}", PERSONS, VERBS, TENSES, ["", "-ZA"])
    assert count_cells(draft_with(counts, {"label": "ZA", "dimension": name})) == [24]


def test_label_that_no_text_has_gets_row_and_changes_nothing():
    drafted = draft_with(build_regular_corpus(), {"label": "zz", "meaning": "habitual"})
    row = drafted.rows["ZZ"]
    assert (row.tokens, row.kind, row.dimension) == (0, LabelKind.INFLECTION, "tam")
    assert drafted.scheme == DraftedCorpus(build_regular_corpus()).scheme


LABELS = "1SG 3PL 3 SG PL NPL ACC2 E1S A I D M PST IMP INF NEG CAUS FOC POSS ZZ RT_EXT α again ptc"
AFFIXES = st.lists(st.sampled_from(LABELS.split()), max_size=3)
WORDS = st.builds(
    lambda prefixes, root, suffixes, joiner, category: build_glossed_word(
        "-".join([*prefixes, root]) + "".join(joiner + suffix for suffix in suffixes),
        category=category,
    ),
    AFFIXES,
    st.sampled_from(VERBS[:3]),
    AFFIXES,
    st.sampled_from("-=."),
    st.sampled_from(["v", "v", ""]),
)
DECLARATIONS = st.builds(
    LabelDeclaration,
    label=st.sampled_from(LABELS.split()),
    slot=st.sampled_from([None, None, "prefix", "suffix", "clitic", "root"]),
    kind=st.sampled_from([None, *LabelKind]),
    dimension=st.sampled_from(["", "", "tam", "agreement", "Gender", "voice", "object", "outer"]),
    meaning=st.sampled_from(["", "past", "possessor", "second person dual", "copula", "a b"]),
    same_as=st.sampled_from(["", "", "", "XX", "PST.ZZ", "1SG.A", *LABELS.split()]),
)


@settings(max_examples=120, deadline=None, derandomize=True)
@given(st.dictionaries(WORDS, st.integers(1, 6), max_size=20), st.lists(DECLARATIONS, max_size=6))
def test_arbitrary_declarations_yield_valid_scheme_and_row_for_each(counts, declarations):
    drafted = DraftedCorpus(counts, declarations=declarations)
    assert analyze_words(counts, parse_scheme(serialize_scheme(drafted.scheme))) == drafted.analysis
    assert {item.key for item in declarations} <= {row.key for row in drafted.draft.labels}
    for placement in drafted.analysis.placements.values():
        space = drafted.scheme.cell_spaces.get(placement.verb_class)
        assert placement.reason or placement.cell in (*space.cells, *space.doubtful)
