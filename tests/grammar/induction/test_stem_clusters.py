from app.grammar.analysis.analyzer import analyze_words
from app.grammar.scheme.list_edits import apply_list_edits
from tests.support.synthetic_corpora import (
    PERSONS,
    DraftedCorpus,
    build_regular_corpus,
    expand_template,
)


def build_stem_counts(stem, gloss, tams):
    return expand_template(f"{{}}-{gloss}-{{}}", PERSONS, tams, morphs=f"a-{stem}-u")


def test_complementary_stems_of_one_gloss_form_one_lexeme():
    drafted = DraftedCorpus(
        build_regular_corpus()
        + build_stem_counts("kom", "hit", ["PST"])
        + build_stem_counts("pa", "hit", ["FUT"])
    )
    assert drafted.analysis.lexemes["hit"].stems == ("kom", "pa")


def test_overlapping_roots_are_separate_lexemes_until_merged():
    drafted = DraftedCorpus(
        build_regular_corpus()
        + build_stem_counts("kom", "give", ["PST", "FUT"])
        + build_stem_counts("pa", "give", ["PST"])
    )
    assert {"give", "give (pa)"} <= set(drafted.analysis.lexemes)
    scheme = apply_list_edits(drafted.scheme, drafted.find_question("give (pa)").answers[0].edits)
    assert analyze_words(drafted.counts, scheme).lexemes["give"].stems == ("kom", "pa")


def test_shared_stem_yields_merge_question_with_evidence():
    counts = build_stem_counts("lu", "walk", ["PST", "FUT"]) + build_stem_counts(
        "lu", "come", ["PST.VENT"]
    )
    drafted = DraftedCorpus(
        build_regular_corpus()
        + counts
        + build_stem_counts("so", "run", ["PST", "PST.VENT", "FUT.VENT"])
    )
    question = drafted.find_question("walk", "come")
    assert "‘come’ has VENT in all of its 6 tokens" in question.reason
    lexemes = analyze_words(
        drafted.counts, apply_list_edits(drafted.scheme, question.answers[0].edits)
    ).lexemes
    assert "walk" in lexemes
    assert "come" not in lexemes
