"""The handle on a project, and the author to whom its changes are attributed."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from pathlib import Path

from app.store import projects
from app.store.database import Store
from app.store.projects import ProjectRow

# A context variable, not a field of Project: cached snapshots hold a Project and are shared by
# users.
_current_author = ContextVar("author", default="")


@dataclass(frozen=True, slots=True)
class Project:
    """Identifies one project in `store`. Services that write take this, and those that read a
    Snapshot.
    """

    store: Store
    id: int
    name: str
    erasure_count: int | None = field(default=None, compare=False, repr=False)
    """In the handle of an `ImportedCorpus`, its `vocabulary_epoch`. `save_results` checks it."""

    @property
    def current_author(self) -> str:
        """The account name that new events record, or "" on an installation with no accounts."""
        return _current_author.get()

    @property
    def directory(self) -> Path:
        """The project's directory for weights and recordings, created on first access."""
        return self.store.ensure_project_directory(self.id)

    def load_row(self) -> ProjectRow:
        """Read the project's current revision counters from the database."""
        with self.store.begin_read() as db:
            return projects.get_project_row(db, self.id)


@contextmanager
def acting_as(name: str) -> Iterator[None]:
    """Set `Project.current_author` to `name` in this context, and in threads that inherit it."""
    reset_token = _current_author.set(name)
    try:
        yield
    finally:
        _current_author.reset(reset_token)
