"""Inflection examples in an invented language with person prefixes and tense suffixes."""

from itertools import product

from app.inflection.interface import InflectionExample, InflectionQuery

STEMS = ["kin", "pol", "mar", "tuk", "ris", "dan", "wel", "gom", "sip", "lut"]
PERSONS = {"1": "ta", "2": "mi", "3": "o"}
TENSES = {"PRS": "", "PST": "ra"}


def build_toy_example(stem, person, tense, texts=()):
    query = InflectionQuery(stem, stem, ("class=plain", person, tense))
    return InflectionExample(query, PERSONS[person] + stem + TENSES[tense], frozenset(texts))


def build_toy_examples(stems=STEMS):
    return [build_toy_example(*cell) for cell in product(stems, PERSONS, TENSES)]


def predict_best_forms(model, examples):
    return [
        predictions[0].form
        for predictions in model.predict([example.query for example in examples])
    ]
