import re
import subprocess
import sys
from pathlib import Path

from typer.main import get_command

from app.cli.application import create_cli


def test_manual_documents_every_command_and_option():
    manual = (Path(__file__).parents[2] / "docs" / "commands.md").read_text("utf-8")
    for name, command in get_command(create_cli()).commands.items():
        usage = " ".join(re.findall(rf"`paraquest {name}\b[^`]*`", manual))
        assert usage, name
        for option in (
            flag for parameter in command.params for flag in parameter.opts if flag[0] == "-"
        ):
            assert option in usage, (name, option)


def test_help_imports_no_heavy_library():
    command = [sys.executable, "-X", "importtime", "-m", "app.cli", "--help"]
    import_log = subprocess.run(command, capture_output=True, encoding="utf-8", check=True).stderr
    packages = {
        line.rpartition("|")[2].strip().partition(".")[0] for line in import_log.splitlines()
    }
    assert "typer" in packages
    assert packages.isdisjoint({"numpy", "pydantic", "pydantic_core", "sqlalchemy"})
