"""Suggestion of analyses for the words that are probably verbs."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from heapq import nlargest
from typing import NamedTuple

from app.coverage.attestation import ParadigmCell
from app.progress import ProgressCallback, ignore_progress
from app.suggestions.candidates import CandidateFeatures, CandidateGenerator, FallbackLabel
from app.suggestions.ranker import compute_label_probabilities
from app.suggestions.training_data import VerbParse

MAX_ANALYSIS_COUNT = 3
MIN_ANALYSIS_PROBABILITY = 0.01
MIN_VERB_PROBABILITY = 0.5


class ScoredParse(NamedTuple):
    parse: VerbParse
    probability: float


class WordSuggestion(NamedTuple):
    word: str
    """The normalized spelling, without sentence-initial capitalization."""
    analyses: tuple[ScoredParse, ...]
    """In descending order of probability. It can be empty if `new_stem` is set."""
    new_stem: str = ""
    """The stem, if the word is more probably a new verb than a known one. Otherwise ""."""


def suggest_analyses(
    generator: CandidateGenerator,
    weights: CandidateFeatures,
    forms: Iterable[str],
    progress: ProgressCallback = ignore_progress,
) -> dict[str, WordSuggestion]:
    """Map each of `forms` to its suggestion, omitting those that are probably not verbs."""
    spellings = {form: generator.training_data.normalize_spelling(form) for form in forms}
    suggestions = {}
    for candidates in generator.generate_candidates(sorted(set(spellings.values())), progress):
        probabilities = compute_label_probabilities(candidates, weights)
        verb_probability = 1 - probabilities[FallbackLabel.NON_VERB]
        if verb_probability < MIN_VERB_PROBABILITY:
            continue
        top_parses = _select_top_parses(probabilities)
        is_new_verb = probabilities[FallbackLabel.NEW_VERB] > verb_probability / 2
        if top_parses or is_new_verb:
            stem = candidates.new_stem if is_new_verb else ""
            suggestions[candidates.word] = WordSuggestion(candidates.word, top_parses, stem)
    return {form: suggestions[word] for form, word in spellings.items() if word in suggestions}


def _select_top_parses(
    probabilities: Mapping[VerbParse | FallbackLabel, float],
) -> tuple[ScoredParse, ...]:
    """Return the most probable parses, merging those that differ only in clitic boundaries."""
    representatives: dict[ParadigmCell, VerbParse] = {}
    totals: defaultdict[VerbParse, float] = defaultdict(float)
    for label in sorted(probabilities, key=probabilities.__getitem__, reverse=True):
        if isinstance(label, VerbParse):
            totals[representatives.setdefault(label.paradigm_cell, label)] += probabilities[label]
    top_parses = nlargest(MAX_ANALYSIS_COUNT, totals, totals.__getitem__)
    return tuple(
        ScoredParse(parse, totals[parse])
        for parse in top_parses
        if totals[parse] >= MIN_ANALYSIS_PROBABILITY
    )
