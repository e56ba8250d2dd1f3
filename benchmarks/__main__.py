"""Run one benchmark, print its metrics on the last line, and fail if a target is missed."""

import argparse
from collections.abc import Callable, Mapping
from pathlib import Path

from benchmarks.support.metrics import Metric
lazy from benchmarks.accuracy import (
    accuracy_estimate,
    corpus_inflection,
    elicitation,
    forecast,
    inflection,
    scheme_induction,
    suggestions,
)
lazy from benchmarks.performance import (
    corpus_import,
    fault_tolerance,
    response_times,
    scheme_editor,
)
lazy from benchmarks.tuning import affix_penalty, label_weights

# The lambdas defer each import, so that one benchmark's libraries do not affect another's timings.
BENCHMARKS: Mapping[str, Callable[[list[Path]], list[Metric]]] = {
    "inflection": lambda paths: inflection.run_benchmark(paths),
    "field": lambda paths: corpus_inflection.run_benchmark(paths),
    "estimate": lambda paths: accuracy_estimate.run_benchmark(paths),
    "reading": lambda paths: corpus_import.run_benchmark(paths),
    "drafting": lambda paths: scheme_induction.run_benchmark(paths),
    "editing": lambda paths: scheme_editor.run_benchmark(paths),
    "forecast": lambda paths: forecast.run_benchmark(paths),
    "elicitation": lambda paths: elicitation.run_benchmark(paths),
    "suggestions": lambda paths: suggestions.run_benchmark(paths),
    "faults": lambda paths: fault_tolerance.run_benchmark(paths),
    "pages": lambda paths: response_times.run_benchmark(paths),
    "affix-penalty": lambda paths: affix_penalty.run_benchmark(paths),
    "label-weights": lambda paths: label_weights.run_benchmark(paths),
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python run.py bench", description=__doc__)
    parser.add_argument("name", choices=BENCHMARKS)
    parser.add_argument("data", nargs="*", type=Path, help="corpora or tables to run it on")
    arguments = parser.parse_args()
    metrics = BENCHMARKS[arguments.name](arguments.data)
    print("; ".join(map(str, metrics)))
    raise SystemExit(0 if all(metric.meets_target for metric in metrics) else 1)
