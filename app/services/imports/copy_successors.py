"""Chooses the copies that count instead of a deleted text."""

from functools import cache

from app.events.log import EventLog
from app.events.texts import TextUseEvent, get_use_events_by_text
from app.services.imports.text_matching import COUNTED_USES, MIN_REPORTED_OVERLAP
from app.services.imports.transcripts import Transcript, TranscriptComparison, build_transcript
from app.state.imported_corpus import ImportedCorpus


def build_successor_events(
    corpus: ImportedCorpus, event_log: EventLog, deleted_key: str
) -> list[TextUseEvent]:
    """Return an event for each copy that no counted text repeats once `deleted_key` is deleted.

    A text that the user left out is no candidate. Of several copies, the fullest is counted.
    """
    uses = corpus.get_text_uses(event_log)
    use_events = get_use_events_by_text(event_log)
    if uses[deleted_key] not in COUNTED_USES:
        return []

    @cache
    def get_transcript(key: str) -> Transcript:
        return build_transcript(corpus.load_source_units(key))

    def compare_texts(key: str, other_key: str) -> TranscriptComparison:
        return TranscriptComparison(get_transcript(key), get_transcript(other_key))

    def measure_detail(key: str) -> tuple[int, int]:
        transcript = get_transcript(key)
        return transcript.glossed_word_counts.total(), transcript.form_counts.total()

    copy_keys = [
        key
        for key in uses
        if key in use_events
        and use_events[key].is_copy
        and compare_texts(key, deleted_key).overlap >= MIN_REPORTED_OVERLAP
    ]
    counted_keys = [key for key, use in uses.items() if use in COUNTED_USES and key != deleted_key]
    inherited_keys = use_events[deleted_key].replaces if deleted_key in use_events else ()
    successor_events = []
    for key in sorted(copy_keys, key=measure_detail, reverse=True):
        if not any(compare_texts(key, other_key).is_new_redundant for other_key in counted_keys):
            counted_keys.append(key)
            replaced_keys = (*inherited_keys, deleted_key)
            successor_events.append(
                TextUseEvent(text=key, use=uses[deleted_key], replaces=replaced_keys)
            )
    return successor_events
