"""The meanings that gloss labels have in the field, loaded from `label_inventory.tsv`.

Each row is a meaning, with its likely kinds, its usual and secondary labels, and its other names.
Only drafting consults the labels, so that a larger inventory cannot change a stored scheme.
"""

import csv
import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from enum import StrEnum
from functools import cache, lru_cache
from pathlib import Path
from string import digits
from typing import NamedTuple


class MeaningKind(StrEnum):
    """What a morph with a given meaning is, on a verb."""

    TAM = "tam"
    NON_FINITE = "non_finite"
    POLARITY = "polarity"
    DIRECTION = "direction"
    VOICE = "voice"
    HONORIFIC = "honorific"
    VERBAL_NUMBER = "verbal_number"
    AGREEMENT = "agreement"
    INFLECTION_CLASS = "inflection_class"
    DERIVATION = "derivation"
    NOMINAL = "nominal"
    """Case, possession or definiteness."""
    OUTER = "outer"
    IGNORED = "ignored"
    VERB = "verb"
    """The gloss of a whole verb, such as the copula."""
    FILLER = "filler"
    WORD = "word"
    """The gloss of a whole word that is no verb."""


class LabelMeaning(NamedTuple):
    name: str
    kinds: tuple[MeaningKind, ...]
    """Likeliest first."""
    labels: tuple[str, ...]
    """The labels of which this is the usual meaning, with the standard spelling first."""
    rank: int
    """The position in the order in which a grammar lists values."""


class _Inventory(NamedTuple):
    meanings_by_label: dict[str, list[LabelMeaning]]
    meanings_by_name: dict[str, LabelMeaning]


_FILLER_WORD_PATTERN = re.compile(
    r"\b(marker|marking|suffix|prefix|infix|affix|morpheme|form|stem|(en|pro)?clitic|particle"
    r"|tense|aspect|mood|mode|case)\b"
)
"""Words that a list of abbreviations may add to the name of a meaning."""
_MAX_NAME_WORD_COUNT = 5


@cache
def _load_inventory() -> _Inventory:
    meanings_by_label: defaultdict[str, list[LabelMeaning]] = defaultdict(list)
    meanings_by_name: dict[str, LabelMeaning] = {}
    text = Path(__file__).with_name("label_inventory.tsv").read_text("utf-8")
    rows = csv.DictReader(text.splitlines(), delimiter="\t", quoting=csv.QUOTE_NONE, restval="")
    for rank, row in enumerate(rows):
        kinds = tuple(map(MeaningKind, row["kinds"].split()))
        meaning = LabelMeaning(row["meaning"], kinds, tuple(row["labels"].split()), rank)
        for label in meaning.labels:
            meanings_by_label[label].insert(0, meaning)
        for label in row["secondary_labels"].split():
            meanings_by_label[label].append(meaning)
        for name in filter(None, [meaning.name, *row["synonyms"].split("|")]):
            meanings_by_name.setdefault(_normalize_name(name), meaning)
    return _Inventory(dict(meanings_by_label), meanings_by_name)


def _normalize_name(text: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", re.sub(r"\bnon[- ]", "non", text.casefold())))


def find_label_meanings(label: str) -> Sequence[LabelMeaning]:
    """Return the meanings of the uppercase `label`, likeliest first, ignoring a numeric suffix.

    >>> find_label_meanings("PST2")[0].name, find_label_meanings("XYZ")
    ('past', ())
    """
    meanings_by_label = _load_inventory().meanings_by_label
    return meanings_by_label.get(label) or meanings_by_label.get(label.rstrip(digits), ())


@lru_cache(maxsize=1 << 14)
def find_meaning(text: str) -> LabelMeaning | None:
    """Return the meaning that `text` names, as a grammar's list of abbreviations would.

    >>> [find_meaning(text).name for text in ["Imperfective aspect", "pasado", "negative (-ma)"]]
    ['imperfective', 'past', 'negative']
    """
    head = _normalize_name(re.split(r"[(,;:]", text)[0])
    names = _normalize_name(text), head, _normalize_name(_FILLER_WORD_PATTERN.sub("", head))
    return next(filter(None, map(_load_inventory().meanings_by_name.get, names)), None)


def iter_named_meanings(
    text: str, kinds: Collection[MeaningKind] = tuple(MeaningKind)
) -> Iterator[LabelMeaning]:
    """Yield the meanings of `kinds` that `text` names anywhere, preferring the longest names.

    >>> [meaning.name for meaning in iter_named_meanings("the remote past, when negative")]
    ['remote past', 'negative']
    """
    words, start = _normalize_name(text).split(), 0
    while start < len(words):
        for end in range(min(len(words), start + _MAX_NAME_WORD_COUNT), start, -1):
            meaning = _load_inventory().meanings_by_name.get(" ".join(words[start:end]))
            if meaning and meaning.kinds[0] in kinds:
                yield meaning
                break
        start = end


@cache
def is_plain_word(word: str) -> bool:
    """Return whether the lowercase `word` occurs in the name of a meaning, as "away" does."""
    return word in _list_name_words()


@cache
def _list_name_words() -> frozenset[str]:
    return frozenset(word for name in _load_inventory().meanings_by_name for word in name.split())
