"""Location of the non-Python files that ship with the application."""

from pathlib import Path
from typing import Literal


def get_resource_directory(name: Literal["templates", "static", "migrations"]) -> Path:
    """Return directory `name`: inside the package in a wheel, or beside it in a checkout."""
    package_directory = Path(__file__).parent
    packaged_path = package_directory / name
    return packaged_path if packaged_path.is_dir() else package_directory.parent / name
