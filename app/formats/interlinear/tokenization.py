"""Normalization of raw words: punctuation is stripped, and morphs are paired with glosses."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache

from app.corpus.models import BOUNDARY_SYMBOLS, Morph, Word
from app.corpus.normalization import normalize_text
from app.formats.base import FieldRole
from app.formats.interlinear.segmentation import (
    STEM_DELIMITER_PATTERN,
    remove_segmentation,
    split_morphs,
    split_segments,
)

AMBIGUOUS_PUNCTUATION = "?:"
"""Letters in some orthographies. `validation` decides which they are for each source."""
# Excludes the apostrophe, which is often a letter, and `AMBIGUOUS_PUNCTUATION`.
_PUNCTUATION = '.,;!¡¿"“”„«»‹›…—–|、。，！؟،।\u200b\ufeff '
_CLOSING_QUOTE_PATTERN = re.compile(r"(?<=[.,;!?])['’]+$")
_BRACKETS = {"(": ")", "[": "]", "{": "}"}
_STRIPPABLE_CHARACTERS = frozenset(_PUNCTUATION + "'’()[]{}")
_PLACEHOLDER_VALUES = ("***", "****", "_", ".")
_UNKNOWN_CATEGORY_PATTERN = re.compile(r"[-=?]*\?[-=?]*|<Not Sure>")
TOOL_MARK_PATTERN = re.compile(r"%[a-z]+%")
"""Matches SayMore's marks for a segment that is not to be transcribed, such as `%ignore%`."""
_MARKUP_PATTERN = re.compile(rf"Ø|ZERO|0_.*|<[^<>]*>|<<.*>|{TOOL_MARK_PATTERN.pattern}")
_BOUND_WORD_PATTERN = re.compile(r"=|^-|-$", re.MULTILINE)
_LETTER_PATTERN = re.compile(r"[^\W\d_]")


def strip_punctuation(token: str) -> str:
    """Strip the punctuation and enclosing brackets around `token`.

    >>> [strip_punctuation(token) for token in ('("takin,', "ta(kin).", "ta'", "ta!'")]
    ['takin', 'ta(kin)', "ta'", 'ta']
    """
    if token[:1] not in _STRIPPABLE_CHARACTERS and token[-1:] not in _STRIPPABLE_CHARACTERS:
        return token
    token = _CLOSING_QUOTE_PATTERN.sub("", token.strip(_PUNCTUATION)).strip(_PUNCTUATION)
    for opening, closing in _BRACKETS.items():
        inner_text = token.lstrip(opening).rstrip(closing)
        if opening not in inner_text and closing not in inner_text:
            token = inner_text.strip(_PUNCTUATION)
    return token


@lru_cache(maxsize=1 << 16)
def normalize_word(raw_word: Word) -> Word | None:
    """Return `raw_word` normalized and segmented, or None if it is not a word.

    The form of a glossed word without morphs is treated as its morph line. A missing form is
    derived from the morphs.

    >>> word = normalize_word(Word("ta-kin=me,", gloss="PST-go=INS"))
    >>> word.form, [(morph.form, morph.gloss) for morph in word.morphs]
    ('takinme', [('ta', 'PST'), ('kin', 'go'), ('=me', 'INS')])
    """
    form = strip_punctuation(normalize_text(raw_word.form))
    gloss, category, lemma, features = map(_normalize_value, raw_word[2:6])
    category = _normalize_category(category)
    raw_morphs = raw_word.morphs
    if gloss and not raw_morphs:
        raw_morphs, form = (Morph(form),), ""
    if gloss and not any(_normalize_value(morph.gloss) for morph in raw_morphs):
        raw_morphs, gloss = _distribute_gloss(raw_morphs, gloss)
    morphs: tuple[Morph, ...] = ()
    for morph in raw_morphs:
        submorphs = _normalize_morph(morph)
        morphs += submorphs
        # The category of a whole segmented word belongs to the word, not to one of its morphs.
        if len(submorphs) > 1 and not submorphs[0].category:
            category = category or _normalize_category(morph.category)
    form = form or "".join(
        remove_segmentation(strip_punctuation(_normalize_value(morph.form))) for morph in raw_morphs
    )
    form = _derive_surface_form(form, morphs)
    word = Word(form, morphs, gloss, category, lemma, features, raw_word.tokens)
    return word if _is_word(word) else None


def _is_word(word: Word) -> bool:
    """Return False for punctuation, pauses (`832`, `<p:>`), and GRAID clause markers and zeros."""
    if _LETTER_PATTERN.search(word.form):
        is_graid = (
            word.category.startswith(("0.", "0:")) or word.form[0] == word.category[:1] == "#"
        )
        return not (is_graid or _MARKUP_PATTERN.fullmatch(word.form))
    return bool(re.search("[1-9]", word.form) and (word.gloss_line or word.category))


@lru_cache(maxsize=1 << 16)
def _normalize_value(text: str) -> str:
    if not text or text.strip(BOUNDARY_SYMBOLS + " ") in _PLACEHOLDER_VALUES:
        return ""
    return normalize_text(text)


def _normalize_category(text: str) -> str:
    return "" if _UNKNOWN_CATEGORY_PATTERN.fullmatch(text) else _normalize_value(text)


def is_graid_placeholder(morph: Morph) -> bool:
    """Return whether `morph` only carries a GRAID clause boundary or unexpressed argument."""
    if morph.form in ("0", "ZERO"):
        return morph.category.startswith(("0.", "0:")) or morph.gloss == "ZERO"
    return morph.form in ("#", "##", "%") and morph.gloss in ("", morph.form)


@lru_cache(maxsize=1 << 16)
def _normalize_morph(morph: Morph) -> tuple[Morph, ...]:
    form, gloss, category, lemma = map(_normalize_value, morph)
    form, category = strip_punctuation(form), _normalize_category(category)
    return tuple(split_morphs(form, gloss, category, lemma)) if form or gloss else ()


def _distribute_gloss(morphs: tuple[Morph, ...], gloss: str) -> tuple[tuple[Morph, ...], str]:
    """Move `gloss` onto `morphs` if it has one segment for each. Return (morphs, word gloss)."""
    glosses = [gloss] if len(morphs) == 1 else split_segments(gloss)
    if len(glosses) != len(morphs):
        return morphs, gloss
    pairs = zip(morphs, glosses, strict=True)
    return tuple(morph._replace(gloss=morph_gloss) for morph, morph_gloss in pairs), ""


def _derive_surface_form(form: str, morphs: tuple[Morph, ...]) -> str:
    """Remove stem delimiters and `=`, and an initial capital or quote that `morphs` lack."""
    if not morphs or (form.isalpha() and form.islower()):
        return form
    initial = morphs[0].form.lstrip("\\")[:1]
    form = STEM_DELIMITER_PATTERN.sub(r"\1", form).replace("=", "")
    for start in 0, 1:
        if form[:start] in "‘`" and form[start : start + 1].lower() == initial:
            return initial + form[start + 1 :]
    return form


def normalize_words(raw_words: Sequence[Word]) -> tuple[Word, ...]:
    """Normalize a unit's words, joining each separately written clitic or affix to its host."""
    if not _BOUND_WORD_PATTERN.search("\n".join([raw_word.form for raw_word in raw_words])):
        return tuple(filter(None, map(normalize_word, raw_words)))
    words: list[Word] = []
    joins_next = False
    for raw_word in raw_words:
        if word := normalize_word(raw_word):
            if words and (joins_next or _is_bound_at(raw_word, slice(1))):
                word = _attach_clitic(words.pop(), word, host_first=not joins_next)
            words.append(word)
            joins_next = _is_bound_at(raw_word, slice(-1, None))
    return tuple(words)


def _is_bound_at(raw_word: Word, edge: slice) -> bool:
    """Return whether `raw_word` attaches at `edge`. A false start has no hyphen in its gloss."""
    if raw_word.form[edge] != "-":
        return raw_word.form[edge] == "="
    return raw_word.gloss[edge] == "-" and bool(raw_word.gloss.strip("-"))


def _attach_clitic(left: Word, right: Word, host_first: bool) -> Word:
    host = left if host_first else right
    morphs: list[Morph] = []
    for word, is_host in (left, host_first), (right, not host_first):
        for morph in word.morphs or [Morph(word.form)]:
            morphs.append(
                morph if is_host else morph._replace(category=word.category or morph.category)
            )
    form = (left.form + right.form).replace("=", "")
    return host._replace(form=form, morphs=tuple(morphs), tokens=left.tokens + right.tokens)


def build_word_from_row(row: Mapping[FieldRole, str]) -> Word:
    """Build a raw word for `normalize_words`, in a format with one row per word."""
    roles = (
        FieldRole.WORD,
        FieldRole.MORPH,
        FieldRole.GLOSS,
        FieldRole.CATEGORY,
        FieldRole.LEMMA,
        FieldRole.FEATURES,
    )
    form, segmented, gloss, category, lemma, features = (row.get(role, "") for role in roles)
    return Word(form, (Morph(segmented),) if segmented else (), gloss, category, lemma, features)


def tokenize_transcription(transcription: str) -> tuple[Word, ...]:
    """Split an unanalyzed `transcription` into normalized words."""
    return tuple(filter(None, (normalize_word(Word(token)) for token in transcription.split())))
