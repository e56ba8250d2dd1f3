"""The toy project, with a form of each status in the paradigm of 'go', and a trivial model."""

from app.coverage.attestation import ParadigmKey
from app.events.log import append_event
from app.events.scheme import SchemeChangeEvent
from app.events.texts import TextUse
from app.grammar.scheme.serialization import parse_scheme
from app.inflection.evaluation.calibration import AccuracyCount, ModelCalibration
from app.inflection.evaluation.confidence_features import PRIOR_WEIGHTS
from app.inflection.interface import Prediction, TrainingEffort
from app.inflection.registry import DEFAULT_MODEL_NAME
from app.services.elicitation.answers import AnswerInput, record_answer
from app.services.elicitation.sheets import add_cell_to_sheet, get_sheet
from app.services.imports.text_commands import set_text_use
from app.services.models.predictions import (
    ActiveModel,
    activate_model,
    compute_training_fingerprint,
)
from app.state.snapshot import get_snapshot
from tests.support import toy

GO_KEY = ParadigmKey("go", "plain")
SCHEME_YAML = toy.SCHEME_YAML.replace("[PST, FUT]", "[PST, FUT, HAB]")
ANSWERS = (
    ("subject=2SG;tam=PST", "kikinta", "EF"),
    ("subject=2SG;tam=PST", "*kikinte", "AB"),
    ("subject=1SG;tam=FUT", "+nakinmu", "AB"),
    ("subject=1SG;tam=PST", "+nakinte, +nakinta", "CD"),
    ("subject=1SG;tam=HAB", "*", "CD"),
    ("subject=3SG;tam=FUT", "*yokinmu", "EF"),
)
REJECTED_GUESS_CELL = "subject=3SG;tam=FUT"
PREDICTED_CELL = "subject=2SG;tam=HAB"
MISMATCH_CELL = "subject=3SG;tam=PST"
CALIBRATION = ModelCalibration(
    by_text=False,
    accuracy=AccuracyCount(right=40, total=50),
    splits=(),
    bins=(),
    new_verbs={},
    weights=PRIOR_WEIGHTS,
)


class ConcatenativeModel:
    """Predicts the toy language's regular form, then that form with a final `i`.

    The order is reversed in `MISMATCH_CELL`, so that the model differs from the speakers there.
    """

    def predict(self, queries, top_k=3):
        return [self._predict_query(query) for query in queries]

    def _predict_query(self, query):
        labels = {tag.partition(":")[2] for tag in query.tags}
        (person,), (tense,) = labels & toy.PERSONS.keys(), labels & {*toy.TENSES, "HAB"}
        form = toy.build_verb(query.lexeme, person, tense).form
        forms = [form, form[:-1] + "i"]
        if f"subject={person};tam={tense}" == MISMATCH_CELL:
            forms.reverse()
        return [Prediction(forms[0], 0.9), Prediction(forms[1], 0.05)]


def populate_status_project(project, calibration=None):
    """Fill the empty `project`. `registry.load_model` must return a `ConcatenativeModel`."""
    toy.populate_project(project)
    append_event(project, SchemeChangeEvent(scheme=parse_scheme(SCHEME_YAML)))
    toy.upload_files(project, {"list.eaf": toy.build_eaf(["go 3SG HAB"], speaker="CD")})
    set_text_use(project, ["list.eaf"], TextUse.ELICITED)
    for answer in ANSWERS:
        answer_cell(project, *answer)
    snapshot = get_snapshot(project)
    active_model = ActiveModel(
        name=DEFAULT_MODEL_NAME,
        effort=TrainingEffort.QUICK,
        trained_on=compute_training_fingerprint(snapshot),
        forms=len(snapshot.training_examples),
        calibration=calibration,
    )
    project.directory.mkdir(parents=True, exist_ok=True)
    active_model.get_weights_path(project).touch()
    activate_model(snapshot, active_model)


def answer_cell(project, cell, notation, speaker):
    """Put `cell` of 'go' on a new sheet, and record `notation` as the answer of `speaker`."""
    sheet_number = add_cell_to_sheet(get_snapshot(project), None, GO_KEY, cell)
    (entry,) = get_sheet(get_snapshot(project), sheet_number).entries
    record_answer(get_snapshot(project), sheet_number, entry.number, AnswerInput(notation, speaker))
