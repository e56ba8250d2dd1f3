from itertools import product

from app.inflection.interface import InflectionExample, InflectionQuery
from app.inflection.stem_selection import StemSelector

CELLS = list(product(("PFV", "IPFV"), "123", ("SG", "PL")))


def build_selector(queries):
    return StemSelector([InflectionExample(query, "") for query in queries])


def test_stem_follows_tag_that_conditions_stems_of_other_lexemes():
    other_queries = [
        InflectionQuery(name, name + cell[0], cell) for name in "abcd" for cell in CELLS
    ]
    target_queries = [
        InflectionQuery("go", "kin", ("PFV", "1", "SG")),
        InflectionQuery("go", "pol", ("IPFV", "3", "PL")),
    ]
    selector = build_selector(other_queries + target_queries)
    # The query shares two tags with the `pol` form, and only aspect with the `kin` form.
    query = InflectionQuery("go", "pol", ("PFV", "3", "PL"))
    assert selector.predict_stems(query) == {"kin": 1.0}


def test_only_unseen_lexeme_uses_query_lemma():
    selector = build_selector([InflectionQuery("go", "kin", ("PFV",))])
    assert selector.predict_stems(InflectionQuery("go", "pol", ("IPFV",))) == {"kin": 1.0}
    assert selector.predict_stems(InflectionQuery("see", "pol", ("IPFV",))) == {"pol": 1.0}


def test_dictionary_stem_is_used_where_other_lexemes_change_stem():
    queries = [InflectionQuery(name, name + cell[0], cell) for name in "abcd" for cell in CELLS]
    known = InflectionQuery("go", "kin", ("PFV", "1", "SG"), ("kin", "pol"))
    selector = build_selector([*queries, known])
    assert selector.predict_stems(known._replace(tags=("PFV", "3", "PL"))) == {"kin": 1.0}
    probabilities = selector.predict_stems(known._replace(tags=("IPFV", "1", "SG")))
    assert probabilities["pol"] > 0.5 > probabilities["kin"]


def test_dictionary_stem_is_unused_if_no_lexeme_alternates():
    known = InflectionQuery("go", "kin", ("PFV",), ("kin", "pol"))
    assert build_selector([known]).predict_stems(known._replace(tags=("IPFV",))) == {"kin": 1.0}
