"""The study's main loop, which trains and evaluates a model at each training size."""

from collections import Counter, defaultdict
from statistics import fmean

import numpy as np

from app.coverage.attestation import ParadigmKey, find_first_attestations
from app.grammar.scheme.cells import Cell
from app.inflection.registry import train_model
from app.progress import ProgressCallback, ignore_progress, scale_progress
from app.study.dataset import StudyDataset
from app.study.design import StudyDesign, build_study_design, compute_dev_size
from app.study.results import (
    CellResult,
    CorpusSize,
    CoverageScore,
    StudyOptions,
    StudyResult,
    VerbClassResult,
    VerbTrajectory,
)
from app.study.scoring import ItemScores, evaluate_model

PARTITION_COUNT = 4


def run_study(
    dataset: StudyDataset, options: StudyOptions, progress: ProgressCallback = ignore_progress
) -> StudyResult:
    """Measure the corpus coverage and the model coverage of each class of `dataset`."""
    design = build_study_design(dataset, options)
    scores: dict[str, dict[int, ItemScores]] = defaultdict(dict)
    dev_accuracy = {}
    for step, size in enumerate(design.training_sizes):
        examples = [
            *(form.example for form in design.training_forms[:size]),
            *design.lemma_examples,
        ]
        model = train_model(
            examples,
            model_name=options.model,
            effort=options.effort,
            seed=options.seed,
            progress=scale_progress(progress, step, len(design.training_sizes)),
        )
        dev_accuracy[size], scores_by_class = evaluate_model(model, examples, design)
        for class_name, test_scores in scores_by_class.items():
            scores[class_name][size] = test_scores
    corpus, form_count = dataset.speech_tokens.corpus, len(dataset.corpus_forms)
    return StudyResult(
        options=options,
        size=CorpusSize(
            texts=len(corpus.texts),
            units=corpus.unit_count,
            words=corpus.word_count,
            forms=form_count,
            dev=compute_dev_size(form_count),
        ),
        dev_accuracy=dev_accuracy,
        classes=tuple(
            _build_class_result(dataset, options, design, class_name, scores_by_size)
            for class_name, scores_by_size in scores.items()
        ),
    )


def _build_class_result(
    dataset: StudyDataset,
    options: StudyOptions,
    design: StudyDesign,
    class_name: str,
    scores_by_size: dict[int, ItemScores],
) -> VerbClassResult:
    space = dataset.spaces[class_name]
    test_set = design.test_sets[class_name]
    class_keys = dataset.paradigm_keys_by_class[class_name]
    order = np.random.default_rng(options.seed).permutation(len(test_set.items))
    partitions = np.array_split(order, min(PARTITION_COUNT, len(order)))
    token_counts: Counter[Cell] = Counter()
    for form in dataset.corpus_forms:
        if form.key.verb_class == class_name:
            token_counts[form.cell] += form.token_count
    final_scores = defaultdict(list)
    for item, score in zip(test_set.items, scores_by_size[max(scores_by_size)], strict=True):
        final_scores[item.cell].append(score)
    tracked_keys = [key for key in class_keys if key.lexeme in options.verbs] or class_keys[:1]
    return VerbClassResult(
        name=class_name,
        axes=space.axes,
        cells={
            cell: CellResult(
                tokens=token_counts[cell],
                accuracy=fmean(final_scores[cell]) if final_scores[cell] else None,
            )
            for cell in space.cells
        },
        trajectories=tuple(_build_trajectory(dataset, key) for key in tracked_keys),
        tested_verbs=tuple(test_set.verbs),
        measured=test_set.has_gold_forms,
        is_sole_verb=test_set.is_sole_verb,
        scores=tuple(
            CoverageScore(
                training_forms=size,
                coverage=float(item_scores.mean()),
                deviation=float(
                    np.std([item_scores[partition].mean() for partition in partitions])
                ),
            )
            for size, item_scores in scores_by_size.items()
        ),
    )


def _build_trajectory(dataset: StudyDataset, key: ParadigmKey) -> VerbTrajectory:
    speech_tokens = dataset.speech_tokens
    token_count = dataset.attested_paradigms[key].token_count
    return VerbTrajectory(
        lexeme=key.lexeme,
        per_thousand_words=1000 * token_count / speech_tokens.corpus.word_count,
        first_units=find_first_attestations(
            speech_tokens, dataset.spaces[key.verb_class], [key.lexeme]
        ),
    )
