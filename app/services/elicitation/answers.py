"""Validation and recording of speakers' answers."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

from app.elicitation.answers.notation import parse_replies, validate_form
from app.elicitation.models import MAX_NOTE_LENGTH, ItemAnswer
from app.errors import UserError
from app.events.elicitation import AnswerRecord, AnswersRecordedEvent, TrainOnAcceptedEvent
from app.events.log import append_event
from app.services.elicitation.sheets import get_sheet_entry
from app.state.sheets import SheetEntry, replace_speaker_answer
from app.state.snapshot import Snapshot


@dataclass(frozen=True, slots=True)
class AnswerInput:
    """The unparsed fields of an answer, as typed into a form or a sheet."""

    answer: str = ""
    speaker: str = ""
    date: str = ""
    note: str = ""
    guess: str = ""
    """The guess that was shown beside the answer. Without one, a bare `+` is refused."""

    def parse_answer(self, snapshot: Snapshot, entry: SheetEntry) -> ItemAnswer:
        """Validate and parse this input as an answer to `entry`.

        The speaker is matched case-insensitively, and takes the spelling already on the sheet.
        """
        if max(map(len, (self.answer, self.speaker, self.date, self.note))) > MAX_NOTE_LENGTH:
            raise UserError(f"An answer or a note has at most {MAX_NOTE_LENGTH:,} characters.")
        replies = parse_replies(self.answer, self.guess)
        for reply in replies:
            validate_form(reply.form, snapshot.analysis.counted_corpus.word_frequencies)
        speaker = normalize_speaker_name(self.speaker)
        spellings = {
            name.casefold(): name for name in snapshot.sheets_by_number[entry.sheet].speaker_names
        }
        return ItemAnswer(
            replies=replies,
            speaker=entry.get_speaker_answer(speaker).speaker
            or spellings.get(speaker.casefold(), speaker),
            date=self.date.strip(),
            note=self.note.strip(),
        )


def normalize_speaker_name(name: str) -> str:
    return unicodedata.normalize("NFC", name.strip())


def record_answer(
    snapshot: Snapshot, sheet_number: int, item_number: int, answer_input: AnswerInput
) -> None:
    """Record or replace one speaker's answer to an item. An empty answer retracts theirs."""
    entry = get_sheet_entry(snapshot, sheet_number, item_number)
    answer = answer_input.parse_answer(snapshot, entry)
    if (
        answer not in entry.answers
        and replace_speaker_answer(entry.answers, answer) != entry.answers
    ):
        answer_text = answer.reply_notation or answer.note or "no answer"
        note = f"Recorded for item {item_number} of sheet {sheet_number}: {answer_text}"
        append_event(
            snapshot.project,
            AnswersRecordedEvent(given=build_answer_records(entry, [answer]), note=note),
        )


def build_answer_records(
    entry: SheetEntry, answers: Sequence[ItemAnswer]
) -> tuple[AnswerRecord, ...]:
    """Return the records that store `answers` for `entry`.

    On replay, a named answer replaces an anonymous one. Anonymous answers are therefore ordered
    last, and an existing one is recorded again unless one of `answers` is meant to replace it.
    """
    replaced_answers = [entry.get_speaker_answer(answer.speaker) for answer in answers]
    retained_answers = [
        old_answer
        for old_answer in entry.answers
        if not old_answer.speaker and old_answer not in replaced_answers
    ]
    return tuple(
        AnswerRecord(
            sheet=entry.sheet,
            number=entry.number,
            item=entry.item,
            answer=answer,
            is_validated=True,
        )
        for answer in sorted([*answers, *retained_answers], key=lambda answer: not answer.speaker)
    )


def set_train_on_accepted(snapshot: Snapshot, enabled: bool) -> None:
    """Set whether forms that a speaker only accepted are used as training examples."""
    if enabled != snapshot.trains_on_accepted_predictions:
        append_event(snapshot.project, TrainOnAcceptedEvent(train=enabled))
