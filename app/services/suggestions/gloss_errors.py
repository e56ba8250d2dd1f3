"""Lists the unresolved suspected gloss errors, and applies the user's resolutions."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

from pydantic import Field

from app.errors import ConflictError, UserError
from app.events.log import append_event
from app.events.suggestions import IrregularityEvent
from app.services.editing.corrections import correct_tokens, get_word_at
from app.services.models.predictions import compute_training_fingerprint
from app.services.pagination import ResultPage, paginate_rows
from app.services.queries.examples import (
    InterlinearExample,
    TokenPosition,
    find_token_rows,
    get_token_positions,
    load_examples,
)
from app.services.queries.suggestion_queue import ITEMS_PER_PAGE, is_parse_in_scheme
from app.services.queries.unglossed_words import CROSS_CHECK_KEY
from app.state.corrections import assign_cell
from app.state.results import load_result
from app.state.snapshot import Snapshot
from app.suggestions.cross_validation import CrossValidationResult
from app.suggestions.error_detection import SuspectedGlossError
from app.suggestions.training_data import VerbParse, to_verb_parse


@dataclass(frozen=True, slots=True)
class GlossErrorListItem:
    lexeme: str
    verb_class: Annotated[str, Field(serialization_alias="class")]
    cell: str
    form: str
    likelier_class: str
    likelier_cell: str
    """Empty unless the form is much more probable in another cell."""
    likelier_form: str
    """Empty unless the model confidently predicts another form for `cell`."""
    tokens: int
    example: InterlinearExample


@dataclass(frozen=True, slots=True)
class GlossErrorList:
    listed: ResultPage[GlossErrorListItem]
    is_owed: bool
    """Whether the cross-check has yet to run on the current glosses."""


def list_gloss_errors(snapshot: Snapshot, page: int = 1) -> GlossErrorList:
    """Return one page of suspected errors, most suspicious first.

    An error is omitted once its tokens are corrected or marked irregular.
    """
    stored = load_result(snapshot.project, CROSS_CHECK_KEY, CrossValidationResult)
    placements = snapshot.analysis.verb_analysis.placements
    irregular_words = {
        word for event in snapshot.event_log.list_events(IrregularityEvent) for word in event.words
    }
    active_parses = {
        to_verb_parse(placement)
        for word, placement in placements.items()
        if word not in irregular_words
    }
    gloss_errors = [
        gloss_error
        for gloss_error in (stored.value.suspected_errors if stored else [])
        if gloss_error.glossed_parse in active_parses
        and is_parse_in_scheme(snapshot, gloss_error.alternative_parse or gloss_error.glossed_parse)
    ]

    def build_items(page_errors: Sequence[SuspectedGlossError]) -> list[GlossErrorListItem]:
        position_lists = [
            _find_positions(snapshot, gloss_error.glossed_parse) for gloss_error in page_errors
        ]
        examples = load_examples(snapshot, [positions[0] for positions in position_lists])
        return list(
            map(_build_list_item, page_errors, map(len, position_lists), examples, strict=True)
        )

    is_stale = stored is None or stored.fingerprint != compute_training_fingerprint(snapshot)
    is_pending = is_stale and bool(snapshot.training_examples)
    return GlossErrorList(
        paginate_rows(gloss_errors, page, ITEMS_PER_PAGE, build_items), is_pending
    )


def correct_cell(snapshot: Snapshot, parse: VerbParse, verb_class: str, cell: str) -> int:
    """Move the tokens of `parse` to `cell` of `verb_class`, and return the event id."""
    if not is_parse_in_scheme(snapshot, parse._replace(verb_class=verb_class, cell=cell)):
        raise ConflictError(f"The scheme has no cell {cell} now. Open the page again.")
    corrected_words = {
        position: assign_cell(get_word_at(snapshot, position), parse.lexeme, verb_class, cell)
        for position in _find_positions(snapshot, parse)
    }
    return correct_tokens(snapshot, corrected_words, f"Moved {parse.form} to {cell}")


def correct_form(snapshot: Snapshot, parse: VerbParse, form: str) -> int:
    """Replace `parse.form` with `form` in its tokens, keeping clitics. Return the event id."""
    corrected_words = {}
    for position in _find_positions(snapshot, parse):
        word = get_word_at(snapshot, position)
        start = word.form.lower().find(parse.form.lower())
        if start < 0:
            raise UserError(f'"{word.form}" cannot be respelt in one step. Choose Edit instead.')
        corrected_form = word.form[:start] + form + word.form[start + len(parse.form) :]
        corrected_words[position] = word._replace(form=corrected_form)
    return correct_tokens(snapshot, corrected_words, f"Corrected {parse.form} to {form}")


def mark_form_irregular(snapshot: Snapshot, parse: VerbParse) -> int:
    """Mark the words of `parse` as irregular rather than erroneous, and return the event id."""
    words = dict.fromkeys(
        get_word_at(snapshot, position) for position in _find_positions(snapshot, parse)
    )
    return append_event(snapshot.project, IrregularityEvent(words=tuple(words)))


def _find_positions(snapshot: Snapshot, parse: VerbParse) -> list[TokenPosition]:
    """Return the positions of the tokens of `parse`. Raise ConflictError if there are none."""
    rows = find_token_rows(
        snapshot,
        lambda _, placement: placement.form == parse.form and to_verb_parse(placement) == parse,
    )
    if not len(rows):
        raise ConflictError(f'"{parse.form}" was changed in the meantime. Open the page again.')
    return get_token_positions(snapshot, rows.tolist())


def _build_list_item(
    gloss_error: SuspectedGlossError, token_count: int, example: InterlinearExample
) -> GlossErrorListItem:
    _, verb_class, cell, _ = gloss_error.alternative_parse or VerbParse("", "", "", "")
    return GlossErrorListItem(
        *gloss_error.glossed_parse,
        verb_class,
        cell,
        gloss_error.expected_form,
        token_count,
        example,
    )
