from app.events.texts import TextUse
from app.services.models.reference_evaluation import REFERENCE_EVALUATION_JOB, load_reference_scores
from app.services.models.training import QUICK_MODEL_JOB, set_model_choice
from app.services.queries.summary import compute_class_coverage
from app.state.snapshot import get_snapshot
from tests.support import toy


def evaluate_on_reference(project, stem, ending=""):
    """Import a reference paradigm of `stem`, with `ending` after each form, and run the jobs."""
    rows = (
        f"{stem}\t{prefix}{stem}{suffix}{ending}\tV;{person[0]};SG;{tense}\n"
        for person, prefix in toy.PERSONS.items()
        for tense, suffix in toy.TENSES.items()
    )
    toy.upload_files(project, {f"{stem}.tsv": "".join(rows).encode()}, use=TextUse.REFERENCE)
    toy.run_jobs(project, [QUICK_MODEL_JOB, REFERENCE_EVALUATION_JOB])


def test_new_verb_coverage_is_measured_on_reference_paradigm(project):
    evaluate_on_reference(project, "pul")
    (class_coverage,) = compute_class_coverage(get_snapshot(project))
    assert class_coverage.measured and class_coverage.new_verb_coverage > 0.5


def test_reference_forms_are_excluded_from_training(project):
    evaluate_on_reference(project, "pul", ending="x")
    assert load_reference_scores(get_snapshot(project))["plain"].right == 0


def test_training_cells_are_not_scored(project):
    evaluate_on_reference(project, toy.STEMS["go"])
    assert load_reference_scores(get_snapshot(project))["plain"].total == 3


def test_retraining_invalidates_reference_scores(project):
    evaluate_on_reference(project, "pul")
    set_model_choice(project, seed=5)
    toy.run_jobs(project, [QUICK_MODEL_JOB])
    assert load_reference_scores(get_snapshot(project)) == {}
