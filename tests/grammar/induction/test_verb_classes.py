from collections import Counter
from itertools import product

import pytest

from app.corpus.models import Word
from app.grammar.analysis.models import PlacementStatus
from tests.support.synthetic_corpora import DraftedCorpus, build_glossed_word, expand_template

ACTORS = ["1SG", "2|3SG", "1PL", "2|3PL"]
UNDERGOERS = ["1SG", "2SG", "3SG.M", "3SG.F", "1PL", "2|3PL"]
TAMS = ["NPST:IPFV", "PST:IPFV", "PST:PFV"]


@pytest.fixture(scope="module")
def drafted():
    """A corpus whose only category is `v`, so that only the glosses distinguish its classes."""
    counts = expand_template("{}>{}:{}:{}", ACTORS, UNDERGOERS[2:4], TAMS, ["hit", "see"])
    counts += expand_template("2|3SG>{}:{}:hit", UNDERGOERS, TAMS)
    counts += expand_template("{}>3SG.M.IO:{}:give", ACTORS, TAMS)
    counts += expand_template("{}:{}:{}", ACTORS, TAMS, ["leave", "bathe"])
    counts += expand_template("{}:{}:{}", UNDERGOERS, TAMS, ["be", "walk"], token_count=5)
    counts += expand_template("{}:NPST:STAT:{}", UNDERGOERS, ["stand", "hang", "lean"])
    return DraftedCorpus(counts + Counter({build_glossed_word("1SG>3SG.M:PST:PFV:be"): 2}))


def test_classes_follow_argument_frames_and_attested_values(drafted):
    glosses = ["2|3SG>1SG:PST:PFV:hit", "1SG:PST:PFV:leave", "1SG:PST:PFV:be", "1SG:NPST:STAT:hang"]
    classes = [drafted[gloss].verb_class for gloss in glosses]
    assert classes == ["transitive", "intransitive", "undergoer only", "stative"]
    assert drafted["3SG.F:PST:PFV:be"].cell == "undergoer=3SG.F;tam=PST.PFV"
    assert [len(drafted.get_cell_space(gloss).cells) for gloss in glosses[1:]] == [4 * 3, 6 * 3, 6]


def test_outlier_tokens_do_not_add_frequent_verb_to_class(drafted):
    outlier = drafted["1SG>3SG.M:PST:PFV:be"]
    assert outlier.status is PlacementStatus.UNPLACED
    assert "‘be’ is not in the class transitive" in outlier.reason


def test_recipient_is_not_a_dimension_of_transitive_class(drafted):
    transitive = drafted.get_cell_space("2|3SG>1SG:PST:PFV:hit")
    assert [axis.name for axis in transitive.axes] == ["actor", "undergoer", "tam"]
    assert drafted["1SG>3SG.M.IO:PST:PFV:give"].cell == "actor=1SG;recipient=3SG.M;tam=PST.PFV"


GENDERS = ["II", "III", "I.PL", "II.PL", "III.PL"]
GENDER_TAMS = ["PST", "PRS", "FUT", "PFV.CVB", "ANT.CVB", "INF", "OPT"]


def test_non_agreeing_verbs_form_class_without_gender():
    counts = expand_template("{}-{}-{}", GENDERS, ["go", "do"], GENDER_TAMS)
    drafted = DraftedCorpus(
        counts + expand_template("{}-{}", ["go", "do", "say", "give"], GENDER_TAMS, token_count=3)
    )
    assert drafted["go-PST"].cell == "gender=I.SG;tam=PST"
    assert drafted["II-go-PFV.CVB"].cell == "gender=II.SG;tam=PFV.CVB"
    assert drafted["say-PST"].cell == "tam=PST"
    sizes = [len(drafted.get_cell_space(gloss).cells) for gloss in ("go-PST", "say-PST")]
    assert sizes == [6 * 7, 7]
    assert any(
        "never marks it in 21 tokens" in evidence.reason for evidence in drafted.draft.evidence
    )


def test_category_forms_class_only_if_its_values_differ():
    def build_verb_counts(lexemes, category, tams):
        return expand_template(
            "{}-{}-{}", ["1SG", "2SG", "3SG", "3PL"], lexemes, tams, category=category
        )

    counts = build_verb_counts(["go", "sit", "cry"], "vi", ["PST", "FUT", "PRS"])
    transitive_counts = build_verb_counts(["dig", "eat", "see"], "vt", ["PST", "FUT", "PRS"])
    assert len(DraftedCorpus(counts + transitive_counts).scheme.classes) == 1
    drafted = DraftedCorpus(
        counts + build_verb_counts(["big", "red1", "old", "new", "wet"], "vst", ["PST", "PRS"])
    )
    sizes = [len(drafted.get_cell_space(f"1SG-{verb}-PST").cells) for verb in ("go", "big")]
    assert sizes == [12, 8]


def test_objectless_categories_form_one_class_despite_outlier():
    persons, tams = ["1SG", "2SG", "3SG", "3PL"], ["PST", "FUT", "PRS"]
    counts = expand_template("{}-{}-{}", persons, ["go", "sit", "cry"], tams, category="vi")
    counts += expand_template("{}-{}-{}", persons, ["big", "old", "wet"], tams, category="vst")
    for template in "{}-{}-{}", "{}-{}-{}-OBJ":
        counts += expand_template(template, persons, ["dig", "eat", "see"], tams, category="vt")
    drafted = DraftedCorpus(counts + expand_template("1SG-{}-PST-OBJ", ["cry"], category="vi"))
    assert {name: len(space.cells) for name, space in drafted.scheme.cell_spaces.items()} == {
        "verb": 4 * 3 * 2,
        "verb (vi, vst)": 4 * 3,
    }
    assert drafted["1SG-cry-PST-OBJ"].verb_class == "verb"


def test_object_marker_on_one_verb_is_inflection():
    counts = expand_template(
        "{}-{}-{}", ["1SG", "2SG", "3SG"], ["go", "eat"], ["PST", "FUT"], token_count=9
    )
    drafted = DraftedCorpus(counts + expand_template("{}-eat-PST-OBJ", ["1SG", "2SG", "3SG"]))
    assert drafted["1SG-eat-PST-OBJ"].cell == "actor=1SG;tam=PST;object=OBJ"


def test_single_infrequent_non_agreeing_verb_forms_no_class():
    counts = expand_template("{}-{}-{}", GENDERS, ["go", "do"], GENDER_TAMS, token_count=3)
    assert len(DraftedCorpus(counts + expand_template("say-{}", GENDER_TAMS)).scheme.classes) == 1


def test_class_with_person_but_no_gender_is_named_genderless():
    counts = expand_template("{}-{}-{}-{}", ["M", "F"], ["go", "do"], GENDER_TAMS[:3], ["1", "2"])
    counts += expand_template("{}-{}-{}", ["say", "give"], GENDER_TAMS[:3], ["1", "2"])
    assert set(DraftedCorpus(counts).scheme.classes) == {"agreeing", "genderless"}


def test_table_rows_with_extra_tenses_form_no_separate_class():
    counts = expand_template("3SG-{}-{}", ["go", "do", "say"], ["PST", "FUT"])
    for verb, tense in product(range(30), ["PAST", "FUT", "OPT"]):
        counts[Word(f"ta{verb}", category="V", lemma=f"k{verb}", features=f"V;3;SG;{tense}")] = 1
    counts += expand_template("3SG-{}-PST", [f"verb{n}" for n in range(30)])
    assert [len(space.cells) for space in DraftedCorpus(counts).scheme.cell_spaces.values()] == [3]
