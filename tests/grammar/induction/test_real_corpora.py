"""Scheme induction on each shared corpus. The expected values were derived from the glosses."""

import re
from functools import cache

import pytest

from app.grammar.analysis.models import PlacementStatus
from app.grammar.scheme.cells import parse_cell
from benchmarks.accuracy.scheme_induction import compute_placed_fraction
from benchmarks.support.corpora import count_words, iter_texts
from benchmarks.support.gold import DEVELOPMENT_CORPORA, load_language, score_draft
from tests.support.synthetic_corpora import DraftedCorpus


@pytest.fixture(scope="module")
def corpus_loader(shared_directory):
    paths = DEVELOPMENT_CORPORA | {"komnzo-cldf": "cldf/komnzo"}
    return cache(
        lambda name: DraftedCorpus(
            count_words(iter_texts(shared_directory / "corpora" / paths[name]))
        )
    )


def find_placements(drafted, pattern):
    """Return the placements of the words whose gloss matches `pattern`, asserting that some do."""
    matches = [
        placement
        for word, placement in drafted.analysis.placements.items()
        if re.search(pattern, word.gloss_line)
    ]
    assert matches
    return matches


def collect_values(drafted, pattern, dimension):
    return {
        parse_cell(placement.cell).get(dimension)
        for placement in find_placements(drafted, pattern)
        if placement.cell
    }


def collect_classes(drafted, pattern):
    return {
        placement.verb_class for placement in find_placements(drafted, pattern) if placement.cell
    }


# Required dimensions, optional dimensions, and the bounds on the largest class's cell count.
EXPECTED_SCHEMES = {
    # 4 to 6 actors, 8 undergoers, 9 to 14 TAMs and 3 directions, minus 1>1, 2>2 and imperatives.
    "komnzo": ("actor undergoer recipient tam direction", "", 800, 2000),
    # 4 genders in 2 numbers; 35 to 70 finite forms, converbs and participles; many negated.
    "tsez": ("gender tam polarity", "", 300, 1100),
    # 7 to 11 subjects, 3 objects, 3 to 5 kinds of clause, subordinate or not.
    "ticuna": ("actor undergoer tam", "polarity direction number", 60, 330),
    # 3 singular and up to 12 other subjects, 3 to 8 moods, a negative and an object suffix.
    "vatlongos": ("actor tam polarity", "object", 90, 480),
    # 8 subjects, 4 object clitics, 5 to 9 finite TAMs, a negative and 4 converbs.
    "beja": ("actor undergoer tam polarity", "", 120, 580),
    # 6 subjects in 8 to 30 combinations of mood and aspect, or 28 pairs of arguments in fewer.
    # In the stative, the inverse contrasts with its absence.
    "chukchi": ("actor undergoer tam", "polarity voice", 50, 500),
    # 3 genders and none, 3 to 6 person clitics, 15 to 30 forms and a negative.
    "tabasaran": ("gender actor tam polarity", "undergoer recipient", 180, 1440),
    # Subjects and most tenses are separate words. A verb is bare or has one of some 5 suffixes.
    "kakabe": ("tam", "polarity", 4, 16),
}


@pytest.mark.parametrize("name", EXPECTED_SCHEMES)
def test_dimensions_class_size_and_placed_fraction_are_within_bounds(corpus_loader, name):
    drafted = corpus_loader(name)
    required, optional, min_size, max_size = EXPECTED_SCHEMES[name]
    assert set(drafted.scheme.dimensions) - set(optional.split()) == set(required.split())
    assert (
        min_size
        <= max(len(space.cells) for space in drafted.scheme.cell_spaces.values())
        <= max_size
    )
    assert compute_placed_fraction(drafted.counts, drafted.analysis) >= 0.85
    assert len(drafted.draft.questions) <= 30


@pytest.mark.parametrize("name", EXPECTED_SCHEMES)
def test_value_count_is_far_below_gloss_string_count(corpus_loader, name):
    drafted = corpus_loader(name)
    gloss_strings = {
        re.sub(r"[a-zа-я_]{4,}", "", word.gloss_line) for word in drafted.analysis.placements
    }
    assert 3 * max(len(axis.values) for axis in drafted.scheme.dimensions.values()) < len(
        gloss_strings
    )


def test_komnzo_cells_match_between_elan_and_cldf(corpus_loader):
    elan, cldf = corpus_loader("komnzo"), corpus_loader("komnzo-cldf")
    assert elan.count_tokens(lambda word, p: "\\" in word.gloss_line and p.cell) >= 0.95 * 2520
    elan_cells, cldf_cells = (
        {(p.verb_class, p.cell) for p in find_placements(drafted, r"\\")}
        for drafted in (elan, cldf)
    )
    assert len(elan_cells ^ cldf_cells) <= 1  # One unit differs.


def test_komnzo_hit_is_one_lexeme_with_bounded_cell_count(corpus_loader):
    komnzo = corpus_loader("komnzo")
    hit = find_placements(komnzo, r">.*\\hit$")
    assert {placement.lexeme for placement in hit} == {"hit"}
    assert len(komnzo.analysis.lexemes["hit"].stems) == 2
    assert len({placement.cell for placement in hit if placement.cell}) <= 32
    axes = [axis.name for axis in komnzo.scheme.cell_spaces["transitive"].axes]
    assert axes == ["actor", "undergoer", "tam", "direction"]


def test_komnzo_joins_past_singulars_and_rejects_glossing_errors(corpus_loader):
    komnzo = corpus_loader("komnzo")
    assert collect_values(komnzo, r"SG>3SG.F:PST:PFV\\", "actor") == {"SG"}
    for error_pattern in [r"^SG>3SG.M:NPST:IPFV\\", r"^2\|3P>", r">.*\\be$"]:
        assert {placement.status for placement in find_placements(komnzo, error_pattern)} == {
            PlacementStatus.UNPLACED
        }
    for placement in find_placements(komnzo, "IRR:NPST"):
        assert placement.cell in komnzo.scheme.cell_spaces[placement.verb_class].doubtful
    imperatives = [
        parse_cell(cell)
        for cell in komnzo.scheme.cell_spaces["transitive"].cells
        if "tam=IMP" in cell
    ]
    assert {cell["actor"] for cell in imperatives} == {"2SG", "2DU", "2PL"}


def test_komnzo_single_category_splits_into_five_classes(corpus_loader):
    komnzo = corpus_loader("komnzo")
    patterns = [
        r"^3SG.F:.*\\be$",
        r"^2\|3SG:.*\\set_off",
        r"^3SG.M:NPST:STAT",
        r">3SG.M:",
        r">.*\.IO",
    ]
    class_sets = [collect_classes(komnzo, pattern) for pattern in patterns]
    assert [len(names) for names in class_sets] == [1] * 5
    assert len(set().union(*class_sets)) == 5
    assert "VENT in all of its 65 tokens" in komnzo.find_question("walk", "come").reason


def test_tsez_strips_outer_suffixes_and_separates_non_agreeing_verbs(corpus_loader):
    tsez = corpus_loader("tsez")
    assert collect_values(tsez, "-PST.WIT-QUOT$", "tam") >= {"PST.WIT"}
    assert not any("QUOT" in value for value in tsez.get_dimension_values("tam"))
    assert collect_values(tsez, "^give-MSD-LAT-TERM-TOP-INT", "tam") == {"MSD"}
    assert collect_values(tsez, "^go-", "gender") == {"I.SG"}
    assert collect_values(tsez, "^(say|give)-PST.UNW", "gender") == {None}
    assert len(tsez.analysis.lexemes["give"].stems) == 2
    assert tsez.find_question("become", "happen") != tsez.find_question("become", "begin")


def test_ticuna_has_inflection_classes_and_filler(corpus_loader):
    ticuna = corpus_loader("ticuna")
    assert {"A", "I", "R"} <= set(ticuna.scheme.labels.inflection_class)
    assert collect_values(ticuna, r"^3Sbj\.[AIR]-[a-z.]+$", "actor") == {"3"}
    assert {placement.status for placement in find_placements(ticuna, "Hesit")} == {
        PlacementStatus.SET_ASIDE
    }
    assert collect_values(ticuna, r"^3Sbj\.Sc\.Quot$", "actor") == {"3"}


def test_chukchi_unifies_double_subject_and_derives_incorporations(corpus_loader):
    chukchi = corpus_loader("chukchi")
    double_subject = r"^1PL\.S/A-[а-я]+-1PL\.S/O$"
    assert collect_values(chukchi, double_subject, "actor") == {"1PL"}
    assert collect_values(chukchi, double_subject, "undergoer") == {None}
    assert all("+EAT" in placement.lexeme for placement in find_placements(chukchi, "-EAT-"))


def test_beja_enclitics_are_arguments(corpus_loader):
    beja = corpus_loader("beja")
    assert collect_values(beja, r"=OBJ\.1SG$", "undergoer") == {"1SG"}
    assert collect_values(beja, r"=COP\.1SG$", "actor") == {"1SG"}


def test_vatlongos_reads_subject_and_mood_from_word_gloss(corpus_loader):
    placements = corpus_loader("vatlongos").analysis.placements
    cells = [parse_cell(placements[word].cell) for word in placements if word.gloss == "3s.go.ind"]
    assert {(cell["actor"], "IND" in cell["tam"]) for cell in cells} == {("3SG", True)}


@pytest.mark.usefixtures("shared_directory")
@pytest.mark.parametrize("name", ["matukar", "chintang", "ende", "hewrami", "uspanteko"])
def test_draft_with_no_settings_meets_gold(name):
    score = score_draft(load_language(name))
    assert score.expectation_fraction >= 0.9, score.failures
    assert score.kind_fraction >= 0.9
    assert score.is_size_in_range
