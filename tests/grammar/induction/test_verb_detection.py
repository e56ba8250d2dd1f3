from collections import Counter

from app.corpus.models import Word
from app.grammar.analysis.models import PlacementStatus
from tests.support.synthetic_corpora import (
    PERSONS,
    VERBS,
    DraftedCorpus,
    build_glossed_word,
    build_regular_corpus,
    expand_template,
)


def test_verb_categories_are_inferred_and_all_categories_reported():
    drafted = DraftedCorpus(
        build_regular_corpus() + Counter({build_glossed_word("dog-PL", category="n"): 80})
    )
    assert drafted.scheme.words.categories == ("v",)
    assert drafted.draft.categories == (("n", 80), ("v", 72))


def test_participle_is_verb_but_deverbal_noun_is_not():
    noun, participle = (
        build_glossed_word("go-NMLZ")._replace(category=label) for label in ("n", "ptcp")
    )
    placements = DraftedCorpus(
        build_regular_corpus() + Counter([noun, participle])
    ).analysis.placements
    assert (noun in placements, participle in placements) == (False, True)


def test_selected_categories_override_inferred_ones():
    counts = build_regular_corpus() + expand_template("{}-swim-PST", PERSONS, category="kt")
    assert list(DraftedCorpus(counts, ["kt"]).analysis.lexemes) == ["swim"]
    assert DraftedCorpus(counts, []).analysis.placements == {}


def test_uncategorized_verbs_are_detected_by_gloss():
    verbs = expand_template("{}-{}", VERBS, ["PST", "FUT"], token_count=2, category="")
    verbs += expand_template("{}", VERBS, category="")
    non_verbs = expand_template("{}", ["FUT", "dog", "dog-PL", "3SG"], token_count=9, category="")
    assert set(DraftedCorpus(verbs + non_verbs).analysis.placements) == set(verbs)


def test_frequent_inflected_filler_is_set_aside():
    drafted = DraftedCorpus(
        build_regular_corpus() + expand_template("Hesit-{}", ["PST", "CAUS"], token_count=90)
    )
    assert drafted["Hesit-PST"].status is drafted["Hesit-CAUS"].status is PlacementStatus.SET_ASIDE
    assert set(drafted.analysis.lexemes) == set(VERBS)


def test_verb_without_lexical_gloss_is_named_by_label():
    drafted = DraftedCorpus(
        build_regular_corpus() + expand_template("{}Sbj.Pst.Quot", ["1sg", "3sg"], morphs="nagi")
    )
    assert drafted["1sgSbj.Pst.Quot"].lexeme == "QUOT"
    assert drafted["1sgSbj.Pst.Quot"].cell == "actor=1SG;tam=PST"


def test_subject_and_tam_are_read_from_word_gloss():
    word = build_glossed_word("go")._replace(gloss="3s.go.pst")
    assert (
        DraftedCorpus(build_regular_corpus() + Counter([word])).analysis.placements[word].cell
        == "actor=3SG;tam=PST"
    )


def test_table_rows_yield_dimensions_from_features():
    tags = [
        f"V;{tense};{person};{number}"
        for tense in ("PST", "PRS")
        for person in "123"
        for number in ("SG", "PL")
    ]
    counts = {
        Word(f"{verb}{n}", lemma=verb, features=tag): 1
        for verb in VERBS
        for n, tag in enumerate(tags)
    }
    drafted = DraftedCorpus(counts)
    assert drafted.get_dimension_values("actor") == set(PERSONS)
    assert drafted.get_dimension_values("tam") == {"PST", "PRS"}
    assert drafted.count_tokens(lambda _, placement: placement.cell) == 72


def test_manually_placed_words_do_not_affect_draft():
    placed_word = Word("takimu", lemma="go", features="class=verb;actor=1SG;tam=IRR")
    assert (
        DraftedCorpus(build_regular_corpus() + Counter({placed_word: 9})).draft
        == DraftedCorpus(build_regular_corpus()).draft
    )


def test_uncategorized_pronoun_or_label_with_tense_is_not_verb():
    non_verbs = expand_template("{}-FUT", ["3PL", "ZZ"], category="")
    verbs = expand_template("{}-FUT", [*VERBS, "COP"], category="")
    assert set(DraftedCorpus(verbs + non_verbs).analysis.placements) == set(verbs)


def test_uncategorized_root_inherits_verb_category_from_other_tokens():
    categorized = Counter([build_glossed_word("go"), build_glossed_word("dog", category="n")])
    drafted = DraftedCorpus(
        categorized + expand_template("{}", ["go", "dog"], token_count=30, category="")
    )
    assert drafted.count_tokens(lambda _, placement: placement.lexeme == "go") == 31
    assert list(drafted.analysis.lexemes) == ["go"]
