"""Decides which of the stored lexicons count, and which a new version has replaced."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field

from sqlalchemy import Connection, select

from app.corpus.models import LexiconEntry
from app.store.sources import load_source_entries
from app.store.tables import sources

MIN_RETAINED_HEADWORD_FRACTION = 0.5
"""A file with a smaller fraction of its namesake's headwords is another dictionary."""


@dataclass(frozen=True, slots=True)
class LexiconVersions:
    current_entries: dict[int, list[LexiconEntry]] = field(default_factory=dict)
    """By source id, oldest first, the entries of each lexicon that counts."""
    previous_ids: dict[int, int] = field(default_factory=dict)
    """By source id, the id of the lexicon that it replaced."""

    def list_entries(self) -> list[LexiconEntry]:
        """Return the entries that count, newest lexicon first, since a lookup prefers the first."""
        return [entry for entries in reversed(self.current_entries.values()) for entry in entries]


def load_lexicon_versions(db: Connection, project_id: int) -> LexiconVersions:
    """Replay the imports of lexicons. One replaces the namesake that it is most similar to."""
    query = select(sources.c.id, sources.c.name, sources.c.report).where(
        sources.c.project_id == project_id, sources.c.entries != "[]"
    )
    rows = db.execute(query.order_by(sources.c.id)).all()
    names = {row.id: row.name for row in rows}
    versions = LexiconVersions()
    for row in rows:
        entries = load_source_entries(db, row.id)
        candidates = [
            (_compute_retained_fractions(old_entries, entries), source_id)
            for source_id, old_entries in versions.current_entries.items()
            if names[source_id] == row.name and not json.loads(row.report).get("keeps_previous")
        ]
        (headword_fraction, _), previous_id = max(candidates, default=((0, 0), 0))
        if headword_fraction >= MIN_RETAINED_HEADWORD_FRACTION:
            del versions.current_entries[previous_id]
            versions.previous_ids[row.id] = previous_id
        versions.current_entries[row.id] = entries
    return versions


def _compute_retained_fractions(
    old_entries: Sequence[LexiconEntry], new_entries: Sequence[LexiconEntry]
) -> tuple[float, float]:
    """Return the fractions of `old_entries` whose headword, and whose every field, is retained."""
    headwords, entries = {entry.headword for entry in new_entries}, set(new_entries)
    return (
        sum(entry.headword in headwords for entry in old_entries) / len(old_entries),
        sum(entry in entries for entry in old_entries) / len(old_entries),
    )
