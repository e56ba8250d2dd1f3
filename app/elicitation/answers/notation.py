"""The notation for answers, which is the same on paper, in spreadsheets, in ELAN and in forms."""

import re
import unicodedata
from collections.abc import Collection

from app.corpus.models import Word
from app.elicitation.models import MAX_FORM_LENGTH, OUTCOME_SYMBOLS, ReplyOutcome, SpeakerReply
from app.errors import UserError

NOTATION_LEGEND = (
    "Write the forms that the speaker gave, with commas between them. +form and *form accept and "
    "reject a form that you offered, and + alone accepts a guess that is shown. * alone rejects "
    "the cell, and ? skips it."
)
_STANDALONE_OUTCOMES = {
    spelling: outcome
    for outcome, symbol in OUTCOME_SYMBOLS.items()
    if symbol
    for spelling in (symbol, outcome)
}
_PREFIX_OUTCOMES = {
    OUTCOME_SYMBOLS[outcome]: outcome for outcome in (ReplyOutcome.ACCEPTED, ReplyOutcome.REJECTED)
}
_SEPARATOR_PATTERN = re.compile(r"[,;،؛，；、\r\n]|\s~\s|(?<!\d)/|/(?!\d)")
"""A slash between two digits is part of a tone mark, not a separator."""
_NOT_AVAILABLE_PATTERN = re.compile(r"(?<![^\s,;])(#?n/a|n\.a\.)(?![^\s,;])", re.IGNORECASE)
_SKIP_PATTERN = re.compile(r"[-–—?.…]+")
_ZERO_WIDTH_TRANSLATION = dict.fromkeys(
    map(ord, "\N{ZERO WIDTH SPACE}\N{ZERO WIDTH NO-BREAK SPACE}")
)
_INVALID_FORM_MESSAGES = {
    r"#\S+[?!]|Err:\d+": "The spreadsheet took the form for a formula, and left {}. Type it "
    "again with an apostrophe before it, or use the sheet as xlsx.",
    r"\d{4}-\d\d-\d\d.*|\d\d?[/.]\d\d?[/.]\d{4}": "{} is a date, and no form. Is it in the wrong "
    "column?",
    # A remark that contains a separator leaves its brackets in different entries.
    r".+ [(\[][^?]*[)\]]|.*[(\[][^)\]]*|[^(\[]*[)\]].*": 'Of "{}", put the remark in the note, '
    "and leave only the form.",
}
"""Error messages, by pattern, for entries that must not be stored and trained on as forms."""


def parse_replies(text: str, shown_guess: str | None) -> tuple[SpeakerReply, ...]:
    """Parse `text` into distinct replies. A bare `+` accepts `shown_guess`.

    `shown_guess` is the form that was displayed beside the answer, if any. Raises UserError for an
    entry that cannot be a form.

    >>> replies = parse_replies("=takin, *takun; +", shown_guess="tokin")
    >>> [(reply.outcome.value, reply.form) for reply in replies]
    [('produced', '=takin'), ('rejected', 'takun'), ('accepted', 'tokin')]
    """
    shown_guess = unicodedata.normalize("NFC", shown_guess or "")
    text = _NOT_AVAILABLE_PATTERN.sub(
        OUTCOME_SYMBOLS[ReplyOutcome.SKIPPED], text.translate(_ZERO_WIDTH_TRANSLATION)
    )
    entries = _SEPARATOR_PATTERN.split(unicodedata.normalize("NFC", text))
    normalized_entries = filter(None, (" ".join(entry.split()) for entry in entries))
    return tuple(dict.fromkeys(_parse_reply(entry, shown_guess) for entry in normalized_entries))


def validate_form(form: str, corpus_words: Collection[Word]) -> None:
    """Raise UserError if `form` has an informal annotation that `corpus_words` do not use."""
    if "?" in form and not any("?" in word.form for word in corpus_words):
        raise UserError(
            "No word in your texts has ? as a letter. If the form is doubtful, write it in the "
            "note, with ? alone as the answer. If the speaker gave it, leave out the ?."
        )
    if form.endswith("*") and not any("*" in word.form for word in corpus_words):
        raise UserError("To reject a form, put the * before it.")
    if " or " in form and not any(word.form == "or" for word in corpus_words):
        raise UserError('Put a comma between two forms, and not "or".')


def format_prediction(predicted_form: str | None) -> str:
    """Prefix `predicted_form` with `?`, so that it cannot be mistaken for an attested form."""
    return f"?{predicted_form}" if predicted_form else ""


def parse_prediction(text: str) -> str:
    """Invert `format_prediction`. Return an empty string if `text` is not a marked prediction."""
    return text[1:] if text.startswith("?") else ""


def _parse_reply(entry: str, shown_guess: str) -> SpeakerReply:
    outcome = _STANDALONE_OUTCOMES.get(entry.casefold())
    if outcome is ReplyOutcome.ACCEPTED or entry == format_prediction(shown_guess):
        if not shown_guess:
            raise UserError(
                "No guess is shown beside this answer, so + alone has no guess to accept. Write "
                "the form that the speaker accepted after it, as in +takin."
            )
        entry, outcome = OUTCOME_SYMBOLS[ReplyOutcome.ACCEPTED] + shown_guess, None
    if outcome or _SKIP_PATTERN.fullmatch(entry):
        return SpeakerReply(outcome=outcome or ReplyOutcome.SKIPPED)
    outcome = _PREFIX_OUTCOMES.get(entry[0])
    form = entry[1:].lstrip() if outcome else entry
    if len(form) > MAX_FORM_LENGTH:
        raise UserError(f"A form has at most {MAX_FORM_LENGTH} letters. Put the rest in the note.")
    for pattern, message in _INVALID_FORM_MESSAGES.items():
        if re.fullmatch(pattern, form):
            raise UserError(message.format(entry))
    return SpeakerReply(outcome=outcome or ReplyOutcome.PRODUCED, form=form)
