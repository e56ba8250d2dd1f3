"""What the ELAN and FLEx exports need of a text: its corrected units, source and recording."""

from pathlib import PurePosixPath

from app.corpus.models import Text
from app.events.texts import get_recordings_by_text
from app.formats.base import ReadOptions
from app.services.imports.import_reports import SourceReport
from app.state.snapshot import Snapshot
from app.store.sources import SourceRow


def load_corrected_text(snapshot: Snapshot, key: str) -> Text:
    """Return the text `key` with the user's corrections, but in its source's spelling."""
    corpus = snapshot.analysis.correction_result.corpus
    text = next(text for text in corpus.texts if text.key == key)
    units = snapshot.analysis.imported_corpus.load_units(text, corpus.vocabulary)
    return Text(text.title, tuple(units))


def build_read_options(row: SourceRow) -> ReadOptions:
    """Return the options with which the source `row` was read."""
    roles = SourceReport.model_validate_json(row.report).chosen_roles
    return ReadOptions(encoding=row.encoding, roles=roles)


def get_recording_name(snapshot: Snapshot, key: str) -> str:
    """Return the file name of the recording of the text `key`, or "" if none is attached."""
    recording = get_recordings_by_text(snapshot.event_log).get(key)
    return PurePosixPath(recording.name).name if recording else ""
