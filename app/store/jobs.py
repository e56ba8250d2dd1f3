"""Queries on the latest run of each background job."""

from enum import StrEnum
from typing import NamedTuple

from sqlalchemy import Connection, delete, insert, select

from app.store.tables import jobs


class JobState(StrEnum):
    RUNNING = "running"
    DONE = "done"
    FAILED = "failed"


class JobRun(NamedTuple):
    name: str
    label: str
    stamp: str
    """The fingerprint of the job's input. The name is that of its column and its JSON key."""
    state: JobState = JobState.RUNNING
    progress: float = 0.0
    starts: int = 1
    """The count of starts on this input. More than 1 means that the worker died."""
    error: str = ""


def upsert_job(db: Connection, project_id: int, job_run: JobRun) -> None:
    db.execute(
        insert(jobs).prefix_with("OR REPLACE").values(project_id=project_id, **job_run._asdict())
    )


def load_job_runs(db: Connection, project_id: int) -> dict[str, JobRun]:
    rows = db.execute(select(*jobs.c[JobRun._fields]).where(jobs.c.project_id == project_id))
    return {row.name: JobRun(*row)._replace(state=JobState(row.state)) for row in rows}


def delete_job_runs(db: Connection, project_id: int, state: JobState) -> int:
    """Delete the runs of `project_id` that are in `state`, and return their count."""
    statement = delete(jobs).where(jobs.c.project_id == project_id, jobs.c.state == state)
    return db.execute(statement).rowcount
