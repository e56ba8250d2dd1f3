"""Runs the coverage study on a project at the user's request, and stores its report."""

import io
import zipfile
from dataclasses import dataclass
from datetime import date
from pathlib import Path

from markupsafe import escape

from app.errors import NotFoundError, UserError
from app.events.log import append_event
from app.events.settings import StudyRequestEvent
from app.events.texts import TextUse
from app.inflection.registry import estimate_training_seconds
from app.jobs import JobSpec, get_worker_status
from app.progress import ProgressCallback
from app.project import Project
from app.reports.study_report import REPORT_FILE_NAME, StudyReport, build_report_files
from app.services.models.reference_evaluation import list_reference_paradigms
from app.state.results import load_result, save_results
from app.state.snapshot import Snapshot, get_snapshot, is_invented_language
from app.store.output_files import OutputWriter, is_written_together
from app.study.dataset import ReferenceParadigm, StudyDataset
from app.study.design import build_study_design
from app.study.experiment import run_study
from app.study.results import StudyOptions

STUDY_KEY = "study"
STUDY_FILE_NAMES = (
    REPORT_FILE_NAME,
    "figure-1-corpus.csv",
    "figure-1-model.csv",
    "figures-2-and-3.csv",
    "table-1.csv",
)
"""The keys of `build_report_files`, which are checked before there is a report."""


@dataclass(frozen=True, slots=True)
class StudyStatus:
    is_pending: bool
    error: str | None
    report: StudyReport | None
    """The report of the last study that finished."""
    is_behind: bool
    """Whether the texts or the scheme have changed since `report` was computed."""
    is_withheld: bool = False
    """Whether `report` is None because the last study may name a verb of a deleted text."""


def request_study(snapshot: Snapshot, options: StudyOptions) -> float:
    """Queue a study with `options`, and return its estimated training time in seconds.

    Raises UserError if the study cannot be run on this project.
    """
    verbs = tuple(snapshot.find_paradigm_keys(name)[0].lexeme for name in options.verbs)
    options = options.model_copy(update={"verbs": verbs})
    sizes = build_study_design(_build_study_dataset(snapshot), options).training_sizes
    seconds = sum(estimate_training_seconds(options.model, options.effort, size) for size in sizes)
    append_event(snapshot.project, StudyRequestEvent(options=options))
    return seconds


def stop_study(project: Project) -> None:
    append_event(project, StudyRequestEvent(options=None))


def get_study_status(snapshot: Snapshot) -> StudyStatus:
    stored = load_result(snapshot.project, STUDY_KEY, StudyReport)
    fingerprint = _compute_study_fingerprint(snapshot)
    is_unfinished = fingerprint is not None and (
        stored is None or stored.fingerprint != fingerprint
    )
    failures = {
        (job.name, job.stamp): job.error for job in get_worker_status(snapshot.project).failed
    }
    error = failures.get((STUDY_JOB.name, fingerprint or ""))
    is_withheld = stored is not None and _names_deleted_verb(snapshot, stored.value)
    return StudyStatus(
        is_pending=is_unfinished and error is None,
        error=error,
        report=stored.value if stored and not is_withheld else None,
        is_behind=stored is not None and stored.value.data_stamp != snapshot.analysis.fingerprint,
        is_withheld=is_withheld,
    )


def load_study_report(project: Project) -> StudyReport:
    status = get_study_status(get_snapshot(project))
    if status.report:
        return status.report
    if status.is_withheld:
        raise NotFoundError(
            "The last study names a verb that is gone, and a text has been deleted. "
            "Start the study again on the Coverage page, or restore the text."
        )
    raise NotFoundError("No study has been finished yet. Start one on the Coverage page.")


def prepare_study_directory(project: Project, directory: Path) -> None:
    """Create `directory`. Raise UserError if `save_study` could not write there."""
    _create_study_writer(project).validate_directory(directory, STUDY_FILE_NAMES)
    directory.mkdir(parents=True, exist_ok=True)


def save_study(snapshot: Snapshot, directory: Path) -> Path:
    """Write the files of the last requested study to `directory`, and return the report's path."""
    status = get_study_status(snapshot)
    if status.error or status.is_pending:
        raise UserError(f"The study did not finish. {status.error or 'Start it again.'}")
    contents = build_report_files(load_study_report(snapshot.project))
    _create_study_writer(snapshot.project).write_directory(directory, contents)
    return directory / REPORT_FILE_NAME


def build_study_archive(project: Project) -> bytes:
    """Return a zip archive of the last report and its data files."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, file_content in build_report_files(load_study_report(project)).items():
            archive.writestr(name, file_content)
    return buffer.getvalue()


def _names_deleted_verb(snapshot: Snapshot, report: StudyReport) -> bool:
    """Return whether a text is deleted, and `report` names a verb that no other text has."""
    analysis = snapshot.analysis
    if TextUse.DELETED not in analysis.text_uses.values():
        return False
    names = set(report.study.options.verbs)
    for result in report.study.classes:
        names.update(result.tested_verbs, (curve.lexeme for curve in result.trajectories))
    names -= analysis.reference_analysis[0].lexemes.keys()
    return any(analysis.resolve_lexeme_name(name) not in snapshot.lexemes for name in names)


def _create_study_writer(project: Project) -> OutputWriter:
    def is_earlier_study(path: Path) -> bool:
        title = f"<title>Paradigm coverage: {escape(project.name)}</title>".encode()
        return (
            is_written_together([path.parent / name for name in STUDY_FILE_NAMES])
            and title in (path.parent / REPORT_FILE_NAME).read_bytes()
        )

    return OutputWriter(project.store.directory, project.directory, "study", is_earlier_study)


def _build_study_dataset(snapshot: Snapshot) -> StudyDataset:
    references = [ReferenceParadigm(*table) for table in list_reference_paradigms(snapshot)]
    return StudyDataset(
        snapshot.analysis.natural_tokens, snapshot.cell_spaces, snapshot.lexemes, references
    )


def _compute_study_fingerprint(snapshot: Snapshot) -> str | None:
    request = snapshot.event_log.get_latest_event(StudyRequestEvent)
    if not (request and request.options):
        return None
    return snapshot.event_log.compute_version(StudyRequestEvent)


def _run_study_job(snapshot: Snapshot, progress: ProgressCallback) -> None:
    request = snapshot.event_log.get_latest_event(StudyRequestEvent)
    fingerprint = _compute_study_fingerprint(snapshot)
    assert request and request.options and fingerprint
    report = StudyReport(
        project=snapshot.project.name,
        invented=is_invented_language(snapshot.project),
        drafted=snapshot.analysis.is_drafted,
        revision=snapshot.revision,
        data_stamp=snapshot.analysis.fingerprint,
        day=date.today(),
        study=run_study(_build_study_dataset(snapshot), request.options, progress),
    )
    save_results(snapshot.project, fingerprint, {STUDY_KEY: report})


def _has_study_report(snapshot: Snapshot) -> bool:
    return load_result(snapshot.project, STUDY_KEY, StudyReport) is not None


STUDY_JOB = JobSpec(
    "study", "Running the study", _compute_study_fingerprint, _run_study_job, _has_study_report
)
