"""Summary statistics: the size of a corpus, and the coverage of each verb and verb class."""

from dataclasses import dataclass

from app.coverage.attestation import ParadigmKey
from app.coverage.predictions import filter_predictions
from app.grammar.analysis.models import PlacementStatus
from app.inflection.evaluation.calibration import CoverageEstimate, estimate_coverage
from app.services.models.predictions import (
    ActiveModel,
    ParadigmPredictions,
    get_active_model,
    load_predictions,
)
from app.services.models.reference_evaluation import load_reference_scores
from app.state.snapshot import Snapshot


@dataclass(frozen=True, slots=True)
class CorpusCounts:
    """The size of the counted corpus. `placed`, `set_aside` and `unplaced` sum to `verb_tokens`."""

    texts: int
    units: int
    words: int
    verb_tokens: int
    placed: int
    set_aside: int
    unplaced: int


@dataclass(frozen=True, slots=True)
class VerbCoverage:
    cells: int
    attested: int
    elicited: int
    """The number of cells that are known only from elicitation, including `accepted`."""
    accepted: int
    """The number of cells whose only forms were accepted when offered."""
    forms: int
    """The number of distinct attested forms."""
    corpus_coverage: float | None
    model: CoverageEstimate | None
    """None until the model is calibrated and has predicted every empty cell."""


@dataclass(frozen=True, slots=True)
class ClassCoverage:
    name: str
    cells: int
    attested: int
    """The number of cells that are attested for any verb of the class."""
    verbs: int
    tokens: int
    commonest_verb: str | None
    commonest: VerbCoverage | None
    corpus_coverage: float | None
    model_coverage: float | None
    new_verb_coverage: float | None
    measured: bool
    """Whether `new_verb_coverage` was measured on reference paradigms rather than estimated."""


def compute_corpus_counts(snapshot: Snapshot) -> CorpusCounts:
    corpus = snapshot.analysis.counted_corpus
    tokens = snapshot.analysis.verb_tokens
    return CorpusCounts(
        texts=len(corpus.texts),
        units=corpus.unit_count,
        words=corpus.word_count,
        verb_tokens=len(tokens),
        placed=tokens.status_counts[PlacementStatus.PLACED],
        set_aside=tokens.status_counts[PlacementStatus.SET_ASIDE],
        unplaced=tokens.status_counts[PlacementStatus.UNPLACED],
    )


def compute_verb_coverage(
    snapshot: Snapshot,
    key: ParadigmKey,
    active_model: ActiveModel | None = None,
    predictions: ParadigmPredictions | None = None,
) -> VerbCoverage:
    """Return the coverage of paradigm `key`, over the cells that are possible for its lexeme.

    Model coverage is estimated only if `active_model` and `predictions` are given.
    """
    paradigm = snapshot.known_paradigms[key]
    possible_cells = snapshot.get_possible_cells(key)
    known_cells = paradigm.forms.keys() & possible_cells
    attested_cells = paradigm.attested_cells & known_cells
    forms = {form.form for cell in attested_cells for form in paradigm.forms[cell] if form.attested}
    estimate = None
    if active_model and active_model.calibration and predictions and possible_cells:
        ranked_by_cell = {
            cell: predictions.by_cell.get(cell, [])
            for cell in possible_cells
            if cell not in known_cells
        }
        if all(ranked and ranked[0].is_calibrated for ranked in ranked_by_cell.values()):
            filtered = (
                filter_predictions(ranked, paradigm.rejected_forms.get(cell, ()))
                for cell, ranked in ranked_by_cell.items()
            )
            # A cell whose best prediction was rejected has no probability, and adds nothing.
            probabilities = ((ranked[0].probability or 0) if ranked else 0 for ranked in filtered)
            estimate = estimate_coverage(len(known_cells), probabilities, active_model.calibration)
    return VerbCoverage(
        cells=len(possible_cells),
        attested=len(attested_cells),
        elicited=len(known_cells - attested_cells),
        accepted=sum(all(form.offered for form in paradigm.forms[cell]) for cell in known_cells),
        forms=len(forms),
        corpus_coverage=len(attested_cells) / len(possible_cells) if possible_cells else None,
        model=estimate,
    )


def compute_class_coverage(snapshot: Snapshot) -> list[ClassCoverage]:
    active_model = get_active_model(snapshot.project)
    estimated_scores = (
        active_model.calibration.new_verbs if active_model and active_model.calibration else {}
    )
    measured_scores = load_reference_scores(snapshot)
    classes = []
    for name, space in snapshot.cell_spaces.items():
        paradigm_keys = snapshot.paradigm_keys_by_class[name]
        pooled_paradigm = snapshot.pooled_paradigms[name]
        key = next(iter(paradigm_keys), None)
        coverage = None
        if key:
            predictions = load_predictions(snapshot, key, active_model)
            coverage = compute_verb_coverage(snapshot, key, active_model, predictions)
        new_verb_score = measured_scores.get(name) or estimated_scores.get(name)
        classes.append(
            ClassCoverage(
                name=name,
                cells=len(space.cells),
                attested=len(pooled_paradigm.attested_cells.intersection(space.cells)),
                verbs=len(paradigm_keys),
                tokens=pooled_paradigm.token_count,
                commonest_verb=key.lexeme if key else None,
                commonest=coverage,
                corpus_coverage=coverage.corpus_coverage if coverage else None,
                model_coverage=coverage.model.fraction if coverage and coverage.model else None,
                new_verb_coverage=new_verb_score.correct_fraction if new_verb_score else None,
                measured=name in measured_scores,
            )
        )
    return classes
