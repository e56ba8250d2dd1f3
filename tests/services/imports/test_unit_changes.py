import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.corpus.models import Unit
from app.services.imports.unit_changes import describe_unit_changes
from tests.support.resource_limits import run_with_limits

IMPORT_VERSIONS_SCRIPT = """
from app.services.projects import create_project, open_store
from tests.support import toy

project = create_project(open_store(), "toy")
for glosses in (("go", "go"), ("go", "walk")):
    rows = (f"ta-kin{index},1SG-{glosses[index % 2]},prompt {index}" for index in range(12_000))
    content = "\\n".join(["morphs,gloss,translation", *rows]).encode()
    print(toy.upload_files(project, {"long.csv": content}).files[0].message)
"""


def describe_letter_changes(old, new):
    return describe_unit_changes(*([Unit((), letter) for letter in text] for text in (old, new)))


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("abc", "abc", "the same words and translations"),
        ("aab", "xabc", "units: 1 changed, 1 added"),
        ("abc", "bcd", "units: 1 added, 1 removed"),
        ("abc", "cab", "units: some in another order"),
        ("abc", "", "units: 3 removed"),
    ],
)
def test_changes_are_counted_by_kind(old, new, expected):
    assert describe_letter_changes(old, new) == expected


@given(st.text("abcd"), st.text("abcd"))
def test_added_and_removed_counts_explain_change_in_length(old, new):
    description = describe_letter_changes(old, new)
    counts = {kind: int(count) for count, kind in re.findall(r"(\d+) (\w+)", description)}
    assert counts.get("added", 0) - counts.get("removed", 0) == len(new) - len(old)
    assert description.startswith("the same") == (old == new)


def test_new_version_of_long_text_is_imported_under_cpu_limit():
    process = run_with_limits(IMPORT_VERSIONS_SCRIPT)
    assert "units: 6000 changed" in process.stdout, process.stderr
