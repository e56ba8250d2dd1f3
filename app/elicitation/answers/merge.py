"""Merging of an uploaded answer into the current one, which may be newer than the file."""

from collections.abc import Sequence

from app.elicitation.models import MAX_NOTE_LENGTH, ItemAnswer
from app.errors import UserError


def merge_uploaded_answer(
    current: ItemAnswer, incoming: ItemAnswer, history: Sequence[ItemAnswer]
) -> ItemAnswer:
    """Return the answer that results from uploading `incoming` over `current`.

    `history` holds every answer recorded for the item. If `incoming` adds nothing to it, the result
    is `current`, so an old file never reverts a later correction.
    """
    if incoming.replies and any(map(incoming.is_duplicate_of, history)):
        return current
    speaker_history = [
        previous
        for previous in history
        if not incoming.speaker or previous.speaker in ("", incoming.speaker)
    ]
    is_new_note = incoming.note and not any(
        f"; {incoming.note}; " in f"; {previous.note}; " for previous in speaker_history
    )
    if incoming.replies and incoming.replies == current.replies:
        metadata = {
            "speaker": incoming.speaker or current.speaker,
            "date": incoming.date or current.date,
        }
        new_note = incoming.note if is_new_note else ""
        return _append_note(current.model_copy(update=metadata), new_note)
    # Anonymous replies in `history` can still be attributed to a speaker who has no current answer.
    was_corrected = any(
        previous.replies == incoming.replies
        and (previous.speaker or current.speaker or not incoming.speaker)
        for previous in speaker_history
    )
    if incoming.replies and not was_corrected:
        if is_new_note and not current.has_evidence:
            return _append_note(incoming.model_copy(update={"note": current.note}), incoming.note)
        return incoming.model_copy(update={"note": incoming.note or current.note})
    if not is_new_note:
        return current
    if current == ItemAnswer():
        return incoming.model_copy(update={"replies": ()})
    return _append_note(current, incoming.note)


def drop_superseded_answers(
    answers: Sequence[ItemAnswer],
    current: ItemAnswer,
    history: Sequence[ItemAnswer],
    are_variants: bool,
) -> list[ItemAnswer]:
    """Of one speaker's `answers` from several rows, drop those that were since corrected.

    `history` holds that speaker's recorded answers. Unless the rows `are_variants`, they are
    versions of one answer, so a new one supersedes `current` too.
    """
    new_answers = [
        answer
        for answer in answers
        if not any(set(answer.replies) <= set(previous.replies) for previous in history)
    ]
    if new_answers and not are_variants:
        return new_answers
    return [
        answer
        for answer in answers
        if answer in new_answers or set(answer.replies) <= set(current.replies)
    ]


def _append_note(answer: ItemAnswer, note: str) -> ItemAnswer:
    notes = note if answer.note in note else "; ".join(filter(None, [answer.note, note]))
    if len(notes) > MAX_NOTE_LENGTH:
        raise UserError(f"The notes on an answer have at most {MAX_NOTE_LENGTH:,} characters.")
    return answer.model_copy(update={"note": notes})
