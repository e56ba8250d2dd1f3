"""Selects `affix_classifier.L2_PENALTY`, by the held-out recall of the cell shortlist.

The default corpora are the development data. Komnzo is excluded, because it is the test corpus.
"""

from collections.abc import Iterator
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory

import numpy as np

from app.formats.discovery import discover_local_sources
from app.services.demo import create_demo_project
from app.services.imports.importer import import_files
from app.services.projects import create_project, open_store
from app.state.snapshot import Snapshot, get_snapshot
from app.suggestions.affix_classifier import AffixClassifier
from app.suggestions.candidates import MAX_PARSE_COUNT
from app.suggestions.segmenter import segment_example
from app.suggestions.training_data import TrainingData
from benchmarks.support.corpora import SHARED_DIRECTORY
from benchmarks.support.metrics import Metric

L2_PENALTIES = (0.25, 0.5, 1.0, 2.0, 4.0)
FOLD_COUNT = 3


def run_benchmark(data_paths: list[Path]) -> list[Metric]:
    with TemporaryDirectory() as directory:
        store = open_store(Path(directory))
        projects = [] if data_paths else [create_demo_project(store)]
        for path in data_paths or [SHARED_DIRECTORY / "corpora" / "cldf" / "tsez"]:
            projects.append(create_project(store, path.stem))
            import_files(projects[-1], discover_local_sources([path]))
        return [
            Metric(
                f"{project.name} % recall at penalty {penalty}",
                100 * fmean(_iter_shortlist_hits(get_snapshot(project), penalty)),
            )
            for project in projects
            for penalty in L2_PENALTIES
        ]


def _iter_shortlist_hits(snapshot: Snapshot, l2_penalty: float) -> Iterator[bool]:
    """Yield, for each form that occurs in only one fold, whether its cell is shortlisted."""
    text_keys = [text.key for text in snapshot.analysis.counted_corpus.texts]
    origins = snapshot.example_origins
    for fold in range(FOLD_COUNT):
        test_keys = set(text_keys[fold::FOLD_COUNT])
        training = {
            example: origin for example, origin in origins.items() if not example.texts <= test_keys
        }
        training_data = TrainingData(snapshot.cell_spaces, {}, {}, {}, training)
        classifier = AffixClassifier(training_data, l2_penalty)
        for example in origins.keys() - training.keys():
            key, cell = origins[example]
            log_probabilities = classifier.predict_log_probabilities(segment_example(example))
            shortlist = np.argsort(-log_probabilities)[:MAX_PARSE_COUNT].tolist()
            yield classifier.cell_indices.get((key.verb_class, cell)) in shortlist
