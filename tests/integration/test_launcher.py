import platform
import re
import tomllib
import venv

import pytest

import run


@pytest.mark.parametrize(("macos", "machine"), [("13.6", "arm64"), ("15", "x86_64")])
def test_unsupported_mac_exits_with_the_requirements(monkeypatch, macos, machine):
    monkeypatch.setattr(platform, "mac_ver", lambda: (macos, ("", "", ""), machine))
    monkeypatch.setattr(platform, "machine", lambda: machine)
    with pytest.raises(SystemExit, match="Apple silicon and macOS 14"):
        run.build_pip_arguments(include_dev=False)


def test_venv_of_an_older_python_is_invalid(tmp_path):
    assert not run.is_valid_venv(tmp_path)
    venv.create(tmp_path, with_pip=True)
    assert run.is_valid_venv(tmp_path)
    config_path = tmp_path / "pyvenv.cfg"
    config_path.write_text(config_path.read_text().replace(platform.python_version(), "3.14.8"))
    assert not run.is_valid_venv(tmp_path)


def test_every_dependency_is_pinned():
    def parse_package_names(lines):
        return {re.match(r"[\w-]*", line)[0].lower().replace("_", "-") for line in lines}

    project = tomllib.loads((run.ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    required = parse_package_names(
        [*project["dependencies"], *project["optional-dependencies"]["dev"]]
    )
    assert required <= parse_package_names(run.CONSTRAINTS.read_text("utf-8").splitlines())
