"""Compares ELAN parsing speed with pympi's, and measures the import of a million words.

Each measurement runs in a new process, so that caches are cold and peak memory is isolated.
"""

import gc
import os
import tempfile
import time
import warnings
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

lazy from pympi.Elan import Eaf

from app.formats.base import FieldRole, ReadResult, SourceFile
from app.formats.discovery import discover_local_sources
from app.formats.registry import read_source
from benchmarks.support.corpora import SHARED_DIRECTORY
from benchmarks.support.measurement import Stopwatch, get_peak_rss_bytes
from benchmarks.support.metrics import Metric
lazy from app.demo.corpus import generate_wugish_files
lazy from app.services.imports.importer import import_files
lazy from app.services.projects import create_project, open_store
lazy from app.services.queries.summary import compute_corpus_counts
lazy from app.state.snapshot import get_snapshot

ROUND_COUNT = 9
WUGISH_SCALE = 35


def run_benchmark(data_paths: list[Path]) -> list[Metric]:
    input_paths = data_paths or [SHARED_DIRECTORY / "corpora" / "elan" / "komnzo"]
    all_paths = [file for path in input_paths for file in (path, *sorted(path.rglob("*")))]
    files = [file for file in all_paths if file.suffix.lower() == ".eaf"]
    if not files:
        raise SystemExit("This benchmark needs ELAN files.")
    ignored_tiers = {
        tier.name
        for file in files
        for tier in _read_file(file).fields
        if tier.role is FieldRole.IGNORED
    }
    rounds = [
        (
            _run_in_subprocess(_time_paraquest_reader, files),
            _run_in_subprocess(_time_pympi_reader, files, ignored_tiers),
        )
        for _ in range(ROUND_COUNT)
    ]
    paraquest_seconds, pympi_seconds = map(min, zip(*rounds, strict=True))
    print(
        f"{len(files)} ELAN files, best of {ROUND_COUNT}: "
        f"{paraquest_seconds:.3f} s here, {pympi_seconds:.3f} s in pympi"
    )
    with tempfile.TemporaryDirectory() as directory:
        _run_in_subprocess(_write_wugish_corpus, Path(directory))
        word_count, seconds, megabytes = _run_in_subprocess(_measure_import, Path(directory))
    return [
        Metric("times as fast as pympi", pympi_seconds / paraquest_seconds, minimum=2),
        Metric("million words", word_count / 1e6, minimum=1),
        Metric("seconds to import them", seconds, maximum=60),
        Metric("peak MB", megabytes, maximum=1000),
    ]


def _run_in_subprocess[Result](function: Callable[..., Result], *arguments: object) -> Result:
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def _read_file(file: Path) -> ReadResult:
    return read_source(SourceFile(file.name, file.read_bytes()))


def _collect_garbage_and_read_clock() -> float:
    """Return the CPU time after a full collection, so that no reader is charged for imports."""
    gc.collect()
    return time.process_time()


def _time_paraquest_reader(files: list[Path]) -> float:
    """Return the CPU seconds to parse `files` into analyzed words."""
    start_time = _collect_garbage_and_read_clock()
    for file in files:
        _read_file(file)
    return time.process_time() - start_time


def _time_pympi_reader(files: list[Path], ignored_tiers: set[str]) -> float:
    """Return the CPU seconds to extract the same tiers' annotations. pympi builds no words."""
    warnings.simplefilter("ignore")
    start_time = _collect_garbage_and_read_clock()
    for file in files:
        eaf = Eaf(str(file), suppress_version_warning=True)
        for tier in eaf.get_tier_names():
            if tier.partition("@")[0] not in ignored_tiers:
                eaf.get_annotation_data_for_tier(tier)
    return time.process_time() - start_time


def _write_wugish_corpus(directory: Path) -> None:
    (directory / "texts").mkdir()
    for name, content in generate_wugish_files(scale=WUGISH_SCALE):
        (directory / "texts" / name).write_bytes(content)


def _measure_import(directory: Path) -> tuple[int, float, float]:
    """Import and analyze the corpus in `directory`. Return its words, the seconds and peak MB."""
    with Stopwatch() as stopwatch:
        project = create_project(open_store(directory / "data"), "million")
        import_files(project, discover_local_sources([directory / "texts"]))
        word_count = compute_corpus_counts(get_snapshot(project)).words
    seconds, cpu_seconds = stopwatch.seconds, os.times().user
    print(
        f"{word_count:,} words: {seconds:.0f} s, of which {cpu_seconds:.0f} s computing", flush=True
    )
    return word_count, seconds, get_peak_rss_bytes() / 1e6
