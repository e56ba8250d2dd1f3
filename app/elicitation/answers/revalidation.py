"""Validation of answers that earlier versions stored, some of which took any text for a form."""

import re
import unicodedata
from collections.abc import Collection

from app.corpus.models import Word
from app.elicitation.answers.notation import parse_replies, validate_form
from app.elicitation.models import ItemAnswer, SpeakerReply
from app.errors import UserError

_SPLIT_ENTRY_PATTERN = re.compile(
    r"^(#?n(?=\na$)|#div|.*\d(?=\n\d+$))\n", re.IGNORECASE | re.MULTILINE
)
"""The first half of `n/a`, `#DIV/0!` or `ta35/55`, which 0.1.0 split at the slash."""


def revalidate_answer(answer: ItemAnswer, corpus_words: Collection[Word]) -> ItemAnswer:
    """Move the replies of `answer` that the notation would not store today to `invalid_text`."""
    stored_lines = "\n".join(reply.notation for reply in answer.replies)
    entries = _SPLIT_ENTRY_PATTERN.sub(r"\1/", stored_lines).split("\n")
    valid_replies = {
        reply.notation: reply
        for reply in answer.replies
        if reply.notation in entries and _is_valid_reply(reply, corpus_words)
    }
    invalid_text = ", ".join(entry for entry in entries if entry not in valid_replies)
    return answer.model_copy(
        update={"replies": tuple(valid_replies.values()), "invalid_text": invalid_text}
    )


def _is_valid_reply(reply: SpeakerReply, corpus_words: Collection[Word]) -> bool:
    try:
        validate_form(reply.form, corpus_words)
        notations = [parsed.notation for parsed in parse_replies(reply.notation, None)]
        return notations == [unicodedata.normalize("NFC", reply.notation)]
    except UserError:
        return False
