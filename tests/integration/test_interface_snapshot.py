"""The HTTP and command-line interfaces stay backward compatible with the last release."""

import pytest

from tests.support.interface_snapshot import (
    SNAPSHOT_DIRECTORY,
    describe_cli_interface,
    describe_http_interface,
    find_incompatibilities,
)

WITHDRAWN_FACTS = {
    # An archive includes the recordings by default, so that it is a complete copy.
    "GET /api/projects/{project}/archive query recordings default false",
    "paraquest export option --recordings default false",
}
"""Deliberate changes since the last release. Each has an upgrade step in the changelog."""


def read_snapshot(name):
    facts = (SNAPSHOT_DIRECTORY / f"{name}.txt").read_text("utf-8").splitlines()
    return [fact for fact in facts if fact not in WITHDRAWN_FACTS]


def test_http_interface_is_backward_compatible(store):
    assert find_incompatibilities(read_snapshot("http"), describe_http_interface(store)) == []


def test_cli_interface_is_backward_compatible():
    assert find_incompatibilities(read_snapshot("cli"), describe_cli_interface()) == []


@pytest.mark.parametrize(
    ("added_fact", "is_compatible"),
    [
        ("POST /a query n integer", True),
        ("POST /a query n required", False),
        ("POST /a request application/json required", False),
        ("POST /a request application/json $.name required", False),
        ("POST /a request application/json $.new.name required", True),
        ("POST /new query n required", True),
        ("paraquest train option --seed required", False),
        ("paraquest new argument 1 required", True),
    ],
)
def test_new_required_input_is_compatible_only_in_new_parent(added_fact, is_compatible):
    facts = ["POST /a", "POST /a request application/json $ object", "paraquest train"]
    assert (find_incompatibilities(facts, [*facts, added_fact]) == []) == is_compatible


def test_input_may_become_optional_but_not_be_removed():
    facts = ["GET /a query n integer", "GET /a query n required"]
    assert find_incompatibilities(facts, []) == ["removed: GET /a query n integer"]
