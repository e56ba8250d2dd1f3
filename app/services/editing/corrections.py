"""Recording of word corrections. Each call appends one event, so one undo reverts all of it."""

from collections.abc import Mapping

from app.corpus.models import Word
from app.corpus.normalization import revert_replacements
from app.errors import NotFoundError
from app.events.anchors import TokenAnchor
from app.events.corrections import CorrectionEvent, WordChange
from app.events.log import append_event
from app.grammar.scheme.cells import parse_manual_placement
from app.services.queries.examples import TokenPosition, build_anchor_resolver
from app.state.snapshot import Snapshot


def get_word_at(snapshot: Snapshot, position: TokenPosition) -> Word:
    """Return the word at `position`, with corrections and letter replacements applied."""
    corpus = snapshot.analysis.full_corpus
    text = next((text for text in corpus.texts if text.key == position.text), None)
    if text and 0 <= position.unit < text.unit_count and position.position is not None:
        word_ids = text.word_ids[text.get_unit_slice(position.unit)]
        if 0 <= position.position < len(word_ids):
            return corpus.vocabulary[int(word_ids[position.position])]
    raise NotFoundError(f'"{position.text}" has no such word now. Find it again on the Texts page.')


def correct_tokens(snapshot: Snapshot, words: Mapping[TokenPosition, Word], note: str) -> int:
    """Replace the token at each position in `words`, and return the id of the event.

    `note` is the event's summary in the history.
    """
    resolver = build_anchor_resolver(snapshot)
    changes = []
    for position, word in words.items():
        displayed_word = get_word_at(snapshot, position)
        source_word, anchor = resolver.create_anchor(
            position.text, position.unit, position.position or 0
        )
        changes.append(_build_word_change(snapshot, source_word, displayed_word, word, anchor))
    return append_event(snapshot.project, CorrectionEvent(changes=tuple(changes), note=note))


def correct_words(snapshot: Snapshot, words: Mapping[Word, Word], note: str) -> None:
    append_event(snapshot.project, build_correction_event(snapshot, words, note))


def build_correction_event(
    snapshot: Snapshot, words: Mapping[Word, Word], note: str
) -> CorrectionEvent:
    """Build the event that replaces every token of each key of `words`, in future texts too.

    The keys are words as displayed, with corrections and letter replacements applied.
    """
    displayed_corpus = snapshot.analysis.full_corpus
    corrected_corpus = snapshot.analysis.correction_result.corpus
    # Letter replacements can map several stored words to one displayed word.
    changes = tuple(
        _build_word_change(snapshot, old_word, displayed_word, words[displayed_word])
        for displayed_word, old_word in zip(
            displayed_corpus.vocabulary, corrected_corpus.vocabulary, strict=True
        )
        if displayed_word in words and old_word in corrected_corpus.word_frequencies
    )
    if not changes:
        raise NotFoundError("That word is no longer in the texts. Open the page again.")
    return CorrectionEvent(changes=changes, note=note)


def _build_word_change(
    snapshot: Snapshot,
    old_word: Word,
    displayed_word: Word,
    new_word: Word,
    anchor: TokenAnchor | None = None,
) -> WordChange:
    """Return the change from `old_word` to `new_word`, in the form in which it is stored.

    The user edits `displayed_word`, which reflects letter replacements and lexeme edits, but
    corrections are replayed before both. So the replacements are reverted, and a manual placement
    stores a root that identifies its lexeme.
    """
    analysis = snapshot.analysis
    stored_word = revert_replacements(new_word, analysis.letter_replacements)
    if not parse_manual_placement(new_word.features):
        return WordChange(was=old_word, now=stored_word, anchor=anchor)
    placement = analysis.verb_analysis.placements.get(displayed_word)
    is_assignment_unchanged = (new_word.lemma, new_word.features) == (
        displayed_word.lemma,
        displayed_word.features,
    )
    lexeme_name = placement.lexeme if placement and is_assignment_unchanged else new_word.lemma
    root = analysis.lexeme_overrides.membership.get_most_frequent_root(lexeme_name)
    return WordChange(
        was=old_word, now=stored_word._replace(lemma=lexeme_name), anchor=anchor, root=root
    )
