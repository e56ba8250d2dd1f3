"""Accuracy on SIGMORPHON 2022 through `paraquest inflect`, and the model's speed on Wugish.

Each data path is a gold table such as `tur.dev`, with a `.train` file of the same stem, or a
directory, whose `.test` tables are used.
"""

import csv
import os
import subprocess
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from random import Random
from statistics import fmean
from tempfile import TemporaryDirectory

from app.inflection.evaluation.calibration import predict_calibrated
from app.inflection.interface import InflectionExample, TrainingEffort
from app.inflection.registry import train_model
from benchmarks.support.corpora import SHARED_DIRECTORY
from benchmarks.support.measurement import get_peak_rss_bytes
from benchmarks.support.metrics import Metric
from benchmarks.support.paradigm_tables import generate_wugish_variants, read_rows

# Lazy, so that its HTTP client does not count toward the peak memory in `measure_speed`.
lazy from benchmarks.support.processes import PARAQUEST_COMMAND

TRAINING_FORM_COUNT, PARADIGM_CELL_COUNT = 20_000, 2000


def run_benchmark(data_paths: list[Path]) -> list[Metric]:
    paths = data_paths or [SHARED_DIRECTORY / "sigmorphon2022"]
    gold_paths = [file for path in paths for file in (sorted(path.glob("*.test")) or [path])]
    accuracies, seconds = zip(*map(_evaluate_language, gold_paths), strict=True)
    metrics = [
        Metric("mean accuracy", fmean(accuracies), minimum=None if data_paths else 62),
        Metric("slowest language in seconds", max(seconds), maximum=60),
    ]
    if data_paths:
        return metrics
    # Use a separate process, so that the peak memory is that of `measure_speed` alone.
    with ProcessPoolExecutor(1) as pool:
        return metrics + pool.submit(measure_speed).result()


def measure_speed() -> list[Metric]:
    """Time the training of a full model on Wugish, and the prediction of a large paradigm."""
    table = generate_wugish_variants()
    examples = [
        InflectionExample(query, table[query][0])
        for query in Random(0).sample(list(table), TRAINING_FORM_COUNT)
    ]
    cells = sorted(table, key=lambda query: query.verb_class != "transitive")[:PARADIGM_CELL_COUNT]
    del table
    start_times = _read_clocks()
    model = train_model(examples, effort=TrainingEffort.FULL)
    training_seconds = _report_elapsed_time(f"training on {TRAINING_FORM_COUNT} forms", start_times)
    start_times = _read_clocks()
    predict_calibrated(model, examples, None, cells)
    metrics = [
        Metric(f"seconds to train on {TRAINING_FORM_COUNT}", training_seconds, maximum=300),
        Metric(
            f"seconds to predict {PARADIGM_CELL_COUNT}",
            _report_elapsed_time("predicting", start_times),
            maximum=1,
        ),
    ]
    if sys.platform == "linux":
        metrics.append(Metric("peak GB", get_peak_rss_bytes() / 1e9, maximum=1.5))
    return metrics


def _evaluate_language(gold_path: Path) -> tuple[float, float]:
    """Return the percent accuracy on `gold_path`, and the command's wall-clock seconds."""
    rows, start_times = read_rows(gold_path), _read_clocks()
    with TemporaryDirectory() as directory:
        queries_path = Path(directory, "queries.tsv")
        queries_path.write_text("".join(f"{lemma}\t{tags}\n" for lemma, _, tags in rows), "utf-8")
        files = map(str, (gold_path.with_suffix(".train"), queries_path))
        command = [*PARAQUEST_COMMAND, "inflect", *files]
        output = subprocess.run(command, capture_output=True, encoding="utf-8", check=True).stdout
    forms = (line.split("\t")[1] for line in output.splitlines())
    accuracy = 100 * fmean(form == row[1] for form, row in zip(forms, rows, strict=True))
    return accuracy, _report_elapsed_time(
        f"{gold_path.name}: {accuracy:.1f}{_format_published_scores(gold_path)}", start_times
    )


def _format_published_scores(gold_path: Path) -> str:
    path = gold_path.with_name("published.tsv")
    if gold_path.suffix != ".test" or not path.exists():
        return ""
    rows = csv.DictReader(path.read_text("utf-8").splitlines(), delimiter="\t")
    scores = next((row for row in rows if row.pop("language") == gold_path.stem), {})
    return "".join(f", {system} {float(score):.1f}" for system, score in scores.items())


def _read_clocks() -> tuple[float, float]:
    """Return the wall-clock time, and the CPU time of this process and its terminated children."""
    return time.perf_counter(), sum(os.times()[:4])


def _report_elapsed_time(label: str, start_times: tuple[float, float]) -> float:
    """Print the wall-clock and CPU seconds since `start_times`, and return the former."""
    wall_seconds, cpu_seconds = (
        end - start for end, start in zip(_read_clocks(), start_times, strict=True)
    )
    print(f"{label}; {wall_seconds:.1f} s, {cpu_seconds:.1f} CPU seconds", flush=True)
    return wall_seconds
