"""Cross-validation splits of the examples: by text, by form and by lexeme."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Hashable, Sequence
from random import Random
from typing import NamedTuple

from app.inflection.config import FOLD_COUNT, LEXEME_FOLD_COUNT
from app.inflection.interface import InflectionExample, InflectionQuery


class ValidationFold(NamedTuple):
    training_examples: list[InflectionExample]
    gold_forms: dict[InflectionQuery, set[str]]
    """The correct variants of each held-out query."""


def collect_unseen_queries(
    training: Sequence[InflectionExample], held_out: Sequence[InflectionExample]
) -> dict[InflectionQuery, set[str]]:
    """Map one query per lexeme and cell that `training` lacks to all its forms in `held_out`."""
    training_keys = set(map(_get_cell_key, training))
    queries: dict[Hashable, InflectionQuery] = {}
    gold_forms = defaultdict(set)
    for example in held_out:
        if (key := _get_cell_key(example)) not in training_keys:
            gold_forms[queries.setdefault(key, example.query)].add(example.form)
    return dict(gold_forms)


def split_by_text(examples: Sequence[InflectionExample], seed: int) -> list[ValidationFold] | None:
    """Hold out whole texts. An example without a text is grouped by its lexeme and cell.

    Return None if there are fewer than `FOLD_COUNT` texts, or if a fold would train on less than
    half of the examples.
    """
    if len({text for example in examples for text in example.texts}) < FOLD_COUNT:
        return None
    folds = _build_group_folds(
        examples, lambda example: sorted(example.texts) or [_get_cell_key(example)], seed
    )
    is_balanced = folds and all(2 * len(fold.training_examples) >= len(examples) for fold in folds)
    return folds if is_balanced else None


def split_by_form(examples: Sequence[InflectionExample], seed: int) -> list[ValidationFold]:
    """Hold out pairs of lexeme and cell, each with all its variants."""
    return _build_group_folds(examples, lambda example: [_get_cell_key(example)], seed)


def split_by_lexeme(examples: Sequence[InflectionExample], seed: int) -> list[ValidationFold]:
    """Hold out whole lexemes. Their queries use the lexeme's most frequent stem as the lemma."""
    counts = Counter((example.query.lexeme, example.query.lemma) for example in examples)
    stems = {lexeme: stem for (lexeme, stem), _ in reversed(counts.most_common())}
    folds = _build_group_folds(examples, lambda example: [example.query.lexeme], seed)
    return [
        ValidationFold(
            training,
            {
                query._replace(lemma=stems[query.lexeme]): forms
                for query, forms in gold_forms.items()
            },
        )
        for training, gold_forms in folds[-LEXEME_FOLD_COUNT:]
    ]


def _build_group_folds(
    examples: Sequence[InflectionExample],
    get_groups: Callable[[InflectionExample], Collection[Hashable]],
    seed: int,
) -> list[ValidationFold]:
    """Partition the groups evenly, and build one fold per partition, omitting empty folds.

    An example is held out only if all of its groups are in the partition.
    """
    sizes = Counter(group for example in examples for group in get_groups(example))
    shuffled = Random(seed).sample(list(sizes), len(sizes))
    partitions: list[set[Hashable]] = [set() for _ in range(FOLD_COUNT)]
    partition_sizes = [0] * FOLD_COUNT
    for group in sorted(shuffled, key=lambda group: -sizes[group]):
        smallest_index = partition_sizes.index(min(partition_sizes))
        partitions[smallest_index].add(group)
        partition_sizes[smallest_index] += sizes[group]
    training_sets = (
        [example for example in examples if not partition.issuperset(get_groups(example))]
        for partition in partitions
    )
    folds = (
        ValidationFold(training, collect_unseen_queries(training, examples))
        for training in training_sets
    )
    return [fold for fold in folds if fold.training_examples and fold.gold_forms]


def _get_cell_key(example: InflectionExample) -> Hashable:
    return example.query.lexeme, example.query.cell_tags
