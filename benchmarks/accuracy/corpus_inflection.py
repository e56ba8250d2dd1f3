"""Inflection accuracy on a corpus, by three-fold cross-validation over its texts.

A held-out form is scored if the training folds have no form of its lexeme in its cell. A lexeme
that occurs in training takes no stem from the held-out texts. Lexemes are identified by gloss
alone, because distinguishing homonyms would use their stems. The target applies to finite forms,
spelled as their concatenated morphs.
"""

import re
import time
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from app.corpus.index import index_texts
from app.corpus.models import Text
from app.grammar.analysis.analyzer import analyze_words
from app.grammar.analysis.models import PlacementStatus
from app.grammar.induction.pipeline import induce_scheme
from app.grammar.scheme.cells import parse_cell
from app.inflection.evaluation.calibration import (
    compute_calibration_error,
    compute_reliability_bins,
    fit_calibration,
    predict_calibrated,
)
from app.inflection.evaluation.cross_validation import collect_unseen_queries
from app.inflection.features import build_example
from app.inflection.interface import InflectionExample, InflectionQuery, TrainingEffort
from app.inflection.registry import train_model
from benchmarks.support.corpora import SHARED_DIRECTORY, iter_texts
from benchmarks.support.metrics import Metric

FOLD_COUNT = 3


class VerbToken(NamedTuple):
    text_number: int
    query: InflectionQuery
    joined_morphs: str
    surface_form: str
    is_finite: bool


class PredictionOutcome(NamedTuple):
    is_finite: bool
    is_correct: bool
    probability: float


def extract_verb_tokens(texts: Sequence[Text]) -> list[VerbToken]:
    """Return the tokens of `texts` that a drafted scheme places. `text_number` starts at 1."""
    word_counts = index_texts(texts).word_frequencies
    scheme = induce_scheme(word_counts).scheme
    analysis, verbs = analyze_words(word_counts, scheme), []
    for text_number, text in enumerate(texts, 1):
        for word in (word for unit in text.units for word in unit.words):
            placement = analysis.placements.get(word)
            if placement and placement.status is PlacementStatus.PLACED:
                lexeme = analysis.lexemes[placement.lexeme]
                space = scheme.cell_spaces[placement.verb_class]
                gloss_named_lexeme = replace(lexeme, name=lexeme.gloss)
                query = build_example(
                    gloss_named_lexeme, space, placement.cell, placement.form, placement.stem
                ).query
                spans_whole_word = placement.form == word.form.lower() or len(word.morphs) == 1
                joined_morphs = (
                    re.sub(r"[-=~\\/<>]", "", word.morph_line)
                    if spans_whole_word
                    else placement.form
                )
                argument_dimensions = {axis.name for axis in space.axes if axis.is_argument}
                is_finite = not argument_dimensions.isdisjoint(parse_cell(placement.cell))
                verbs.append(
                    VerbToken(text_number, query, joined_morphs, placement.form, is_finite)
                )
    return verbs


def _build_examples(verbs: Sequence[VerbToken], use_surface_forms: bool) -> list[InflectionExample]:
    text_ids_by_form = defaultdict(set)
    for verb in verbs:
        form = verb.surface_form if use_surface_forms else verb.joined_morphs
        text_ids_by_form[verb.query, form].add(str(verb.text_number))
    return [
        InflectionExample(query, form, frozenset(text_ids))
        for (query, form), text_ids in text_ids_by_form.items()
    ]


def _cross_validate(verbs: Sequence[VerbToken], use_surface_forms: bool) -> list[PredictionOutcome]:
    """Return the outcome of each unseen query in each fold.

    Probabilities are calibrated only if `use_surface_forms`, since a project's model is trained on
    surface forms.
    """
    finite_tags = {verb.query.tags for verb in verbs if verb.is_finite}
    outcomes = []
    for fold in range(FOLD_COUNT):
        training_examples = _build_examples(
            [verb for verb in verbs if verb.text_number % FOLD_COUNT != fold], use_surface_forms
        )
        held_out_examples = _build_examples(
            [verb for verb in verbs if verb.text_number % FOLD_COUNT == fold], use_surface_forms
        )
        if training_examples and (
            expected_forms := collect_unseen_queries(training_examples, held_out_examples)
        ):
            model = train_model(training_examples, effort=TrainingEffort.FULL)
            predictions = predict_calibrated(
                model,
                training_examples,
                fit_calibration(training_examples) if use_surface_forms else None,
                [*expected_forms],
                top_k=1,
            )
            for (query, forms), (best,) in zip(expected_forms.items(), predictions, strict=True):
                is_finite = query.tags in finite_tags
                outcomes.append(PredictionOutcome(is_finite, best.form in forms, best.probability))
    return outcomes


def _report_accuracy(name: str, outcomes: Sequence[PredictionOutcome]) -> float:
    """Print and return the percent accuracy on finite forms, or on all forms if none is finite."""
    finite_outcomes = [outcome for outcome in outcomes if outcome.is_finite] or outcomes
    accuracy, overall_accuracy = (
        100 * fmean(outcome.is_correct for outcome in subset)
        for subset in (finite_outcomes, outcomes)
    )
    print(
        f"{name}: {accuracy:.1f} on {len(finite_outcomes)} finite pairs, "
        f"{overall_accuracy:.1f} on all {len(outcomes)}"
    )
    return accuracy


def run_benchmark(data_paths: list[Path]) -> list[Metric]:
    metrics = []
    for path in data_paths or [SHARED_DIRECTORY / "corpora/cldf/komnzo"]:
        start_time, name = time.process_time(), path.stem
        verbs = extract_verb_tokens(list(iter_texts(path)))
        if len({verb.text_number % FOLD_COUNT for verb in verbs}) < 2:
            print(f"{name}: too few texts with placed verbs")
            continue
        morph_accuracy = _report_accuracy(
            f"{name}, morphs joined", _cross_validate(verbs, use_surface_forms=False)
        )
        outcomes = _cross_validate(verbs, use_surface_forms=True)
        bins = compute_reliability_bins(
            [outcome.probability for outcome in outcomes],
            [outcome.is_correct for outcome in outcomes],
        )
        for reliability_bin in bins:
            print(
                f"  said {reliability_bin.confidence:.2f}: "
                f"{reliability_bin.right} right of {reliability_bin.total}"
            )
        metrics += [
            Metric(
                f"{name} morphs joined", morph_accuracy, minimum=62 if name == "komnzo" else None
            ),
            Metric(f"{name} surface", _report_accuracy(f"{name}, surface", outcomes)),
            Metric(f"{name} calibration error", compute_calibration_error(bins), maximum=0.04),
        ]
        print(f"{name}: {time.process_time() - start_time:.0f} CPU seconds")
    return metrics
