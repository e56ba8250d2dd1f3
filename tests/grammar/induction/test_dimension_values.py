from tests.support.synthetic_corpora import PERSONS, VERBS, DraftedCorpus, expand_template

TENSES = ["PST", "FUT"]


def test_tam_values_are_attested_label_combinations():
    drafted = DraftedCorpus(
        expand_template("{}-{}-{}", PERSONS, VERBS, ["PST-PFV", "PST-IPFV", "IRR.PFV"])
    )
    assert drafted.get_dimension_values("tam") == {"PST.PFV", "PST.IPFV", "IRR.PFV"}


def test_lexeme_dependent_mood_label_adds_no_value():
    counts = expand_template("{}.NFUT-{}.IND", PERSONS, VERBS[:3]) + expand_template(
        "{}.NFUT-{}", PERSONS, VERBS[3:]
    )
    drafted = DraftedCorpus(counts + expand_template("{}.FUT-{}", PERSONS, VERBS))
    assert drafted.get_dimension_values("tam") == {"NFUT.IND", "FUT"}
    assert drafted["1SG.NFUT-sit"].cell == drafted["1SG.NFUT-go.IND"].cell


def test_spelling_variants_map_to_one_value():
    counts = expand_template("{}-{}-{}", PERSONS, VERBS, ["PST.PFV", "FUT"])
    drafted = DraftedCorpus(
        counts + expand_template("1SG-{}-{}", VERBS, ["PAST.PFV", "PSTPFV", "FUTURE"])
    )
    assert drafted.get_dimension_values("tam") == {"PST.PFV", "FUT"}
    assert drafted["1SG-go-PSTPFV"].cell == drafted["1SG-go-PAST.PFV"].cell != ""


def test_obligatory_dimension_has_no_unmarked_value():
    drafted = DraftedCorpus(expand_template("{}-{}-{}-{}", PERSONS, VERBS, ["DIR", "INV"], TENSES))
    assert drafted.get_dimension_values("voice") == {"DIR", "INV"}
