"""Surface forms: words as transcribed, without punctuation and the outer morphs at their edges."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher
from functools import lru_cache

_NOTATION_PATTERN = re.compile(r"(?<![^-=~])[∅Ø0](?![^-=~])|∅|\[\.*\]|[-=~<>\\/]")
_PUNCTUATION = '.,;!"“”„«»…()[]{}#*–—¡¿ '
_AMBIGUOUS_PUNCTUATION = "?:"
"""Punctuation that some orthographies use as a letter: for a glottal stop, or for length."""

_MIN_STEM_LENGTH = 2
_MAX_SEARCH_LENGTH = 30
"""The number of leading characters of a form that `infer_common_stem` takes substrings from."""


@lru_cache(maxsize=1 << 16)
def strip_notation(form: str) -> str:
    r"""Remove boundary symbols, stem delimiters, zero morphs and punctuation from `form`.

    >>> strip_notation(r"ta\kim/u-Ø=me,")
    'takimume'
    """
    return _NOTATION_PATTERN.sub("", form).strip(_PUNCTUATION)


def find_contrastive_capitals(forms: Iterable[str]) -> frozenset[str]:
    """Return the capitals that are distinct letters: they occur inside two or more `forms`.

    >>> sorted(find_contrastive_capitals(["tEka", "Komu", "mEn", "NASA"]))
    ['E']
    """
    mixed_case_forms = {form for form in forms if not form[1:].islower() and not form.isupper()}
    internal_capitals = Counter(
        letter for form in mixed_case_forms for letter in set(form[1:]) if letter.isupper()
    )
    return frozenset(letter for letter, word_count in internal_capitals.items() if word_count > 1)


def lowercase_initial(form: str, capitals: frozenset[str]) -> str:
    """Lowercase the first letter of `form`, unless it is one of the contrastive `capitals`."""
    return form if form[:1] in capitals else form[:1].lower() + form[1:]


@lru_cache(maxsize=1 << 17)
def extract_surface_form(
    transcribed: str,
    morphs: tuple[str, ...],
    outer_mask: tuple[bool, ...],
    capitals: frozenset[str],
) -> str:
    """Return a substring of `transcribed`, without notation and without outer morphs at its edges.

    `outer_mask` flags the outer `morphs`. One that lies between two unflagged morphs remains.
    `morphs` need not concatenate to `transcribed` exactly.

    >>> extract_surface_form("Tekimeme?", ("ta-", "kim", "-u", "=me"), (0, 0, 0, 1), frozenset())
    'tekime'
    >>> extract_surface_form("kimmeume", ("kim", "=me", "-u", "=me"), (0, 1, 0, 1), frozenset())
    'kimmeu'
    """
    morph_forms = [strip_notation(morph) for morph in morphs]
    underlying = "".join(morph_forms)
    form = strip_notation(transcribed) or underlying
    form = form.rstrip(
        "".join(character for character in _AMBIGUOUS_PUNCTUATION if character not in underlying)
    )
    if underlying[:1] == form[:1].lower():
        capitals = frozenset()
    form = lowercase_initial(form, capitals)
    if not any(outer_mask):
        return form
    return form[_find_inner_span(form, morph_forms, outer_mask)]


def _find_inner_span(form: str, morph_forms: Sequence[str], outer_mask: Sequence[bool]) -> slice:
    """Return the span of `form` from its first to its last overt morph that is not outer."""
    inner_indices = [
        index
        for index, (morph_form, is_outer) in enumerate(zip(morph_forms, outer_mask, strict=True))
        if morph_form and not is_outer
    ]
    if not inner_indices:
        return slice(None)
    first, last = inner_indices[0], inner_indices[-1]
    removal_mask = [
        not first <= index <= last
        for index, morph_form in enumerate(morph_forms)
        for _ in morph_form
    ]
    underlying = "".join(morph_forms)
    is_concatenation = form.lower() == underlying.lower() and len(form) == len(underlying)
    if not is_concatenation:
        removal_mask = _align_removal_mask(removal_mask, underlying, form)
    kept_indices = [index for index, is_removed in enumerate(removal_mask) if not is_removed]
    if not kept_indices:
        return slice(None)
    start, end = kept_indices[0], kept_indices[-1] + 1
    # A letter that two morphs share belongs to the inner one: `ka` + `=ama` is `kama`.
    if not is_concatenation and morph_forms[first] not in form[start:end]:
        start = min([start, *(span[0] for span in _find_spans(form, morph_forms[first], start))])
    if not is_concatenation and morph_forms[last] not in form[start:end]:
        end = max([end, *(span[1] for span in _find_spans(form, morph_forms[last], end - 1))])
    return slice(start, end)


def _find_spans(form: str, substring: str, index: int) -> list[tuple[int, int]]:
    """Return the start and end of each occurrence of `substring` in `form` that covers `index`."""
    starts = range(max(0, index - len(substring) + 1), index + 1)
    return [
        (start, start + len(substring)) for start in starts if form.startswith(substring, start)
    ]


def _align_removal_mask(removal_mask: list[bool], underlying: str, form: str) -> list[bool]:
    """Map `removal_mask` from the characters of `underlying` to those of `form`."""
    aligned_mask = []
    opcodes = SequenceMatcher(None, underlying, form).get_opcodes()
    for _, start, end, form_start, form_end in opcodes:
        # An inserted letter, such as a linking vowel, belongs to the following morph.
        flags = (
            removal_mask[start:end]
            or removal_mask[start : start + 1]
            or removal_mask[-1:]
            or [False]
        )
        length = form_end - form_start
        aligned_mask += [flags[index * len(flags) // length] for index in range(length)]
    return aligned_mask


def infer_common_stem(forms: Sequence[str]) -> str:
    """Estimate the stem of an unsegmented verb as a long substring that most `forms` share.

    >>> infer_common_stem(["takimu", "nokimen", "kimat", "sor"])
    'kim'
    """
    truncated_forms = [form[:_MAX_SEARCH_LENGTH] for form in forms]
    substring_counts = Counter(
        substring
        for form in truncated_forms
        for substring in {
            form[start:end]
            for start in range(len(form))
            for end in range(start + _MIN_STEM_LENGTH, len(form) + 1)
        }
    )
    return max(
        substring_counts,
        key=lambda stem: (substring_counts[stem] ** 2 * len(stem), len(stem), stem),
        default=forms[0],
    )
