"""The process-wide, in-memory cache of values that are derived from a project."""

from collections import OrderedDict
from collections.abc import Callable
from dataclasses import dataclass, field
from threading import Lock, RLock
from typing import NamedTuple, cast

from app.project import Project

MAX_CACHED_PROJECT_COUNT = 4


class _VersionedValue(NamedTuple):
    version: object
    value: object


@dataclass(slots=True)
class _CacheEntry:
    build_lock: RLock = field(default_factory=RLock)
    content: _VersionedValue | None = None


class VersionedCache:
    """Holds one version of each named value, for the most recently used projects.

    A project's values are evicted together, since they share references to its corpus.
    """

    def __init__(self, max_project_count: int = MAX_CACHED_PROJECT_COUNT) -> None:
        self._max_project_count = max_project_count
        self._entries_by_project: OrderedDict[Project, dict[str, _CacheEntry]] = OrderedDict()
        self._lock = Lock()

    def get_or_build[T](
        self, project: Project, name: str, version: object, build: Callable[[], T]
    ) -> T:
        """Return the value called `name`, calling `build` unless it is cached at `version`.

        Concurrent callers for one project and `name` wait for a single build.
        """
        entry = self._get_entry(project, name)
        with entry.build_lock:
            if entry.content is None or entry.content.version != version:
                entry.content = _VersionedValue(version, build())
            return cast(T, entry.content.value)

    def get_cached_value[T](self, project: Project, name: str, value_type: type[T]) -> T | None:
        """Return the value called `name` at any version, as the base of an incremental build."""
        content = self._get_entry(project, name).content
        return content.value if content and isinstance(content.value, value_type) else None

    def evict_project(self, project: Project) -> None:
        with self._lock:
            self._entries_by_project.pop(project, None)

    def _get_entry(self, project: Project, name: str) -> _CacheEntry:
        with self._lock:
            entries = self._entries_by_project.setdefault(project, {})
            self._entries_by_project.move_to_end(project)
            if len(self._entries_by_project) > self._max_project_count:
                self._entries_by_project.popitem(last=False)
            return entries.setdefault(name, _CacheEntry())


project_cache = VersionedCache()
