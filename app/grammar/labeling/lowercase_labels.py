"""Detection of labels that are written in lowercase, and would otherwise be read as words."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from app.grammar.glossing.inventory import (
    MeaningKind,
    find_label_meanings,
    find_meaning,
    is_plain_word,
)
from app.grammar.glossing.parser import list_label_atoms, parse_gloss
from app.grammar.labeling.declarations import DeclarationTable
from app.grammar.labeling.models import LabelDeclaration, LabelKey, LabelKind
from app.grammar.labeling.priors import LabelClass, find_declared_meaning, get_label_class

MIN_HOST_COUNT = 3
"""A label occurs with at least this many different words."""
MAX_FREE_FRACTION = 0.1
"""A label is the only word of its gloss in at most this fraction of its tokens."""
MIN_LOWERCASE_FRACTION = 0.5
"""A corpus writes its labels in lowercase if more than this fraction of the standard ones are."""

_VERBAL_KINDS = MeaningKind.TAM, MeaningKind.NON_FINITE
_VOWELLESS_PATTERN = re.compile(r"[b-df-hj-np-tv-xzбвгджзклмнпрстфхцчшщ]{2,}\d?")


def find_lowercase_labels(
    gloss_counts: Mapping[tuple[str, ...], int], declarations: DeclarationTable
) -> list[str]:
    """Return the lowercase words that are labels. `gloss_counts` is by the glosses of a word."""
    word_counts, free_counts, label_counts, hosts = _count_parts(tuple(gloss_counts.items()))
    lowercase_count = sum(count for atom, count in label_counts.items() if atom.islower())
    has_lowercase_labels = lowercase_count >= MIN_LOWERCASE_FRACTION * label_counts.total()

    usual_meanings = {
        meaning for atom in label_counts for meaning in find_label_meanings(atom.upper())[:1]
    }

    def is_label(part: str) -> bool:
        if not part.islower() or label_counts[part.upper()] > word_counts[part]:
            return False
        is_bound = free_counts[part] <= MAX_FREE_FRACTION * word_counts[part]
        if (key := LabelKey(part.upper())) in declarations:
            declaration = declarations.resolve(key)
            if _is_declared_inflection(declaration):
                return is_bound or not is_plain_word(part)
            if declaration.kind in (LabelKind.OUTER, LabelKind.IGNORED):
                return is_bound and not is_plain_word(part)
        if not is_bound or len(hosts[part]) < MIN_HOST_COUNT:
            return False
        # "past" is a tense, and not part of "go past", unless the corpus has a label for that.
        if (meaning := find_meaning(part)) and meaning.name == part:
            return meaning.kinds[0] in _VERBAL_KINDS and (
                has_lowercase_labels or meaning not in usual_meanings
            )
        is_abbreviation = find_label_meanings(part.upper()) or _VOWELLESS_PATTERN.fullmatch(part)
        return has_lowercase_labels and bool(is_abbreviation) and not is_plain_word(part)

    return sorted(filter(is_label, word_counts))


class _PartCounts(NamedTuple):
    word_counts: Counter[str]
    free_counts: Counter[str]
    """The tokens in which a word is the only one of its gloss."""
    label_counts: Counter[str]
    hosts: dict[str, set[str]]
    """The other words of each word's glosses."""


@lru_cache(maxsize=1)
def _count_parts(gloss_counts: tuple[tuple[tuple[str, ...], int], ...]) -> _PartCounts:
    """It is cached, because no declaration changes it."""
    counts = _PartCounts(Counter(), Counter(), Counter(), defaultdict(set))
    for glosses, count in gloss_counts:
        words = [part for gloss in glosses for part in parse_gloss(gloss).words.split("_") if part]
        for index, part in enumerate(words):
            counts.word_counts[part] += count
            counts.free_counts[part] += count * (len(words) == 1)
            counts.hosts[part].add("_".join(words[:index] + words[index + 1 :]))
        for gloss in glosses:
            for atom in list_label_atoms(gloss):
                counts.label_counts[atom] += count
    return counts


def _is_declared_inflection(declaration: LabelDeclaration) -> bool:
    if declaration.kind:
        return declaration.kind in (LabelKind.INFLECTION, LabelKind.INFLECTION_CLASS)
    synonym_meanings = find_label_meanings(declaration.same_as.upper())
    meaning = find_declared_meaning(declaration) or next(iter(synonym_meanings), None)
    return bool(meaning and get_label_class(meaning.kinds[0]) is LabelClass.INFLECTION)
