"""Compares the estimated and true accuracy on a table's unseen cells, given few training forms."""

import time
from collections.abc import Mapping
from itertools import product
from pathlib import Path
from statistics import fmean

import numpy as np

from app.inflection.evaluation.calibration import (
    CoverageEstimate,
    estimate_coverage,
    fit_calibration,
    predict_calibrated,
)
from app.inflection.interface import InflectionExample, InflectionQuery
from app.inflection.registry import train_model
from benchmarks.support.metrics import Metric
from benchmarks.support.paradigm_tables import load_tables, sample_zipfian_order

TRAINING_SIZES, SEEDS = (200, 500), (0, 1)
MAX_UNSEEN_COUNT = 3000


def _simulate_estimate(
    table: Mapping[InflectionQuery, list[str]], training_size: int, seed: int
) -> tuple[CoverageEstimate, float]:
    """Return the estimated and true accuracy of a model trained on `training_size` cells.

    Each training cell contributes one random variant. A prediction is correct if it matches any
    variant.
    """
    rng = np.random.default_rng(seed)
    corpus_queries = sample_zipfian_order(list(table), rng)
    examples = [
        InflectionExample(query, str(rng.choice(table[query])))
        for query in corpus_queries[:training_size]
    ]
    remaining_queries = corpus_queries[training_size:]
    unseen_queries = [
        remaining_queries[index]
        for index in rng.permutation(len(remaining_queries))[:MAX_UNSEEN_COUNT]
    ]
    calibration = fit_calibration(examples, seed=seed)
    predictions = predict_calibrated(
        train_model(examples, seed=seed), examples, calibration, unseen_queries, top_k=1
    )
    true_accuracy = fmean(
        best.form in table[query]
        for query, (best,) in zip(unseen_queries, predictions, strict=True)
    )
    estimate = estimate_coverage(0, (best.probability for (best,) in predictions), calibration)
    return estimate, true_accuracy


def run_benchmark(data_paths: list[Path]) -> list[Metric]:
    tables = load_tables(data_paths)
    errors, interval_hits, start_time = [], [], time.process_time()
    for (name, table), training_size, seed in product(tables.items(), TRAINING_SIZES, SEEDS):
        if len(table) <= training_size:
            print(f"{name}: too small to leave any cell unseen after {training_size} forms")
            continue
        (estimated_accuracy, low, high), true_accuracy = _simulate_estimate(
            table, training_size, seed
        )
        print(
            f"{name}, {training_size} forms, seed {seed}: truth {true_accuracy:.1%}, "
            f"estimate {estimated_accuracy:.1%} ({low:.1%} to {high:.1%})",
            flush=True,
        )
        errors.append(100 * abs(estimated_accuracy - true_accuracy))
        interval_hits.append(low <= true_accuracy <= high)
    print(f"{time.process_time() - start_time:.0f} CPU seconds")
    return [
        Metric("mean error in points", fmean(errors or [np.nan]), maximum=3),
        Metric("share of intervals that hold the truth", fmean(interval_hits or [np.nan])),
    ]
