import pytest

from tests.support.synthetic_corpora import (
    PERSONS,
    VERBS,
    DraftedCorpus,
    build_regular_corpus,
    expand_template,
)

TENSES = ["PST", "FUT"]


def test_doubly_marked_subject_unifies_and_ambiguous_role_resolves():
    counts = expand_template("{0}.S/A-{1}-{2}-{0}.S/O", PERSONS, VERBS[:3], TENSES)
    drafted = DraftedCorpus(
        counts + expand_template("3SG.S/A-{}-{}-{}.S/O", VERBS[3:], TENSES, ["1PL", "2PL"])
    )
    assert drafted["1PL.S/A-go-PST-1PL.S/O"].cell == "actor=1PL;tam=PST"
    assert drafted["3SG.S/A-sit-PST-1PL.S/O"].cell == "actor=3SG;undergoer=1PL;tam=PST"


def test_conflicting_agreement_slots_are_separate_arguments():
    counts = expand_template("{}-{}-PST", PERSONS, VERBS[:2])
    drafted = DraftedCorpus(
        counts + expand_template("{}-{}-PST-{}", PERSONS, VERBS[2:], ["3SG", "3PL"])
    )
    assert drafted["3SG-eat-PST-3SG"].cell == "actor=3SG;undergoer=3SG;tam=PST"


def test_gender_and_person_slots_are_separate_dimensions():
    drafted = DraftedCorpus(
        expand_template("{}-{}-PST-{}", ["HSG", "NSG", "PL"], VERBS, ["1SG", "2SG"])
    )
    assert drafted["NSG-go-PST-1SG"].cell == "actor=1SG;gender=N.SG;tam=PST"


def test_object_enclitic_is_undergoer():
    counts = expand_template("{}-{}-{}", PERSONS, VERBS, TENSES)
    drafted = DraftedCorpus(
        counts + expand_template("3SG-{}-{}=OBJ.{}", VERBS, TENSES, ["1SG", "2SG"])
    )
    assert drafted["3SG-see-PST=OBJ.1SG"].cell == "actor=3SG;undergoer=1SG;tam=PST"


def test_noun_classes_are_actor_and_undergoer_values():
    markers = ["1SG", "2SG", "1PL", "2PL", "1", "7"]
    counts = expand_template("SM{}-{}-{}-FV", markers, TENSES, VERBS)
    drafted = DraftedCorpus(counts + expand_template("SM1-{}-OM{}-see-FV", TENSES, markers))
    assert drafted.get_dimension_values("actor") == {"1SG", "2SG", "1PL", "2PL", "CL1", "CL7"}
    assert drafted["SM1-PST-OM7-see-FV"].cell == "actor=CL1;undergoer=CL7;tam=PST"


def test_genders_alternating_with_persons_share_one_dimension():
    drafted = DraftedCorpus(expand_template("{}-{}-{}", VERBS, ["1", "2", "M", "F", "N"], TENSES))
    assert list(drafted.scheme.dimensions) == ["actor", "tam"]
    assert drafted.get_dimension_values("actor") == {"1", "2", "M", "F", "N"}


@pytest.mark.parametrize("genders", [["V", "J", "B", "D"], ["m", "f", "¬an1", "¬an2"]])
def test_lettered_and_numbered_genders_are_recognized(genders):
    counts = expand_template("X-{}-{}", VERBS, TENSES)
    reglossed_counts = {
        verb._replace(morphs=(verb.morphs[0]._replace(gloss=gender), *verb.morphs[1:])): 1
        for verb in counts
        for gender in genders
    }
    drafted = DraftedCorpus(reglossed_counts)
    assert len(drafted.get_dimension_values("gender")) == 4
    assert drafted.get_dimension_values("tam") == set(TENSES)


def test_non_contrastive_role_label_without_person_adds_no_argument():
    drafted = DraftedCorpus(
        build_regular_corpus() + expand_template("3SG-DU.P-{}-{}", VERBS[:3], TENSES)
    )
    assert "undergoer" not in drafted.scheme.dimensions


def test_exclusive_without_number_maps_to_exclusive_plural():
    drafted = DraftedCorpus(
        expand_template("{}-{}-PST", ["1SG", "1EXCL", "1PL.EXCL", "1PL.INCL"], VERBS)
    )
    assert drafted.get_dimension_values("actor") == {"1SG", "1PL.EXCL", "1PL.INCL"}
    assert drafted["1EXCL-go-PST"].cell == "actor=1PL.EXCL;tam=PST"
