"""Alignment of the lines of an interlinear example: words, morphs and glosses.

Tokens are paired by index where their counts are equal. Otherwise a gloss is paired with the morph
in its column, and an analysis with the most similar transcribed word.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from difflib import SequenceMatcher, get_close_matches
from functools import lru_cache
from itertools import filterfalse, pairwise
from unicodedata import normalize

from app.corpus.models import Morph, Unit, Word
from app.corpus.normalization import normalize_text
from app.formats.base import FieldRole, TimeSpan
from app.formats.interlinear.clitics import select_host_categories
from app.formats.interlinear.columns import (
    LineToken,
    align_line,
    disambiguate_dashes,
    find_word_starts,
    tokenize_line,
)
from app.formats.interlinear.segmentation import (
    group_morphs_into_words,
    join_segments,
    remove_segmentation,
)
from app.formats.interlinear.sequence_alignment import AlignmentPair, align_by_cost, align_by_index
from app.formats.interlinear.tokenization import (
    is_graid_placeholder,
    normalize_word,
    normalize_words,
    tokenize_transcription,
)

LinesByRole = Mapping[FieldRole, str]

_UNIT_ROLES = (FieldRole.TRANSCRIPTION, FieldRole.TRANSLATION, FieldRole.SPEAKER, FieldRole.LABEL)
_MAX_EXTRA_RUN_LENGTH = 6
_MAX_COMPARED_LENGTH = 40
_MIN_JOINED_WORD_SIMILARITY = 0.6
_MIN_CLITIC_SIMILARITY = 0.5
_MAX_MISMATCH_COST = 1.9
"""Less than the cost of two gaps, because a word may bear no resemblance to its morphs."""


def build_unit(
    lines: LinesByRole, words: tuple[Word, ...] | None = None, time_span: TimeSpan = (None, None)
) -> Unit:
    """Build a unit from `lines`. If `words` is None, parse the words from `lines` too."""
    words = parse_interlinear_lines(lines) if words is None else words
    unit_lines = map(lines.get, _UNIT_ROLES)
    transcription, translation, speaker, label = [
        normalize_text(line) if line else "" for line in unit_lines
    ]
    transcription = transcription or " ".join(word.form for word in words)
    words = tuple(
        _respell_joined_word(word, transcription) if word.tokens > 1 else word for word in words
    )
    return Unit(words, transcription, translation, speaker, label, *time_span)


def _respell_joined_word(word: Word, transcription: str) -> Word:
    """Give a host and its separately written affixes the spelling that `transcription` has.

    Their concatenation may not have been said: `tam-` and `mose` may be `tamose`.
    """
    if "=" in word.morph_line:
        return word
    forms = {_fold_form(other.form): other.form for other in tokenize_transcription(transcription)}
    joined_form = _fold_form(word.form)
    if joined_form in "".join(map(_fold_form, transcription.split())):
        return word
    matches = get_close_matches(joined_form, forms, n=1, cutoff=_MIN_JOINED_WORD_SIMILARITY)
    return word._replace(form=forms[matches[0]]) if matches else word


def parse_interlinear_lines(lines: LinesByRole) -> tuple[Word, ...]:
    """Parse the words of one interlinear block, dropping nothing from its word or morph line.

    >>> roles = (FieldRole.WORD, FieldRole.MORPH, FieldRole.GLOSS)
    >>> lines = dict(zip(roles, ("Takin.", "ta- kin", "PST- go away")))
    >>> [(word.form, word.gloss_line) for word in parse_interlinear_lines(lines)]
    [('takin', 'PST-go away')]
    """
    lines = {role: line for role, line in lines.items() if line.strip()}
    word_line = lines.get(FieldRole.WORD) or lines.get(FieldRole.TRANSCRIPTION, "")
    if FieldRole.MORPH not in lines:
        if lines.keys().isdisjoint((FieldRole.GLOSS, FieldRole.CATEGORY)):
            return tokenize_transcription(word_line)
        return build_words_from_morphs(_build_morphs(tokenize_line(word_line), lines), "")
    words = tokenize_line(lines.get(FieldRole.WORD, ""))
    tokens = disambiguate_dashes(tokenize_line(lines[FieldRole.MORPH]), words)
    morphs = _build_morphs(tokens, lines)
    groups = _group_spoken_morphs(morphs)
    categories = lines.get(FieldRole.CATEGORY, "").split()
    if len(categories) == len(groups) < sum(map(len, groups)):
        uncategorized_groups = (
            tuple(morph._replace(category="") for morph in group) for group in groups
        )
        raw_words = [
            Word("", group, category=category)
            for group, category in zip(uncategorized_groups, categories, strict=True)
        ]
    elif len(groups) != len(words) and (starts := find_word_starts(words, tokens)):
        spans = zip(words, starts, [*starts[1:], len(morphs)], strict=True)
        raw_words = [
            Word(word.text, sum(group_morphs_into_words(morphs[start:end]), ()))
            for word, start, end in spans
        ]
        return normalize_words(list(map(_mark_clitic_word, raw_words)))
    else:
        raw_words = [Word("", group) for group in groups]
    return _align_to_transcription(raw_words, word_line, defines_words=FieldRole.WORD in lines)


def _mark_clitic_word(word: Word) -> Word:
    """Copy the `=` at an edge of the morphs of `word` to its form, so that it joins its host."""
    if word.morphs and word.morphs[0].form[:1] == "=" != word.form[:1]:
        return word._replace(form=f"={word.form}")
    if word.morphs and word.morphs[-1].form[-1:] == "=" != word.form[-1:]:
        return word._replace(form=f"{word.form}=")
    return word


def build_words_from_morphs(morphs: Iterable[Morph], transcription: str) -> tuple[Word, ...]:
    """Group a unit's flat sequence of `morphs` into the words of `transcription`."""
    raw_words = [Word("", group) for group in _group_spoken_morphs(morphs)]
    return _align_to_transcription(raw_words, transcription, defines_words=True)


def add_unanalyzed_words(words: tuple[Word, ...], transcription: str) -> tuple[Word, ...]:
    """Return `words` with those that only `transcription` has, if it has all of `words` too."""
    merged_words, index = [], 0
    for transcribed_word in tokenize_transcription(transcription):
        is_analyzed = index < len(words) and (
            _fold_form(words[index].form) == _fold_form(transcribed_word.form)
        )
        merged_words.append(words[index] if is_analyzed else transcribed_word)
        index += is_analyzed
    return tuple(merged_words) if index == len(words) else words


def _group_spoken_morphs(morphs: Iterable[Morph]) -> list[tuple[Morph, ...]]:
    return group_morphs_into_words(filterfalse(is_graid_placeholder, morphs))


def realign_morphs(words: tuple[Word, ...], transcription: str) -> tuple[Word, ...]:
    """Regroup the morphs of `words` if the source attaches them to the wrong words.

    The regrouping is used if the morphs' boundary symbols give as many words as `transcription`
    has, and more word forms then match their morphs.
    """
    if not any(len(word.morphs) > 1 and _spans_multiple_words(word.morphs) for word in words):
        return words
    morphs = [morph for word in words for morph in word.morphs]
    if len(group_morphs_into_words(morphs)) != len(tokenize_transcription(transcription)):
        return words
    return max(words, build_words_from_morphs(morphs, transcription), key=_count_matching_forms)


@lru_cache(maxsize=1 << 16)
def _spans_multiple_words(morphs: tuple[Morph, ...]) -> bool:
    return len(group_morphs_into_words(morphs)) > 1


def _count_matching_forms(words: tuple[Word, ...]) -> int:
    return sum(
        bool(word.morphs) and _fold_form(word.form) == _fold_form(word.morph_line) for word in words
    )


def _build_morphs(tokens: list[LineToken], lines: LinesByRole) -> list[Morph]:
    forms = [token.text for token in tokens]
    glosses = align_line(tokens, lines.get(FieldRole.GLOSS, ""))
    category_line = lines.get(FieldRole.CATEGORY, "")
    categories = select_host_categories(forms, glosses, category_line) if category_line else None
    categories = categories or align_line(tokens, category_line)
    lemmas = align_line(tokens, lines.get(FieldRole.LEMMA, ""))
    return list(map(Morph, forms, glosses, categories, lemmas, strict=False))


def _align_to_transcription(
    raw_words: list[Word], line: str, defines_words: bool
) -> tuple[Word, ...]:
    """Give each of `raw_words` the form of the corresponding word in `line`.

    If `defines_words` is true, `line` also determines the word boundaries: several analyses may
    merge into one word, and a word without an analysis is included. An analysis that is nowhere in
    `line` gets an empty form, since its joined morphs were not said. `validation` removes it.
    """
    raw_words = [raw_word for raw_word in raw_words if normalize_word(raw_word)]
    transcribed_words = tokenize_transcription(line)
    analyzed_forms = [
        _fold_form("".join(remove_segmentation(morph.form) for morph in raw_word.morphs))
        for raw_word in raw_words
    ]
    transcribed_forms = [_fold_form(word.form) for word in transcribed_words]
    pairs = _align_forms(analyzed_forms, transcribed_forms, allow_merging=defines_words)
    spans = _find_clitic_spans(pairs, raw_words, transcribed_forms)
    clitic_indices = {k for j, span in spans.items() for k in span if k != j}
    words = []
    for run, j in pairs:
        if j in clitic_indices:
            continue
        span = () if j is None else spans.get(j, (j,))
        form = "".join(transcribed_words[k].form for k in span)
        if run:
            morphs = sum((raw_words[i].morphs for i in run), ())
            token_count = max(len(span), 1) if defines_words else 1
            word = normalize_word(
                raw_words[run.start]._replace(form=form, morphs=morphs, tokens=token_count)
            )
            if word and transcribed_words and j is None and not _is_transcribed(word.form, line):
                word = word._replace(form="")
            words.append(word)
        elif defines_words or not raw_words:
            words.append(normalize_word(Word(form)))
    return tuple(filter(None, words))


def _find_clitic_spans(
    pairs: list[AlignmentPair], raw_words: list[Word], transcribed_forms: list[str]
) -> dict[int, range]:
    """Find the transcribed words without an analysis that are clitics in a neighbor's analysis.

    Map the index of each such neighbor in `transcribed_forms` to the indices of all of its parts.
    """
    unmatched_indices = {j for run, j in pairs if not run}
    spans: dict[int, range] = {}
    for run, j in pairs:
        if not run or j is None or unmatched_indices.isdisjoint((j - 1, j + 1)):
            continue
        morph_line = join_segments(morph.form for i in run for morph in raw_words[i].morphs)
        parts = list(filter(None, map(_fold_form, morph_line.split("="))))
        span = range(j, j + 1)
        for _ in parts[1:]:
            extensions = [
                range(min(k, span.start), max(k + 1, span.stop))
                for k, candidates in ((span.stop, parts[1:]), (span.start - 1, parts[:-1]))
                if k in unmatched_indices
                and any(
                    _compute_similarity(part, transcribed_forms[k]) >= _MIN_CLITIC_SIMILARITY
                    for part in candidates
                )
            ]
            similarities = {
                candidate: _compute_similarity(
                    "".join(parts), "".join(transcribed_forms[k] for k in candidate)
                )
                for candidate in (span, *extensions)
            }
            span = max(similarities, key=similarities.__getitem__)
        unmatched_indices.difference_update(span)
        spans[j] = span
    return spans


def _is_transcribed(form: str, line: str) -> bool:
    """Return whether `line` has `form` at another index, or as part of a longer word."""
    return form.casefold() in normalize_text(line).casefold()


def _align_forms(
    analyzed_forms: Sequence[str], transcribed_forms: Sequence[str], allow_merging: bool
) -> list[AlignmentPair]:
    """Align forms by similarity. With `allow_merging`, several analyses may match one word."""

    def compute_mismatch_cost(run: range, j: int) -> float:
        merged_form = "".join(analyzed_forms[run.start : run.stop])
        return _MAX_MISMATCH_COST * (1 - _compute_similarity(merged_form, transcribed_forms[j]))

    analyzed_count, transcribed_count = len(analyzed_forms), len(transcribed_forms)
    surplus_count = analyzed_count - transcribed_count
    if surplus_count == 0 and _is_aligned_by_index(analyzed_forms, transcribed_forms):
        return align_by_index(analyzed_count, transcribed_count)
    max_run_length = 1
    if allow_merging:
        max_run_length += min(max(surplus_count, 1), _MAX_EXTRA_RUN_LENGTH)
    return align_by_cost(analyzed_count, transcribed_count, compute_mismatch_cost, max_run_length)


def _is_aligned_by_index(analyzed_forms: Sequence[str], transcribed_forms: Sequence[str]) -> bool:
    """Return whether no two consecutive pairs mismatch.

    Consecutive mismatches indicate an offset between the lines. A single one is an irregular form.
    """
    mismatches = [
        analyzed[:2] != transcribed[:2] and analyzed[-2:] != transcribed[-2:]
        for analyzed, transcribed in zip(analyzed_forms, transcribed_forms, strict=True)
    ]
    return (True, True) not in pairwise(mismatches)


@lru_cache(maxsize=1 << 16)
def _fold_form(form: str) -> str:
    """Remove case, diacritics and punctuation, which often differ between the lines."""
    return re.sub(r"[\W_]", "", normalize("NFD", form.casefold()))[:_MAX_COMPARED_LENGTH]


@lru_cache(maxsize=1 << 16)
def _compute_similarity(first: str, second: str) -> float:
    return SequenceMatcher(None, first, second).quick_ratio()
