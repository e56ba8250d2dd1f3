"""The ranked list of items to elicit."""

from dataclasses import dataclass
from functools import lru_cache, partial

from app.coverage.attestation import ParadigmCell
from app.coverage.predictions import CellPrediction, StoredPrediction, filter_predictions
from app.elicitation.models import ElicitationItem
from app.elicitation.prompts import build_prompt
from app.elicitation.selection.plausibility import PlausibilityModel
from app.elicitation.selection.ranking import RankingCandidate, SelectionGoal, rank_candidates
from app.elicitation.selection.reasons import describe_selection, describe_unseen_probability
from app.elicitation.selection.sampling import MIN_CLASS_SAMPLE_SIZE
from app.elicitation.selection.unseen_cells import compute_unseen_probabilities
from app.errors import UserError
from app.inflection.interface import InflectionQuery
from app.progress import ignore_progress
from app.services.elicitation.candidates import (
    CandidateScope,
    build_cell_query,
    predict_sample,
    sample_candidates,
)
from app.services.models.predictions import predict_pending_paradigms
from app.services.queries.suggestion_queue import get_suggested_cells
from app.state.cache import project_cache
from app.state.snapshot import Snapshot
from app.text_format import format_percent

DEFAULT_ITEM_COUNT = 30
MAX_ITEM_COUNT = MIN_CLASS_SAMPLE_SIZE
TOP_ITEM_COUNT = 5
RANKING_CACHE_SIZE = 8


@dataclass(frozen=True, slots=True)
class RankingRequest:
    """The goal, length (`n`) and scope of a ranked list."""

    goal: SelectionGoal = SelectionGoal.TEACH
    n: int = DEFAULT_ITEM_COUNT
    lexeme: str = ""
    verb_class: str = ""

    @property
    def candidate_scope(self) -> CandidateScope:
        return CandidateScope(self.lexeme, self.verb_class)


def list_ranked_items(snapshot: Snapshot, request: RankingRequest) -> list[ElicitationItem]:
    """Return the items for `request`, best first. The result is cached, and must not be modified.

    This never runs the model. Without stored predictions, all cells are equally uncertain.
    """
    if not 1 <= request.n <= MAX_ITEM_COUNT:
        raise UserError(f"Ask for 1 to {MAX_ITEM_COUNT} questions at a time.")
    version = snapshot.revision, snapshot.project.load_row().results_revision
    get_ranking = project_cache.get_or_build(
        snapshot.project,
        "ranking",
        version,
        lambda: lru_cache(RANKING_CACHE_SIZE)(partial(_compute_ranking, snapshot)),
    )
    return get_ranking(request)


def list_top_items(snapshot: Snapshot) -> list[ElicitationItem]:
    """Return the first `TOP_ITEM_COUNT` items of the project's default list."""
    return list_ranked_items(snapshot, RankingRequest())[:TOP_ITEM_COUNT]


def predict_candidates(snapshot: Snapshot, request: RankingRequest) -> None:
    """Compute and store any predictions that `request` needs and the worker has not made."""
    if request.lexeme:
        predict_pending_paradigms(
            snapshot.project, request.candidate_scope.list_paradigm_keys(snapshot)
        )
    else:
        predict_sample(snapshot, ignore_progress)


def build_item(
    snapshot: Snapshot, paradigm_cell: ParadigmCell, reason: str, stored: StoredPrediction | None
) -> ElicitationItem:
    (lexeme_name, verb_class), cell = paradigm_cell
    prediction = _filter_prediction(snapshot, paradigm_cell, stored)
    return ElicitationItem(
        lexeme=lexeme_name,
        gloss=snapshot.lexemes[lexeme_name].gloss,
        stem=build_cell_query(snapshot, paradigm_cell).lemma,
        verb_class=verb_class,
        cell=cell,
        prompt=build_cell_prompt(snapshot, paradigm_cell),
        reason=reason,
        guess=prediction.form if prediction else None,
        probability=prediction.probability if prediction else None,
    )


def has_pending_suggestion(snapshot: Snapshot, paradigm_cell: ParadigmCell) -> bool:
    """Return whether an unreviewed suggestion puts an unglossed word in `paradigm_cell`."""
    key, cell = paradigm_cell
    return cell in get_suggested_cells(snapshot, key)


def build_cell_prompt(snapshot: Snapshot, paradigm_cell: ParadigmCell) -> str:
    (lexeme_name, verb_class), cell = paradigm_cell
    gloss = snapshot.lexemes[lexeme_name].gloss or lexeme_name
    return build_prompt(gloss, cell, snapshot.cell_spaces[verb_class], snapshot.analysis.scheme)


def _filter_prediction(
    snapshot: Snapshot, paradigm_cell: ParadigmCell, stored: StoredPrediction | None
) -> CellPrediction | None:
    key, cell = paradigm_cell
    rejected_forms = snapshot.known_paradigms[key].rejected_forms.get(cell, ())
    return next(iter(filter_predictions([stored] if stored else [], rejected_forms)), None)


def _compute_ranking(snapshot: Snapshot, request: RankingRequest) -> list[ElicitationItem]:
    predictions = sample_candidates(snapshot, request.candidate_scope)
    paradigm_cells = list(predictions)
    plausibility_models = _build_plausibility_models(snapshot)
    unseen_probabilities: dict[ParadigmCell, float] = {}
    if request.goal is SelectionGoal.DOCUMENT:
        unseen_probabilities = compute_unseen_probabilities(
            paradigm_cells,
            snapshot.cell_spaces,
            snapshot.known_paradigms,
            snapshot.pooled_paradigms,
        )
    candidates = [
        RankingCandidate(
            build_cell_query(snapshot, (key, cell)),
            confidence=prediction.probability if prediction else None,
            weight=plausibility_models[key.verb_class].estimate_plausibility(key.lexeme, cell)
            * unseen_probabilities.get((key, cell), 1.0),
        )
        for (key, cell), prediction in predictions.items()
    ]
    known_queries = list(dict.fromkeys(example.query for example in snapshot.training_examples))
    selections = rank_candidates(
        candidates, known_queries, request.n, request.goal, _list_unanswered_queries(snapshot)
    )

    items = []
    for selection in selections:
        paradigm_cell = paradigm_cells[selection.candidate_index]
        reasons = [
            describe_unseen_probability(unseen_probabilities[paradigm_cell])
            if unseen_probabilities
            else describe_selection(selection)
        ]
        stored = predictions[paradigm_cell]
        prediction = _filter_prediction(snapshot, paradigm_cell, stored)
        if prediction and prediction.probability is not None:
            reasons.append(f"the model is {format_percent(prediction.probability)} sure")
        if entries := snapshot.entries_by_cell.get(paradigm_cell):
            reasons.append(f"it was skipped on sheet {entries[-1].sheet}")
        if has_pending_suggestion(snapshot, paradigm_cell):
            reasons.append("it may already be in your texts")
        items.append(build_item(snapshot, paradigm_cell, "; ".join(reasons), stored))
    return items


def _list_unanswered_queries(snapshot: Snapshot) -> list[InflectionQuery]:
    """Return the queries for the sheet items that are neither answered nor dropped."""
    return [
        build_cell_query(snapshot, paradigm_cell)
        for paradigm_cell, entries in snapshot.entries_by_cell.items()
        if any(not entry.answers and not entry.is_dropped for entry in entries)
    ]


def _build_plausibility_models(snapshot: Snapshot) -> dict[str, PlausibilityModel]:
    return {
        class_name: PlausibilityModel(
            snapshot.cell_spaces[class_name],
            snapshot.analysis.scheme.classes[class_name].absent,
            {key.lexeme: snapshot.known_paradigms[key].forms for key in keys},
        )
        for class_name, keys in snapshot.paradigm_keys_by_class.items()
    }
