"""Suggestions for the toy language with some cells left unglossed."""

from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.corpus.models import Morph, Word
from app.coverage.attestation import ParadigmKey
from app.grammar.analysis.analyzer import analyze_words
from app.grammar.scheme.serialization import parse_scheme
from app.inflection import registry
from app.inflection.features import build_example
from app.suggestions.candidates import (
    CandidateGenerator,
)
from app.suggestions.pipeline import suggest_analyses
from app.suggestions.ranker import (
    DEFAULT_RANKER_WEIGHTS,
)
from app.suggestions.training_data import TrainingData, VerbParse
from tests.support import toy

UNGLOSSED_CELLS = [("see", "3SG", "FUT"), ("go", "1SG", "PST"), ("sit", "2SG", "FUT")]
NOUNS = ["wabo", "ibo", "sewi", "bulabe", "gewa", "wiwi", "sabu", "ebegi"]


@pytest.fixture(scope="module")
def generator():
    cells = product(toy.STEMS, toy.PERSONS, toy.TENSES)
    words = [toy.build_verb(*cell) for cell in cells if cell not in UNGLOSSED_CELLS]
    clitic_host = toy.build_verb("eat", "3SG", "PST")
    words.append(Word("yomoltahe", (*clitic_host.morphs, Morph("=he", "Q"))))
    words += [Word(noun, (Morph(noun, "thing", "noun"),)) for noun in NOUNS]
    counts = dict.fromkeys(words, 2)
    scheme = parse_scheme(toy.SCHEME_YAML + "labels: {outer: [Q]}")
    analysis = analyze_words(counts, scheme)
    space = scheme.cell_spaces["plain"]
    cells_by_example = {}
    for verb in analysis.placements.values():
        example = build_example(
            analysis.lexemes[verb.lexeme], space, verb.cell, verb.form, verb.stem
        )
        cells_by_example[example] = ParadigmKey(verb.lexeme, "plain"), verb.cell
    training_data = TrainingData(
        scheme.cell_spaces, analysis.lexemes, analysis.placements, counts, cells_by_example
    )
    return CandidateGenerator(training_data, registry.train_model(list(cells_by_example)))


def get_suggestion(generator, form):
    return suggest_analyses(generator, DEFAULT_RANKER_WEIGHTS, [form]).get(form)


@pytest.mark.parametrize(("gloss", "person", "tense"), UNGLOSSED_CELLS)
def test_unglossed_form_gets_correct_top_analysis(generator, gloss, person, tense):
    form = toy.build_verb(gloss, person, tense).form
    best = get_suggestion(generator, form).analyses[0]
    assert best.parse == VerbParse(gloss, "plain", f"subject={person};tam={tense}", form)
    assert best.probability > 0.5


def test_capital_and_known_clitic_are_stripped_from_form(generator):
    suggestion = get_suggestion(generator, "Yotepmuhe")
    assert suggestion.word == "yotepmuhe"
    assert suggestion.analyses[0].parse == VerbParse(
        "see", "plain", "subject=3SG;tam=FUT", "yotepmu"
    )


@pytest.mark.parametrize("form", ["wabo", "gewabe", "?", "x" * 200])
def test_probable_non_verb_gets_no_suggestion(generator, form):
    assert get_suggestion(generator, form) is None


def test_known_affixes_around_unseen_stem_flag_new_verb(generator):
    assert get_suggestion(generator, "yopurmu").new_stem == "pur"
    assert get_suggestion(generator, "yotepmu").new_stem == ""


@given(form=st.text("nakiyotepmuhe-=́Ø", max_size=12))
def test_analyses_are_at_most_three_sorted_substrings_of_word(generator, form):
    if suggestion := get_suggestion(generator, form):
        probabilities = [probability for _, probability in suggestion.analyses]
        assert len(probabilities) <= 3
        assert probabilities == sorted(probabilities, reverse=True)
        assert sum(probabilities) <= 1
        assert all(parse.form in suggestion.word for parse, _ in suggestion.analyses)
