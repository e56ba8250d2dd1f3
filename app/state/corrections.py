"""Applies the user's word corrections to a corpus. Sources are never modified."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from app.corpus.index import Corpus, concatenate_arrays
from app.corpus.models import Word
from app.events.corrections import WordChange
from app.grammar.scheme.cells import Cell, format_manual_placement
from app.state.text_joins import TokenLocator


class ActiveChange(NamedTuple):
    event_id: int
    change: WordChange
    is_stale: bool = False
    """Whether it is a manual placement whose cell's name now denotes another cell."""


@dataclass(frozen=True, eq=False)
class CorrectionResult:
    corpus: Corpus
    """Its vocabulary extends the imported one, so existing word ids are unchanged."""
    orphaned_changes: Mapping[int, Sequence[WordChange]] = field(default_factory=dict)
    """By event id, the changes that match no token and that the source does not already contain."""


def assign_cell(word: Word, lexeme: str, verb_class: str, cell: Cell) -> Word:
    """Return `word` with a manual placement in `cell` of `lexeme`, which overrides its gloss."""
    return word._replace(lemma=lexeme, features=format_manual_placement(verb_class, cell))


def apply_corrections(
    corpus: Corpus,
    changes: Sequence[ActiveChange],
    exempt_texts: Collection[str],
    build_locator: Callable[[], TokenLocator],
) -> CorrectionResult:
    """Apply `changes` to `corpus` in order. Unanchored changes skip `exempt_texts`."""
    if not changes:
        return CorrectionResult(corpus)
    locator = build_locator()
    word_ids = dict(locator.resolver.word_ids)
    # Each token maps to a slot, and each slot to a word id. An anchored change allocates a new
    # slot.
    slots = {text.key: text.word_ids.copy() for text in corpus.texts}
    exempt_slot_words = np.arange(len(corpus.vocabulary) + len(changes), dtype=np.int32)
    slot_words = exempt_slot_words.copy()
    in_use = np.zeros(len(exempt_slot_words), bool)
    in_use[
        concatenate_arrays(text.word_ids for text in corpus.texts if text.key not in exempt_texts)
    ] = True
    orphaned_changes: dict[int, list[WordChange]] = {}
    final_words = {(change.was, change.anchor): change.now for _, change, _ in changes}
    for slot, (event_id, change, is_stale) in enumerate(changes, len(corpus.vocabulary)):
        new_word_id = word_ids.setdefault(change.now, len(word_ids))
        if is_stale:
            is_applied = False
        elif change.anchor is None:
            match_mask = in_use & (slot_words == word_ids.get(change.was, -1))
            slot_words[match_mask] = new_word_id
            is_applied = bool(
                match_mask.any() or (new_word_id < len(corpus.vocabulary) and in_use[new_word_id])
            )
        elif addresses := locator.locate_tokens(change.was, change.anchor):
            for text_key, token_index in addresses:
                slots[text_key][token_index] = slot
            exempt_slot_words[slot] = slot_words[slot] = new_word_id
            in_use[slot] = any(address.text not in exempt_texts for address in addresses)
            is_applied = True
        else:
            is_applied = locator.has_matching_token(
                final_words[change.was, change.anchor], change.anchor
            )
        if not is_applied:
            orphaned_changes.setdefault(event_id, []).append(change)
    texts = []
    for text in corpus.texts:
        slot_table = exempt_slot_words if text.key in exempt_texts else slot_words
        texts.append(replace(text, word_ids=slot_table[slots[text.key]]))
    return CorrectionResult(Corpus(list(word_ids), texts), orphaned_changes)
