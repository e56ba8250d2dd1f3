from app.inflection.interface import InflectionExample, InflectionQuery
from app.inflection.neural.transducer.alignment import align_form
from app.inflection.neural.transducer.reranker import Reranker

PAST, FUTURE = (InflectionQuery("go", "kin", (tense,)) for tense in ("PST", "FUT"))


def test_form_of_other_cell_is_flagged():
    reranker = Reranker([InflectionExample(PAST, "kinra")], align_form)
    assert reranker.extract_features(FUTURE, "kinra").is_form_of_other_cell
    assert not reranker.extract_features(FUTURE, "kinar").is_form_of_other_cell
    assert not reranker.extract_features(PAST, "kinra").is_form_of_other_cell


def test_affixes_of_other_cell_are_flagged():
    reranker = Reranker(
        [InflectionExample(InflectionQuery("see", "mol", ("PST",)), "molra")], align_form
    )
    assert reranker.extract_features(FUTURE, "kinra").has_affixes_of_other_cell
    assert not reranker.extract_features(PAST, "kinra").has_affixes_of_other_cell


def test_lexeme_log_ratio_prefers_theme_vowel_of_lexeme():
    examples = [
        InflectionExample(InflectionQuery(lexeme, "kin", (ending,)), f"kin{theme}{ending}")
        for lexeme, theme in (("go", "u"), ("see", "e"))
        for ending in "lmr"
    ]
    reranker = Reranker(examples, align_form)

    def select_best_form(lexeme):
        query = InflectionQuery(lexeme, "kin", ("s",))
        return max(
            ("kinus", "kines"),
            key=lambda form: reranker.extract_features(query, form).lexeme_log_ratio,
        )

    assert (select_best_form("go"), select_best_form("see")) == ("kinus", "kines")
