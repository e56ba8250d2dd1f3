"""A short run of the fault tolerance benchmark."""

from benchmarks.performance.fault_tolerance import (
    prepare_project,
    run_fault_injection,
    run_load_test,
)


def list_missed_targets(metrics):
    return [str(metric) for metric in metrics if not metric.meets_target]


def test_acknowledged_writes_survive_kills_and_full_disk(data_directory):
    metrics = run_fault_injection(prepare_project(data_directory, []), kill_count=3)
    assert list_missed_targets(metrics) == []


def test_concurrent_clients_get_no_server_error_during_training(data_directory):
    metrics = run_load_test(prepare_project(data_directory, []), duration_seconds=3)
    assert list_missed_targets(metrics) == []
