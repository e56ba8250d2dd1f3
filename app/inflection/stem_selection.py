"""Selection of the stem that a lexeme uses in a given cell."""

from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np

from app.inflection.config import (
    STEM_INVERSE_TEMPERATURE,
    STEM_MIN_VOTE_RATIO,
    STEM_REFERENCE_LEXEME_COUNT,
)
from app.inflection.interface import InflectionExample, InflectionQuery
from app.inflection.neighbors import NeighborIndex


class StemSelector:
    """Predicts a stem by a distance-weighted vote of the lexeme's known forms.

    The distance is fitted on the lexemes that have several stems. If their stems alternate with
    aspect and not with person, aspect dominates it. Those lexemes also show in which cells a
    stem is needed that only a dictionary has.
    """

    def __init__(self, examples: Sequence[InflectionExample]) -> None:
        self._stems_by_lexeme = {query.lexeme: query.lemma for query, *_ in examples}
        multi_stem_lexemes = {
            query.lexeme
            for query, *_ in examples
            if query.lemma != self._stems_by_lexeme[query.lexeme]
        }
        self._neighbors = NeighborIndex(
            [example for example in examples if example.query.lexeme in multi_stem_lexemes],
            lambda left, right: left.query.lemma != right.query.lemma,
        )
        self._queries_by_lexeme: dict[str, list[InflectionQuery]] = defaultdict(list)
        counts_by_class: dict[str, Counter[str]] = defaultdict(Counter)
        for query, *_ in examples:
            self._queries_by_lexeme[query.lexeme].append(query)
            if query.lexeme in multi_stem_lexemes:
                counts_by_class[query.verb_class][query.lexeme] += 1
        self._reference_lexemes_by_class = {
            verb_class: [name for name, _ in counts.most_common(STEM_REFERENCE_LEXEME_COUNT)]
            for verb_class, counts in counts_by_class.items()
        }
        self._best_stems: dict[tuple[str, tuple[str, ...]], str] = {}

    def predict_stems(self, query: InflectionQuery) -> dict[str, float]:
        """Return the probability of each candidate stem. An unseen lexeme gets `query.lemma`."""
        votes = self._compute_attested_votes(query)
        known_queries = self._queries_by_lexeme.get(query.lexeme, [])
        if query.dictionary_stems and known_queries:
            known_stems = {known.lemma for known in known_queries}
            if new_stems := [stem for stem in query.dictionary_stems if stem not in known_stems]:
                probability = self._estimate_new_stem_probability(query, known_queries)
                scale = (1 - probability) / sum(votes.values())
                votes = {stem: scale * vote for stem, vote in votes.items()}
                votes |= dict.fromkeys(new_stems, probability / len(new_stems))
        min_vote = STEM_MIN_VOTE_RATIO * max(votes.values())
        candidates = {stem: vote for stem, vote in votes.items() if vote >= min_vote}
        return {stem: vote / sum(candidates.values()) for stem, vote in candidates.items()}

    def _compute_attested_votes(self, query: InflectionQuery) -> dict[str, float]:
        neighbors = self._neighbors.examples_by_lexeme.get(query.lexeme)
        if neighbors is None:
            return {self._stems_by_lexeme.get(query.lexeme, query.lemma): 1.0}
        distances = STEM_INVERSE_TEMPERATURE * self._neighbors.compute_distances(query)
        similarities = np.exp(distances.min() - distances).tolist()
        votes: dict[str, float] = defaultdict(float)
        for neighbor, similarity in zip(neighbors, similarities, strict=True):
            votes[neighbor.query.lemma] += similarity
        return votes

    def _estimate_new_stem_probability(
        self, query: InflectionQuery, known_queries: Sequence[InflectionQuery]
    ) -> float:
        """Return the probability that the cell of `query` has a stem that `known_queries` lack.

        It is the fraction of the class's multi-stem lexemes for which that is so in the same cells.
        The denominator has one more vote, for the attested stems.
        """
        if any(known.tags == query.tags for known in known_queries):
            return 0
        lexemes = self._reference_lexemes_by_class.get(query.verb_class, [])
        new_stem_count = 0
        for lexeme in lexemes:
            stem = self._get_best_stem(lexeme, query.tags)
            known_stems = (self._get_best_stem(lexeme, known.tags) for known in known_queries)
            new_stem_count += stem not in known_stems
        return new_stem_count / (len(lexemes) + 1)

    def _get_best_stem(self, lexeme: str, tags: tuple[str, ...]) -> str:
        if (lexeme, tags) not in self._best_stems:
            votes = self._compute_attested_votes(InflectionQuery(lexeme, "", tags))
            self._best_stems[lexeme, tags] = max(votes, key=votes.__getitem__)
        return self._best_stems[lexeme, tags]
