"""Cross-validation of the suggestions on the glossed words.

The held-out glosses are used to fit the ranker's weights. A gloss that the model confidently
contradicts is reported as a suspected error.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from random import Random

import numpy as np
from pydantic import BaseModel

from app.corpus.index import Corpus, concatenate_arrays
from app.corpus.models import Word
from app.inflection.interface import InflectionExample, InflectionModel
from app.progress import ProgressCallback, ignore_progress, scale_progress
from app.suggestions.candidates import (
    CandidateFeatures,
    CandidateGenerator,
    CandidateSet,
    FallbackLabel,
)
from app.suggestions.error_detection import SuspectedGlossError, detect_gloss_errors
from app.suggestions.ranker import DEFAULT_RANKER_WEIGHTS, RankingExample, fit_ranker_weights
from app.suggestions.training_data import TrainingData, VerbParse

FOLD_COUNT = 3
MAX_EXAMPLES_PER_FOLD = 600
MIN_TRAINING_SIZE = 30
"""A fold with fewer training examples is skipped."""

type TrainFunction = Callable[[Sequence[InflectionExample], ProgressCallback], InflectionModel]


class CrossValidationResult(BaseModel, frozen=True):
    weights: CandidateFeatures = DEFAULT_RANKER_WEIGHTS
    suspected_errors: list[SuspectedGlossError] = []
    """In descending order of `error_score`."""


def run_cross_validation(
    training_data: TrainingData,
    corpus: Corpus,
    train_model: TrainFunction,
    progress: ProgressCallback = ignore_progress,
) -> CrossValidationResult:
    """Fit the ranker's weights and detect gloss errors, calling `train_model` once per fold.

    Each fold is a contiguous span of `corpus`, so it has unseen verbs just as a new text would.
    """
    word_ids = concatenate_arrays(text.word_ids for text in corpus.texts)
    is_glossed = np.array([bool(word.gloss_line) for word in corpus.vocabulary], bool)
    examples, errors = [], []
    folds = np.array_split(word_ids[is_glossed[word_ids]], FOLD_COUNT)
    for fold_index, fold_word_ids in enumerate(folds):
        held_out = Counter(corpus.vocabulary[word_id] for word_id in fold_word_ids.tolist())
        fold_data = training_data.exclude_tokens(held_out)
        if len(fold_data.cells_by_example) < MIN_TRAINING_SIZE:
            continue
        fold_progress = scale_progress(progress, fold_index, FOLD_COUNT)
        model = train_model(list(fold_data.cells_by_example), scale_progress(fold_progress, 0, 3))
        generator = CandidateGenerator(fold_data, model)
        examples += _build_ranking_examples(
            generator, held_out, scale_progress(fold_progress, 1, 3)
        )
        errors += detect_gloss_errors(generator, held_out, scale_progress(fold_progress, 2, 3))
    errors.sort(key=lambda error: -error.error_score)
    return CrossValidationResult(weights=fit_ranker_weights(examples), suspected_errors=errors)


def _build_ranking_examples(
    generator: CandidateGenerator, held_out: Counter[Word], progress: ProgressCallback
) -> list[RankingExample]:
    training_data = generator.training_data
    words = [
        word
        for word in held_out
        if training_data.get_placed_parse(word) or training_data.is_non_verb(word)
    ]
    words = Random(0).sample(words, min(len(words), MAX_EXAMPLES_PER_FOLD))
    lexemes = {key.lexeme for key, _ in training_data.cells_by_example.values()}

    def get_gold_label(word: Word, candidates: CandidateSet) -> VerbParse | FallbackLabel:
        parse = training_data.get_placed_parse(word)
        if parse is None:
            return FallbackLabel.NON_VERB
        if parse in candidates.features_by_label:
            return parse
        is_known = (
            parse.lexeme in lexemes and FallbackLabel.OTHER_PARSE in candidates.features_by_label
        )
        return FallbackLabel.OTHER_PARSE if is_known else FallbackLabel.NEW_VERB

    candidate_sets = generator.generate_candidates(
        [training_data.normalize_spelling(word.form) for word in words], progress
    )
    if not training_data.non_verb_counts:
        # If only verbs are glossed, the ranker would learn that every word is a verb.
        for candidates in candidate_sets:
            del candidates.features_by_label[FallbackLabel.NON_VERB]
    examples = (
        RankingExample(candidates, get_gold_label(word, candidates))
        for word, candidates in zip(words, candidate_sets, strict=True)
    )
    return [
        example
        for example in examples
        if example.gold_label in example.candidates.features_by_label
    ]
