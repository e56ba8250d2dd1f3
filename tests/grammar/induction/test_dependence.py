"""Dimensions are crossed only if they are free of each other."""

from collections import Counter

from tests.support.synthetic_corpora import (
    PERSONS,
    VERBS,
    DraftedCorpus,
    build_regular_corpus,
    expand_template,
)

TENSES = ["PST", "FUT"]


def count_cells(drafted):
    return [len(space.cells) for space in drafted.scheme.cell_spaces.values()]


def test_direction_that_excludes_every_tense_is_part_of_tam():
    drafted = DraftedCorpus(build_regular_corpus() + expand_template("{}-{}-VEN", PERSONS, VERBS))
    assert drafted.get_dimension_values("tam") == {"PST", "FUT", "VEN"}
    assert count_cells(drafted) == [18]


def test_actor_and_undergoer_that_tense_chooses_between_are_one_dimension():
    counts = expand_template("{}-PRS-{}.A", VERBS, PERSONS)
    drafted = DraftedCorpus(counts + expand_template("{}-PST-{}.O", VERBS, PERSONS))
    assert count_cells(drafted) == [12]
    assert drafted["see-PST-1SG.O"].cell == "actor=1SG;tam=PST"


def test_gender_that_repeats_that_of_person_is_no_dimension():
    counts = expand_template("{}-PRS-{}", VERBS, ["1SG", "3SG.M", "3SG.F"])
    drafted = DraftedCorpus(counts + expand_template("{0}.PRF.{1}-3SG.{1}", VERBS, "MF"))
    assert list(drafted.scheme.dimensions) == ["actor", "tam"]
    assert drafted["go.PRF.F-3SG.F"].cell == "actor=3SG.F;tam=PRF"


def test_person_clitics_that_attach_to_any_word_are_outer():
    counts = build_regular_corpus() + expand_template("3SG-{}-PST={}.A", VERBS, PERSONS[:2])
    counts += expand_template("{}={}.A", ["dog", "here"], PERSONS, token_count=2, category="n")
    drafted = DraftedCorpus(counts)
    assert drafted["3SG-go-PST=1SG.A"] == drafted["3SG-go-PST"]
    assert count_cells(drafted) == [12]


def test_marginal_dimension_is_doubtful_and_its_tokens_are_placed():
    counts = expand_template("{}-{}-{}", PERSONS, VERBS, TENSES, token_count=5)
    drafted = DraftedCorpus(counts + expand_template("NEG-1SG-{}-PST", VERBS[:4]))
    assert count_cells(drafted) == [12]
    assert drafted["NEG-1SG-go-PST"].cell in drafted.get_cell_space("1SG-go-PST").doubtful


def test_gloss_that_omits_label_of_its_morph_is_same_value():
    counts = expand_template("{}-{}-{}", PERSONS, VERBS, ["REAL:PFV", "REAL:IPFV", "IRR"])
    drafted = DraftedCorpus(counts + expand_template("1SG-{}-PFV", VERBS[:4]))
    assert drafted["1SG-go-PFV"].cell == drafted["1SG-go-REAL:PFV"].cell
    assert count_cells(drafted) == [18]


def test_third_singular_that_is_mostly_unglossed_is_one_value():
    counts = build_regular_corpus() + expand_template("{}-{}", VERBS, TENSES, token_count=4)
    drafted = DraftedCorpus(counts + expand_template("{}-{}", ["fall", "die"], TENSES))
    assert drafted["go-PST"].cell == drafted["3SG-go-PST"].cell
    assert count_cells(drafted) == [12]


def test_small_transitive_class_has_tenses_that_chance_would_not_show():
    counts = expand_template("{}.S-{}-{}", PERSONS, VERBS[:4], ["PST", "FUT", "HAB", "COND"])
    drafted = DraftedCorpus(counts + expand_template("{}.A-hit-{}-3SG.P", PERSONS, TENSES))
    assert len(drafted.get_cell_space("1SG.A-hit-PST-3SG.P").cells) == 6 * 4


def test_actor_numbers_that_one_undergoer_joins_are_one_cell():
    counts = expand_template("{}.A-{}-{}-3SG.P", ["3SG", "3PL"], VERBS, TENSES, token_count=2)
    drafted = DraftedCorpus(counts + expand_template("3.A-{}-{}-2SG.P", VERBS, TENSES))
    assert drafted["3.A-go-PST-2SG.P"].cell == "actor=3;undergoer=2SG;tam=PST"
    assert count_cells(drafted) == [3 * 2]


def test_verbs_are_found_by_affixes_that_they_share_with_sure_ones():
    verbs = expand_template("{}{}{}", ["", "ZA-"], VERBS, ["-PST", "-FUT"], category="?")
    verbs += expand_template("ZA-{}", [*VERBS, "swim", "fly"], category="?")
    nouns = expand_template("{}{}", ["dog", "tree", "sun"], ["", "-ERG", "-LOC"], category="?")
    assert Counter(DraftedCorpus(verbs + nouns).analysis.placements.keys()) == verbs
