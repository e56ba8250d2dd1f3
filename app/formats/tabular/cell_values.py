"""What people type in a cell besides one form: a mark for a gap, variants, and notes."""

import re
from difflib import SequenceMatcher
from typing import NamedTuple

from app.corpus.models import MAX_WORD_LENGTH
from app.corpus.normalization import normalize_text
from app.formats.interlinear.segmentation import STEM_DELIMITER_PATTERN

_GAP_PATTERN = re.compile(r"[-‐‑‒–—―−]+|(?i:n/a|n\.a\.?)|#DEF#|#MISSING#")
_VARIANT_SEPARATOR_PATTERN = re.compile(r"[/,;|\n]| ~ | or ")
_NOTE_PATTERN = re.compile(r" [(\[]([^()\[\]]*)[)\]]")
_OPTIONAL_SEGMENT_PATTERN = re.compile(r"([^()]*)\(([^() ]+)\)([^()]*)")
_MIN_VARIANT_SIMILARITY = 0.6


class CellForms(NamedTuple):
    forms: list[str]
    notes: list[str]
    """The rest of the cell: remarks in brackets, and variants that are only an affix."""


def is_gap(cell: str) -> bool:
    """Return whether `cell` is a dash, `N/A`, or Paralex's mark for a cell without a form."""
    return _GAP_PATTERN.fullmatch(cell) is not None


def split_variants(cell: str) -> CellForms:
    """Return the forms in one cell of a paradigm.

    >>> split_variants("takin(a) / takinra (rare), -ru")
    CellForms(forms=['takin', 'takina', 'takinra'], notes=['rare', '-ru'])
    """
    if cell.isalpha() or STEM_DELIMITER_PATTERN.search(cell):
        return CellForms([normalize_text(cell)], [])
    notes = _NOTE_PATTERN.findall(cell)
    parts = _VARIANT_SEPARATOR_PATTERN.split(_NOTE_PATTERN.sub("", cell))
    variants = [
        variant
        for part in map(normalize_text, parts)
        if part and not is_gap(part)
        for variant in _expand_variant(part)
    ]
    forms, remarks = variants[:1], list[str]()
    for note in map(normalize_text, notes):
        (forms if forms and _is_similar(forms[0], note) else remarks).append(note)
    for variant in variants[1:]:
        is_affix = "-" in (variant[0], variant[-1]) and "-" not in (forms[0][0], forms[0][-1])
        (remarks if is_affix else forms).append(variant)
    return CellForms(list(dict.fromkeys(forms)), list(filter(None, remarks)))


def _expand_variant(text: str) -> list[str]:
    """Expand an optional segment, and `a~b` unless it marks reduplication."""
    if match := _OPTIONAL_SEGMENT_PATTERN.fullmatch(text):
        return list(filter(None, [match[1] + match[3], "".join(match.groups())]))
    first, _, second = text.partition("~")
    is_pair = _is_similar(first, second) and not second.startswith(first)
    return [first.strip(), second.strip()] if is_pair else [text]


def _is_similar(first: str, second: str) -> bool:
    return (
        min(len(first), len(second)) > 0
        and max(len(first), len(second)) <= MAX_WORD_LENGTH
        and SequenceMatcher(None, first, second).ratio() >= _MIN_VARIANT_SIMILARITY
    )
