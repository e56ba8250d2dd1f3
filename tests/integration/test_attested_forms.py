"""Each attested form of each shared corpus is an unbroken stretch of a transcribed word.

The oracle reads the units' transcriptions and the files' bytes, and uses no code of `app.grammar`.
"""

import re
import unicodedata
from functools import cache

import pytest

from app.grammar.analysis.analyzer import analyze_words
from app.grammar.analysis.models import PlacementStatus
from app.grammar.induction.pipeline import induce_scheme
from app.grammar.scheme.components import LabelLists
from benchmarks.support.corpora import SHARED_DIRECTORY, count_words, iter_texts

CORPUS_NAMES = sorted(
    f"{path.parent.name}/{path.name}" for path in SHARED_DIRECTORY.glob("corpora/*/*")
)

SINGLE_TRANSCRIPTION_FORMATS = ("cldf/", "plain/")
"""These have no word tier, so each form must be in its sentence's transcription."""
MAX_WORD_TIER_FRACTION = 0.005
"""The fraction of the forms that may be on a word tier only. ELAN's sentence tiers are exempt,
since they are often phonetic, or were not corrected when the words were.
"""


@cache
def extract_letters(text):
    """Return the letters, diacritics and digits of `text`, in lowercase."""
    characters = unicodedata.normalize("NFD", text.casefold())
    return "".join(char for char in characters if unicodedata.category(char)[0] in "LMN")


def read_source_tokens(directory):
    """Return the letters of each token in the files of `directory`, on whichever tier."""
    return {
        extract_letters(token)
        for path in directory.iterdir()
        for token in set(re.split(r'[\s<>,"]', path.read_text("utf-8", errors="replace")))
    }


def list_attestations(texts, placements):
    """Return the attested form, the word and the sentence's transcription of each placed token."""
    return [
        (placement.form, word, unit.transcription)
        for text in texts
        for unit in text.units
        for word in unit.words
        if (placement := placements.get(word)) and placement.status is PlacementStatus.PLACED
    ]


def is_in_transcription(form, word, transcription):
    tokens = list(map(extract_letters, transcription.split()))
    # A source may write a word, or a word and its clitics, as several tokens.
    width = max(word.tokens, 1 + word.morph_line.count("=")) + word.form.count(" ")
    return any(
        extract_letters(form) in "".join(tokens[index : index + width])
        for index in range(len(tokens))
    )


def is_on_word_tier(form, word, source_tokens):
    """Return whether `form` is in `word`, and the source has `word`, or its host and clitics."""
    letters = extract_letters(word.form)
    parts = map(extract_letters, re.split(r"[\s=]", word.morph_line))
    return extract_letters(form) in letters and (
        letters in source_tokens
        or (letters == extract_letters(word.morph_line) and source_tokens.issuperset(parts))
    )


@pytest.mark.parametrize("name", CORPUS_NAMES or ["missing"])
def test_attested_forms_are_substrings_of_transcribed_words(shared_directory, name):
    directory = shared_directory / "corpora" / name
    texts = list(iter_texts(directory))
    counts = count_words(texts)
    drafted = induce_scheme(counts).scheme
    # As a user might: every affix that is not inflection is declared outer, wherever it stands.
    outer_labels = [label for _, labels in drafted.labels for label in labels]
    handwritten = drafted.model_copy(update={"labels": LabelLists(outer=outer_labels)})
    for scheme in drafted, handwritten:
        attestations = list_attestations(texts, analyze_words(counts, scheme).placements)
        assert all(extract_letters(form) for form, _, _ in attestations)
        remainder = [item for item in attestations if not is_in_transcription(*item)]
        assert not (remainder and name.startswith(SINGLE_TRANSCRIPTION_FORMATS)), remainder
        source_tokens = read_source_tokens(directory) if remainder else set()
        assert [
            form for form, word, _ in remainder if not is_on_word_tier(form, word, source_tokens)
        ] == []
        if not name.startswith("elan/"):
            assert len(remainder) <= MAX_WORD_TIER_FRACTION * len(attestations), remainder
