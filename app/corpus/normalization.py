"""Unicode normalization of stored text, and a project's letter replacements."""

import re
from collections.abc import Callable, Mapping
from unicodedata import normalize

from app.corpus.models import Word


def apply_replacements(word: Word, replacements: Mapping[str, str]) -> Word:
    """Apply `replacements` to the forms and lemmas of `word`, but not to its glosses.

    >>> apply_replacements(Word("ta’kin", gloss="it’s"), {"’": "'"})[:3]
    ("ta'kin", (), 'it’s')
    """
    return transform_forms(word, build_replacer(replacements)) if replacements else word


def revert_replacements(word: Word, replacements: Mapping[str, str]) -> Word:
    """Return the stored spelling of a `word` that may have been typed with `replacements` applied.

    A form is reverted only if applying `replacements` would change it again, and applying them to
    the reverted form restores it.

    >>> [revert_replacements(Word(form), {"k": "kh"}).form for form in ("takha", "taka")]
    ['taka', 'taka']
    """
    apply = build_replacer(replacements)
    revert = build_replacer({new: old for old, new in replacements.items()})
    return transform_forms(
        word, lambda text: revert(text) if apply(text) != text == apply(revert(text)) else text
    )


def build_replacer(replacements: Mapping[str, str]) -> Callable[[str], str]:
    """Return a function that applies all `replacements` in a single pass, longest match first."""
    table = {normalize_text(old): new for old, new in replacements.items() if old.strip()}
    if not table:
        return str
    pattern = re.compile("|".join(map(re.escape, sorted(table, key=len, reverse=True))))
    return lambda text: normalize_text(pattern.sub(lambda match: table[match[0]], text))


def transform_forms(word: Word, transform: Callable[[str], str]) -> Word:
    morphs = tuple(
        morph._replace(form=transform(morph.form), lemma=transform(morph.lemma))
        for morph in word.morphs
    )
    return word._replace(form=transform(word.form), morphs=morphs, lemma=transform(word.lemma))


def normalize_text(text: str) -> str:
    """Return `text` in its stored form: NFC, with single spaces and ASCII hyphens."""
    text = " ".join(text.split())
    if text.isascii():
        return text
    return normalize("NFC", text).replace("\u2010", "-").replace("\u2011", "-")
