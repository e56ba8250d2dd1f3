"""Keeps a second speaker's answers beside those that their unnamed file replaced."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from app.elicitation.models import ItemAnswer
from app.errors import UserError
from app.events.elicitation import AnswerRecord, AnswersRecordedEvent
from app.events.log import append_event
from app.services.elicitation.answers import AnswerInput, build_answer_records
from app.state.sheets import SheetEntry, replace_speaker_answer
from app.state.snapshot import Snapshot
from app.text_format import format_truncated_list

MAX_NAMED_ANSWER_COUNT = 10


class _UploadedAnswer(NamedTuple):
    entry: SheetEntry
    answer: ItemAnswer
    previous_answer: ItemAnswer | None
    """The anonymous answer that stood before the upload."""


@dataclass(frozen=True, slots=True)
class PresumedCorrection:
    """An upload that replaced anonymous answers, since it has their file's name."""

    file_name: str
    answers: list[_UploadedAnswer]

    @property
    def replacements(self) -> list[str]:
        return [
            f'"{previous.reply_notation}" with "{answer.reply_notation}" (item {entry.number})'
            for entry, answer, previous in self.answers
            if previous and not set(previous.replies) <= set(answer.replies)
        ]

    @property
    def message(self) -> str:
        return (
            f"{self.file_name} was taken as a correction, and replaced "
            f"{format_truncated_list(self.replacements, MAX_NAMED_ANSWER_COUNT)}."
        )


def find_presumed_correction(snapshot: Snapshot, file_name: str) -> PresumedCorrection | None:
    """Return the last presumed correction from `file_name`, if what it replaced is still gone."""
    events = snapshot.event_log.list_events(AnswersRecordedEvent)
    indices = [
        index
        for index, event in enumerate(events)
        if event.agreeing_items is not None and event.file_name == file_name
    ]
    if not indices:
        return None
    answers = _iter_uploaded_answers(snapshot, events[indices[-1]], events[: indices[-1]])
    correction = PresumedCorrection(file_name, list(answers))
    return correction if correction.replacements else None


def keep_both_answers(snapshot: Snapshot, file_name: str, speaker: str) -> None:
    """Attribute the presumed correction `file_name` to `speaker`, and restore what it replaced."""
    correction = find_presumed_correction(snapshot, file_name)
    if correction is None:
        raise UserError(f"{file_name} has replaced no answers, so there are none to restore.")
    if not speaker.strip():
        raise UserError(f"To keep both answers, name the speaker of {file_name} (--speaker).")
    records: list[AnswerRecord] = []
    for entry, answer, previous_answer in correction.answers:
        name = AnswerInput(speaker=speaker).parse_answer(snapshot, entry).speaker
        if any(other.speaker == name for other in entry.answers):
            raise UserError(
                f"{name} already has an answer to item {entry.number} of sheet {entry.sheet}, "
                "so nothing was changed. Give another name."
            )
        answers = [answer.model_copy(update={"speaker": name}), *filter(None, [previous_answer])]
        records += build_answer_records(entry, answers)
    note = f"Kept the answers of {name} from {file_name} beside the earlier ones"
    append_event(snapshot.project, AnswersRecordedEvent(given=tuple(records), note=note))


def _iter_uploaded_answers(
    snapshot: Snapshot, upload: AnswersRecordedEvent, earlier_events: list[AnswersRecordedEvent]
) -> Iterator[_UploadedAnswer]:
    """Yield the anonymous answers of `upload`, including any that the user has since retyped."""
    earlier_answers: dict[tuple[int, int], list[ItemAnswer]] = {}
    for record in (record for event in earlier_events for record in event.given):
        key = record.sheet, record.number
        earlier_answers[key] = replace_speaker_answer(earlier_answers.get(key, []), record.answer)
    keys = {(record.sheet, record.number) for record in upload.given if not record.answer.speaker}
    keys.update(upload.agreeing_items or ())
    for sheet in snapshot.sheets_by_number.values():
        for entry in sheet.entries:
            key = entry.sheet, entry.number
            if key in keys and (answer := _find_anonymous_answer(entry.answers)):
                previous_answer = _find_anonymous_answer(earlier_answers.get(key, []))
                yield _UploadedAnswer(entry, answer, previous_answer)


def _find_anonymous_answer(answers: Iterable[ItemAnswer]) -> ItemAnswer | None:
    return next((answer for answer in answers if not answer.speaker), None)
