import pytest

from tests.support.cli_runner import run_cli


def test_user_error_prints_message_without_traceback():
    result = run_cli("coverage", "absent", check=False)
    assert (result.returncode, result.stdout) == (1, "")
    assert 'no project called "absent"' in result.stderr and "Traceback" not in result.stderr


@pytest.mark.parametrize(
    ("arguments", "expected_prefix"),
    [
        (("answer", "toy", "absent.csv"), "absent.csv cannot be used: "),
        (("export", "toy", "--format", "archive", "--out", "."), ". is a folder"),
        (("backup", "--out", "absent/all.db"), "There is no folder absent "),
        (("paradigm", "toy", "\udcff"), "No verb is called"),
    ],
    ids=["missing file", "directory", "missing directory", "lone surrogate"],
)
def test_invalid_argument_prints_one_line_error(project, arguments, expected_prefix):
    result = run_cli(*arguments, check=False)
    (line,) = result.stderr.splitlines()
    assert (result.returncode, line[: len(expected_prefix)]) == (1, expected_prefix)
