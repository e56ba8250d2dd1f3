"""Counts the ranked answers needed to match the accuracy from random answers or from more text.

A paradigm table simulates the speaker. Its held-out cells are the test set and are never elicited.
"""

import subprocess
from collections.abc import Mapping, Sequence
from itertools import pairwise
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import numpy as np
from scipy.stats import sem

from app.elicitation.selection.ranking import RankingCandidate, rank_candidates
from app.elicitation.selection.sampling import SAMPLE_SIZE
from app.formats.discovery import discover_local_sources
from app.inflection.evaluation.calibration import predict_calibrated
from app.inflection.interface import InflectionExample, InflectionModel, InflectionQuery
from app.inflection.registry import train_model
from app.services.elicitation.candidates import ELICITATION_SAMPLE_JOB
from app.services.imports.importer import import_files
from app.services.models.training import QUICK_MODEL_JOB
from app.services.projects import create_project, open_store
from benchmarks.support.corpora import SHARED_DIRECTORY
from benchmarks.support.jobs import run_jobs
from benchmarks.support.measurement import Stopwatch
from benchmarks.support.metrics import Metric
from benchmarks.support.paradigm_tables import load_tables, sample_zipfian_order
from benchmarks.support.processes import PARAQUEST_COMMAND, build_environment

SEEDS = (0, 1, 2)
INITIAL_FORM_COUNT = 150
ANSWER_COUNTS = (0, 35, 70, 100, 150, 200)
"""Cumulative answer counts at which the model is retrained and the candidates are reranked."""
MAX_HELD_OUT_COUNT = 1000

ParadigmTable = Mapping[InflectionQuery, Sequence[str]]


class ElicitationSimulation:
    """One seed's split of `table`, shared by all sampling strategies. Accuracy is in percent."""

    def __init__(self, table: ParadigmTable, seed: int) -> None:
        self.table, self.seed = table, seed
        rng, queries = np.random.default_rng(seed), list(table)
        shuffled = [queries[index] for index in rng.permutation(len(queries))]
        held_out_count = min(len(shuffled) // 4, MAX_HELD_OUT_COUNT)
        self.held_out, query_pool = shuffled[:held_out_count], shuffled[held_out_count:]
        self.corpus_queries = sample_zipfian_order(query_pool, rng)
        self.initial_queries = self.corpus_queries[:INITIAL_FORM_COUNT]
        initial_query_set = set(self.initial_queries)
        self.unseen_queries = [query for query in query_pool if query not in initial_query_set]

    def build_examples(
        self, elicited_queries: Sequence[InflectionQuery]
    ) -> list[InflectionExample]:
        return [
            InflectionExample(query, self.table[query][0])
            for query in (*self.initial_queries, *elicited_queries)
        ]

    def fit_model(self, elicited_queries: Sequence[InflectionQuery]) -> InflectionModel:
        return train_model(self.build_examples(elicited_queries), seed=self.seed)

    def compute_accuracy(self, model: InflectionModel) -> float:
        query_predictions = zip(self.held_out, model.predict(self.held_out, 1), strict=True)
        correct_count = sum(
            predictions[0].form in self.table[query] for query, predictions in query_predictions
        )
        return 100 * correct_count / len(self.held_out)

    def evaluate_uniform_sampling(self, answer_count: int) -> float:
        return self.compute_accuracy(self.fit_model(self.unseen_queries[:answer_count]))

    def evaluate_corpus_sampling(self, form_count: int) -> float:
        queries = self.corpus_queries[INITIAL_FORM_COUNT : INITIAL_FORM_COUNT + form_count]
        return self.compute_accuracy(self.fit_model(queries))

    def evaluate_ranked_sampling(self) -> list[float]:
        """Return the held-out accuracy at each of `ANSWER_COUNTS`."""
        elicited_queries: list[InflectionQuery] = []
        model = self.fit_model(elicited_queries)
        curve = [self.compute_accuracy(model)]
        for previous_count, next_count in pairwise(ANSWER_COUNTS):
            pool = [
                query
                for query in self.unseen_queries[:SAMPLE_SIZE]
                if query not in elicited_queries
            ]
            pool_predictions = predict_calibrated(
                model, self.build_examples(elicited_queries), None, pool, top_k=1
            )
            candidates = [
                RankingCandidate(pool_query, predictions[0].probability)
                for pool_query, predictions in zip(pool, pool_predictions, strict=True)
            ]
            selections = rank_candidates(
                candidates, [*self.initial_queries, *elicited_queries], next_count - previous_count
            )
            elicited_queries += [pool[selection.candidate_index] for selection in selections]
            model = self.fit_model(elicited_queries)
            curve.append(self.compute_accuracy(model))
        return curve


def interpolate_answer_count(curve: Sequence[float], target_accuracy: float) -> float:
    """Return the answer count at which `curve` first reaches `target_accuracy`, or infinity.

    `curve` has an accuracy for each of `ANSWER_COUNTS`, and is interpolated linearly.
    """
    if curve[0] >= target_accuracy:
        return 0
    for (lower_count, lower_accuracy), (upper_count, upper_accuracy) in pairwise(
        zip(ANSWER_COUNTS, curve, strict=True)
    ):
        if upper_accuracy >= target_accuracy:
            fraction = (target_accuracy - lower_accuracy) / (upper_accuracy - lower_accuracy)
            return lower_count + (upper_count - lower_count) * fraction
    return float("inf")


def time_elicit_command() -> Metric:
    """Time `paraquest elicit` in a new process, after the jobs that it depends on have run."""
    with TemporaryDirectory(ignore_cleanup_errors=True) as directory:
        project = create_project(open_store(Path(directory)), "komnzo")
        import_files(
            project, discover_local_sources([SHARED_DIRECTORY / "corpora" / "cldf" / "komnzo"])
        )
        run_jobs(project, QUICK_MODEL_JOB, ELICITATION_SAMPLE_JOB)
        command = [*PARAQUEST_COMMAND, "elicit", "komnzo", "-n", "100", "--json"]
        environment = build_environment(Path(directory))
        with Stopwatch() as stopwatch:
            subprocess.run(command, env=environment, check=True, capture_output=True)
    return Metric("seconds for a list of 100", stopwatch.seconds, maximum=2)


def run_benchmark(data_paths: Sequence[Path]) -> list[Metric]:
    tables = load_tables(data_paths)
    answers_to_match_uniform, answers_to_match_corpus, underperforming_count = [], [], 0
    for name, table in tables.items():
        simulations = [ElicitationSimulation(table, seed) for seed in SEEDS]
        curves = np.array([simulation.evaluate_ranked_sampling() for simulation in simulations])
        uniform_accuracies = np.array(
            [simulation.evaluate_uniform_sampling(ANSWER_COUNTS[-1]) for simulation in simulations]
        )
        corpus_accuracy = np.mean(
            [simulation.evaluate_corpus_sampling(ANSWER_COUNTS[-1]) for simulation in simulations]
        )
        curve, gains = curves.mean(axis=0).tolist(), curves[:, -1] - uniform_accuracies
        answers_to_match_uniform.append(interpolate_answer_count(curve, uniform_accuracies.mean()))
        answers_to_match_corpus.append(interpolate_answer_count(curve, float(corpus_accuracy)))
        underperforming_count += bool(gains.mean() < -2 * sem(gains))
        print(
            f"{name}: ranked {' '.join(f'{point:.1f}' for point in curve)} at {ANSWER_COUNTS};",
            f"uniform {uniform_accuracies.mean():.1f},",
            f"reached with {answers_to_match_uniform[-1]:.0f};",
            f"natural {corpus_accuracy:.1f}, reached with {answers_to_match_corpus[-1]:.0f};",
            f"lead over uniform {gains.mean():+.1f} ± {sem(gains):.1f}",
            flush=True,
        )
    metrics = [
        Metric(
            "answers to match 200 uniform, median", median(answers_to_match_uniform), maximum=100
        ),
        Metric(
            "answers to match 200 of natural text, median",
            median(answers_to_match_corpus),
            maximum=70,
        ),
        Metric(
            "languages worse than uniform by two standard errors", underperforming_count, maximum=0
        ),
    ]
    return metrics if data_paths else [*metrics, time_elicit_command()]
