"""The detail view of a token, and correction of its analysis."""

from collections.abc import Mapping
from dataclasses import dataclass

from app.corpus.models import MAX_WORD_LENGTH, Word
from app.corpus.normalization import normalize_text
from app.errors import ConflictError, UserError
from app.grammar.analysis.models import Placement
from app.grammar.scheme.cells import Cell, format_cell, parse_cell, parse_manual_placement
from app.services.editing.corrections import correct_tokens, correct_words, get_word_at
from app.services.editing.interlinear_lines import (
    InterlinearLines,
    apply_interlinear_lines,
    build_interlinear_lines,
)
from app.services.queries.examples import InterlinearExample, TokenPosition, load_examples
from app.state.corrections import assign_cell
from app.state.results import compute_fingerprint
from app.state.snapshot import Snapshot


@dataclass(frozen=True, slots=True)
class WordDetail:
    example: InterlinearExample
    lines: InterlinearLines
    verb: Placement | None
    is_given: bool
    """Whether the word has a manual placement, which overrides its gloss."""
    alike: int
    """The number of tokens with the same form and analysis, including this one."""
    source: Word | None
    """The imported word, if a correction has replaced it."""
    version: str
    """The word's fingerprint, which a client sends as `seen` with a correction."""


@dataclass(frozen=True, slots=True)
class CellAssignment:
    """A manual placement: a lexeme, which may be new, and the values that select one cell."""

    lexeme: str
    verb_class: str
    values: Mapping[str, str]


def get_word_detail(snapshot: Snapshot, position: TokenPosition) -> WordDetail:
    word = get_word_at(snapshot, position)
    return WordDetail(
        example=load_examples(snapshot, [position])[0],
        lines=build_interlinear_lines(word),
        verb=snapshot.analysis.verb_analysis.placements.get(word),
        is_given=parse_manual_placement(word.features) is not None,
        alike=snapshot.analysis.counted_corpus.word_frequencies.get(word, 1),
        source=_find_source_word(snapshot, position),
        version=compute_fingerprint(word),
    )


def correct_word(
    snapshot: Snapshot,
    position: TokenPosition,
    correction: InterlinearLines | CellAssignment,
    apply_to_all: bool,
    expected_version: str | None,
) -> None:
    """Apply `correction` to the token at `position` or, with `apply_to_all`, to all equal words.

    Raises ConflictError if `expected_version` is given and is not the word's fingerprint, as when a
    new upload has put another word at `position`.
    """
    old_word = get_word_at(snapshot, position)
    if expected_version not in (None, compute_fingerprint(old_word)):
        raise ConflictError("This word has changed since the page was opened. Open it again.")
    if isinstance(correction, InterlinearLines):
        new_word = apply_interlinear_lines(old_word, correction)
        description = f"as {new_word.morph_line} {new_word.gloss_line}"
    else:
        lexeme = _parse_lexeme_name(snapshot, correction.lexeme)
        cell = _resolve_assigned_cell(snapshot, correction)
        new_word = assign_cell(old_word, lexeme, correction.verb_class, cell)
        description = f"as ‘{lexeme}’, {' '.join(parse_cell(cell).values())}"
    if new_word == old_word and apply_to_all and (source := _find_source_word(snapshot, position)):
        # Extend an earlier single-token correction to the other tokens of the source word.
        source_word = snapshot.analysis.respell_word(source)
        if source_word in snapshot.analysis.counted_corpus.word_frequencies:
            old_word = source_word
    if new_word == old_word:
        raise UserError("That is the analysis that it has already, so nothing was saved.")
    if apply_to_all:
        note = f"Analysed every {old_word.form} {old_word.gloss_line} {description}"
        correct_words(snapshot, {old_word: new_word}, note)
    else:
        location = f"in {position.text}, unit {position.unit + 1}"
        note = f"Analysed {old_word.form}, {location}, {description}"
        correct_tokens(snapshot, {position: new_word}, note)


def _find_source_word(snapshot: Snapshot, position: TokenPosition) -> Word | None:
    """Return the imported word at `position` if a correction has replaced it, or else None."""
    analysis = snapshot.analysis
    source_text = analysis.imported_corpus.get_text(position.text).indexed_text
    corrected_text = next(
        text for text in analysis.correction_result.corpus.texts if text.key == position.text
    )
    token_index = source_text.get_unit_slice(position.unit).start + (position.position or 0)
    word_id = int(source_text.word_ids[token_index])
    if corrected_text.word_ids[token_index] == word_id:
        return None
    return analysis.imported_corpus.vocabulary[word_id]


def _parse_lexeme_name(snapshot: Snapshot, raw_name: str) -> str:
    name = normalize_text(raw_name)
    if not 0 < len(name) <= MAX_WORD_LENGTH:
        raise UserError("Name the verb that this is a form of: one from the list, or a new one.")
    return snapshot.analysis.resolve_lexeme_name(name)


def _resolve_assigned_cell(snapshot: Snapshot, assignment: CellAssignment) -> Cell:
    """Return the cell that `assignment` selects. Raises UserError unless there is exactly one."""
    space = snapshot.get_cell_space(assignment.verb_class)
    region = {
        axis.name: axis.expand_value(value)
        for axis in space.axes
        if (value := assignment.values.get(axis.name))
    }
    cells = snapshot.analysis.scheme.cell_tables[space.name].list_cells_in(region)
    if len(cells) == 1:
        return cells[0]
    cell_description = format_cell({name: " or ".join(values) for name, values in region.items()})
    if not cells:
        raise UserError(
            f"The class {space.name} has no cell {cell_description}. Check its exclusions."
        )
    ambiguous_dimensions = [
        axis.name
        for axis in space.axes
        if len({parse_cell(cell).get(axis.name) for cell in cells}) > 1
    ]
    raise UserError(
        f"That could be {len(cells):,} cells. Choose one {', one '.join(ambiguous_dimensions)}."
    )
