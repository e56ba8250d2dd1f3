from collections import Counter

import pytest

from app.grammar.analysis.models import PlacementStatus
from app.grammar.scheme.list_edits import apply_list_edits
from tests.support.synthetic_corpora import (
    PERSONS,
    VERBS,
    DraftedCorpus,
    build_glossed_word,
    build_regular_corpus,
    expand_template,
)


@pytest.fixture(scope="module")
def syncretic_corpus():
    counts = expand_template("{}-{}-NPST", ["1SG", "2|3SG"], VERBS, token_count=5)
    counts += expand_template("SG-{}-PST", VERBS, token_count=5) + expand_template(
        "{}-IMP.2SG", VERBS
    )
    return DraftedCorpus(
        counts + Counter([build_glossed_word("SG-go-NPST"), build_glossed_word("1SG-go-PST")])
    )


def test_joined_values_form_one_cell_in_their_tam(syncretic_corpus):
    assert set(syncretic_corpus.get_cell_space("SG-go-PST").cells) == {
        "actor=1SG;tam=NPST",
        "actor=2|3SG;tam=NPST",
        "actor=SG;tam=PST",
        "actor=2SG;tam=IMP",
    }
    assert syncretic_corpus["1SG-go-PST"].cell == "actor=SG;tam=PST"


def test_underspecified_gloss_is_unplaced_where_tam_distinguishes_values(syncretic_corpus):
    assert syncretic_corpus["SG-go-NPST"].status is PlacementStatus.UNPLACED
    assert "1SG or 2|3SG" in syncretic_corpus["SG-go-NPST"].reason


def test_missing_direction_is_neutral_but_missing_tam_is_unplaced():
    counts = build_regular_corpus() + expand_template(
        "{}-VENT-{}-{}", PERSONS, VERBS, ["PST", "FUT"]
    )
    drafted = DraftedCorpus(counts + Counter([build_glossed_word("1SG-go")]))
    assert drafted["1SG-go-PST"].cell == "actor=1SG;tam=PST;direction=neutral"
    assert drafted["1SG-go"].reason == "Its gloss gives no tam."


def test_zero_marked_subject_is_missing_third_singular():
    overt_persons = [person for person in PERSONS if person != "3SG"]
    drafted = DraftedCorpus(
        expand_template("{}-{}-PST", overt_persons, VERBS) + expand_template("{}-PST", VERBS)
    )
    assert drafted["go-PST"].cell == "actor=3SG;tam=PST"


def test_non_finite_forms_are_crossed_only_with_marked_dimensions():
    counts = build_regular_corpus() + expand_template("{}-{}-PST-NEG", PERSONS, VERBS)
    drafted = DraftedCorpus(counts + expand_template("{}-{}", VERBS, ["INF", "CVB", "CVB-NEG"]))
    cells = {cell for cell in drafted.get_cell_space("go-INF").cells if "actor" not in cell}
    assert cells == {"tam=INF", "tam=CVB;polarity=AFF", "tam=CVB;polarity=NEG"}


def test_imperative_has_no_polarity_if_prohibitive_exists():
    counts = build_regular_corpus() + expand_template("{}-{}-PST-NEG", PERSONS, VERBS)
    drafted = DraftedCorpus(counts + expand_template("{}-{}", VERBS, ["IMP", "PROH"]))
    assert [drafted[gloss].cell for gloss in ("go-IMP", "go-PROH")] == ["tam=IMP", "tam=PROH"]


def test_reflexive_cells_are_excluded():
    pairs = [
        f"{actor}>{undergoer}"
        for actor in PERSONS
        for undergoer in PERSONS
        if actor[0] != undergoer[0] or actor[0] == "3"
    ]
    drafted = DraftedCorpus(
        expand_template("{}-{}-PST", pairs, VERBS)
        + Counter([build_glossed_word("1SG>1PL-see-PST")])
    )
    assert len(drafted.get_cell_space("1SG>3SG-see-PST").cells) == 6 * 6 - 4 - 4
    assert "excludes" in drafted["1SG>1PL-see-PST"].reason


def test_value_below_min_token_count_is_doubtful():
    drafted = DraftedCorpus(
        build_regular_corpus() + Counter({build_glossed_word("1SG-go-PST.FUT"): 2})
    )
    space = drafted.get_cell_space("1SG-go-PST.FUT")
    assert drafted["1SG-go-PST.FUT"].cell in space.doubtful
    assert len(space.cells) == 12


def test_rare_values_are_not_doubtful_in_small_corpus():
    drafted = DraftedCorpus(expand_template("{}", ["1SG-go-PST", "3SG-go-FUT", "3PL-see-PST"]))
    assert len(drafted.get_cell_space("1SG-go-PST").cells) == 3 * 2


def test_unattested_expected_pair_is_doubtful_until_answered():
    verbs = [*VERBS, "run", "fly", "swim", "hop"]
    counts = expand_template("{}-{}-{}", PERSONS, verbs, ["PST", "FUT"])
    drafted = DraftedCorpus(counts + expand_template("{}-{}-OPT", PERSONS[1:], verbs))
    question = drafted.find_question("OPT", "1SG")
    included, excluded = (
        apply_list_edits(drafted.scheme, answer.edits).cell_spaces["verb"]
        for answer in question.answers
    )
    assert drafted.scheme.cell_spaces["verb"].doubtful == ("actor=1SG;tam=OPT",)
    assert (len(included.cells), len(excluded.cells), question.cells) == (18, 17, 1)
    assert included.doubtful == excluded.doubtful == ()


def test_unmarked_imperative_does_not_attest_third_person():
    persons = ["1SG", "2SG", "1PL", "2PL", "3PL"]
    counts = expand_template("{}-{}-PST", persons, VERBS) + expand_template(
        "{}-PST", VERBS, token_count=3
    )
    drafted = DraftedCorpus(
        counts + expand_template("{}-IMP", VERBS) + expand_template("2PL-{}-IMP", VERBS)
    )
    (space,) = drafted.scheme.cell_spaces.values()
    assert drafted["go-IMP"].cell in space.cells
    assert "actor=3PL;tam=IMP" in space.doubtful
