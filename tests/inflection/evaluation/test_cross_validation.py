from app.inflection.evaluation.cross_validation import (
    collect_unseen_queries,
    split_by_lexeme,
    split_by_text,
)
from tests.support.inflection_examples import STEMS, build_toy_example, build_toy_examples


def test_unseen_queries_group_variants_and_exclude_training_cells():
    seen, unseen = build_toy_example("kin", "1", "PRS"), build_toy_example("kin", "1", "PST")
    held_out = [seen._replace(form="tekin"), unseen, unseen._replace(form="tekinra")]
    assert collect_unseen_queries([seen], held_out) == {unseen.query: {"takinra", "tekinra"}}


def test_text_split_holds_out_whole_texts_except_shared_forms():
    shared_example = build_toy_example("sa", "1", "PRS", STEMS)
    examples = [
        shared_example,
        *(
            example._replace(texts=frozenset([example.query.lexeme]))
            for example in build_toy_examples()
        ),
    ]
    folds = split_by_text(examples, seed=0)
    assert sum(len(fold.gold_forms) for fold in folds) == len(examples) - 1
    for training, gold_forms in folds:
        assert shared_example in training
        assert {query.lexeme for query in gold_forms}.isdisjoint(
            example.query.lexeme for example in training
        )


def test_unbalanced_texts_return_no_split():
    long_text_examples = [
        example._replace(texts=frozenset(["long"])) for example in build_toy_examples()
    ]
    short_text_examples = [build_toy_example(stem, "1", "PRS", [stem]) for stem in "abcd"]
    assert split_by_text(long_text_examples + short_text_examples, seed=0) is None


def test_held_out_lexeme_uses_most_frequent_stem():
    examples = [
        example._replace(query=example.query._replace(lemma="odd"))
        if example.form.startswith("ta")
        else example
        for example in build_toy_examples()
    ]
    queries = [query for fold in split_by_lexeme(examples, seed=0) for query in fold.gold_forms]
    assert queries
    assert all(query.lemma == query.lexeme for query in queries)
