from itertools import product
from random import Random

from app.inflection.interface import InflectionExample, InflectionQuery
from app.inflection.neural.transducer.reinflection import ReinflectionDataset
from app.inflection.registry import train_model
from tests.support.inflection_examples import PERSONS, build_toy_examples, predict_best_forms

TENSES = ("PRS", "PST", "FUT")


def build_suppletive_examples(verb_count):
    """Give each verb a random root per tense, which its lemma does not predict."""
    rng = Random(0)
    roots = {
        (verb, tense): "".join(rng.choice(letters) for letters in ["kpsdl", "aeiu"] * 3)
        for verb, tense in product(range(verb_count), TENSES)
    }
    return [
        InflectionExample(InflectionQuery(f"verb{verb}", "b", (person, tense)), prefix + root)
        for (verb, tense), root in roots.items()
        for person, prefix in PERSONS.items()
    ]


def test_nearest_sources_differ_in_lowest_weight_tag():
    table = build_suppletive_examples(6)
    held_out, *training = table
    sources = ReinflectionDataset(training).list_source_queries(held_out.query, 2)
    assert {source.lemma for source in sources} == {table[1].form, table[2].form}


def test_sources_exclude_forms_of_target_cell():
    training = build_toy_examples()
    variant = training[0]._replace(form="tokin")
    examples = ReinflectionDataset([*training, variant]).build_examples()
    sources = {example.query.lemma for example in examples if example.form == "takin"}
    assert sources == {"takinra", "mikin", "mikinra", "okin", "okinra"}


def test_single_form_lexemes_produce_no_examples():
    dataset = ReinflectionDataset(build_toy_examples()[::6])
    assert (dataset.build_examples(), dataset.usable_fraction) == ([], 0)
    assert dataset.build_mixture(InflectionQuery("new", "nek", ("1", "PST"))) == {}


def test_suppletive_root_generalizes_to_other_persons():
    table = build_suppletive_examples(12)
    held_out = [
        example for example in table[:36] if example.query.tags in [("2", "PST"), ("3", "PST")]
    ]
    predicted = predict_best_forms(
        train_model([example for example in table if example not in held_out]), held_out
    )
    assert (
        sum(form == example.form for form, example in zip(predicted, held_out, strict=True))
        >= len(held_out) - 1
    )
