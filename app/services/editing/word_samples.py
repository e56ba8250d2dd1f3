"""Examples from the texts for an item on the Review page."""

from collections.abc import Iterable
from dataclasses import dataclass

from app.corpus.models import Word
from app.grammar.aggregation import sort_by_frequency
from app.services.queries.examples import (
    TokenPosition,
    find_token_rows,
    get_token_positions,
    load_examples,
)
from app.state.snapshot import Snapshot

MAX_SAMPLE_WORD_COUNT = 5


@dataclass(frozen=True, slots=True)
class WordSample:
    """A word and its token count, with the position and translation of its first token."""

    word: Word
    tokens: int
    place: TokenPosition
    translation: str


def sample_words(
    snapshot: Snapshot, words: Iterable[Word], max_count: int = MAX_SAMPLE_WORD_COUNT
) -> list[WordSample]:
    """Return the `max_count` most frequent of `words`, which must be verbs of counted texts."""
    tokens = snapshot.analysis.verb_tokens
    frequencies = snapshot.analysis.counted_corpus.word_frequencies
    top_words = sort_by_frequency({word: frequencies[word] for word in words})[:max_count]
    rows = find_token_rows(snapshot, lambda word, _: word in top_words)[::-1].tolist()
    first_rows = {tokens.corpus.vocabulary[tokens.word_ids[row]]: row for row in rows}
    examples = load_examples(
        snapshot, get_token_positions(snapshot, [first_rows[word] for word in top_words])
    )
    return [
        WordSample(word, frequencies[word], example.place, example.unit.translation)
        for word, example in zip(top_words, examples, strict=True)
    ]
