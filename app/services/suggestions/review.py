"""Accepts and rejects suggested analyses.

A request carries its word and parse rather than a queue index, so its meaning does not change if
the queue has changed since the page was rendered.
"""

from collections.abc import Sequence

from app.corpus.models import Word
from app.errors import ConflictError, UserError
from app.events.log import append_event
from app.events.suggestions import RejectionEvent
from app.grammar.scheme.models import Scheme
from app.services.editing.corrections import correct_tokens, get_word_at
from app.services.queries.examples import TokenPosition, build_anchor_resolver
from app.services.queries.suggestion_queue import get_suggestion_queue, is_parse_in_scheme
from app.services.suggestions.jobs import build_training_data
from app.state.corrections import assign_cell
from app.state.snapshot import Snapshot
from app.suggestions.acceptance import build_glossed_word, find_glossed_word
from app.suggestions.training_data import TrainingData, VerbParse, is_unglossed


def accept_suggestion(
    snapshot: Snapshot, position: TokenPosition, word: str, parse: VerbParse, *, everywhere: bool
) -> int:
    """Gloss the token of `word` at `position` as `parse`, and return the event id.

    `everywhere` includes the other pending tokens of `word`, but not those of later imports.
    """
    training_data = build_training_data(snapshot)
    positions = _list_pending_positions(snapshot, training_data, position, word)
    if not is_parse_in_scheme(snapshot, parse):
        raise ConflictError(f"‘{parse.lexeme}’ has no cell {parse.cell} now. Open the page again.")
    glossed_word = find_glossed_word(training_data, word, parse) or _build_placed_word(
        training_data, snapshot.analysis.scheme, word, parse
    )
    original_words = {
        token_position: get_word_at(snapshot, token_position)
        for token_position in (positions if everywhere else [position])
    }
    corrected_words = {
        token_position: glossed_word._replace(form=original_word.form, tokens=original_word.tokens)
        for token_position, original_word in original_words.items()
    }
    count_suffix = f", {len(corrected_words):,} times" if len(corrected_words) > 1 else ""
    return correct_tokens(
        snapshot, corrected_words, f"Accepted {word} as ‘{parse.lexeme}’ {parse.cell}{count_suffix}"
    )


def reject_suggestion(
    snapshot: Snapshot, position: TokenPosition, word: str, *, everywhere: bool
) -> int:
    """Reject the suggestion for the token of `word` at `position`, and return the event id.

    `everywhere` rejects it for all tokens of `word`, including those of later imports.
    """
    _list_pending_positions(snapshot, build_training_data(snapshot), position, word)
    token = None
    if not everywhere:
        resolver = build_anchor_resolver(snapshot)
        token = resolver.create_anchor(position.text, position.unit, position.position or 0)
    return append_event(snapshot.project, RejectionEvent(word=word, token=token))


def _build_placed_word(
    training_data: TrainingData, scheme: Scheme, word: str, parse: VerbParse
) -> Word:
    if not parse.form or parse.form not in word:
        raise UserError(f'The form must be "{word}" or a part of it, and "{parse.form}" is not.')
    glossed_word = build_glossed_word(training_data, scheme, word, parse)
    return assign_cell(glossed_word, parse.lexeme, parse.verb_class, parse.cell)


def _list_pending_positions(
    snapshot: Snapshot, training_data: TrainingData, position: TokenPosition, word: str
) -> Sequence[TokenPosition]:
    """Return `position`, followed by the positions of all pending tokens of `word`.

    Raises ConflictError unless the token at `position` is still `word` and still unglossed.
    """
    current_word = get_word_at(snapshot, position)
    is_same_word = training_data.normalize_spelling(current_word.form) == word
    if not (is_same_word and is_unglossed(current_word, training_data.placements)):
        raise ConflictError(
            f'"{word}" has been glossed or changed in the meantime. Open the page again.'
        )
    pending = get_suggestion_queue(snapshot).pending_suggestions.get(word)
    return [position, *(pending.positions if pending else ())]
