"""Detection of glossed verbs that a model trained without them confidently contradicts."""

from collections import Counter
from difflib import SequenceMatcher
from itertools import batched
from math import log
from typing import NamedTuple

from app.corpus.models import Word
from app.inflection.interface import Prediction
from app.progress import ProgressCallback
from app.suggestions.candidates import WORD_BATCH_SIZE, CandidateGenerator, CandidateSet
from app.suggestions.ranker import DEFAULT_RANKER_WEIGHTS, compute_label_probabilities
from app.suggestions.training_data import VerbParse

MAX_SUSPECT_LOG_PROBABILITY = log(0.01)
"""A form whose model score reaches this value is not checked."""
MIN_ALTERNATIVE_ODDS = 1000
"""Minimum odds of another cell against the glossed cell for a gloss to be suspected."""
MIN_PREDICTION_PROBABILITY = 0.75
"""Minimum probability of a prediction for it to be offered as `expected_form`."""


class SuspectedGlossError(NamedTuple):
    glossed_parse: VerbParse
    alternative_parse: VerbParse | None
    """The same form in another cell, if the gloss is suspected."""
    expected_form: str
    """A different form that the model confidently predicts for the cell, or ""."""
    error_score: float
    """Log odds against the gloss, divided by the token count. It ranks, and is not calibrated."""


def detect_gloss_errors(
    generator: CandidateGenerator, held_out: Counter[Word], progress: ProgressCallback
) -> list[SuspectedGlossError]:
    """Return the suspected errors in `held_out`. A parse that occurs in training is trusted."""
    training_data, model = generator.training_data, generator.model
    stems: dict[VerbParse, str] = {}
    token_counts: Counter[VerbParse] = Counter()
    for word, count in held_out.items():
        if (
            (parse := training_data.get_placed_parse(word))
            and parse.form
            and parse not in training_data.stems_by_parse
        ):
            stems[parse] = training_data.placements[word].stem
            token_counts[parse] += count
    errors = []
    for batch_index, batch in enumerate(batched(stems, WORD_BATCH_SIZE, strict=False)):
        progress(batch_index * WORD_BATCH_SIZE / len(stems))
        scores = model.score_forms(
            list(map(training_data.build_parse_query, batch)), [parse.form for parse in batch]
        )
        outliers = [
            parse
            for parse, score in zip(batch, scores, strict=True)
            if score < MAX_SUSPECT_LOG_PROBABILITY
        ]
        alternatives = generator.generate_alternatives({parse: stems[parse] for parse in outliers})
        predictions = model.predict(list(map(training_data.build_parse_query, outliers)), top_k=1)
        for parse, candidates, (prediction,) in zip(
            outliers, alternatives, predictions, strict=True
        ):
            if error := _check_parse(parse, stems[parse], candidates, prediction):
                # A parse with several tokens is less likely to be an error.
                errors.append(error._replace(error_score=error.error_score / token_counts[parse]))
    return errors


def _check_parse(
    glossed_parse: VerbParse, stem: str, alternatives: CandidateSet, prediction: Prediction
) -> SuspectedGlossError | None:
    """Return an error if another cell is far more probable, or the form looks like a typo."""
    probabilities = compute_label_probabilities(alternatives, DEFAULT_RANKER_WEIGHTS)
    best_parse = max(probabilities, key=probabilities.__getitem__)
    assert isinstance(best_parse, VerbParse)
    odds = probabilities[best_parse] / probabilities[glossed_parse]
    # A prediction that lacks the glossed stem is the model's error.
    is_confident = prediction.probability >= MIN_PREDICTION_PROBABILITY and stem in prediction.form
    expected_form = (
        prediction.form if is_confident and prediction.form != glossed_parse.form else ""
    )
    if odds >= MIN_ALTERNATIVE_ODDS:
        return SuspectedGlossError(glossed_parse, best_parse, expected_form, log(odds))
    if expected_form and _is_within_one_edit(expected_form, glossed_parse.form):
        model_score = alternatives.features_by_label[glossed_parse].model_score
        error_score = -DEFAULT_RANKER_WEIGHTS.model_score * model_score
        return SuspectedGlossError(glossed_parse, None, expected_form, error_score)
    return None


def _is_within_one_edit(left: str, right: str) -> bool:
    """Return whether at most one character of the longer string is unmatched in the other.

    >>> _is_within_one_edit("takinu", "takimu"), _is_within_one_edit("takinu", "kinu")
    (True, False)
    """
    match_length = sum(
        block.size for block in SequenceMatcher(None, left, right).get_matching_blocks()
    )
    return max(len(left), len(right)) - match_length <= 1
