"""Evaluates the active model on reference paradigms, which are excluded from training."""

from collections import Counter, defaultdict

from pydantic import BaseModel

from app.coverage.attestation import Paradigm, ParadigmKey
from app.grammar.analysis.models import Lexeme, PlacementStatus, describe_reason
from app.grammar.scheme.cells import CellSpace
from app.inflection.evaluation.calibration import AccuracyCount
from app.inflection.features import build_query
from app.jobs import JobSpec
from app.progress import ProgressCallback
from app.services.models.predictions import get_active_model, predict_forms
from app.state.results import compute_fingerprint, load_current_result, save_results
from app.state.snapshot import Snapshot

REFERENCE_SCORES_KEY = "references"


class ReferenceScores(BaseModel, frozen=True):
    classes: dict[str, AccuracyCount]


def list_reference_paradigms(snapshot: Snapshot) -> list[tuple[Lexeme, CellSpace, Paradigm]]:
    """Return each reference paradigm with its lexeme and cell space.

    The lexeme is the project's own if it has that verb, else the one derived from the table.
    """
    analysis, tables = snapshot.analysis.reference_analysis
    # A table names a verb by its lemma, whereas the corpus may name it by its gloss.
    lexemes_by_stem = {
        name: lexeme
        for lexeme in snapshot.lexemes.values()
        for name in (*lexeme.stems, lexeme.citation)
    }
    lexemes = {**analysis.lexemes, **lexemes_by_stem, **snapshot.lexemes}
    return [
        (
            lexemes[snapshot.analysis.resolve_lexeme_name(key.lexeme)],
            snapshot.cell_spaces[key.verb_class],
            table,
        )
        for key, table in tables.items()
    ]


def load_reference_scores(snapshot: Snapshot) -> dict[str, AccuracyCount]:
    """Return the active model's accuracy by verb class, or an empty dict if missing or stale."""
    scores = _load_current_scores(snapshot)
    return scores.classes if scores else {}


def describe_references(snapshot: Snapshot) -> str:
    """Return a message that counts the reference paradigms, their cells and the unplaced forms."""
    analysis, tables = snapshot.analysis.reference_analysis
    reasons = Counter(
        placement.reason_code
        for placement in analysis.placements.values()
        if placement.status is not PlacementStatus.PLACED
    )
    cell_count = sum(len(table.forms) for table in tables.values())
    message = f"Reference paradigms: {len(tables):,}, with {cell_count:,} cells."
    if reasons:
        most_frequent_reason = describe_reason(reasons.most_common(1)[0][0])
        message += (
            f" Forms that are in no cell: {reasons.total():,}, "
            f"mostly for this reason: {most_frequent_reason}"
        )
    return message


def _load_current_scores(snapshot: Snapshot) -> ReferenceScores | None:
    fingerprint = _compute_evaluation_fingerprint(snapshot)
    return load_current_result(snapshot.project, REFERENCE_SCORES_KEY, ReferenceScores, fingerprint)


def _compute_evaluation_fingerprint(snapshot: Snapshot) -> str | None:
    active_model = get_active_model(snapshot.project)
    _, tables = snapshot.analysis.reference_analysis
    if active_model is None or not tables:
        return None
    return compute_fingerprint(
        active_model.trained_on, active_model.effort, snapshot.analysis.fingerprint
    )


def _run_evaluation_job(snapshot: Snapshot, progress: ProgressCallback) -> None:
    """Score the model on the reference cells that have no known form in the project."""
    active_model = get_active_model(snapshot.project)
    fingerprint = _compute_evaluation_fingerprint(snapshot)
    tables = list_reference_paradigms(snapshot)
    assert active_model and fingerprint
    results_by_class: dict[str, list[bool]] = defaultdict(list)
    for index, (lexeme, space, table) in enumerate(tables):
        progress(index / len(tables))
        training_paradigm = snapshot.known_paradigms.get(ParadigmKey(lexeme.name, space.name))
        cells = [
            cell
            for cell in table.forms
            if not (training_paradigm and cell in training_paradigm.forms)
        ]
        queries = [build_query(lexeme, space, cell) for cell in cells]
        predictions = predict_forms(snapshot, active_model, queries)
        for cell, (best, *_) in zip(cells, predictions, strict=True):
            is_correct = any(best.form == reference.form for reference in table.forms[cell])
            results_by_class[space.name].append(is_correct)
    scores = {
        name: AccuracyCount(right=sum(results), total=len(results))
        for name, results in results_by_class.items()
    }
    save_results(
        snapshot.project, fingerprint, {REFERENCE_SCORES_KEY: ReferenceScores(classes=scores)}
    )


def _has_reference_scores(snapshot: Snapshot) -> bool:
    return _load_current_scores(snapshot) is not None


REFERENCE_EVALUATION_JOB = JobSpec(
    "references",
    "Testing the model on reference paradigms",
    _compute_evaluation_fingerprint,
    _run_evaluation_job,
    _has_reference_scores,
)
