"""The jobs that suggest analyses for unglossed words and cross-check the glossed ones."""

from collections.abc import Sequence

from app.inflection import registry
from app.inflection.interface import InflectionExample, InflectionModel
from app.jobs import JobSpec
from app.progress import ProgressCallback
from app.services.models.predictions import (
    ActiveModel,
    compute_training_fingerprint,
    get_active_model,
    get_model_choice,
    load_model,
)
from app.services.queries.unglossed_words import (
    CROSS_CHECK_KEY,
    SUGGESTIONS_KEY,
    SuggestionsRecord,
    list_unglossed_words,
)
from app.state.results import compute_fingerprint, load_result, save_results
from app.state.snapshot import Snapshot
from app.suggestions.candidates import CandidateFeatures, CandidateGenerator
from app.suggestions.cross_validation import CrossValidationResult, run_cross_validation
from app.suggestions.pipeline import suggest_analyses
from app.suggestions.ranker import DEFAULT_RANKER_WEIGHTS
from app.suggestions.training_data import TrainingData


def build_training_data(snapshot: Snapshot) -> TrainingData:
    analysis = snapshot.analysis
    return TrainingData(
        snapshot.cell_spaces,
        snapshot.lexemes,
        analysis.verb_analysis.placements,
        analysis.counted_corpus.word_frequencies,
        snapshot.example_origins,
    )


def _load_ranker_weights(snapshot: Snapshot) -> CandidateFeatures:
    stored = load_result(snapshot.project, CROSS_CHECK_KEY, CrossValidationResult)
    return stored.value.weights if stored else DEFAULT_RANKER_WEIGHTS


def _compute_model_fingerprint(snapshot: Snapshot, active_model: ActiveModel) -> str:
    return compute_fingerprint(
        active_model.trained_on, active_model.effort, _load_ranker_weights(snapshot)
    )


def _compute_suggestion_fingerprint(snapshot: Snapshot) -> str | None:
    active_model = get_active_model(snapshot.project)
    if active_model is None or not snapshot.training_examples or not list_unglossed_words(snapshot):
        return None
    return compute_fingerprint(
        _compute_model_fingerprint(snapshot, active_model), snapshot.analysis.fingerprint
    )


def _run_suggestion_job(snapshot: Snapshot, progress: ProgressCallback) -> None:
    """Analyze the unglossed forms, reusing stored results while the model is unchanged."""
    active_model = get_active_model(snapshot.project)
    weights = _load_ranker_weights(snapshot)
    assert active_model is not None
    fingerprint = _compute_model_fingerprint(snapshot, active_model)
    stored = load_result(snapshot.project, SUGGESTIONS_KEY, SuggestionsRecord)
    previous_suggestions = (
        stored.value.by_form if stored and stored.fingerprint == fingerprint else {}
    )
    unglossed_forms = {word.form for word in list_unglossed_words(snapshot)}
    if forms := sorted(unglossed_forms - previous_suggestions.keys()):
        generator = CandidateGenerator(
            build_training_data(snapshot), load_model(snapshot.project, active_model)
        )
        by_form = (
            previous_suggestions
            | dict.fromkeys(forms)
            | suggest_analyses(generator, weights, forms, progress)
        )
        record = SuggestionsRecord(by_form=by_form, is_calibrated=weights != DEFAULT_RANKER_WEIGHTS)
        save_results(snapshot.project, fingerprint, {SUGGESTIONS_KEY: record})


def _run_cross_check_job(snapshot: Snapshot, progress: ProgressCallback) -> None:
    choice = get_model_choice(snapshot.event_log)

    def train_fold_model(
        examples: Sequence[InflectionExample], progress: ProgressCallback
    ) -> InflectionModel:
        return registry.train_model(
            examples, model_name=choice.name, seed=choice.seed, progress=progress
        )

    result = run_cross_validation(
        build_training_data(snapshot), snapshot.analysis.counted_corpus, train_fold_model, progress
    )
    save_results(
        snapshot.project, compute_training_fingerprint(snapshot) or "", {CROSS_CHECK_KEY: result}
    )


SUGGESTION_JOB = JobSpec(
    "suggestions", "Analysing unglossed words", _compute_suggestion_fingerprint, _run_suggestion_job
)
CROSS_CHECK_JOB = JobSpec(
    "cross-check",
    "Looking for slips in the glosses",
    compute_training_fingerprint,
    _run_cross_check_job,
)
