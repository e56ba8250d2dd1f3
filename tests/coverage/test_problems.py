from itertools import product

import pytest

from app.corpus.models import Morph, Word
from app.coverage.problems import find_problems
from app.grammar.analysis.analyzer import analyze_words
from app.grammar.induction.models import SchemeDraft
from app.grammar.labeling.models import LabelRow
from app.grammar.scheme.models import Scheme
from app.grammar.scheme.serialization import parse_scheme
from tests.support import toy

SCHEME = parse_scheme(toy.SCHEME_YAML)
VERB_COUNTS = {toy.build_verb("go", *pair): 20 for pair in product(toy.PERSONS, toy.TENSES)}
"""120 tokens, spread evenly over the cells of `SCHEME`."""
NOUN = Word("wug", (Morph("wug", "dog", "noun"),))


def list_problems(counts, scheme=SCHEME, draft=None):
    return find_problems(counts, scheme, analyze_words(counts, scheme), draft)


def list_codes(*arguments):
    return [problem.code for problem in list_problems(*arguments)]


def build_verb(*labels):
    suffixes = [Morph(f"-{label.lower()}", label) for label in labels]
    return Word("kin" + "".join(labels).lower(), (Morph("kin", "go", "verb"), *suffixes))


def build_scheme(**values_by_dimension):
    return Scheme(
        words={"categories": ["verb"]},
        dimensions={name: {"values": values} for name, values in values_by_dimension.items()},
        classes={"plain": {"dimensions": list(values_by_dimension)}},
    )


@pytest.mark.parametrize(
    "counts", [{}, {Word("wug"): 9000}, VERB_COUNTS | {NOUN: 400, Word("wug"): 9000}]
)
def test_sound_or_unglossed_corpus_has_no_problem(counts):
    assert list_problems(counts) == []


def test_few_verbs_among_glossed_words_can_be_dismissed():
    (problem,) = list_problems(VERB_COUNTS | {NOUN: 5000})
    assert (problem.code, problem.dismissible) == ("few_verbs", True)
    assert "only 120 verbs among 5,120 glossed words" in problem.message


def test_absence_of_verbs_cannot_be_dismissed():
    (problem,) = list_problems({NOUN: 3})
    assert (problem.code, problem.dismissible) == ("few_verbs", False)


def test_many_unplaced_verbs_are_reported_with_commonest_reason():
    counts = VERB_COUNTS | {toy.build_verb("go", "1SG", "ZZZ"): 70, build_verb("PST"): 10}
    (problem,) = list_problems(counts)
    assert (problem.code, problem.dismissible) == ("many_unplaced", False)
    assert problem.message.startswith("80 of 200 verb tokens")
    assert problem.message.endswith("70 of them: The scheme does not know the label ZZZ.")


def test_few_unplaced_verbs_are_no_problem():
    assert list_problems(VERB_COUNTS | {toy.build_verb("go", "1SG", "ZZZ"): 12}) == []


@pytest.mark.parametrize(
    "morphs",
    [
        (Morph("na-kinta", "1SG-go-PST", "verb"),),
        (Morph("na-", "1SG"), Morph("kin", "go.PST", "verb"), Morph("-ta")),
    ],
)
def test_morphs_without_own_glosses_are_reported(morphs):
    word = Word("nakinta", morphs)
    (problem,) = list_problems(VERB_COUNTS | {word: 60})
    assert problem.code == "unpaired_morphs"
    assert "60 of 180" in problem.message
    assert word.gloss_line in problem.message


@pytest.mark.parametrize(
    ("gloss", "is_reported"),
    [("goneIPFV", True), ("APPL1cook", True), ("go.3nsgACC", False), ("go.PST", False)],
)
def test_gloss_without_boundaries_is_reported(gloss, is_reported):
    counts = VERB_COUNTS | {Word("kinta", (Morph("kinta", gloss, "verb"),)): 25}
    assert list_codes(counts) == ["unsegmented_glosses"] * is_reported


def test_class_of_one_cell_affects_only_itself():
    (problem,) = list_problems({build_verb("PST"): 5}, build_scheme(tam=["PST"]))
    assert (problem.code, problem.dismissible) == ("single_cell_class", True)
    assert (problem.affects_class("plain"), problem.affects_class("other")) == (True, False)


def test_minor_class_of_one_cell_is_doubted_only_in_draft():
    scheme = SCHEME.model_copy(update={"classes": SCHEME.classes | {"invariable": {}}})
    counts = VERB_COUNTS | {Word("mol", (Morph("mol", "eat", "verb"),)): 40}
    assert list_codes(counts, scheme, SchemeDraft(scheme=scheme)) == ["single_cell_class"]
    assert list_codes(counts, scheme) == []


def test_dimension_that_another_predicts_is_reported():
    scheme = build_scheme(tam=["PST", "FUT", "PRS"], mood=["REAL", "IRR"])
    pairs = ("PST", "REAL"), ("PRS", "REAL"), ("FUT", "IRR")
    (problem,) = list_problems({build_verb(*pair): 100 for pair in pairs}, scheme)
    assert (problem.code, problem.verb_class) == ("dependent_dimensions", "plain")
    assert "mood largely follows from tam" in problem.message
    assert "300 tokens fill 3 of its 6 cells" in problem.message


def test_cells_that_no_pair_of_dimensions_explains_are_reported():
    values = {name: [name.upper() + letter for letter in "XYZ"] for name in ("aa", "bb", "cc")}
    # In a Latin square, every pair of dimensions is independent.
    counts = {
        build_verb(values["aa"][row], values["bb"][column], values["cc"][(row + column) % 3]): 100
        for row, column in product(range(3), repeat=2)
    }
    (problem,) = list_problems(counts, build_scheme(**values))
    assert problem.code == "sparse_class"
    assert "fill 9 of its 27 cells, where free combination would fill about 27" in problem.message


def test_class_with_more_cells_than_tokens_is_doubted_only_in_draft():
    scheme = build_scheme(tam=["PST", *map("".join, product("BCDFGHJKLMN", repeat=2))])
    counts = {build_verb("PST"): 110}
    (problem,) = list_problems(counts, scheme, SchemeDraft(scheme=scheme))
    assert problem.code == "oversized_class"
    assert "122 cells, of which the texts show 1." in problem.message
    assert list_codes(counts, scheme) == []


def test_only_frequent_unsure_labels_of_draft_are_reported():
    rows = [
        LabelRow(label="FUT", tokens=60, confidence=0.4),
        LabelRow(label="PST", tokens=60, confidence=0.99),
        LabelRow(label="ZZZ", tokens=2, confidence=0.1),
    ]
    (problem,) = list_problems(VERB_COUNTS, SCHEME, SchemeDraft(scheme=SCHEME, labels=rows))
    assert (problem.code, problem.labels) == ("unsure_labels", ("FUT",))
    assert "FUT (60 tokens)" in problem.message
