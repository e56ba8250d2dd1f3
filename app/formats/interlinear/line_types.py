"""Classification of the unmarked lines of a typed example."""

import re
from difflib import SequenceMatcher
from unicodedata import name, normalize

from app.formats.base import FieldRole
from app.formats.field_roles import SourceColumn, count_grammatical_labels
from app.formats.interlinear.boundaries import list_boundaries, normalize_boundaries

_TRANSLATION_START_PATTERN = re.compile(r"""\s*(?:(?i:intended|lit)[\w .]{0,12}:?\s*)?[‘“«„"`']""")
_QUOTED_LINE_PATTERN = re.compile(
    r"""\s*(?:``|[‘“«„"`'])(.*?)(?:''|[’”»“"'])\.?(\s+[(\[][^‘“]{0,200}[)\]]\.?)?\s*$"""
)
_BASIC_CATEGORY_PATTERN = re.compile(r"(?i)(?<![^\s-])(n|v|v[it]|noun|verb)(?![^\s-])")
_PROSE_PUNCTUATION_PATTERN = re.compile(r"[a-z)`][,;:.]\s+\S")
_MIN_CATEGORY_SCORE = 1.6
_MAX_COMPARED_LENGTH = 150
_MIN_TRANSCRIPTION_SIMILARITY = 0.5
_MIN_RESPELLING_SIMILARITY = 0.75
_MAX_WORDS_PER_LABEL = 4


def starts_with_quote(line: str) -> bool:
    return bool(_TRANSLATION_START_PATTERN.match(line))


def is_quoted(line: str) -> bool:
    """Return whether `line` is in quotation marks, apart from a citation in brackets."""
    return bool(_QUOTED_LINE_PATTERN.match(" ".join(line.split())))


def remove_quotes(translation: str) -> str:
    """
    >>> remove_quotes("‘It’s a dog.’ (elicited)")
    'It’s a dog. (elicited)'
    """
    match = _QUOTED_LINE_PATTERN.match(" ".join(translation.split()))
    return match.expand(r"\1\2") if match else translation


def has_prose_punctuation(line: str) -> bool:
    return bool(_PROSE_PUNCTUATION_PATTERN.search(line))


def is_category_line(line: str) -> bool:
    """Return whether `line` has parts of speech. `DEM` or `AUX` alone may be a gloss."""
    return (
        bool(_BASIC_CATEGORY_PATTERN.search(line))
        and SourceColumn("", [line]).score_role(FieldRole.CATEGORY) > _MIN_CATEGORY_SCORE
        and not re.search(r"\d|(?<!\S)n-", line)
    )


def is_gloss_line(line: str, upper_line: str) -> bool:
    """Return whether `line` glosses `upper_line`, judging by its labels and boundary symbols."""
    if is_quoted(line):
        return False
    is_padded = bool(re.search(r"\t|  ", upper_line.strip()))
    upper_line, line = normalize_boundaries(upper_line, line)
    upper_boundaries, boundaries = list_boundaries(upper_line), list_boundaries(line)
    upper_label_count, label_count = map(count_grammatical_labels, (upper_line, line))
    has_same_boundaries = boundaries == upper_boundaries and any(boundaries)
    if has_same_boundaries and label_count > upper_label_count:
        return True
    if label_count < upper_label_count or has_prose_punctuation(line):
        return False
    if has_same_boundaries:
        return not _is_similar(line, upper_line)
    # A morph line may have a label, such as `RED`, that its transcription lacks.
    if label_count == upper_label_count or (
        any(boundaries) and not any(upper_boundaries) and _is_similar(line, upper_line)
    ):
        return False
    word_count_difference = abs(len(upper_boundaries) - len(boundaries))
    if any(upper_boundaries) and any(boundaries):
        max_difference = max(len(upper_boundaries) / 3, 1)
    elif any(upper_boundaries) or is_padded:
        max_difference = len(upper_boundaries) / 3
    else:
        # A sentence of prose may precede the header of a table.
        max_difference = 0
    # Prose also mentions labels, but fewer of them.
    is_dense = _MAX_WORDS_PER_LABEL * (label_count + sum(map(bool, boundaries))) >= len(boundaries)
    return word_count_difference <= max_difference and is_dense


def is_respelling(line: str, other_line: str) -> bool:
    return _compute_line_similarity(line, other_line) >= _MIN_RESPELLING_SIMILARITY


def is_transcription_line(line: str, morph_line: str) -> bool:
    """Return whether `line` has the words of `morph_line`, and so is not a heading or a comment.

    >>> [is_transcription_line(line, "ta-kin-ra") for line in ("Takira.", "Такира.", "Wugish")]
    [True, True, False]
    """
    if _is_similar(line, morph_line):
        return True
    return len(line.split()) == len(morph_line.split()) and (
        _get_script(line) not in ("", "LATIN", _get_script(morph_line))
    )


def _is_similar(line: str, other_line: str) -> bool:
    return _compute_line_similarity(line, other_line) >= _MIN_TRANSCRIPTION_SIMILARITY


def _get_script(line: str) -> str:
    return name(_fold_line(line)[:1] or " ", "").partition(" ")[0].removeprefix("SPACE")


def _fold_line(line: str) -> str:
    return re.sub(r"[\W\d_]", "", normalize("NFD", line.casefold()))[:_MAX_COMPARED_LENGTH]


def _compute_line_similarity(first: str, second: str) -> float:
    return SequenceMatcher(None, _fold_line(first), _fold_line(second)).ratio()
