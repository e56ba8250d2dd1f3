import errno
import os
import sqlite3
from types import SimpleNamespace

import pytest

from app.services.exports.backups import create_backup, restore_backup
from app.services.projects import create_project, open_store
from app.store import files

pytestmark = pytest.mark.skipif(os.name == "nt", reason="Windows cannot sync a directory")
F_FULLFSYNC = 51


def simulate_macos(monkeypatch, fcntl):
    monkeypatch.setattr(files, "sys", SimpleNamespace(platform="darwin"))
    monkeypatch.setattr(files, "fcntl", SimpleNamespace(fcntl=fcntl, F_FULLFSYNC=F_FULLFSYNC))


def build_failing_function(error_number):
    def raise_error(*_):
        raise OSError(error_number, os.strerror(error_number))

    return raise_error


def test_every_connection_uses_full_fsync(data_directory, monkeypatch):
    settings = []

    class RecordingConnection(sqlite3.Connection):
        def close(self):
            pragmas = ("fullfsync", "synchronous")
            settings.append([self.execute(f"PRAGMA {name}").fetchone()[0] for name in pragmas])
            super().close()

    original_connect = sqlite3.connect
    for module in (sqlite3, sqlite3.dbapi2):
        monkeypatch.setattr(
            module,
            "connect",
            lambda *args, **kwargs: original_connect(*args, **kwargs, factory=RecordingConnection),
        )
    store = open_store()
    create_project(store, "toy")
    backup = create_backup(store)
    store.close()
    restore_backup(data_directory, backup)
    assert len(settings) > 5
    assert settings == [[1, 2]] * len(settings)


def test_atomic_write_syncs_file_before_rename_and_directory_after(tmp_path, monkeypatch):
    path, calls = tmp_path / "weights", []
    simulate_macos(
        monkeypatch,
        lambda descriptor, command: calls.append(
            (command, os.fstat(descriptor).st_ino, path.exists())
        ),
    )
    with files.atomic_write(path) as temp_path:
        temp_path.write_bytes(b"content")
    assert calls == [
        (F_FULLFSYNC, path.stat().st_ino, False),
        (F_FULLFSYNC, tmp_path.stat().st_ino, True),
    ]


def test_unsupported_full_fsync_falls_back_to_fsync(tmp_path, monkeypatch):
    descriptors = []
    simulate_macos(monkeypatch, build_failing_function(errno.ENOTSUP))
    monkeypatch.setattr(os, "fsync", descriptors.append)
    with files.atomic_write(tmp_path / "weights"):
        pass
    assert len(descriptors) == 2


def test_failed_sync_keeps_previous_content(tmp_path, monkeypatch):
    path = tmp_path / "weights"
    path.write_bytes(b"previous")
    simulate_macos(monkeypatch, build_failing_function(errno.EIO))
    with pytest.raises(OSError, match="Input/output"), files.atomic_write(path):
        pass
    assert path.read_bytes() == b"previous"
