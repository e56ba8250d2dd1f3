"""Exports the counted texts as one flextext, with the user's corrections and accepted analyses."""

from uuid import NAMESPACE_URL, uuid5

from app.corpus.models import Text
from app.errors import NotFoundError, UserError
from app.formats import flex
from app.formats.base import SourceFile
from app.formats.flex_merge import FlexSource
from app.formats.flex_writer import (
    WritingSystems,
    build_text_element,
    mark_as_elicited,
    write_flextext,
)
from app.services.exports.text_sources import (
    build_read_options,
    get_recording_name,
    load_corrected_text,
)
from app.state.snapshot import Snapshot
from app.store import sources


def export_flextext(snapshot: Snapshot) -> bytes:
    """Return the document. A text from FLEx keeps its GUIDs and all that was not corrected.

    Any other text is generated in the writing systems of the first FLEx source, with GUIDs that are
    the same in each export.
    """
    imported_corpus = snapshot.analysis.imported_corpus
    texts = snapshot.analysis.counted_corpus.texts
    if not texts:
        raise UserError(f"{snapshot.project.name} has no counted texts to export. Add one first.")
    source_ids = {text.key: imported_corpus.get_text(text.key).source_id for text in texts}
    flex_sources = {
        source_id: flex_source
        for source_id in dict.fromkeys(source_ids.values())
        if (flex_source := _load_flex_source(snapshot, source_id))
    }
    default_systems = next(
        (source.writing_systems for source in flex_sources.values()), WritingSystems()
    )
    elements = []
    for text in texts:
        corrected = load_corrected_text(snapshot, text.key)
        flex_source = flex_sources.get(source_ids[text.key])
        if flex_source:
            original = Text(text.title, tuple(imported_corpus.load_source_units(text.key)))
            element = flex_source.extract_text(original, corrected.units)
        else:
            guid = uuid5(NAMESPACE_URL, f"paraquest:{snapshot.project.name}/{text.key}")
            recording_name = get_recording_name(snapshot, text.key)
            element = build_text_element(corrected, guid, default_systems, recording_name)
        if text.is_elicited:
            mark_as_elicited(
                element, flex_source.writing_systems if flex_source else default_systems
            )
        elements.append(element)
    return write_flextext(elements)


def _load_flex_source(snapshot: Snapshot, source_id: int) -> FlexSource | None:
    """Return None if the source is in another format, or is damaged or no longer kept."""
    with snapshot.project.store.begin_read() as db:
        row = sources.get_source_row(db, source_id)
        try:
            source = SourceFile(row.name, sources.load_intact_content(db, row))
        except NotFoundError:
            return None
    return FlexSource(source, build_read_options(row)) if flex.can_read_source(source) else None
