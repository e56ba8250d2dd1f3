"""Records the writes that a server acknowledges, to verify their durability after a fault."""

import re
import sqlite3
from collections.abc import Callable, Sequence
from contextlib import closing
from itertools import count
from pathlib import Path
from random import Random

import httpx2

from app.corpus.models import Text, Unit
from app.events.log import load_event_log
from app.formats.base import ReadOptions, SourceFile
from app.formats.elan.writer import write_elan
from app.formats.registry import read_source
from app.project import Project
from app.services.elicitation.sheets import add_cell_to_sheet
from app.state.imported_corpus import get_imported_corpus
from app.state.snapshot import get_snapshot
from app.store import sources
from benchmarks.support.processes import TIMEOUT_SECONDS

SHEET_ITEM_COUNT = 5


class WriteLog:
    """Sends uniquely marked writes to `project`, and later checks that they are stored."""

    def __init__(self, project: Project, units: Sequence[Unit]) -> None:
        self.project = project
        self._units = units
        self._api_prefix = f"/api/projects/{project.name}"
        self._marker_counter = count(1)
        self._sent_files: dict[str, bytes] = {}
        self.acknowledged_uploads: set[str] = set()
        self.acknowledged_markers: set[str] = set()
        snapshot = get_snapshot(project)
        self._text = snapshot.analysis.counted_corpus.texts[0]
        key, paradigm = next(iter(snapshot.known_paradigms.items()))
        unknown_cells = [
            cell for cell in snapshot.get_possible_cells(key) if cell not in paradigm.forms
        ]
        self._cells = unknown_cells[:SHEET_ITEM_COUNT]
        for index, cell in enumerate(self._cells):
            add_cell_to_sheet(get_snapshot(project), 1 if index else None, key, cell)

    @property
    def write_requests(self) -> list[Callable[[httpx2.Client, Random], httpx2.Response]]:
        return [self.upload_text, self.edit_word, self.submit_answer]

    def upload_text(self, client: httpx2.Client, rng: Random) -> httpx2.Response:
        filename = f"{self._generate_marker()}.eaf"
        units = rng.sample(self._units, rng.randint(3, 30))
        self._sent_files[filename] = write_elan(Text("", tuple(units)))
        response = client.post(
            f"{self._api_prefix}/texts", files={"files": (filename, self._sent_files[filename])}
        )
        if response.is_success and response.json()["files"][0]["outcome"] == "added":
            self.acknowledged_uploads.add(filename)
        return response

    def edit_word(self, client: httpx2.Client, rng: Random) -> httpx2.Response:
        marker, unit_index = self._generate_marker(), rng.randrange(self._text.unit_count)
        token_params: dict[str, str | int] = {
            "text": self._text.key,
            "unit": unit_index,
            "position": 0,
        }
        body = {"analysis": {"form": marker, "gloss": "thing", "category": "noun"}}
        return self._record_acknowledgment(
            marker, client.put(f"{self._api_prefix}/word", params=token_params, json=body)
        )

    def submit_answer(self, client: httpx2.Client, rng: Random) -> httpx2.Response:
        marker = self._generate_marker()
        item_params = {"sheet": 1, "number": rng.randint(1, len(self._cells))}
        body = {"answer": marker, "speaker": "AB"}
        return self._record_acknowledgment(
            marker, client.put(f"{self._api_prefix}/sheet/answer", params=item_params, json=body)
        )

    def find_lost_writes(self) -> set[str]:
        """Return the acknowledged file names and markers that are not in the project."""
        bodies = "".join(row.body for row in load_event_log(self.project).rows)
        stored_markers = re.findall(r"mark\d+", bodies)
        stored_writes = {*stored_markers, *get_imported_corpus(self.project).texts}
        return (self.acknowledged_uploads | self.acknowledged_markers) - stored_writes

    def find_partial_imports(self) -> set[str]:
        """Return the stored files, acknowledged or not, that differ from what was sent."""
        with self.project.store.begin_read() as db:
            stored_files = {
                row.name: sources.load_source_content(db, row.id)
                for row in sources.list_source_rows(db, self.project.id)
                if row.name in self._sent_files
            }
        imported_corpus = get_imported_corpus(self.project)
        return {
            name
            for name, content in stored_files.items()
            if content != self._sent_files[name]
            or name not in imported_corpus.texts
            or tuple(imported_corpus.load_source_units(name))
            != read_source(SourceFile(name, content), ReadOptions()).texts[0].units
        }

    def _generate_marker(self) -> str:
        return f"mark{next(self._marker_counter)}"

    def _record_acknowledgment(self, marker: str, response: httpx2.Response) -> httpx2.Response:
        if response.is_success:
            self.acknowledged_markers.add(marker)
        return response


def passes_integrity_check(directory: Path) -> bool:
    with closing(sqlite3.connect(directory / "paraquest.db", timeout=TIMEOUT_SECONDS)) as db:
        checks = (f"PRAGMA {check}_check" for check in ("integrity", "foreign_key"))
        return [db.execute(check).fetchall() for check in checks] == [[("ok",)], []]
