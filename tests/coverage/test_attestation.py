from dataclasses import replace

import pytest

from app.corpus.index import Corpus, index_texts
from app.corpus.models import Text
from app.coverage.attestation import (
    ParadigmKey,
    build_paradigms,
    find_first_attestations,
    pool_paradigms,
)
from app.coverage.tokens import find_verb_tokens
from app.grammar.analysis.analyzer import analyze_words
from app.grammar.scheme.serialization import parse_scheme
from tests.support import toy

SCHEME = parse_scheme(toy.SCHEME_YAML)
GO_KEY = ParadigmKey("go", "plain")


@pytest.fixture
def corpus():
    return index_texts(
        Text("", tuple(map(toy.build_unit, text)))
        for text in (toy.STORY_SENTENCES, toy.SONG_SENTENCES)
    )


def build_token_table(corpus):
    return find_verb_tokens(corpus, analyze_words(corpus.word_frequencies, SCHEME).placements)


def test_token_table_records_text_unit_and_position(corpus):
    tokens = build_token_table(corpus)
    assert tokens.text_indices.tolist() == [0] * 8 + [1] * 6
    assert tokens.unit_indices.tolist() == [*range(8), *range(6)]
    assert tokens.cumulative_unit_numbers.tolist() == list(range(1, 15))
    assert set(tokens.word_positions.tolist()) == {1}


def test_paradigms_are_sorted_by_frequency_and_hold_counts(corpus):
    paradigms = build_paradigms(build_token_table(corpus))
    assert [key.lexeme for key in paradigms][:2] == ["go", "eat"]
    (form,) = paradigms[GO_KEY].forms["subject=1SG;tam=PST"]
    assert (form.form, form.stem, form.attested, form.texts) == ("nakinta", "kin", 3, ("0", "1"))


def test_elicited_text_fills_cells_without_attesting_them(corpus):
    story, song = corpus.texts
    paradigms = build_paradigms(
        build_token_table(Corpus(corpus.vocabulary, [story, replace(song, is_elicited=True)]))
    )
    sing = paradigms[ParadigmKey("sing", "plain")]
    assert (len(sing.forms), sing.attested_cells, sing.token_count) == (2, set(), 0)
    assert paradigms[GO_KEY].token_count == 4


def test_pooled_cell_is_attested_if_any_verb_attests_it(corpus):
    assert (
        len(pool_paradigms(build_paradigms(build_token_table(corpus)).values()).attested_cells) == 6
    )


def test_first_attestations_give_unit_number_of_each_cell(corpus):
    tokens, space = build_token_table(corpus), SCHEME.cell_spaces["plain"]
    assert list(find_first_attestations(tokens, space).values()) == [1, 3, 4, 5, 8, 10]
    assert list(find_first_attestations(tokens, space, {"go"}).values()) == [1, 3, 5]
