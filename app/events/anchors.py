"""References to single tokens that survive a new version of their text.

An anchor resolves to the same token or to none. It never falls back to a position.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cache
from typing import NamedTuple
from zlib import crc32

import numpy as np
from pydantic import BaseModel

from app.corpus.index import Corpus
from app.corpus.models import Word

MIN_WORD_OVERLAP = 2 / 3
"""The fraction of distinct forms that an edited sentence must share with the original."""


class TokenContext(NamedTuple):
    """The transcribed context of a token. Stored as a positional array."""

    sentence: tuple[str, ...]
    position: int
    neighbours: int
    """The CRC-32 of the previous and next sentences."""


class TokenAnchor(BaseModel, frozen=True):
    text: str
    unit: int
    """The unit index when the anchor was created. For display only."""
    setting: TokenContext
    ranks: tuple[tuple[int, int], ...]
    """The token's index among the matches, and the match count: for the same passage, for the
    same sentence, and for an edited sentence.
    """


def _compute_checksum(previous_forms: tuple[str, ...], next_forms: tuple[str, ...]) -> int:
    return crc32(" ".join((*previous_forms, "/", *next_forms)).encode())


class _ContextIndex:
    """The tokens of one word in one text, by context. Each list of token indices is sorted."""

    def __init__(self, contexts: Mapping[int, TokenContext]) -> None:
        self.contexts = contexts
        self._by_passage: defaultdict[TokenContext, list[int]] = defaultdict(list)
        self._by_sentence: defaultdict[tuple[tuple[str, ...], int], list[int]] = defaultdict(list)
        self._by_forms: defaultdict[frozenset[str], list[int]] = defaultdict(list)
        for token_index, context in contexts.items():
            self._by_passage[context].append(token_index)
            self._by_sentence[context.sentence, context.position].append(token_index)
            self._by_forms[frozenset(context.sentence)].append(token_index)
        self._get_edited_matches = cache(self._list_edited_matches)

    def iter_matches(self, context: TokenContext) -> Iterator[list[int]]:
        """Yield the tokens in the same passage, in the same sentence, and in an edited one."""
        yield self._by_passage[context]
        yield self._by_sentence[context.sentence, context.position]
        yield self._get_edited_matches(frozenset(context.sentence))

    def _list_edited_matches(self, forms: frozenset[str]) -> list[int]:
        return sorted(
            token_index
            for other_forms, token_indices in self._by_forms.items()
            if len(forms & other_forms) >= MIN_WORD_OVERLAP * max(len(forms), len(other_forms))
            for token_index in token_indices
        )


class AnchorResolver:
    """Creates and resolves anchors in an uncorrected `corpus`.

    A token index is an index into `IndexedText.word_ids`.
    """

    def __init__(self, corpus: Corpus) -> None:
        self._vocabulary = corpus.vocabulary
        self._texts = {text.key: text for text in corpus.texts}
        self.word_ids = {word: word_id for word_id, word in enumerate(corpus.vocabulary)}
        self._get_index = cache(self._build_index)
        self._get_passage_index = cache(self._build_passage_index)

    def create_anchor(
        self, text_key: str, unit_index: int, position: int
    ) -> tuple[Word, TokenAnchor]:
        """Return the word at `position` in the unit `unit_index`, and an anchor to that token."""
        text = self._texts[text_key]
        token_index = text.get_unit_slice(unit_index).start + position
        word = self._vocabulary[text.word_ids[token_index]]
        index = self._get_index(text_key, word)
        context = index.contexts[token_index]
        ranks = tuple(
            (bisect_left(matches, token_index), len(matches))
            for matches in index.iter_matches(context)
        )
        return word, TokenAnchor(text=text_key, unit=unit_index, setting=context, ranks=ranks)

    def resolve_anchor(self, word: Word, anchor: TokenAnchor) -> int | None:
        """Return the index of the token of `word` that `anchor` refers to, or None.

        Matches are tried from strictest to loosest. A list of them is used only if its length is
        unchanged, so that a rank still identifies the same repetition of a sentence. An edited
        sentence must be the only match.
        """
        if anchor.text not in self._texts:
            return None
        match_lists = self._get_index(anchor.text, word).iter_matches(anchor.setting)
        for level, (matches, (rank, match_count)) in enumerate(
            zip(match_lists, anchor.ranks, strict=True), 1
        ):
            is_edited = level == len(anchor.ranks)
            if len(matches) == match_count and (match_count == 1 or not is_edited):
                return matches[rank]
        return None

    def has_matching_token(self, word: Word, anchor: TokenAnchor) -> bool:
        """Return whether any repetition of the sentence in `anchor` contains `word`."""
        return anchor.text in self._texts and any(
            self._get_index(anchor.text, word).iter_matches(anchor.setting)
        )

    def find_passage_tokens(self, text_key: str, word: Word, context: TokenContext) -> list[int]:
        """Return the tokens of `word` in `context`, which may have begun or ended another text."""
        return self._get_passage_index(text_key, word).get(context, [])

    def get_unit_forms(self, text_key: str, unit_index: int) -> tuple[str, ...]:
        """Return the forms of a unit's words, or nothing if `unit_index` is out of range."""
        text = self._texts[text_key]
        if not 0 <= unit_index < text.unit_count:
            return ()
        word_ids = text.word_ids[text.get_unit_slice(unit_index)].tolist()
        return tuple(self._vocabulary[word_id].form for word_id in word_ids)

    def _build_index(self, text_key: str, word: Word) -> _ContextIndex:
        passages = self._iter_passages(text_key, word)
        return _ContextIndex({token_index: contexts[0] for token_index, contexts in passages})

    def _build_passage_index(self, text_key: str, word: Word) -> dict[TokenContext, list[int]]:
        token_indices = defaultdict(list)
        for token_index, contexts in self._iter_passages(text_key, word):
            for context in set(contexts):
                token_indices[context].append(token_index)
        return token_indices

    def _iter_passages(self, text_key: str, word: Word) -> Iterator[tuple[int, list[TokenContext]]]:
        """Yield each token of `word` with its contexts: as it is, then as if its sentence began
        the text, and as if it ended the text.
        """
        text = self._texts[text_key]
        token_indices = np.flatnonzero(text.word_ids == self.word_ids.get(word, -1))
        unit_indices = np.searchsorted(text.unit_ends, token_indices, side="right")
        for index, unit_index in zip(token_indices.tolist(), unit_indices.tolist(), strict=True):
            before, sentence, after = (
                self.get_unit_forms(text_key, unit_index + offset) for offset in (-1, 0, 1)
            )
            position = index - text.get_unit_slice(unit_index).start
            pairs = (before, after), ((), after), (before, ())
            checksums = (_compute_checksum(*pair) for pair in pairs)
            yield index, [TokenContext(sentence, position, checksum) for checksum in checksums]
