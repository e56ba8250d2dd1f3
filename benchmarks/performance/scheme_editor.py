"""Times previewing a scheme change, and saving and reanalyzing, on 300,000 words."""

from pathlib import Path
from tempfile import TemporaryDirectory

from app.formats.discovery import discover_local_sources
from app.grammar.scheme.operations.lists import build_add_operation
from app.project import Project
from app.services.demo import create_demo_project
from app.services.editing.lexemes import get_cell_region
from app.services.editing.scheme_changes import (
    SchemeChangeRequest,
    preview_scheme_change,
    save_scheme_change,
)
from app.services.imports.importer import import_files
from app.services.projects import create_project, open_store
from app.services.queries.summary import compute_corpus_counts
from app.state.snapshot import get_snapshot
from benchmarks.support.corpora import SCALE_OF_300_000_WORDS
from benchmarks.support.measurement import Stopwatch
from benchmarks.support.metrics import Metric

EDIT_COUNT = 5


def run_benchmark(data_paths: list[Path]) -> list[Metric]:
    with TemporaryDirectory(ignore_cleanup_errors=True) as directory:
        store = open_store(Path(directory))
        if data_paths:
            project = create_project(store, "given")
            import_files(project, discover_local_sources(data_paths))
        else:
            project = create_demo_project(store, scale=SCALE_OF_300_000_WORDS)
        word_count = compute_corpus_counts(get_snapshot(project)).words
        preview_seconds, save_seconds = zip(
            *(_time_cell_exclusion(project) for _ in range(EDIT_COUNT)), strict=True
        )
    return [
        Metric("thousand words", word_count / 1000),
        Metric("slowest preview, s", max(preview_seconds)),
        Metric("slowest save and placing, s", max(save_seconds), maximum=2),
    ]


def _time_cell_exclusion(project: Project) -> tuple[float, float]:
    """Exclude an attested cell. Return the seconds to preview, and to save and reanalyze."""
    snapshot = get_snapshot(project)
    key, paradigm = next(iter(snapshot.known_paradigms.items()))
    region = get_cell_region(snapshot, key.verb_class, next(iter(paradigm.forms)))
    change_request = SchemeChangeRequest(
        amendment=build_add_operation(("classes", key.verb_class, "exclude"), region)
    )

    with Stopwatch() as preview_stopwatch:
        preview_scheme_change(snapshot, change_request)
    with Stopwatch() as save_stopwatch:
        save_scheme_change(snapshot, change_request)
        compute_corpus_counts(get_snapshot(project))
    return preview_stopwatch.seconds, save_stopwatch.seconds
