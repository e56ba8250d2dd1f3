"""Install Paraquest in a virtual environment beside this file, and run it.

python run.py              open the demo
python run.py test         run the tests
python run.py bench NAME   run a benchmark
python run.py COMMAND      run any `paraquest` command, such as `serve`

This file avoids new syntax, so that an older Python reaches the version check in `main`.
"""

import hashlib
import os
import platform
import re
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
CONSTRAINTS = ROOT / "constraints.txt"
MIN_PYTHON_VERSION = 3, 15


def build_pip_arguments(include_dev: bool) -> list[str]:
    """Return the arguments of `pip install`. Exit on a Mac that PyTorch does not support."""
    macos_version = platform.mac_ver()[0]
    if macos_version and (platform.machine() == "x86_64" or int(macos_version.split(".")[0]) < 14):
        sys.exit("On a Mac, PyTorch needs Apple silicon and macOS 14 or later.")
    return ["install", "--constraint", CONSTRAINTS.name, "-e", ".[dev]" if include_dev else "."]


def is_valid_venv(directory: Path) -> bool:
    """Return whether `directory` has pip and was created by MIN_PYTHON_VERSION or later."""
    config_path = directory / "pyvenv.cfg"
    match = config_path.exists() and re.search(
        r"^version\w* = (\d+)\.(\d+)", config_path.read_text("utf-8"), re.MULTILINE
    )
    has_pip = shutil.which("pip", path=directory / PYTHON.parent.name)
    return bool(has_pip and match and tuple(map(int, match.groups())) >= MIN_PYTHON_VERSION)


def install_dependencies(include_dev: bool) -> None:
    """Run pip unless a marker file records these requirements, so later starts work offline."""
    requirements = (ROOT / "pyproject.toml").read_bytes() + CONSTRAINTS.read_bytes() + bytes(ROOT)
    runtime_marker = VENV / f"installed-{hashlib.sha256(requirements).hexdigest()[:16]}"
    marker = runtime_marker.with_suffix(".dev") if include_dev else runtime_marker
    if marker.exists():
        return
    pip_command = [str(PYTHON), "-m", "pip", *build_pip_arguments(include_dev)]
    print("Installing Paraquest. This needs the internet, and takes minutes.", file=sys.stderr)
    if not is_valid_venv(VENV):
        venv.create(VENV, clear=True, with_pip=True, symlinks=os.name != "nt")
    if subprocess.call(pip_command, cwd=ROOT, stdout=sys.stderr):
        sys.exit("The installation failed, for the reason above. Run this again to carry on.")
    runtime_marker.touch()
    marker.touch()


def main(command: str = "demo", *arguments: str) -> int:
    if sys.version_info < MIN_PYTHON_VERSION:
        sys.exit(f"Paraquest needs Python 3.15 or later, and this is {platform.python_version()}.")
    dev_module = {"test": "pytest", "bench": "benchmarks"}.get(command)
    install_dependencies(include_dev=dev_module is not None)
    module_arguments = [dev_module] if dev_module else ["app.cli", command]
    try:
        return subprocess.call(
            [str(PYTHON), "-m", *module_arguments, *arguments],
            cwd=ROOT if command == "test" else None,
        )
    except KeyboardInterrupt:
        return 130


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
