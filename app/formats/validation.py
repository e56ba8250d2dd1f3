"""Format-independent checks and cleanup that need the complete result of a reader."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial

from app.corpus.models import MAX_WORD_LENGTH, Text, Unit
from app.corpus.normalization import normalize_text
from app.errors import UserError
from app.formats.base import NoTextsError, ReadResult, SourceFile
from app.formats.interlinear.tokenization import AMBIGUOUS_PUNCTUATION, strip_punctuation
from app.text_format import format_truncated_list, quote_items

_MAX_WARNING_COUNT = 20
_MAX_LISTED_FIELD_COUNT = 20
# A mark is a letter if it is word-internal more than once per this many distinct forms.
_MAX_FORMS_PER_INTERNAL_MARK = 200
_WORD_INTERNAL_MARK_PATTERN = re.compile(rf"([{AMBIGUOUS_PUNCTUATION}])[^\W\d]")


def validate_read_result(source: SourceFile, result: ReadResult) -> ReadResult:
    """Return `result` with unique titles, and without empty texts or invalid words.

    Also strip `?` and `:` where they are punctuation, and truncate the warnings. Raise `UserError`
    if no text, lexicon entry or paradigm form remains.
    """
    texts = list(_assign_unique_titles(source, result.texts))
    forms = {word.form for text in texts for unit in text.units for word in unit.words}
    punctuation = _detect_punctuation_marks(forms)
    overlong_forms = {form for form in forms if len(form) > MAX_WORD_LENGTH}
    length_warnings = (
        list(_iter_word_length_warnings(source, texts, overlong_forms)) if overlong_forms else []
    )
    alignment_warnings = list(_iter_untranscribed_warnings(source, texts)) if "" in forms else []
    punctuated_forms = {form for form in forms if form.strip(punctuation) != form}
    if invalid_forms := overlong_forms | punctuated_forms | (forms & {""}):
        sanitize = partial(_sanitize_unit, invalid_forms=invalid_forms, punctuation=punctuation)
        texts = [Text(text.title, tuple(map(sanitize, text.units))) for text in texts]
    texts = [text for text in texts if any(unit.words for unit in text.units)]
    warnings = [*length_warnings, *result.warnings, *alignment_warnings]
    if not (texts or result.entries or result.paradigm_forms):
        if length_warnings:
            raise UserError(length_warnings[0])
        raise _build_no_texts_error(source, result)
    if (excess_count := len(warnings) - _MAX_WARNING_COUNT) > 1:
        warnings[_MAX_WARNING_COUNT:] = [f"{source.name}: {excess_count:,} more warnings."]
    return replace(result, texts=tuple(texts), warnings=tuple(warnings))


def _assign_unique_titles(source: SourceFile, texts: Iterable[Text]) -> Iterator[Text]:
    title_counts: dict[str, int] = {}
    for text in texts:
        if text.units:
            title = base_title = normalize_text(text.title) or source.file_stem
            while title in title_counts:
                title_counts[base_title] += 1
                title = f"{base_title} ({title_counts[base_title]})"
            title_counts[title] = 1
            yield Text(title, text.units)


def _detect_punctuation_marks(forms: set[str]) -> str:
    """Return the `AMBIGUOUS_PUNCTUATION` marks that are too rare inside `forms` to be letters."""
    internal_counts = Counter(_WORD_INTERNAL_MARK_PATTERN.findall("\n".join(forms)))
    max_count = len(forms) / _MAX_FORMS_PER_INTERNAL_MARK
    return "".join(mark for mark in AMBIGUOUS_PUNCTUATION if internal_counts[mark] <= max_count)


def _iter_word_length_warnings(
    source: SourceFile, texts: list[Text], overlong_forms: set[str]
) -> Iterator[str]:
    for location, _ in _iter_units_with_forms(source, texts, overlong_forms):
        yield (
            f"{location}: a word longer than the limit of {MAX_WORD_LENGTH} characters was left "
            "out. See whether spaces are missing there."
        )


def _iter_untranscribed_warnings(source: SourceFile, texts: list[Text]) -> Iterator[str]:
    for location, unit in _iter_units_with_forms(source, texts, {""}):
        analyses = quote_items([word.morph_line for word in unit.words if not word.form])
        yield (
            f"{location}: the transcription has no word for {format_truncated_list(analyses)}, "
            "which was left out. If it was said, add it to the transcription."
        )


def _iter_units_with_forms(
    source: SourceFile, texts: list[Text], forms: set[str]
) -> Iterator[tuple[str, Unit]]:
    """Yield each unit that has one of `forms`, after its location for a message."""
    for text in texts:
        for unit_number, unit in enumerate(text.units, 1):
            if any(word.form in forms for word in unit.words):
                yield f'{source.name}, "{text.title}", unit {unit.label or unit_number}', unit


def _sanitize_unit(unit: Unit, invalid_forms: set[str], punctuation: str) -> Unit:
    if not any(word.form in invalid_forms for word in unit.words):
        return unit
    words = (
        word._replace(
            form=strip_punctuation(word.form.strip(punctuation)),
            morphs=tuple(
                morph._replace(form=morph.form.rstrip(punctuation) or morph.form)
                for morph in word.morphs
            ),
        )
        for word in unit.words
        if 0 < len(word.form) <= MAX_WORD_LENGTH
    )
    return replace(unit, words=tuple(words))


def _build_no_texts_error(source: SourceFile, result: ReadResult) -> NoTextsError:
    message = f"{source.name} holds no texts."
    listed_fields = result.fields[:_MAX_LISTED_FIELD_COUNT]
    if field_names := ", ".join(field.name for field in listed_fields):
        message = (
            f"{source.name} has no transcription, words or morphs that could be recognised among "
            f"its fields: {field_names}. Say which field holds them, or rename that field."
        )
    return NoTextsError(" ".join([message, *result.warnings[:1]]), result.fields)
