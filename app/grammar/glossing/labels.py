"""The default kinds and meanings of the labels in `standard_labels.yaml`."""

from pathlib import Path
from string import digits
from typing import Literal

import yaml

from app.grammar.glossing.inventory import MeaningKind, find_label_meanings

Slot = Literal["prefix", "root", "suffix", "clitic"]
"""The position of a label's morph in its word. An infix counts as a prefix."""


_LABEL_TABLE = yaml.load(
    Path(__file__).with_name("standard_labels.yaml").read_bytes(), yaml.BaseLoader
)

_KINDS_BY_ABBREVIATION = {
    label: MeaningKind(key)
    for key in _LABEL_TABLE
    if key in set(MeaningKind)
    for label in _LABEL_TABLE[key]
}
_MEANINGS_BY_LABEL: dict[str, str] = {
    label: find_label_meanings(label)[0].name
    for section in _LABEL_TABLE.values()
    for label in section
}
_KINDS_BY_FULL_NAME = {
    _MEANINGS_BY_LABEL[label].upper(): kind
    for label, kind in reversed(_KINDS_BY_ABBREVIATION.items())
}
_KINDS_BY_LABEL = _KINDS_BY_ABBREVIATION | _KINDS_BY_FULL_NAME
_RANKS_BY_LABEL = {label: rank for rank, label in enumerate(_KINDS_BY_ABBREVIATION)}


def is_abbreviation(label: str) -> bool:
    return label.rstrip(digits) in _KINDS_BY_ABBREVIATION


def get_default_kind(label: str) -> MeaningKind | None:
    """Return the kind of a standard `label` or full name, ignoring any numeric suffix.

    >>> get_default_kind("GEN2").value, get_default_kind("FUTURE").value, get_default_kind("XYZ")
    ('outer', 'tam', None)
    """
    return _KINDS_BY_LABEL.get(label.rstrip(digits))


def get_label_meaning(label: str) -> str:
    """Return the English meaning of `label`, which its synonyms share, or `label` if unknown.

    >>> get_label_meaning("VEN") == get_label_meaning("VENT"), get_label_meaning("XYZ")
    (True, 'XYZ')
    """
    return _MEANINGS_BY_LABEL.get(label, label.lower() if label in _KINDS_BY_FULL_NAME else label)


def get_label_sort_key(label: str) -> tuple[int, str]:
    """Return a key that sorts tense and mood before aspect, and unknown before non-finite."""
    return _RANKS_BY_LABEL.get(label, _RANKS_BY_LABEL["INF"] - 1), label


def is_imperative(value: str) -> bool:
    """Return whether the TAM `value` has an imperative or prohibitive label.

    >>> is_imperative("IMP.PFV"), is_imperative("IMPF")
    (True, False)
    """
    imperative_meanings = ("imperative", "future imperative", "prohibitive")
    return any(get_label_meaning(label) in imperative_meanings for label in value.split("."))
