"""Follows token anchors from a text into the texts that have taken over its sentences."""

from collections.abc import Collection, Iterator, Mapping
from functools import cache
from typing import NamedTuple

import numpy as np

from app.corpus.index import Corpus
from app.corpus.models import Word
from app.events.anchors import AnchorResolver, TokenAnchor
from app.events.log import EventLog
from app.events.texts import TextUse
from app.state.alignment import align_sequences
from app.state.imported_corpus import ImportedCorpus

MIN_JOINED_FRACTION = 0.7
"""The fraction of a text's sentences that its successor must have, in the same order."""
MIN_DISTINCTIVE_SENTENCE_COUNT = 4
"""An earlier upload can contain a shorter text by chance, so it is not that text's successor."""


class TokenAddress(NamedTuple):
    text: str
    token_index: int


class TokenLocator:
    """Resolves anchors in `corpus`, following texts that were joined, split or renamed.

    The same sentence in an unrelated text is another token, so it is never a match.
    """

    def __init__(
        self, corpus: Corpus, counted_keys: Collection[str], source_ids: Mapping[str, int]
    ) -> None:
        """`source_ids` has the id of each text's source, which is greater for a later upload."""
        self.resolver = AnchorResolver(corpus)
        self._vocabulary = corpus.vocabulary
        self._texts = {text.key: text for text in corpus.texts}
        self._counted_keys, self._source_ids = counted_keys, source_ids
        self._get_sentences = cache(self._list_sentences)
        self._get_successors = cache(self._align_successors)

    def locate_tokens(self, word: Word, anchor: TokenAnchor) -> list[TokenAddress]:
        """Return the token of `anchor` and its counterparts, or nothing if it is lost."""
        token_index = self.resolver.resolve_anchor(word, anchor)
        successors = self._get_successors(anchor.text)
        if token_index is None:
            return self._find_moved_passage(word, anchor)
        address = TokenAddress(anchor.text, token_index)
        if anchor.text in self._counted_keys:
            return [address]
        counterparts = list(self._iter_counterparts(word, anchor, address))
        counterparts = counterparts or self._find_moved_passage(word, anchor)
        return [address, *counterparts] if counterparts or not successors else []

    def has_successor(self, key: str) -> bool:
        """Return whether the text `key` is not counted, and a counted text has its sentences."""
        return bool(self._get_successors(key))

    def create_anchor(self, address: TokenAddress) -> TokenAnchor:
        return self.resolver.create_anchor(address.text, *self._get_position(address))[1]

    def has_matching_token(self, word: Word, anchor: TokenAnchor) -> bool:
        """Return whether the sentence of `anchor` has `word`, in its text or in a successor."""
        return any(
            self.resolver.has_matching_token(word, anchor.model_copy(update={"text": key}))
            for key in self._get_successors(anchor.text) or [anchor.text]
        )

    def _get_position(self, address: TokenAddress) -> tuple[int, int]:
        """Return the index of the unit of `address`, and the token's index within that unit."""
        text = self._texts[address.text]
        unit_index = int(np.searchsorted(text.unit_ends, address.token_index, side="right"))
        return unit_index, address.token_index - text.get_unit_slice(unit_index).start

    def _iter_counterparts(
        self, word: Word, anchor: TokenAnchor, address: TokenAddress
    ) -> Iterator[TokenAddress]:
        unit_index, position = self._get_position(address)
        for key, unit_indices in self._get_successors(address.text).items():
            successor = self._texts[key]
            if unit_index in unit_indices:
                token_index = successor.get_unit_slice(unit_indices[unit_index]).start + position
                if self._vocabulary[successor.word_ids[token_index]] == word:
                    yield TokenAddress(key, token_index)
                continue
            edited_index = self.resolver.resolve_anchor(
                word, anchor.model_copy(update={"text": key})
            )
            if edited_index is not None:
                yield TokenAddress(key, edited_index)

    def _find_moved_passage(self, word: Word, anchor: TokenAnchor) -> list[TokenAddress]:
        """Return the only token with the sentence and the neighbours of `anchor` in another text.

        If the text of `anchor` is still counted, only the texts of its source are searched.
        """
        source_id = self._source_ids[anchor.text] if anchor.text in self._counted_keys else None
        matches = [
            TokenAddress(key, token_index)
            for key in self._counted_keys
            if key != anchor.text and source_id in (None, self._source_ids[key])
            for token_index in self.resolver.find_passage_tokens(key, word, anchor.setting)
        ]
        return matches if len(matches) == 1 else []

    def _align_successors(self, key: str) -> dict[str, dict[int, int]]:
        """Return the texts that contain the uncounted text `key`, with a map of its units."""
        if key in self._counted_keys or key not in self._texts:
            return {}
        sentences = self._get_sentences(key)
        min_count = MIN_JOINED_FRACTION * len(sentences)
        alignments = {}
        for other_key in self._counted_keys:
            is_later = self._source_ids[other_key] > self._source_ids[key]
            if not is_later and len(set(sentences)) < MIN_DISTINCTIVE_SENTENCE_COUNT:
                continue
            other_sentences = self._get_sentences(other_key)
            if sum(map(set(other_sentences).__contains__, sentences)) < min_count:
                continue
            unit_indices = align_sequences(sentences, other_sentences)
            if len(unit_indices) >= min_count:
                alignments[other_key] = unit_indices
        return alignments

    def _list_sentences(self, key: str) -> list[tuple[str, ...]]:
        unit_indices = range(self._texts[key].unit_count)
        return [self.resolver.get_unit_forms(key, unit_index) for unit_index in unit_indices]


def build_token_locator(imported_corpus: ImportedCorpus, event_log: EventLog) -> TokenLocator:
    """Return a locator over the uncorrected texts, to which stored anchors refer."""
    uses = imported_corpus.get_text_uses(event_log)
    counted_keys = [key for key in uses if uses[key] in (TextUse.NATURAL, TextUse.ELICITED)]
    source_ids = {key: text.source_id for key, text in imported_corpus.texts.items()}
    corpus = imported_corpus.build_corpus(event_log)
    return TokenLocator(corpus, dict.fromkeys(counted_keys), source_ids)
