from collections import Counter

from app.corpus.models import Word
from tests.support.synthetic_corpora import (
    PERSONS,
    VERBS,
    DraftedCorpus,
    build_glossed_word,
    build_regular_corpus,
    expand_template,
)

TENSES = ["PST", "FUT"]


def test_lexeme_constant_label_is_inflection_class():
    counts = Counter()
    for letter, verbs in [("A", VERBS[:3]), ("I", VERBS[3:5]), ("R", VERBS[5:])]:
        counts += expand_template(f"{{}}Sbj.{letter}-{{}}-{{}}", PERSONS, verbs, TENSES)
    drafted = DraftedCorpus(counts)
    assert drafted.scheme.labels.inflection_class == ("A", "I", "R")
    assert [len(space.cells) for space in drafted.scheme.cell_spaces.values()] == [12]
    assert drafted.analysis.lexemes["sit"].traits == ("I",)


def test_lexeme_constant_m_is_middle_and_series_label_is_ignored():
    def build_table_rows(verbs, extra_label):
        return {
            Word(
                f"{verb}{n}{tam}", lemma=verb, features=f"V;{tam};{person}A;{extra_label};{series}"
            ): 1
            for verb in verbs
            for n, person in enumerate(PERSONS)
            for tam, series in [("IPFV.NPHD", "α"), ("IPFV.YPST", "β"), ("PFV.FUT", "α")]
        }

    drafted = DraftedCorpus(build_table_rows(VERBS[:3], "M") | build_table_rows(VERBS[3:], "3SGU"))
    assert list(drafted.scheme.dimensions) == ["actor", "undergoer", "tam"]
    assert drafted.get_dimension_values("tam") == {"IPFV.NPHD", "IPFV.YPST", "PFV.FUT"}
    assert set(drafted.scheme.classes) == {"middle", "transitive"}


def test_unknown_label_complementary_to_tenses_is_tam():
    drafted = DraftedCorpus(build_regular_corpus() + expand_template("{}-{}-ZZ", PERSONS, VERBS))
    assert drafted.get_dimension_values("tam") == {"PST", "FUT", "ZZ"}


def test_tam_dimension_is_induced_without_standard_labels():
    drafted = DraftedCorpus(expand_template("{}-{}-{}", PERSONS, VERBS, ["ZA", "ZB", "ZC"]))
    assert drafted.get_dimension_values("tam") == {"ZA", "ZB", "ZC"}


def test_lowercase_glosses_yield_same_scheme():
    counts = expand_template("{}-{}{}-{}", PERSONS, ["", "VEN-", "AND-"], VERBS, ["PAST", "FUT"])
    lowercase_counts = {
        verb._replace(
            morphs=tuple(morph._replace(gloss=morph.gloss.lower()) for morph in verb.morphs)
        ): 1
        for verb in counts
    }
    lowercase, uppercase = DraftedCorpus(lowercase_counts), DraftedCorpus(counts)
    assert lowercase.scheme.cell_spaces == uppercase.scheme.cell_spaces
    assert list(lowercase.analysis.placements.values()) == list(
        uppercase.analysis.placements.values()
    )


def test_mutually_exclusive_labels_in_one_slot_form_one_dimension():
    counts = build_regular_corpus() + expand_template(
        "{}-{}-{}-{}", PERSONS, ["ZU", "ZD"], VERBS, TENSES
    )
    drafted = DraftedCorpus(counts)
    assert drafted.get_dimension_values("prefix") == {"unmarked", "ZU", "ZD"}
    assert len(drafted.get_cell_space("1SG-go-PST").cells) == 6 * 2 * 3


def test_outer_suffixes_and_clitics_are_stripped():
    suffixes = ["PST-QUOT", "PST=FOC", "MSD", "MSD-LAT", "MSD-SUB.LAT-TOP-even"]
    drafted = DraftedCorpus(build_regular_corpus() + expand_template("3SG-{}-{}", VERBS, suffixes))
    assert drafted.get_dimension_values("tam") == {"PST", "FUT", "MSD"}
    assert drafted["3SG-go-PST-QUOT"] == drafted["3SG-go-PST=FOC"] == drafted["3SG-go-PST"]
    assert drafted["3SG-go-MSD-SUB.LAT-TOP-even"] == drafted["3SG-go-MSD"]


def test_obligatory_clitic_is_inflection_and_one_on_any_word_is_outer():
    obligatory = DraftedCorpus(expand_template("{}={}={}", VERBS, TENSES, PERSONS))
    assert obligatory["go=PST=1SG"].cell == "actor=1SG;tam=PST"
    optional = DraftedCorpus(
        build_regular_corpus()
        + expand_template("1SG-{}-PST=ZZ", VERBS)
        + expand_template("{}=ZZ", ["dog", "tree", "here"], token_count=4, category="n")
    )
    assert optional["1SG-go-PST=ZZ"] == optional["1SG-go-PST"]


def test_optional_tense_clitic_on_tensed_verb_is_outer():
    drafted = DraftedCorpus(build_regular_corpus() + expand_template("IPST=1SG-{}-PST", VERBS))
    assert drafted["IPST=1SG-go-PST"] == drafted["1SG-go-PST"]


def test_derivation_and_incorporation_create_separate_lexemes():
    glosses = ["1SG-go-CAUS-PST", "1SG-tea-EAT-PST", "1SG-tea-drink-PST"]
    unsegmented = {Word("sopa", gloss=gloss, category="v"): 1 for gloss in glosses}
    drafted = DraftedCorpus(build_regular_corpus() + Counter(unsegmented))
    assert [drafted[gloss].lexeme for gloss in glosses] == ["go+CAUS", "tea+EAT", "tea+drink"]
    assert {drafted[gloss].cell for gloss in glosses} == {"actor=1SG;tam=PST"}


def test_unsure_label_is_asked_about_and_answer_settles_it():
    counts = build_regular_corpus() + expand_template("1SG-{}-ZZ-PST", VERBS[:4])
    answers = DraftedCorpus(counts).find_question("ZZ").answers
    assert "It is tense or aspect" in [answer.text for answer in answers]
    answer = next(answer for answer in answers if "a verb of its own" in answer.text)
    drafted = DraftedCorpus(counts, declarations=[answer.declaration])
    assert drafted["1SG-go-ZZ-PST"].lexeme == "go+ZZ"
    assert drafted.draft.questions == ()


def test_roles_that_follow_from_valency_remain_agreement():
    counts = expand_template("{}.S-{}-{}", PERSONS, VERBS[:3], TENSES)
    counts += expand_template("{}.A-{}-{}-{}.P", PERSONS, VERBS[3:], TENSES, ["3SG", "3PL"])
    drafted = DraftedCorpus(counts)
    assert {drafted.rows[label].dimension for label in "SAP"} == {"agreement"}
    assert drafted["1SG.A-sit-PST-3PL.P"].cell == "actor=1SG;undergoer=3PL;tam=PST"


def test_letters_fused_with_tense_are_not_genders():
    tenses = ["R:I:PFV", "R:I:IMPV", "IRR:I", "R:D", "IRR:D", "SEQ:D"]
    drafted = DraftedCorpus(expand_template("{}-{}-{}", PERSONS, VERBS, tenses))
    assert list(drafted.scheme.dimensions) == ["actor", "tam"]
    assert drafted.get_dimension_values("tam") == {tense.replace(":", ".") for tense in tenses}


def test_numerals_that_each_verb_keeps_to_are_conjugations():
    counts = build_regular_corpus()
    for numeral, verbs in [("II", VERBS[:3]), ("III", VERBS[3:])]:
        counts += expand_template(f"{{}}-{{}}-{numeral}-{{}}", PERSONS[:2], verbs, TENSES)
    assert DraftedCorpus(counts).scheme.labels.inflection_class == ("II", "III")


def test_doubtful_frequent_label_precedes_sure_and_rare_ones():
    counts = build_regular_corpus() + expand_template("{}-{}-ZZ-PST", PERSONS[:2], VERBS)
    drafted = DraftedCorpus(counts + Counter([build_glossed_word("1SG-go-ZY-PST")]))
    labels = [row.label for row in drafted.draft.labels]
    assert labels[0] == "ZZ"
    assert labels.index("PST") < labels.index("1SG")
    assert drafted.rows["ZZ"].confidence < 0.9 < drafted.rows["PST"].confidence


def test_tenses_fused_with_gender_and_inner_labels_are_tam():
    stacks = ["DECL.{0}", "ZP.ZE.{0}-DECL.{0}", "ZP.ZN.{0}-DECL.{0}", "ZP.ZE.{0}-REP.{0}-DECL.{0}"]
    suffixes = [stack.format(gender) for stack in stacks for gender in "MF"]
    drafted = DraftedCorpus(expand_template("{}-{}", VERBS, suffixes))
    assert drafted.get_dimension_values("tam") == {
        "DECL",
        "ZP.ZE.DECL",
        "ZP.ZN.DECL",
        "ZP.ZE.REP.DECL",
    }


def test_infrequent_aspect_inside_tense_is_derivation():
    tenses = ["PST", "FUT", "PRS", "OPT"]
    counts = expand_template("{}-{}-{}", PERSONS, VERBS, tenses, token_count=3)
    drafted = DraftedCorpus(counts + expand_template("3SG-{}-ITER-{}", VERBS[:2], tenses))
    assert drafted.get_dimension_values("tam") == set(tenses)
    assert drafted["3SG-go-ITER-PST"].lexeme == "go+ITER"


def test_label_with_many_subtypes_is_derivation():
    counts = expand_template("{}-{}-{}", PERSONS, VERBS, TENSES, token_count=5)
    resultatives = [build_glossed_word(f"3SG-{VERBS[n % 6]}-RES.Z{n}-PST") for n in range(12)]
    assert DraftedCorpus(counts + Counter(resultatives)).get_dimension_values("tam") == set(TENSES)


def test_valency_fused_with_tense_creates_no_lexeme():
    drafted = DraftedCorpus(
        build_regular_corpus() + expand_template("{}-{}-PRF.INTR", PERSONS, VERBS)
    )
    assert set(drafted.analysis.lexemes) == set(VERBS)


def test_number_label_on_some_roots_is_not_tam():
    drafted = DraftedCorpus(
        expand_template("{}-{}", VERBS, TENSES, token_count=9)
        + expand_template("{}.PL-PST", VERBS[:2])
    )
    assert drafted.get_dimension_values("tam") == set(TENSES)


def test_possessor_is_outer_material():
    drafted = DraftedCorpus(
        build_regular_corpus() + expand_template("3SG-{}-PST={}.POSS", VERBS, ["1SG", "2PL"])
    )
    assert drafted["3SG-go-PST=1SG.POSS"] == drafted["3SG-go-PST"]


def test_causative_outside_tense_is_not_cut_off():
    drafted = DraftedCorpus(build_regular_corpus() + expand_template("1SG-{}-PST-CAUS", VERBS[:1]))
    assert drafted["1SG-go-PST-CAUS"].lexeme == "go+CAUS"
