from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest

from app.services.projects import create_project
from app.state.cache import VersionedCache


def test_value_is_rebuilt_only_when_its_version_changes(empty_project):
    cache = VersionedCache()
    assert cache.get_or_build(empty_project, "a", 1, lambda: "first") == "first"
    assert cache.get_or_build(empty_project, "b", 1, lambda: "other") == "other"
    assert cache.get_or_build(empty_project, "a", 1, lambda: "second") == "first"
    assert cache.get_or_build(empty_project, "a", 2, lambda: "second") == "second"


def test_least_recently_used_project_is_evicted(store):
    cache = VersionedCache(max_project_count=2)
    first, second, third = (create_project(store, name) for name in "abc")
    for project in (first, second, first, third):
        cache.get_or_build(project, "value", 1, lambda: "cached")
    assert cache.get_cached_value(first, "value", str) == "cached"
    assert cache.get_cached_value(second, "value", str) is None


def test_failed_build_keeps_previous_value(empty_project):
    cache = VersionedCache()
    cache.get_or_build(empty_project, "value", 1, lambda: 7)
    with pytest.raises(ZeroDivisionError):
        cache.get_or_build(empty_project, "value", 2, lambda: 1 // 0)
    assert cache.get_cached_value(empty_project, "value", int) == 7


def test_concurrent_callers_share_one_build(empty_project):
    cache, barrier = VersionedCache(), Barrier(4)

    def get_value(_):
        barrier.wait()
        return cache.get_or_build(empty_project, "value", 1, lambda: list(range(200_000)))

    with ThreadPoolExecutor(4) as executor:
        values = list(executor.map(get_value, range(4)))
    assert all(value is values[0] for value in values)
