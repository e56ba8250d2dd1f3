"""Starts, inspects and kills real server and worker processes, for benchmarks and tests."""

import os
import re
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Self

import httpx2
import psutil

PARAQUEST_COMMAND = (sys.executable, "-m", "app.cli")
TIMEOUT_SECONDS = 300
POLL_INTERVAL_SECONDS = 0.05


class ServerProcess:
    """A server subprocess on a free port. The constructor returns once it responds.

    `command` is `paraquest serve`, or another command that accepts `--port` and `--no-browser`.
    """

    def __init__(
        self,
        data_directory: Path,
        command: Sequence[str] = (*PARAQUEST_COMMAND, "serve"),
        cwd: Path | None = None,
    ) -> None:
        self.process = psutil.Popen(
            [*command, "--port", "0", "--no-browser"],
            env=build_environment(data_directory),
            stderr=subprocess.PIPE,
            encoding="utf-8",
            cwd=cwd,
        )
        stderr_text = ""
        while not (url_match := re.search(r"http://[\d.]+:\d+", stderr_text)):
            if not (line := self.process.stderr.readline()):
                raise RuntimeError(stderr_text)
            stderr_text += line
        self.url = url_match[0]
        self.client = httpx2.Client(base_url=self.url, timeout=TIMEOUT_SECONDS, trust_env=False)
        self.client.get("/healthz").raise_for_status()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.stop_processes()

    def list_workers(self) -> list[psutil.Process]:
        """Return the worker processes. There are none between a worker's exit and its restart."""
        with suppress(psutil.Error):
            return [
                child
                for child in self.process.children(recursive=True)
                if "spawn_main" in "".join(child.cmdline())
            ]
        return []

    def stop_processes(self) -> None:
        kill_processes([*self.list_workers(), self.process])
        self.process.wait()
        self.process.stderr.close()
        self.client.close()


def build_environment(data_directory: Path) -> dict[str, str]:
    """Return the environment for a `paraquest` subprocess that uses `data_directory`."""
    return os.environ | {"PARAQUEST_DATA": str(data_directory)}


def kill_processes(processes: Sequence[psutil.Process]) -> None:
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            process.kill()


def has_exited(process: psutil.Process) -> bool:
    with suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True


def wait_until(condition: Callable[[], object]) -> bool:
    """Poll `condition` until it is truthy. Return False after `TIMEOUT_SECONDS`."""
    deadline = time.monotonic() + TIMEOUT_SECONDS
    while not condition():
        if time.monotonic() > deadline:
            return False
        time.sleep(POLL_INTERVAL_SECONDS)
    return True
