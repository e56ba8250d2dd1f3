"""Loads units as interlinear examples, for a cell, a text or a concordance search."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from app.corpus.models import Unit, Word
from app.errors import NotFoundError
from app.events.anchors import AnchorResolver
from app.events.texts import TextUse, get_recordings_by_text
from app.grammar.analysis.models import Placement
from app.reports.latex import ExampleFormat, format_example
from app.services.pagination import ResultPage, paginate_rows
from app.state.snapshot import Snapshot
from app.store.texts import StoredText

EXAMPLES_PER_PAGE = 20
UNITS_PER_PAGE = 50


@dataclass(frozen=True, slots=True)
class TokenPosition:
    """A token's text key, unit index and word index, both 0-based. None means the whole unit."""

    text: str
    unit: int
    position: int | None = None


@dataclass(frozen=True, slots=True)
class InterlinearExample:
    place: TokenPosition
    title: str
    unit: Unit
    """Its words have the user's corrections and letter replacements applied."""
    verbs: Sequence[Placement | None]
    """The placement of each word of `unit`, or None for a word that is not a verb."""
    elicited: bool
    is_playable: bool
    """Whether `unit` has a start time and its text has a recording."""

    @property
    def page_number(self) -> int:
        """The 1-based number of the text page that contains the unit."""
        return self.place.unit // UNITS_PER_PAGE + 1


def get_visible_text(snapshot: Snapshot, key: str) -> StoredText:
    """Return the text `key`. Raise NotFoundError if there is none, or it is deleted."""
    stored_text = snapshot.analysis.imported_corpus.get_text(key)
    if snapshot.analysis.text_uses[key] is TextUse.DELETED:
        raise NotFoundError(
            f'"{key}" is deleted. It can be restored under “Deleted texts” on the Texts page.'
        )
    return stored_text


def load_examples(
    snapshot: Snapshot, positions: Sequence[TokenPosition]
) -> list[InterlinearExample]:
    corpus = snapshot.analysis.full_corpus
    for key in {position.text for position in positions}:
        get_visible_text(snapshot, key)
    placements = snapshot.analysis.verb_analysis.placements
    texts = {text.key: text for text in corpus.texts}
    units = snapshot.analysis.imported_corpus.load_units_by_position(
        [(position.text, position.unit) for position in positions]
    )
    recordings_by_text = get_recordings_by_text(snapshot.event_log)
    examples = []
    for position in positions:
        text = texts[position.text]
        word_ids = text.word_ids[text.get_unit_slice(position.unit)].tolist()
        words = tuple(corpus.vocabulary[word_id] for word_id in word_ids)
        unit = replace(units[position.text, position.unit], words=words)
        verbs = [placements.get(word) for word in words]
        is_playable = position.text in recordings_by_text and unit.start_ms is not None
        examples.append(
            InterlinearExample(position, text.title, unit, verbs, text.is_elicited, is_playable)
        )
    return examples


def get_token_positions(snapshot: Snapshot, rows: Sequence[int]) -> list[TokenPosition]:
    """Return the positions of `rows`, which index `snapshot.analysis.verb_tokens`."""
    tokens = snapshot.analysis.verb_tokens
    return [
        TokenPosition(
            tokens.corpus.texts[tokens.text_indices[row]].key,
            int(tokens.unit_indices[row]),
            int(tokens.word_positions[row]),
        )
        for row in rows
    ]


def build_anchor_resolver(snapshot: Snapshot) -> AnchorResolver:
    """Return a resolver over the uncorrected corpus, to which stored anchors refer."""
    return AnchorResolver(snapshot.analysis.imported_corpus.build_corpus(snapshot.event_log))


def find_token_rows(
    snapshot: Snapshot, predicate: Callable[[Word, Placement], bool]
) -> NDArray[np.intp]:
    """Return the indices of the rows of `snapshot.analysis.verb_tokens` that pass `predicate`."""
    tokens = snapshot.analysis.verb_tokens
    vocabulary = tokens.corpus.vocabulary
    word_ids = [
        word_id
        for word_id, placement in tokens.placements.items()
        if predicate(vocabulary[word_id], placement)
    ]
    return np.flatnonzero(np.isin(tokens.word_ids, word_ids))


def paginate_examples(
    snapshot: Snapshot, rows: NDArray[np.intp], page: int = 1
) -> ResultPage[InterlinearExample]:
    return paginate_rows(
        rows.tolist(),
        page,
        EXAMPLES_PER_PAGE,
        lambda page_rows: load_examples(snapshot, get_token_positions(snapshot, page_rows)),
    )


def get_text_page(snapshot: Snapshot, key: str, page: int = 1) -> ResultPage[InterlinearExample]:
    return paginate_rows(
        _get_unit_indices(snapshot, key),
        page,
        UNITS_PER_PAGE,
        lambda units: load_examples(snapshot, [TokenPosition(key, unit) for unit in units]),
    )


def export_example(snapshot: Snapshot, position: TokenPosition, notation: ExampleFormat) -> str:
    """Return the unit at `position` in `notation`, with its source, for quoting in a paper."""
    if position.unit not in _get_unit_indices(snapshot, position.text):
        raise NotFoundError(f"{position.text} has no unit {position.unit + 1}.")
    (example,) = load_examples(snapshot, [position])
    source = f"{example.title}, {example.unit.label or position.unit + 1}"
    return format_example(example.unit, source, notation)


def sample_source_examples(
    snapshot: Snapshot, source_id: int, size: int = 3
) -> list[InterlinearExample]:
    """Return up to `size` units from the first page of a source's first text.

    They preview how the source was parsed, so units that contain verbs come first.
    """
    text_keys = [
        key
        for key, text in snapshot.analysis.imported_corpus.texts.items()
        if text.source_id == source_id and snapshot.analysis.text_uses[key] is not TextUse.DELETED
    ]
    first_page_examples = get_text_page(snapshot, text_keys[0]).items if text_keys else []
    return sorted(first_page_examples, key=lambda example: not any(example.verbs))[:size]


def _get_unit_indices(snapshot: Snapshot, key: str) -> range:
    return range(get_visible_text(snapshot, key).indexed_text.unit_count)
