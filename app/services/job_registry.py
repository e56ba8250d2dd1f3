"""The list of background jobs, in descending priority. Add a new `JobSpec` here."""

from app.services.elicitation.candidates import ELICITATION_SAMPLE_JOB
from app.services.imports.importer import REIMPORT_JOB
from app.services.models.learning_curve import LEARNING_CURVE_JOB
from app.services.models.reference_evaluation import REFERENCE_EVALUATION_JOB
from app.services.models.study import STUDY_JOB
from app.services.models.training import CALIBRATION_JOB, FULL_MODEL_JOB, QUICK_MODEL_JOB
from app.services.suggestions.jobs import CROSS_CHECK_JOB, SUGGESTION_JOB

MODEL_JOBS = (
    REIMPORT_JOB,
    QUICK_MODEL_JOB,
    SUGGESTION_JOB,
    ELICITATION_SAMPLE_JOB,
    REFERENCE_EVALUATION_JOB,
    CALIBRATION_JOB,
    FULL_MODEL_JOB,
)
ALL_JOBS = (*MODEL_JOBS, STUDY_JOB, CROSS_CHECK_JOB, LEARNING_CURVE_JOB)
