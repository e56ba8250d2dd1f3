"""Replays elicitation events into sheets with their answers."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from app.coverage.attestation import FormEvidence, ParadigmCell
from app.elicitation.answers.revalidation import revalidate_answer
from app.elicitation.models import ElicitationItem, ItemAnswer, ReplyOutcome
from app.events.elicitation import (
    AnswersRecordedEvent,
    CoverageRecord,
    ItemAddedEvent,
    ItemDroppedEvent,
    SheetCreatedEvent,
)
from app.events.log import EventLog
from app.grammar.scheme.components import Region
from app.state.analysis import ProjectAnalysis
from app.state.references import resolve_doubtful_region, resolve_item_target


@dataclass(frozen=True, slots=True)
class SheetEntry:
    """An item on a sheet, with its answers."""

    sheet: int
    number: int
    item: ElicitationItem
    pair: ParadigmCell | None
    """The item's current paradigm and cell, or None if a scheme or lexeme change removed them."""
    answers: Sequence[ItemAnswer]
    """At most one per speaker."""
    is_dropped: bool
    """Whether it is unanswered, and the user dropped it or marked its cell as impossible."""
    doubtful_region: Region = field(default_factory=dict)
    """For a question about the grammar, the region that it tests, under current names."""

    def get_speaker_answer(self, speaker: str) -> ItemAnswer:
        """Return the answer that a new one from `speaker` would replace, or an empty answer."""
        speaker_answers = (
            a for a in self.answers if a.speaker.casefold() in ("", speaker.casefold())
        )
        return min(
            speaker_answers, key=lambda answer: answer.speaker != speaker, default=ItemAnswer()
        )

    @property
    def is_skipped(self) -> bool:
        """Whether it was asked, but no answer has any evidence. Its cell can be asked again."""
        was_asked = any(answer.reply_notation for answer in self.answers)
        return was_asked and not any(answer.has_evidence for answer in self.answers)

    @property
    def last_known_cell(self) -> ParadigmCell:
        """`pair`, or else the paradigm and cell that were stored with the item."""
        return self.pair or (self.item.paradigm_key, self.item.cell)

    @property
    def known_forms(self) -> list[FormEvidence]:
        return [
            FormEvidence(form, elicited=1, offered=outcome is ReplyOutcome.ACCEPTED)
            for answer in self.answers
            for outcome in (ReplyOutcome.PRODUCED, ReplyOutcome.ACCEPTED)
            for form in answer.list_forms(outcome)
        ]


@dataclass(frozen=True, slots=True)
class Sheet:
    number: int
    entries: Sequence[SheetEntry]
    """Includes the dropped entries, so that they are not offered again."""
    before: Mapping[str, CoverageRecord]

    @property
    def active_entries(self) -> list[SheetEntry]:
        return [entry for entry in self.entries if not entry.is_dropped]

    @property
    def answered_entries(self) -> list[SheetEntry]:
        return [entry for entry in self.entries if any(a.replies for a in entry.answers)]

    @property
    def invalid_entries(self) -> list[SheetEntry]:
        """The entries with an answer that must be typed again."""
        return [entry for entry in self.entries if any(a.invalid_text for a in entry.answers)]

    @property
    def is_finished(self) -> bool:
        return len(self.answered_entries) == len(self.active_entries)

    @property
    def speaker_names(self) -> list[str]:
        names = (answer.speaker for entry in self.entries for answer in entry.answers)
        return list(dict.fromkeys(filter(None, names)))


def replay_sheets(event_log: EventLog, analysis: ProjectAnalysis) -> dict[int, Sheet]:
    """Return the sheets by number, oldest first."""
    initial_coverage: dict[int, Mapping[str, CoverageRecord]] = {}
    items: dict[tuple[int, int], tuple[ElicitationItem, int]] = {}
    for event_id, created in event_log.get_events_by_id(SheetCreatedEvent).items():
        initial_coverage[created.sheet] = created.before
        items |= {(created.sheet, n): (item, event_id) for n, item in enumerate(created.items, 1)}
    for event_id, added in event_log.get_events_by_id(ItemAddedEvent).items():
        if added.sheet in initial_coverage:
            items[added.sheet, added.number] = added.item, event_id
    answers: dict[tuple[int, int], list[ItemAnswer]] = {}
    for event_id, batch in event_log.get_events_by_id(AnswersRecordedEvent).items():
        for record in batch.given:
            entry_key = record.sheet, record.number
            items.setdefault(entry_key, (record.item, event_id))
            answer = record.answer
            if not record.is_validated:
                answer = revalidate_answer(answer, analysis.counted_corpus.word_frequencies)
            answers[entry_key] = replace_speaker_answer(answers.get(entry_key, []), answer)
    dropped_keys = {(drop.sheet, drop.number) for drop in event_log.list_events(ItemDroppedEvent)}

    entries: dict[int, list[SheetEntry]] = defaultdict(list)
    for entry_key, (item, event_id) in sorted(items.items()):
        entry_answers = answers.get(entry_key, [])
        paradigm_cell = resolve_item_target(item, event_id, analysis)
        is_impossible = paradigm_cell is not None and _is_impossible(paradigm_cell, analysis)
        is_dropped = not entry_answers and (entry_key in dropped_keys or is_impossible)
        region = resolve_doubtful_region(item, event_id, analysis.scheme_history)
        entries[entry_key[0]].append(
            SheetEntry(*entry_key, item, paradigm_cell, entry_answers, is_dropped, region)
        )
    return {
        number: Sheet(number, sheet_entries, initial_coverage.get(number, {}))
        for number, sheet_entries in entries.items()
    }


def replace_speaker_answer(
    answers: Sequence[ItemAnswer], new_answer: ItemAnswer
) -> list[ItemAnswer]:
    """Add `new_answer`, replacing the same speaker's answer and any with no speaker.

    An empty `new_answer` only removes those.
    """
    other_answers = [answer for answer in answers if answer.speaker not in ("", new_answer.speaker)]
    is_empty = not (new_answer.reply_notation or new_answer.note)
    return other_answers if is_empty else [*other_answers, new_answer]


def _is_impossible(paradigm_cell: ParadigmCell, analysis: ProjectAnalysis) -> bool:
    key, cell = paradigm_cell
    return cell in analysis.lexeme_overrides.impossible_cells.get(key, ())
