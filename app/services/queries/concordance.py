"""Finds verb tokens by form, stem, gloss, lexeme, cell, text or speaker."""

import re
import unicodedata
from dataclasses import dataclass
from enum import StrEnum

import numpy as np
from numpy.typing import NDArray

from app.corpus.models import Word
from app.grammar.analysis.models import Placement
from app.grammar.scheme.cells import Cell, parse_cell
from app.services.pagination import ResultPage
from app.services.queries.examples import InterlinearExample, find_token_rows, paginate_examples
from app.state.snapshot import Snapshot


class SearchField(StrEnum):
    ANYTHING = "anything"
    FORM = "form"
    STEM = "stem"
    GLOSS = "gloss"
    CELL = "cell"


@dataclass(frozen=True, slots=True)
class SearchQuery:
    """A conjunction of filters, of which the empty ones are ignored.

    `q` matches a substring of the field `within`, ignoring case. `label` is described below, and
    the other filters match exactly.
    """

    q: str = ""
    within: SearchField = SearchField.ANYTHING
    lexeme: str = ""
    verb_class: str = ""
    cell: Cell = ""
    text: str = ""
    speaker: str = ""
    label: str = ""
    """Matches one whole label of the gloss, ignoring case: GO matches `go-PST`, but not `ago`."""
    dimension: str = ""
    value: str = ""
    """A value of `dimension`. A joined value matches each of its members."""


def normalize_query(text: str) -> str:
    """Return `text` in NFC, stripped and casefolded, for comparison with the corpus."""
    return unicodedata.normalize("NFC", text).strip().casefold()


def find_matching_rows(snapshot: Snapshot, search: SearchQuery) -> NDArray[np.intp]:
    """Return the indices of the rows of `snapshot.analysis.verb_tokens` that match `search`."""
    normalized_query = normalize_query(search.q)
    label_pattern = re.compile(rf"(?<!\w){re.escape(normalize_query(search.label))}(?!\w)")
    axes_by_class = {
        verb_class: axis
        for verb_class, space in snapshot.cell_spaces.items()
        for axis in space.axes
        if axis.name == search.dimension
    }

    def has_value(placement: Placement) -> bool:
        value = parse_cell(placement.cell).get(search.dimension)
        return value is not None and search.value in axes_by_class[
            placement.verb_class
        ].expand_value(value)

    def is_match(word: Word, placement: Placement) -> bool:
        return (
            search.lexeme in ("", placement.lexeme)
            and search.verb_class in ("", placement.verb_class)
            and search.cell in ("", placement.cell)
            and (
                not normalized_query
                or normalized_query
                in _get_searchable_text(word, placement, search.within).casefold()
            )
            and (not search.label or label_pattern.search(word.gloss_line.casefold()) is not None)
            and (not search.dimension or has_value(placement))
        )

    rows = find_token_rows(snapshot, is_match)
    tokens = snapshot.analysis.verb_tokens
    text_keys = [text.key for text in tokens.corpus.texts]
    if search.text:
        text_index = text_keys.index(search.text) if search.text in text_keys else -1
        rows = rows[tokens.text_indices[rows] == text_index]
    if search.speaker:
        speakers = snapshot.analysis.imported_corpus.speakers_by_text
        index_pairs = zip(
            tokens.text_indices[rows].tolist(), tokens.unit_indices[rows].tolist(), strict=True
        )
        rows = rows[
            [speakers[text_keys[text]][unit] == search.speaker for text, unit in index_pairs]
        ]
    return rows


def search_concordance(
    snapshot: Snapshot, search: SearchQuery, page: int = 1
) -> ResultPage[InterlinearExample]:
    return paginate_examples(snapshot, find_matching_rows(snapshot, search), page)


def list_filter_options(snapshot: Snapshot) -> dict[str, list[tuple[str, str]]]:
    """Return the (value, label) options of the "text" and "speaker" filters."""
    return {
        "text": [(text.key, text.title) for text in snapshot.analysis.counted_corpus.texts],
        "speaker": [(name, name) for name in snapshot.analysis.imported_corpus.speaker_names],
    }


def _get_searchable_text(word: Word, placement: Placement, within: SearchField) -> str:
    match within:
        case SearchField.FORM:
            return word.form
        case SearchField.STEM:
            return placement.stem
        case SearchField.GLOSS:
            return word.gloss_line
        case SearchField.CELL:
            return placement.cell
        case SearchField.ANYTHING:
            fields = word.form, placement.stem, word.gloss_line, placement.lexeme, placement.cell
            return "\n".join(fields)
