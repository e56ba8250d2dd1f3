"""The checks on every import: how much of the file was used, and whether the result is speech.

`app.coverage.problems` checks the analysis of the texts, once they are stored.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import lru_cache

from app.corpus.models import Word
from app.formats.base import FieldRole, NoTextsError, ReadOptions, ReadResult, SourceFile
from app.formats.registry import read_source
from app.formats.usage import MIN_USED_FRACTION, SourceUsage, measure_usage
from app.grammar.glossing.inventory import find_label_meanings
from app.text_format import format_percent

MIN_SUSPECT_WORD_COUNT = 3
"""Fewer suspect words are slips, whatever their fraction."""
MIN_WARNING_FRACTION = 0.05
"""Of word tokens. Speech has some numbers and acronyms."""
MAX_GLOSS_LIKE_FRACTION = 0.2
"""Of word tokens. About this many have labels if interlinear lines are all read as speech."""
MAX_NON_WORD_FRACTION = 0.5
MAX_UNEXPLAINED_FRACTION = 0.75
"""Of a file's words. Notes, ids and further translations often take up more than half."""
MIN_COPIED_GLOSS_FRACTION = 0.8

_PARTLY_READ_FORMAT_PREFIXES = ("LaTeX", "Word", "CLDF")
"""The formats of grammars and datasets, of which only the examples are meant to be read."""
_NON_WORD_PATTERN = re.compile(r"\\[a-z]{2}|\w[{}]\w|</?\w+>$|^[\W\d_]+$|://|\w[,;|]\w+[,;|]\w")
_AGREEMENT_PATTERN = re.compile(r"(?i)(?<!\w)[123]\.?(sg|pl|du)(?!\d)")
_LABEL_PATTERN = re.compile(r"(?<![^\W\d])[A-Z]{2,}(?![^\W\d])")
_ROLES_FIX = "Check the roles of its tiers, markers or columns."
_LAYOUT_FIX = "Check that each example has its morphs, glosses and translation on separate lines."


class MisreadError(NoTextsError):
    """Most of the file was not understood. Unlike its base class, it fails a directory import."""


def read_checked_source(source: SourceFile, options: ReadOptions) -> tuple[ReadResult, str]:
    """Read `source`, add the warnings of the checks, and return that with a summary of the checks.

    Raise `MisreadError` if most of it was misread, unless the user has chosen roles for its fields.
    """
    result = read_source(source, options)
    usage = measure_usage(source, result)
    word_counts = Counter(
        word for text in result.texts for unit in text.units for word in unit.words
    )
    findings = [*_check_usage(source, result, usage), *_check_words(source, result, word_counts)]
    has_chosen_roles = any(field.name in options.roles for field in result.fields)
    for message, is_fatal in findings:
        if is_fatal and not has_chosen_roles:
            raise MisreadError(message, result.fields)
    warnings = (*(message for message, _ in findings), *result.warnings)
    return replace(result, warnings=warnings), _format_summary(usage, word_counts)


def _format_summary(usage: SourceUsage | None, word_counts: Counter[Word]) -> str:
    """Summarize in counts, since a page that reports a problem must show no percentage."""
    sentences = []
    if usage:
        sentences.append(f"Used {int(100 * usage.used_fraction)} in 100 words of the file.")
    if word_counts:
        glossed_count = _count_tokens(word_counts, lambda word: word.gloss_line)
        sentences.append(f"Glossed words: {glossed_count:,} of {word_counts.total():,}.")
    return " ".join(sentences)


def _check_usage(
    source: SourceFile, result: ReadResult, usage: SourceUsage | None
) -> Iterator[tuple[str, bool]]:
    """Yield a message if most of `source` is unused, and whether the file must be refused."""
    # A lexicon's examples and a paradigm table's nouns are omitted by design.
    if not (usage and result.texts) or result.format_name.startswith(_PARTLY_READ_FORMAT_PREFIXES):
        return
    has_ignored_fields = any(field.role is FieldRole.IGNORED for field in result.fields)
    is_explained = not usage.is_line_based and (has_ignored_fields or result.warnings)
    is_fatal = usage.gap_fraction > 1 - MIN_USED_FRACTION and not is_explained
    if is_fatal or usage.gap_fraction > MAX_UNEXPLAINED_FRACTION:
        message = (
            f"{source.name} was read as {result.format_name}, but "
            f"{format_percent(usage.gap_fraction)} of its text was not understood, starting at "
            f"{usage.gap_location}. Make that part like the rest, or move it to another file."
        )
        yield f"{message} {_ROLES_FIX}" if result.fields else message, is_fatal


def _check_words(
    source: SourceFile, result: ReadResult, word_counts: Counter[Word]
) -> Iterator[tuple[str, bool]]:
    """Yield a message for each sign that the words are no glossed speech, and if it is fatal."""
    fix = _ROLES_FIX if result.fields else _LAYOUT_FIX
    checks: list[tuple[Callable[[Word], object], str, float, float]] = [
        (_is_gloss_like, "look like glosses", MIN_WARNING_FRACTION, MAX_GLOSS_LIKE_FRACTION),
        (_is_non_word, "are numbers or markup", MIN_WARNING_FRACTION, MAX_NON_WORD_FRACTION),
        (_has_copied_gloss, "have themselves as their gloss", MIN_COPIED_GLOSS_FRACTION, 1),
    ]
    for predicate, description, warning_fraction, max_fraction in checks:
        count = _count_tokens(word_counts, predicate)
        fraction = count / max(word_counts.total(), 1)
        if count >= MIN_SUSPECT_WORD_COUNT and fraction >= warning_fraction:
            example = next(filter(predicate, word_counts))
            location = _locate_word(source, result, example)
            message = (
                f"{source.name}: {format_percent(fraction)} of what was read as words "
                f"{description}, starting with ‘{example.morph_line}’ {location}."
            )
            yield f"{message} {fix}", fraction > max_fraction
    if word_counts and not any(word.gloss_line for word in word_counts):
        for field in result.fields:
            if field.role is FieldRole.IGNORED and any(map(_has_gloss_label, field.samples)):
                message = f"{source.name}: {field.name} is not read and seems to hold glosses."
                yield f"{message} {fix}", False


def _count_tokens(word_counts: Counter[Word], predicate: Callable[[Word], object]) -> int:
    return sum(count for word, count in word_counts.items() if predicate(word))


@lru_cache(maxsize=1 << 16)
def _has_gloss_label(text: str) -> bool:
    """Return whether `text` has a label. In text that is all capitals, only agreement counts.

    >>> [_has_gloss_label(text) for text in ["go-PST", "3sg", "ta-kin", "TA-NA", "kiNEG"]]
    [True, True, False, False, False]
    """
    labels = [] if text.isupper() else _LABEL_PATTERN.findall(text)
    return bool(_AGREEMENT_PATTERN.search(text)) or any(map(find_label_meanings, labels))


def _is_gloss_like(word: Word) -> bool:
    # A corpus may write an unexpressed morph as its label, in both lines.
    return _has_gloss_label(word.morph_line) and not _has_gloss_label(word.gloss_line)


def _is_non_word(word: Word) -> bool:
    return not word.gloss_line and bool(_NON_WORD_PATTERN.search(word.form))


def _has_copied_gloss(word: Word) -> bool:
    return word.gloss_line in (word.form, word.morph_line)


def _locate_word(source: SourceFile, result: ReadResult, word: Word) -> str:
    """Return the first line of `source` that has `word` or, failing that, its first unit."""
    is_binary = b"\0" in source.content
    if not is_binary and (offset := source.content.find(word.morph_line.encode())) >= 0:
        return f"on line {len(source.content[: offset + 1].splitlines())}"
    return next(
        f'in "{text.title}", unit {unit.label or number}'
        for text in result.texts
        for number, unit in enumerate(text.units, 1)
        if word in unit.words
    )
