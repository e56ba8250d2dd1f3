"""Retrieval of the known forms that are shown beside a prediction."""

from collections.abc import Sequence
from difflib import SequenceMatcher
from itertools import chain, zip_longest

from app.inflection.interface import InflectionExample, InflectionQuery

_SHORTLIST_FACTOR = 50
"""Stems are compared for only this many examples per result, because the comparison is slow."""


def find_similar_examples(
    query: InflectionQuery, examples: Sequence[InflectionExample], limit: int = 5
) -> list[InflectionExample]:
    """Return up to `limit` examples, alternating between `query.lexeme` and other lexemes.

    Both groups are ordered by the distance of their cell from the queried one. Among other lexemes,
    stem similarity breaks ties.
    """

    def count_differing_tags(example: InflectionExample) -> int:
        return len(set(query.tags).symmetric_difference(example.query.tags))

    def compute_dissimilarity(example: InflectionExample) -> tuple[int, int, float]:
        stem_matcher = SequenceMatcher(None, query.lemma, example.query.lemma)
        return (
            len(query.cell_tags ^ example.query.cell_tags),
            count_differing_tags(example),
            -stem_matcher.ratio(),
        )

    ranked = sorted(examples, key=count_differing_tags)
    same_lexeme = [example for example in ranked if example.query.lexeme == query.lexeme]
    other_lexemes = [example for example in ranked if example.query.lexeme != query.lexeme]
    nearest_others = sorted(other_lexemes[: _SHORTLIST_FACTOR * limit], key=compute_dissimilarity)
    interleaved = chain.from_iterable(zip_longest(same_lexeme, nearest_others))
    return [example for example in interleaved if example][:limit]
