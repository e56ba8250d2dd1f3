"""Corpus sentences that illustrate the verb and the cell of a prompt."""

from collections.abc import Sequence

from app.coverage.attestation import ParadigmCell, ParadigmKey
from app.elicitation.selection.sentence_index import build_sentence_index, find_nearest_cell
from app.services.queries.examples import InterlinearExample, get_token_positions, load_examples
from app.state.cache import project_cache
from app.state.snapshot import Snapshot

INITIAL_CANDIDATE_COUNT = 4
"""The number of top-ranked sentences that are searched for one with a translation."""
FALLBACK_CANDIDATE_COUNT = 20
"""The maximum number of further sentences that are searched if none of those has a translation.

They are evenly spaced, because translations are usually missing from whole texts.
"""


class ExampleSentenceFinder:
    """Finds example sentences, preferring those that are translated and of a convenient length."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        analysis = snapshot.analysis
        self._index = project_cache.get_or_build(
            snapshot.project,
            "sentence_index",
            analysis.fingerprint,
            lambda: build_sentence_index(analysis.verb_tokens),
        )

    def find_verb_example(self, key: ParadigmKey) -> InterlinearExample | None:
        return self._find_translated_example(self._index.rows_by_paradigm.get(key, []))

    def find_cell_example(self, paradigm_cell: ParadigmCell) -> InterlinearExample | None:
        """Return a sentence with any verb of the class in the same cell, or else in the nearest.

        The fallback is common, because many cells are elicited for lack of any token.
        """
        key, cell = paradigm_cell
        rows_by_cell = self._index.rows_by_cell.get(key.verb_class)
        if not rows_by_cell:
            return None
        axes = self._snapshot.cell_spaces[key.verb_class].axes
        nearest_cell = find_nearest_cell(cell, rows_by_cell, axes)
        return self._find_translated_example(rows_by_cell[nearest_cell])

    def _find_translated_example(self, rows: Sequence[int]) -> InterlinearExample | None:
        examples = self._load_examples(rows[:INITIAL_CANDIDATE_COUNT])
        if not any(example.unit.translation for example in examples):
            stride = len(rows) // FALLBACK_CANDIDATE_COUNT + 1
            examples += self._load_examples(rows[INITIAL_CANDIDATE_COUNT::stride])
        return min(examples, key=lambda example: not example.unit.translation, default=None)

    def _load_examples(self, rows: Sequence[int]) -> list[InterlinearExample]:
        return load_examples(self._snapshot, get_token_positions(self._snapshot, rows))
