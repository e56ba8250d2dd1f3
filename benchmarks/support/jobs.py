"""Runs a project's background jobs in the benchmark's own process."""

from app.jobs import JobSpec, run_pending_jobs
from app.progress import ignore_progress
from app.project import Project


def run_jobs(project: Project, *job_specs: JobSpec) -> None:
    """Run `job_specs` until none is pending, and exit the benchmark if one fails."""
    if failed_jobs := run_pending_jobs(project, job_specs, lambda label: ignore_progress):
        raise SystemExit(f"{failed_jobs[0].label} failed. {failed_jobs[0].error}")
