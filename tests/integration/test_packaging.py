import subprocess
import sys
import zipfile
from pathlib import Path

from lxml import html

from benchmarks.support.processes import PARAQUEST_COMMAND, ServerProcess


def test_wheel_serves_demo_outside_checkout(tmp_path, data_directory, monkeypatch):
    repository_root, install_directory = Path(__file__).parents[2], tmp_path / "installed"
    build_command = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(build_command, cwd=repository_root, check=True, capture_output=True)
    zipfile.ZipFile(next(tmp_path.glob("*.whl"))).extractall(install_directory)
    assert sorted(path.name.split("-")[0] for path in install_directory.iterdir()) == [
        "app",
        "paraquest",
    ]

    monkeypatch.setenv("PYTHONPATH", str(install_directory))
    with ServerProcess(data_directory, (*PARAQUEST_COMMAND, "demo"), cwd=tmp_path) as server:
        page = html.fromstring(server.client.get("/p/wugish/paradigm").raise_for_status().text)
        assert "an invented language" in page.text_content()
        assert len(page.xpath("//td[contains(@class, 'attested')]")) > 50
        for url in page.xpath("//link/@href | //script/@src | //header//a/@href"):
            server.client.get(url).raise_for_status()
