"""Reinflection: predicting a cell from another known form of its lexeme, instead of the stem.

Given `takunra` 'I went' and the alternation of `ta-` with `mi-`, a model can produce `mikunra`
'you went' without learning why the stem `kin` surfaces as `kun`.
"""

from collections.abc import Sequence
from itertools import cycle, islice
from random import Random

from app.inflection.config import (
    REINFLECTION_EXAMPLES_PER_FORM,
    REINFLECTION_MAX_EXAMPLE_COUNT,
    REINFLECTION_SOURCE_COUNT,
)
from app.inflection.interface import InflectionExample, InflectionQuery
from app.inflection.neighbors import NeighborIndex
from app.inflection.neural.transducer.alignment import align_form
from app.inflection.neural.transducer.edit_scripts import COPY
from app.inflection.query_mixture import QueryMixture

ADDED_TAG_PREFIX, REMOVED_TAG_PREFIX = "+", "-"


class ReinflectionDataset:
    def __init__(self, examples: Sequence[InflectionExample]) -> None:
        self._neighbors = NeighborIndex(examples, _compute_form_dissimilarity)
        self._examples_with_neighbors = [
            example
            for example in examples
            if len(self._neighbors.examples_by_lexeme[example.query.lexeme]) > 1
        ]
        self.usable_fraction = len(self._examples_with_neighbors) / len(examples)
        """The fraction of the examples whose lexeme has another example."""

    def build_examples(self) -> list[InflectionExample]:
        """Return training examples that derive each known form from its nearest neighbors.

        Neighbors are repeated if necessary, so that every form gets the same number of examples.
        """
        examples = Random(0).sample(
            self._examples_with_neighbors,
            min(len(self._examples_with_neighbors), REINFLECTION_MAX_EXAMPLE_COUNT),
        )
        source_count = min(
            REINFLECTION_EXAMPLES_PER_FORM, REINFLECTION_MAX_EXAMPLE_COUNT // max(len(examples), 1)
        )
        return [
            InflectionExample(source, example.form)
            for example in examples
            for source in islice(
                cycle(self.list_source_queries(example.query, source_count)), source_count
            )
        ]

    def build_mixture(self, query: InflectionQuery) -> QueryMixture:
        """Return a uniform mixture of the nearest source queries, or {} if there are none."""
        sources = self.list_source_queries(query, REINFLECTION_SOURCE_COUNT)
        return {source: 1 / len(sources) for source in sources}

    def list_source_queries(self, query: InflectionQuery, count: int) -> list[InflectionQuery]:
        """Return up to `count` queries whose lemmas are the forms in the nearest other cells."""
        if query.lexeme not in self._neighbors.examples_by_lexeme:
            return []
        examples, cell = self._neighbors.examples_by_lexeme[query.lexeme], query.cell_tags
        distances = self._neighbors.compute_distances(query)
        nearest = (examples[index] for index in distances.argsort(kind="stable"))
        others = (neighbor for neighbor in nearest if neighbor.query.cell_tags != cell)
        return [_build_reinflection_query(neighbor, query) for neighbor in islice(others, count)]


def _build_reinflection_query(source: InflectionExample, query: InflectionQuery) -> InflectionQuery:
    """Return `query` with `source.form` as its lemma, and a tag for each removed or added tag.

    >>> source = InflectionExample(InflectionQuery("go", "kin", ("PST", "1")), "takin")
    >>> _build_reinflection_query(source, InflectionQuery("go", "kin", ("PST", "2")))[:3]
    ('go', 'takin', ('PST', '2', '-1', '+2'))
    """
    source_tags, target_tags = source.query.cell_tags, query.cell_tags
    removed_tags = [REMOVED_TAG_PREFIX + tag for tag in sorted(source_tags - target_tags)]
    added_tags = [ADDED_TAG_PREFIX + tag for tag in sorted(target_tags - source_tags)]
    return InflectionQuery(query.lexeme, source.form, (*query.tags, *removed_tags, *added_tags))


def _compute_form_dissimilarity(left: InflectionExample, right: InflectionExample) -> float:
    """Return the fraction of the edits between the two forms that are not copies."""
    script = align_form(left.form, right.form)
    return 1 - script.count(COPY) / max(len(script), 1)
