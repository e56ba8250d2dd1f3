"""Exports a text as an ELAN file, with the user's corrections and accepted analyses."""

from contextlib import suppress
from pathlib import PurePosixPath

from app.errors import NotFoundError
from app.formats.base import SourceFile
from app.formats.elan import reader
from app.formats.elan.correction_export import add_correction_tiers
from app.formats.elan.writer import write_elan
from app.services.exports.text_sources import (
    build_read_options,
    get_recording_name,
    load_corrected_text,
)
from app.services.queries.examples import get_visible_text
from app.services.queries.texts import load_original_source
from app.state.snapshot import Snapshot
from app.store import sources


def export_elan_file(snapshot: Snapshot, key: str) -> SourceFile:
    """Return the text `key` as an ELAN file.

    An ELAN source keeps its name and content, and gains tiers with the corrections. For any other
    source, a new file is generated.
    """
    stored = get_visible_text(snapshot, key)
    original_units = snapshot.analysis.imported_corpus.load_source_units(key)
    text = load_corrected_text(snapshot, key)
    source = None
    with suppress(NotFoundError):  # The source is damaged, or also holds a deleted text.
        source = load_original_source(snapshot.project, stored.source_id)
    if source is None or not reader.can_read_source(source):
        return SourceFile(f"{text.title}.eaf", write_elan(text, get_recording_name(snapshot, key)))
    with snapshot.project.store.begin_read() as db:
        row = sources.get_source_row(db, stored.source_id)
    word_pairs = [
        list(zip(original.words, corrected.words, strict=True))
        for original, corrected in zip(original_units, text.units, strict=True)
    ]
    content = add_correction_tiers(source, build_read_options(row), word_pairs)
    return SourceFile(PurePosixPath(source.name).name, content)
