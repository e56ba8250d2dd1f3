"""Removes from an event log what it quotes from given texts. Every event keeps its position.

Events are inspected as JSON, so that a new event type or field that holds words or text keys is
covered without a change here. `lexeme_redaction` has the rules for references to lexemes.
"""

import json
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from typing import Any

from pydantic import TypeAdapter

from app.corpus.models import Word
from app.corpus.normalization import apply_replacements
from app.events import elicitation, scheme, settings
from app.events.base import Event
from app.events.corrections import CorrectionEvent, WordChange
from app.events.lexeme_redaction import LexemeRedactor
from app.events.lexemes import LexemeEditEvent
from app.events.log import EventLog, parse_event_row
from app.events.registry import EVENT_TYPES_BY_KIND
from app.events.suggestions import RejectionEvent
from app.events.texts import RedactedEvent, TextMoveEvent, TextUseEvent
from app.store.events import EventRow

REDACTED_NOTE = "A change that also concerned a deleted text"
_PRESERVED_MODULES = {elicitation.__name__, scheme.__name__, settings.__name__}
"""Their events are the user's and the speakers' own work, even where a string is also in a text."""
_NOTE_PUNCTUATION = '.,:;()‘’“”"'
_WORD_ADAPTER = TypeAdapter(Word)


def redact_events(
    rows: Sequence[EventRow],
    text_keys: Sequence[str],
    hidden_keys: Collection[str],
    hidden_words: Collection[Word],
    retained_words: Iterable[Word],
    relocate_change: Callable[[WordChange], Sequence[WordChange]],
) -> list[EventRow]:
    """Return `rows` without `hidden_keys`, and without `hidden_words` that are not retained.

    `text_keys` are all texts in import order. An event that concerns only hidden texts becomes a
    `RedactedEvent`, and one that also concerns others loses only its hidden items.
    `relocate_change` returns a change's equivalents in retained texts, or else the change itself.
    """
    rows = [_relocate_anchors(row, relocate_change) for row in rows]
    replacements = EventLog(rows).list_events_including_undone(settings.LetterReplacementsEvent)

    def add_respellings(words: set[Word]) -> set[Word]:
        return words | {apply_replacements(w, event.pairs) for event in replacements for w in words}

    def redact_rows(rows: Iterable[EventRow], retained: set[Word]) -> list[EventRow]:
        redactor = _EventRedactor(
            text_keys, hidden_keys, add_respellings(set(hidden_words)), add_respellings(retained)
        )
        return list(map(redactor.redact_row, rows))

    # A correction can put a word into a retained text after other events have referred to it.
    source_words = set(retained_words)
    correction_rows = [row for row in rows if row.kind == CorrectionEvent.kind]
    correction_log = EventLog(redact_rows(correction_rows, source_words))
    corrected_words = {
        change.now
        for correction in correction_log.list_events_including_undone(CorrectionEvent)
        for change in correction.changes
    }
    return redact_rows(rows, source_words | corrected_words)


def _relocate_anchors(
    row: EventRow, relocate_change: Callable[[WordChange], Sequence[WordChange]]
) -> EventRow:
    if row.kind == RejectionEvent.kind:
        rejection = parse_event_row(RejectionEvent, row)
        if rejection.token:
            word, anchor = rejection.token
            change = relocate_change(WordChange(was=word, now=word, anchor=anchor))[0]
            if change.anchor != anchor:
                token = word, change.anchor
                return _replace_event(row, rejection.model_copy(update={"token": token}))
    if row.kind != CorrectionEvent.kind:
        return row
    old_changes = parse_event_row(CorrectionEvent, row).changes
    changes = tuple(change for old in old_changes for change in relocate_change(old))
    if changes == old_changes:
        return row
    items = [change.model_dump(mode="json") for change in changes]
    return _replace_fields(row, {"changes": items, "note": REDACTED_NOTE})


class _EventRedactor:
    """Takes rows in log order, since a correction can change the result of an earlier one."""

    def __init__(
        self,
        text_keys: Sequence[str],
        hidden_keys: Collection[str],
        hidden_words: set[Word],
        retained_words: set[Word],
    ) -> None:
        self._ordered_keys = list(text_keys)
        self._hidden_keys = set(hidden_keys)
        self._retained_keys = set(text_keys) - self._hidden_keys
        self._hidden_words = hidden_words
        self._retained_words = set(retained_words)
        self._lexemes = LexemeRedactor(hidden_words, retained_words)

    def redact_row(self, row: EventRow) -> EventRow:
        event_type = EVENT_TYPES_BY_KIND.get(row.kind)
        if event_type is scheme.ReviewResolvedEvent:
            return self._redact_resolution(row)
        if event_type is LexemeEditEvent:
            return self._redact_lexeme_edit(row)
        if event_type is settings.StudyRequestEvent:
            return self._redact_study_request(row)
        if event_type is None or event_type.__module__ in _PRESERVED_MODULES:
            return row
        if event_type is CorrectionEvent:
            row = self._redact_placement_roots(row)
        if event_type is TextMoveEvent:
            row = self._retarget_move(row)
        if event_type is TextUseEvent:
            row = self._remove_hidden_conditions(row)
        body = json.loads(row.body)
        item_lists = {name: value for name, value in body.items() if _is_item_list(value)}
        retained_items = {name: self._filter_items(items) for name, items in item_lists.items()}
        other_fields = {name: value for name, value in body.items() if name not in item_lists}
        if not all(retained_items.values()) or self._is_hidden_event(row.kind, other_fields):
            return _replace_with_placeholder(row)
        if retained_items == item_lists:
            return row
        note = {"note": REDACTED_NOTE} if "note" in body else {}
        return _replace_fields(row, retained_items | note)

    def _redact_resolution(self, row: EventRow) -> EventRow:
        event = parse_event_row(scheme.ReviewResolvedEvent, row)
        if any(self._lexemes.is_hidden_root(reference.root) for reference in event.lexemes):
            return _replace_with_placeholder(row)
        is_quoted = self._is_quoted_in(row.summary)
        return _replace_fields(row, {"note": REDACTED_NOTE}) if is_quoted else row

    def _redact_lexeme_edit(self, row: EventRow) -> EventRow:
        event = parse_event_row(LexemeEditEvent, row)
        if (redacted_event := self._lexemes.redact_edit(event)) is None:
            return _replace_with_placeholder(row)
        return row if redacted_event == event else _replace_event(row, redacted_event)

    def _redact_placement_roots(self, row: EventRow) -> EventRow:
        """Mask the root of a manual placement in a lexeme whose gloss only hidden texts have."""
        event = parse_event_row(CorrectionEvent, row)
        changes = tuple(
            change.model_copy(update={"root": self._lexemes.redact_root(change.root)})
            if change.root and change.root[0] in self._lexemes.hidden_strings
            else change
            for change in event.changes
        )
        if changes == event.changes:
            return row
        return _replace_event(row, event.model_copy(update={"changes": changes}))

    def _redact_study_request(self, row: EventRow) -> EventRow:
        options = parse_event_row(settings.StudyRequestEvent, row).options
        if not (options and any(map(self._is_quoted_in, options.verbs))):
            return row
        verbs = [verb for verb in options.verbs if not self._is_quoted_in(verb)]
        return _replace_fields(row, {"options": options.model_dump(mode="json") | {"verbs": verbs}})

    def _retarget_move(self, row: EventRow) -> EventRow:
        """Return a move that puts its text before a retained one, and gives the same order."""
        move = parse_event_row(TextMoveEvent, row)
        ordered_keys = move.apply_to(self._ordered_keys)
        if row.undone_at is None:
            self._ordered_keys = ordered_keys
        if move.before not in self._hidden_keys or move.text not in ordered_keys:
            return row
        later_keys = ordered_keys[ordered_keys.index(move.text) + 1 :]
        successor = next((key for key in later_keys if key in self._retained_keys), None)
        return _replace_fields(row, {"before": successor})

    def _remove_hidden_conditions(self, row: EventRow) -> EventRow:
        """Return an event that counts a copy without naming the hidden texts that it replaces."""
        keys = parse_event_row(TextUseEvent, row).replaces
        if self._hidden_keys.isdisjoint(keys):
            return row
        return _replace_fields(row, {"replaces": [k for k in keys if k not in self._hidden_keys]})

    def _filter_items(self, items: list[Any]) -> list[Any]:
        retained_items = []
        for item in items:
            words = set(map(_parse_word, filter(_is_word, _iter_values(item))))
            if self._is_hidden_item(item):
                self._hidden_words |= words
                self._lexemes.add_hidden_words(words)
            else:
                self._retained_words |= words
                retained_items.append(item)
        return retained_items

    def _is_hidden_item(self, item: Any) -> bool:
        """Return whether a word or a word change belongs to hidden texts only."""
        strings = _list_strings(item)
        if not self._hidden_keys.isdisjoint(strings):
            return True
        subject = item.get("was") if isinstance(item, dict) else item
        if not (self._retained_keys.isdisjoint(strings) and _is_word(subject)):
            return False
        word = _parse_word(subject)
        return word in self._hidden_words and word not in self._retained_words

    def _is_hidden_event(self, kind: str, fields: dict[str, Any]) -> bool:
        strings = _list_strings(fields)
        if not self._hidden_keys.isdisjoint(strings):
            return True
        if not self._retained_keys.isdisjoint(strings):
            return False
        return kind == RejectionEvent.kind and not self._lexemes.hidden_strings.isdisjoint(strings)

    def _is_quoted_in(self, note: str) -> bool:
        tokens = (token.strip(_NOTE_PUNCTUATION) for token in note.split())
        has_key = any(key in note for key in self._hidden_keys)
        return has_key or not self._lexemes.hidden_strings.isdisjoint(tokens)


def _replace_with_placeholder(row: EventRow) -> EventRow:
    return _replace_event(row, RedactedEvent())


def _replace_fields(row: EventRow, changes: dict[str, Any]) -> EventRow:
    row = row._replace(body=json.dumps(json.loads(row.body) | changes))
    return _replace_event(row, parse_event_row(EVENT_TYPES_BY_KIND[row.kind], row))


def _replace_event(row: EventRow, event: Event) -> EventRow:
    return row._replace(
        kind=event.kind, summary=event.format_summary(), body=event.model_dump_json()
    )


def _iter_values(value: Any) -> Iterator[Any]:
    """Yield the JSON `value`, and every value within it."""
    yield value
    if isinstance(value, dict | list):
        for child in value.values() if isinstance(value, dict) else value:
            yield from _iter_values(child)


def _list_strings(value: Any) -> list[str]:
    return [child for child in _iter_values(value) if isinstance(child, str)]


def _is_word(value: Any) -> bool:
    return (
        isinstance(value, list)
        and len(value) == len(Word._fields)
        and isinstance(value[0], str)
        and isinstance(value[1], list)
    )


def _parse_word(value: Any) -> Word:
    return _WORD_ADAPTER.validate_python(value)


def _is_item_list(value: Any) -> bool:
    """Return whether `value` is a list of words or of objects, from which one can be removed."""
    if not (value and isinstance(value, list)):
        return False
    return all(map(_is_word, value)) or all(isinstance(item, dict) for item in value)
