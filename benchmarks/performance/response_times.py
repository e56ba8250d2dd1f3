"""Times every page, API route and command on corpora of growing size, while the worker trains."""

import math
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from app.demo.corpus import generate_wugish_files
from benchmarks.support.corpora import SHARED_DIRECTORY
from benchmarks.support.metrics import Metric
from benchmarks.support.profiler import PerformanceProfile, profile_corpus, time_demo_startup

SEED = 4177
"""A held-out seed: no parameter was tuned on its corpora."""
CORPUS_SCALES, TRAINING_SCALE = (1, 10, 33), 10
CORPUS_PATHS = ("elan/komnzo", "cldf/tsez")
MAX_TYPICAL_WORD_COUNT = 400_000
MIN_SIGNIFICANT_SECONDS = 0.1


def run_benchmark(data_paths: list[Path]) -> list[Metric]:
    paths = data_paths or [SHARED_DIRECTORY / "corpora" / corpus for corpus in CORPUS_PATHS]
    profiles = {
        path.name: profile_corpus(path, include_training=path == paths[0]) for path in paths
    }
    scaled_profiles = [] if data_paths else list(_profile_wugish_scales())
    profiles |= {f"Wugish {profile.word_count // 1000}k": profile for profile in scaled_profiles}
    _print_table(profiles, scaled_profiles)
    metrics = [
        metric for name, profile in profiles.items() for metric in _build_metrics(name, profile)
    ]
    if scaled_profiles:
        small, large = scaled_profiles[-2:]
        common_names = (small.seconds | small.megabytes).keys() & (large.seconds | large.megabytes)
        max_exponent = max(_compute_growth_exponent(small, large, name) for name in common_names)
        metrics.append(
            Metric("steepest growth, as a power of the size", max_exponent, maximum=1.15)
        )
    seconds_to_grids, seconds_to_predictions = time_demo_startup()
    return [
        *metrics,
        Metric(
            "--help, s",
            min(profile.seconds["--help"] for profile in profiles.values()),
            maximum=0.3,
        ),
        Metric("demo's grids, s", seconds_to_grids, maximum=10),
        Metric("demo's predictions, s", seconds_to_predictions, maximum=60),
    ]


def _profile_wugish_scales() -> Iterator[PerformanceProfile]:
    for scale in CORPUS_SCALES:
        with TemporaryDirectory() as directory:
            for name, content in generate_wugish_files(SEED, scale):
                Path(directory, name).write_bytes(content)
            yield profile_corpus(Path(directory), include_training=scale == TRAINING_SCALE)


def _build_metrics(name: str, profile: PerformanceProfile) -> list[Metric]:
    is_typical_size = profile.word_count <= MAX_TYPICAL_WORD_COUNT
    max_page_seconds = max(
        seconds for label, seconds in profile.seconds.items() if label.startswith("page ")
    )
    # `train` runs every job that the worker does, so the server plus `train` is the worst case.
    megabytes = profile.megabytes
    peak_megabytes = max(
        megabytes["server and worker, MB"], megabytes["server, MB"] + megabytes.get("train, MB", 0)
    )
    return [
        Metric(
            f"{name}: slowest page, ms",
            1000 * max_page_seconds,
            maximum=200 if is_typical_size else 500,
        ),
        Metric(f"{name}: serve is ready, s", profile.seconds["serve, until ready"], maximum=2),
        Metric(
            f"{name}: server and worker, MB",
            peak_megabytes,
            maximum=1500 if is_typical_size else None,
        ),
    ]


def _compute_growth_exponent(
    small: PerformanceProfile, large: PerformanceProfile, name: str
) -> float:
    """Return k such that the measurement `name` grows as word_count ** k.

    Values are clamped to at least `MIN_SIGNIFICANT_SECONDS`, so that negligible times compare
    equal.
    """
    small_value, large_value = (
        (profile.seconds | profile.megabytes).get(name, math.nan) for profile in (small, large)
    )
    ratio = max(large_value, MIN_SIGNIFICANT_SECONDS) / max(small_value, MIN_SIGNIFICANT_SECONDS)
    return math.log(ratio) / math.log(large.word_count / small.word_count)


def _print_table(
    profiles: dict[str, PerformanceProfile], scaled_profiles: list[PerformanceProfile]
) -> None:
    print(
        f"{'seconds, or MB':<50}",
        *(f"{name[:12]:>12}" for name in profiles),
        "growth" * bool(scaled_profiles),
    )
    rows = [profile.seconds | profile.megabytes for profile in profiles.values()]
    for name in dict.fromkeys(name for row in rows for name in row):
        growth_exponent = (
            f"{_compute_growth_exponent(scaled_profiles[-2], scaled_profiles[-1], name):6.2f}"
            if scaled_profiles
            else ""
        )
        print(f"{name:<50}", *(f"{row.get(name, math.nan):12.3f}" for row in rows), growth_exponent)
