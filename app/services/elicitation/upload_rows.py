"""Combination of the uploaded rows that give one speaker's answer to one item."""

from collections.abc import Sequence
from itertools import pairwise

from app.elicitation.answers.merge import drop_superseded_answers
from app.elicitation.answers.notation import parse_prediction
from app.elicitation.models import ItemAnswer
from app.elicitation.sheet_io.reader import AnswerRow
from app.errors import UserError
from app.services.elicitation.answers import AnswerInput
from app.state.sheets import SheetEntry
from app.state.snapshot import Snapshot


def has_identical_rows(rows: Sequence[AnswerRow]) -> bool:
    """Return whether `rows` repeat one unchanged, as two versions of a sheet in one file do."""
    return len({(row.id, row.speaker, row.answer, row.note) for row in rows}) < len(rows)


def combine_rows(
    snapshot: Snapshot,
    entry: SheetEntry,
    rows: Sequence[AnswerRow],
    history: Sequence[ItemAnswer],
    is_concatenated: bool,
) -> ItemAnswer:
    """Parse one speaker's `rows` for `entry` as one answer.

    Consecutive rows are variants, unless the file `is_concatenated`. Other rows are versions of one
    answer, and raise UserError unless the item's `history` shows which is the correction.
    """
    notes = " ".join(dict.fromkeys(row.note for row in rows))
    answer_inputs = (
        AnswerInput(row.answer, rows[0].speaker, rows[0].date, notes, parse_prediction(row.guess))
        for row in rows
    )
    row_answers = [answer_input.parse_answer(snapshot, entry) for answer_input in answer_inputs]
    answers = list(dict.fromkeys(answer for answer in row_answers if answer.replies))
    if len(answers) > 1:
        are_variants = not is_concatenated and all(
            (row.table, row.number + 1) == (next_row.table, next_row.number)
            for row, next_row in pairwise(rows)
        )
        current = entry.get_speaker_answer(answers[0].speaker)
        speaker_history = [
            previous
            for previous in history
            if current.replies and previous.speaker in ("", answers[0].speaker)
        ]
        answers = drop_superseded_answers(answers, current, speaker_history, are_variants)
        has_new_reply = any(set(answer.replies) - set(current.replies) for answer in answers)
        if len(answers) > 1 and has_new_reply and not are_variants:
            raise UserError(
                f"It has the same id as {rows[-1].location}, and another answer. Delete the row "
                "that is out of date, name the speaker of each, or write both forms in one cell "
                "with a comma between them."
            )
    replies = dict.fromkeys(reply for answer in answers for reply in answer.replies)
    return row_answers[0].model_copy(update={"replies": tuple(replies)})
