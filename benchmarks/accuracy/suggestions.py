"""Measures suggested analyses on texts with glosses removed, and detection of injected errors.

Each fold is a real project in which two thirds of the texts are glossed and the rest are not. Its
scheme, quick model and ranking weights are derived from the glossed texts alone.
"""

import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate
from pathlib import Path
from random import Random

from app.corpus.models import Text, Word
from app.events.log import append_event
from app.events.scheme import SchemeChangeEvent
from app.formats.base import ReadOptions, ReadResult, SourceFile
from app.formats.discovery import discover_uploaded_sources
from app.grammar.analysis.analyzer import analyze_words
from app.grammar.analysis.models import Placement, PlacementStatus
from app.project import Project
from app.services.editing.corrections import correct_tokens, get_word_at
from app.services.imports.importer import import_files
from app.services.imports.text_writer import open_text_writer
from app.services.models.training import FULL_MODEL_JOB, QUICK_MODEL_JOB
from app.services.projects import create_project, open_store
from app.services.queries.examples import find_token_rows, get_token_positions
from app.services.queries.suggestion_queue import get_suggestion_queue
from app.services.queries.unglossed_words import CROSS_CHECK_KEY, load_suggestions
from app.services.suggestions.jobs import CROSS_CHECK_JOB, SUGGESTION_JOB, build_training_data
from app.state.corrections import assign_cell
from app.state.results import load_result
from app.state.snapshot import Snapshot, get_snapshot
from app.store.database import Store
from app.suggestions.cross_validation import CrossValidationResult
from app.suggestions.training_data import VerbParse, to_verb_parse
from benchmarks.support.corpora import SHARED_DIRECTORY, count_words, iter_texts
from benchmarks.support.jobs import run_jobs
from benchmarks.support.measurement import Stopwatch
from benchmarks.support.metrics import Metric

CORPUS_PATHS = ("elan/komnzo", "cldf/tsez")
TARGET_CORPUS = "komnzo"
FOLD_COUNT, CALIBRATION_BIN_COUNT = 3, 5
INJECTED_ERROR_FRACTION, TOP_SUSPECT_COUNT = 0.02, 50
TIMED_WORD_COUNT = 1000


@dataclass
class SuggestionScore:
    """Outcome counts over the test texts. A verb that the scheme cannot place is a miss."""

    token_counts: Counter[str] = field(default_factory=Counter)
    overconfidence: list[float] = field(default_factory=lambda: [0.0] * CALIBRATION_BIN_COUNT)

    def compute_percentage(self, numerator_key: str, denominator_key: str = "verbs") -> float:
        return 100 * self.token_counts[numerator_key] / max(self.token_counts[denominator_key], 1)

    @property
    def calibration_error(self) -> float:
        """The expected calibration error of each distinct word's top analysis, in points."""
        return 100 * sum(map(abs, self.overconfidence)) / max(self.token_counts["top_analyses"], 1)


def run_benchmark(data_paths: list[Path]) -> list[Metric]:
    metrics: list[Metric] = []
    for path in data_paths or [SHARED_DIRECTORY / "corpora" / name for name in CORPUS_PATHS]:
        with tempfile.TemporaryDirectory() as directory:
            for metric in _evaluate_corpus(open_store(Path(directory)), path):
                print(metric, flush=True)
                metrics.append(metric)
    return metrics


def _evaluate_corpus(store: Store, path: Path) -> Iterator[Metric]:
    name, texts, score = path.stem, list(iter_texts(path)), SuggestionScore()
    if len(texts) < FOLD_COUNT:
        raise SystemExit(f"This benchmark needs at least {FOLD_COUNT} texts, and {path} has fewer.")
    splits = [
        (
            [text for number, text in enumerate(texts, 1) if number % FOLD_COUNT != fold],
            [text for number, text in enumerate(texts, 1) if number % FOLD_COUNT == fold],
        )
        for fold in range(FOLD_COUNT)
    ]
    for fold, (training_texts, test_texts) in enumerate(splits):
        project = _create_project_with_texts(
            store, f"fold {fold}", [*training_texts, *map(_strip_glosses, test_texts)]
        )
        run_jobs(project, QUICK_MODEL_JOB, CROSS_CHECK_JOB, SUGGESTION_JOB)
        _score_fold(get_snapshot(project), texts, test_texts, score)

    def get_minimum(minimum: float) -> float | None:
        return minimum if name == TARGET_CORPUS else None

    yield Metric(
        f"{name} % in the top three", score.compute_percentage("top_three_correct"), get_minimum(75)
    )
    yield Metric(f"{name} % first", score.compute_percentage("top_one_correct"))
    yield Metric(f"{name} % by lookup", score.compute_percentage("lookup_correct"))
    yield Metric(
        f"{name} % of offered are verbs",
        score.compute_percentage("suggested_verbs", "suggested"),
        get_minimum(90),
    )
    yield Metric(f"{name} calibration error", score.calibration_error)
    if name == TARGET_CORPUS:
        yield Metric(
            f"planted among {TOP_SUSPECT_COUNT} suspects",
            _count_detected_errors(store, texts),
            TOP_SUSPECT_COUNT / 2,
        )
        yield Metric(
            f"seconds for {TIMED_WORD_COUNT} words",
            _time_suggestions(store, *splits[0]),
            maximum=10,
        )


def _score_fold(
    snapshot: Snapshot, texts: Sequence[Text], test_texts: Sequence[Text], score: SuggestionScore
) -> None:
    true_placements = analyze_words(count_words(texts), snapshot.analysis.scheme).placements
    training_data = build_training_data(snapshot)
    suggestions_by_form = load_suggestions(snapshot).by_form
    # The more frequent of two homonyms has the unsuffixed name, and more texts can change which one
    # that is. So map each lexeme's name in the full corpus to its name in this fold.
    lexeme_names = {
        true_placements[word].lexeme: verb.lexeme
        for word, verb in training_data.placements.items()
        if word in true_placements
    }

    def build_matcher(verb: Placement | None) -> Callable[[VerbParse], bool]:
        expected = verb and (lexeme_names.get(verb.lexeme), verb.verb_class, verb.cell)
        return lambda parse: (parse.lexeme, parse.verb_class, parse.cell) == expected

    for word, count in count_words(test_texts).items():
        if not word.gloss_line:
            continue
        verb, suggestion = true_placements.get(word), suggestions_by_form[word.form]
        analyses = suggestion.analyses if suggestion else ()
        hits = [build_matcher(verb)(parse) for parse, _ in analyses]
        lookup_parses = training_data.parse_counts_by_spelling.get(
            training_data.normalize_spelling(word.form), Counter()
        ).most_common(3)
        outcomes = {
            "verbs": verb and verb.status is not PlacementStatus.SET_ASIDE,
            "top_three_correct": any(hits),
            "top_one_correct": any(hits[:1]),
            "lookup_correct": any(build_matcher(verb)(parse) for parse, _ in lookup_parses),
            "suggested": suggestion,
            "suggested_verbs": suggestion and verb,
        }
        score.token_counts.update({name: count for name, is_true in outcomes.items() if is_true})
        for (_, probability), hit in zip(analyses[:1], hits, strict=False):
            score.token_counts["top_analyses"] += 1
            bin_index = min(int(probability * CALIBRATION_BIN_COUNT), CALIBRATION_BIN_COUNT - 1)
            score.overconfidence[bin_index] += probability - hit


def _count_detected_errors(store: Store, texts: Sequence[Text]) -> int:
    """Move random tokens to a wrong cell, and count them among the top suspected errors."""
    project, rng = _create_project_with_texts(store, "slips", texts), Random(0)
    append_event(project, SchemeChangeEvent(scheme=get_snapshot(project).analysis.scheme))
    snapshot = get_snapshot(project)
    rows = find_token_rows(snapshot, lambda _, verb: verb.status is PlacementStatus.PLACED).tolist()
    injected_errors = {}
    for position in get_token_positions(
        snapshot, rng.sample(rows, round(INJECTED_ERROR_FRACTION * len(rows)))
    ):
        word = get_word_at(snapshot, position)
        verb = snapshot.analysis.verb_analysis.placements[word]
        wrong_cell = rng.choice(
            [cell for cell in snapshot.cell_spaces[verb.verb_class].cells if cell != verb.cell]
        )
        injected_errors[position] = assign_cell(word, verb.lexeme, verb.verb_class, wrong_cell)
    correct_tokens(snapshot, injected_errors, "Planted slips")
    run_jobs(project, CROSS_CHECK_JOB)
    placements = get_snapshot(project).analysis.verb_analysis.placements
    injected_parses = {to_verb_parse(placements[word]) for word in injected_errors.values()}
    check_result = load_result(project, CROSS_CHECK_KEY, CrossValidationResult)
    assert check_result is not None
    suspected_errors = check_result.value.suspected_errors
    print(f"{len(injected_errors)} slips planted, and {len(suspected_errors)} suspects")
    return sum(
        error.glossed_parse in injected_parses for error in suspected_errors[:TOP_SUSPECT_COUNT]
    )


def _time_suggestions(
    store: Store, training_texts: Sequence[Text], test_texts: Sequence[Text]
) -> float:
    """Time from importing a transcription to listing its suggestions, excluding training."""
    project = _create_project_with_texts(store, "timed", training_texts)
    run_jobs(project, FULL_MODEL_JOB)
    lines = [[word.form for word in unit.words] for text in test_texts for unit in text.units]
    word_offsets = accumulate(map(len, lines), initial=0)
    text = "\n".join(
        " ".join(line)
        for line, offset in zip(lines, word_offsets, strict=False)
        if offset < TIMED_WORD_COUNT
    )
    cpu_start_time = time.process_time()
    with Stopwatch() as stopwatch:
        import_files(project, discover_uploaded_sources([("new.txt", text.encode())]))
        run_jobs(project, SUGGESTION_JOB)
        pending_count = get_suggestion_queue(get_snapshot(project)).get_page().total
    cpu_seconds = time.process_time() - cpu_start_time
    print(f"{pending_count} words wait, after {cpu_seconds:.1f} s of CPU")
    return stopwatch.seconds


def _strip_glosses(text: Text) -> Text:
    units = (
        replace(unit, words=tuple(Word(word.form) for word in unit.words)) for unit in text.units
    )
    return Text(text.title, tuple(units))


def _create_project_with_texts(store: Store, name: str, texts: Sequence[Text]) -> Project:
    project = create_project(store, name)
    numbered_texts = tuple(Text(str(number), text.units) for number, text in enumerate(texts))
    with open_text_writer(project) as text_writer:
        text_writer.write_source(
            SourceFile(name, b""), ReadResult("", "", numbered_texts), ReadOptions()
        )
    return project
