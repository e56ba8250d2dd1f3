"""Import of the answers in a filled-in sheet file."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from app.elicitation.answers.merge import merge_uploaded_answer
from app.elicitation.models import ItemAnswer, SpeakerReply
from app.elicitation.sheet_io.reader import AnswerRow, read_answer_sheet
from app.elicitation.sheet_io.writer import format_row_id
from app.errors import UserError
from app.events.elicitation import AnswerRecord, AnswersRecordedEvent
from app.events.log import append_event
from app.formats.base import SourceFile
from app.project import Project
from app.services.elicitation.answer_separation import find_presumed_correction
from app.services.elicitation.answers import (
    AnswerInput,
    build_answer_records,
    normalize_speaker_name,
)
from app.services.elicitation.upload_rows import combine_rows, has_identical_rows
from app.state.sheets import SheetEntry
from app.state.snapshot import Snapshot, get_snapshot, is_invented_language
from app.text_format import format_alternatives, format_count

MAX_REPORTED_ERROR_COUNT = 10
MAX_CORRECTED_FRACTION = 0.25
"""A file that changes a larger fraction of its recorded answers may be another speaker's copy."""


@dataclass(slots=True)
class SheetUploadReport:
    """The outcome of an upload. `sheets` has the numbers of the sheets that its rows matched."""

    sheets: list[int] = field(default_factory=list)
    recorded: int = 0
    repeated: int = 0
    """The number of answers that were already recorded. Later corrections to them are preserved."""
    replaced: int = 0
    """The number of `recorded` answers that replaced an earlier answer."""
    errors: list[str] = field(default_factory=list)
    """One message for each row or column that was not recorded."""
    correction_notice: str = ""
    """What the file replaced, if it may be another speaker's. `keep_both_answers` restores that."""

    @property
    def summary_message(self) -> str:
        sentences = [f"Recorded {format_count(self.recorded, 'answer')}."]
        if self.repeated:
            sentences.append(f"Recorded before, and left as they stand: {self.repeated:,}.")
        if self.correction_notice:
            sentences.append(self.correction_notice)
        elif self.replaced:
            sentences.append(
                f"This replaced {format_count(self.replaced, 'earlier answer')}. "
                "To keep two speakers' answers side by side, upload each one's file again "
                "under their own name."
            )
        return " ".join(sentences)

    def raise_for_errors(self) -> None:
        """Raise UserError with the summary and the first errors, if there are any."""
        if not self.errors:
            return
        lines = [self.summary_message, *self.errors[:MAX_REPORTED_ERROR_COUNT]]
        if omitted_errors := self.errors[MAX_REPORTED_ERROR_COUNT:]:
            lines.append(f"And {format_count(len(omitted_errors), 'more row')}.")
        raise UserError("\n".join(lines))


def import_sheet_answers(
    project: Project,
    source: SourceFile,
    speaker: str = "",
    date: str = "",
    encoding: str | None = None,
    is_correction: bool = False,
) -> SheetUploadReport:
    """Record all valid answers in `source` as one event. A blank row does not retract an answer.

    `speaker` and `date` are the defaults for rows that have none. An answer that names no speaker
    is replaced only if `is_correction` is true or `source` is a corrected version of its file.
    Otherwise named rows are recorded beside it, and a row with no name raises UserError.
    """
    sheet = read_answer_sheet(source, encoding)
    if not sheet.rows and not sheet.unknown_answer_columns:
        raise UserError(
            f'{source.name} has nothing under "answer". Was it saved after it was filled in?'
        )
    snapshot, defaults = (
        get_snapshot(project),
        AnswerInput(speaker=normalize_speaker_name(speaker), date=date),
    )
    upload = _SheetUpload(snapshot, sheet.rows, defaults)
    if not is_correction:
        if any(conflict.row.speaker for conflict in upload.conflicts):
            upload = _SheetUpload(snapshot, sheet.rows, defaults, keeps_anonymous=True)
        _validate_anonymous_conflicts(snapshot, source.name, upload)
    upload.report.errors[:0] = (
        f'The extra column or tier "{header}" was not recorded. Put all answers under the first '
        '"answer": a second speaker\'s go in a copy of the row, with their name under "speaker".'
        for header in sheet.unknown_answer_columns
    )
    if upload.new_records:
        note = f"Recorded {format_count(upload.report.recorded, 'answer')} from {source.name}"
        is_presumed_correction = bool(upload.conflicts) and not is_correction
        event = AnswersRecordedEvent(
            given=tuple(upload.new_records),
            note=note,
            agreeing_items=tuple(upload.agreeing_items) if is_presumed_correction else None,
        )
        append_event(project, event)
    # A later upload repeats the notice, which the errors of the first may have displaced.
    if not (is_correction or defaults.speaker):
        correction = find_presumed_correction(get_snapshot(project), source.name)
        upload.report.correction_notice = correction.message if correction else ""
    return upload.report


def is_safe_to_overwrite(snapshot: Snapshot, source: SourceFile) -> bool:
    """Return whether `source` is empty, or is this project's sheet with all content recorded."""
    try:
        sheet = read_answer_sheet(source)
        upload = _SheetUpload(snapshot, sheet.rows, AnswerInput())
    except UserError:
        return not source.content
    is_own_sheet = sheet.project_names <= {format_project_label(snapshot.project)}
    return is_own_sheet and not (
        sheet.unknown_columns or upload.new_records or upload.report.errors
    )


def format_project_label(project: Project) -> str:
    """Return the value of a sheet's `project` column."""
    return project.name + (" (an invented language)" if is_invented_language(project) else "")


class _AnswerConflict(NamedTuple):
    """A `row` whose answer would replace an `anonymous_answer`."""

    row: AnswerRow
    entry: SheetEntry
    anonymous_answer: ItemAnswer


class _SheetUpload:
    """Computes the records and the report for `rows`, without storing anything.

    `defaults` supplies the speaker and date of rows that have none. If `keeps_anonymous` is true,
    a named row never replaces an answer that names no speaker.
    """

    def __init__(
        self,
        snapshot: Snapshot,
        rows: Sequence[AnswerRow],
        defaults: AnswerInput,
        keeps_anonymous: bool = False,
    ) -> None:
        self._snapshot = snapshot
        self._defaults = defaults
        self._keeps_anonymous = keeps_anonymous
        self._answer_history = _group_answer_history(snapshot)
        self._is_concatenated = has_identical_rows(rows)
        self.new_records: list[AnswerRecord] = []
        self.conflicts: list[_AnswerConflict] = []
        self.agreeing_items: list[tuple[int, int]] = []
        self.report = SheetUploadReport()
        if rows:
            self._add_rows(rows)

    def _add_rows(self, rows: Sequence[AnswerRow]) -> None:
        entries_by_id = {
            format_row_id(entry.sheet, entry.number, entry.item).casefold(): entry
            for sheet in self._snapshot.sheets_by_number.values()
            for entry in sheet.entries
        }
        rows_by_id: dict[str, list[AnswerRow]] = defaultdict(list)
        for row in rows:
            speaker = normalize_speaker_name(row.speaker) or self._defaults.speaker
            date = row.date or self._defaults.date
            rows_by_id[row.id.casefold()].append(row._replace(speaker=speaker, date=date))

        # A matching id overrides the project name, since an archive can be imported under another.
        sheet_project_name = rows[0].project
        project_name = self._snapshot.project.name
        if (
            sheet_project_name
            and not sheet_project_name.startswith(project_name)
            and entries_by_id.keys().isdisjoint(rows_by_id)
        ):
            raise UserError(
                f'This sheet is from the project "{sheet_project_name}", '
                f'and this is "{project_name}".'
            )

        for row_id, id_rows in rows_by_id.items():
            for row in id_rows:
                if row.error:
                    self._add_row_error(row, row.error)
            item_rows = [row for row in id_rows if not row.error]
            if row_id in entries_by_id:
                self._add_entry_rows(entries_by_id[row_id], item_rows)
            elif item_rows:
                self._add_row_error(
                    item_rows[0],
                    f'No item of this project has the id "{item_rows[0].id}". Put back its id or, '
                    "if its sheet was discarded, reinstate that on the History page.",
                )

    def _add_entry_rows(self, entry: SheetEntry, rows: Sequence[AnswerRow]) -> None:
        """Add the `rows` for `entry`. A row may be copied for a variant or another speaker."""
        rows_by_speaker: dict[str, list[AnswerRow]] = defaultdict(list)
        for row in rows:
            rows_by_speaker[row.speaker.casefold()].append(row)
        # A named row must not replace an anonymous answer that has its own row in the file.
        is_protected = self._keeps_anonymous or "" in rows_by_speaker
        protected_answers = [
            answer for answer in entry.answers if not answer.speaker and is_protected
        ]
        named_entry = replace(
            entry, answers=[answer for answer in entry.answers if answer not in protected_answers]
        )
        # An anonymous answer that still stands was not corrected, and a speaker may agree with it.
        standing_replies = [answer.replies for answer in entry.answers if not answer.speaker]
        history = self._answer_history[entry.sheet, entry.number]
        named_history = [
            answer.model_copy(update={"replies": ()})
            if not answer.speaker and answer.replies in standing_replies
            else answer
            for answer in history
        ]
        answers: list[ItemAnswer] = []
        for speaker, speaker_rows in rows_by_speaker.items():
            try:
                answers += (
                    self._parse_new_answers(named_entry, speaker_rows, named_history)
                    if speaker
                    else self._parse_new_answers(entry, speaker_rows, history)
                )
            except UserError as error:
                self._add_row_error(speaker_rows[0], str(error))
        self.report.sheets = sorted({*self.report.sheets, entry.sheet})
        if answers:
            if all(answer.speaker for answer in answers):
                answers += protected_answers
            self.new_records += build_answer_records(entry, answers)

    def _parse_new_answers(
        self, entry: SheetEntry, rows: Sequence[AnswerRow], history: Sequence[ItemAnswer]
    ) -> list[ItemAnswer]:
        """Combine one speaker's `rows` into a list of one answer, or of none if nothing is new."""
        parsed_answer = combine_rows(self._snapshot, entry, rows, history, self._is_concatenated)
        current_answer = entry.get_speaker_answer(parsed_answer.speaker)
        answer = merge_uploaded_answer(current_answer, parsed_answer, history)
        if answer == current_answer:
            self.report.repeated += 1
            if not answer.speaker and parsed_answer.replies == answer.replies:
                self.agreeing_items.append((entry.sheet, entry.number))
            return []
        _validate_speaker(entry, answer, self._defaults.speaker)
        old_replies, new_replies = set(current_answer.replies), set(answer.replies)
        is_replaced = current_answer.has_evidence and not old_replies <= new_replies
        is_reattributed = (
            current_answer.has_evidence and answer.speaker and old_replies != new_replies
        )
        if not current_answer.speaker and (is_replaced or is_reattributed):
            self.conflicts.append(_AnswerConflict(rows[0], entry, current_answer))
        self.report.recorded += 1
        self.report.replaced += is_replaced
        return [answer]

    def _add_row_error(self, row: AnswerRow, message: str) -> None:
        self.report.errors.append(f"{row.location} was not recorded. {message}")


def _group_answer_history(snapshot: Snapshot) -> defaultdict[tuple[int, int], list[ItemAnswer]]:
    """Return all recorded answers, including replaced ones, by sheet number and item number."""
    history = defaultdict(list)
    for event in snapshot.event_log.list_events(AnswersRecordedEvent):
        for record in event.given:
            history[record.sheet, record.number].append(record.answer)
    return history


def _validate_anonymous_conflicts(snapshot: Snapshot, file_name: str, upload: _SheetUpload) -> None:
    """Raise UserError if `upload` replaces anonymous answers, unless it corrects their own file.

    A corrected file has the name that those answers came from, and changes few of them.
    """
    if not upload.conflicts:
        return
    first_file_names: dict[tuple[int, int, tuple[SpeakerReply, ...]], str | None] = {}
    for event in snapshot.event_log.list_events(AnswersRecordedEvent):
        for record in event.given:
            answer_key = record.sheet, record.number, record.answer.replies
            first_file_names.setdefault(answer_key, event.file_name)
    is_same_file = all(
        first_file_names.get((entry.sheet, entry.number, answer.replies)) == file_name
        for _, entry, answer in upload.conflicts
    )
    compared_count = len(upload.conflicts) + upload.report.repeated
    if is_same_file and len(upload.conflicts) <= max(1, MAX_CORRECTED_FRACTION * compared_count):
        return
    row, _, answer = upload.conflicts[0]
    raise UserError(
        f"Nothing was recorded. {file_name} names no speaker, and would replace "
        f"{format_count(len(upload.conflicts), 'answer')} with no speaker either: {row.location} "
        f'has "{row.answer}" where "{answer.reply_notation}" is recorded. If it is another '
        "speaker's sheet, give their name (--speaker), and both are kept. If it corrects the "
        'earlier answers, tick "This file is a correction" (--correction).'
    )


def _validate_speaker(entry: SheetEntry, answer: ItemAnswer, default_speaker: str) -> None:
    """Raise UserError if `answer` could be either a correction or another speaker's answer."""
    speakers = [other.speaker for other in entry.answers if other.replies]
    if answer.replies and not answer.speaker and speakers and all(speakers):
        raise UserError(
            "It names no speaker, and the item has an answer. "
            f"Name {format_alternatives(speakers)} as the speaker to correct theirs, "
            "or someone else to keep both."
        )
    current_answer = entry.get_speaker_answer(answer.speaker)
    is_changed = current_answer.speaker and current_answer.replies not in ((), answer.replies)
    if is_changed and default_speaker.casefold() not in ("", answer.speaker.casefold()):
        raise UserError(
            f"It would replace the answer of {answer.speaker}, whom it names, "
            f"but you gave {default_speaker} as the speaker. "
            f'If the form is from {default_speaker}, put that under "speaker" in the file. '
            "If it is a correction, give no speaker."
        )
