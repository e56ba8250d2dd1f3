"""Builds the warnings about copies, and about new versions that may be mistakes."""

from collections.abc import Sequence

from app.corpus.models import LexiconEntry, Unit
from app.services.imports.transcripts import TranscriptComparison, build_transcript
from app.text_format import format_truncated_list, quote_items

MIN_RETAINED_UNIT_FRACTION = 0.5
"""A version with a smaller fraction of the previous unit count may be truncated."""
MAX_NAMED_ITEM_COUNT = 10


def build_copy_warning(key: str, counted_key: str) -> str:
    return (
        f"{key} is a copy of {counted_key}, or of part of it, so it is kept but left out of the "
        "counts. To count both, or the other one, change what they count as on the Texts page."
    )


def build_overlap_warning(key: str, other_key: str, overlap: float) -> str:
    return (
        f"{key} has the same sentences as {other_key} ({overlap:.0%} of them), but may be another "
        "speaker's or another recording, so both are counted. If they are one text, leave one out."
    )


def build_namesake_warning(key: str, other_key: str) -> str:
    return (
        f"{key} has the name of {other_key}, but may be another speaker's or another recording, "
        f"so both are counted. If it is a new version, delete {other_key}."
    )


def build_dropped_text_warning(key: str, is_merged: bool) -> str:
    if is_merged:
        return f"{key} is now part of another text, and so is left out. Correct its words there."
    return f"{key} is not in this version, but is still counted. If it should not be, delete it."


def build_truncation_warnings(key: str, previous_unit_count: int, unit_count: int) -> list[str]:
    warning = (
        f"{key} had {previous_unit_count:,} units, and this version has only {unit_count:,}. "
        "If that is a mistake, add the older version again. It is kept, under "
        "“How it was read” on the text's page."
    )
    return [warning] if unit_count < MIN_RETAINED_UNIT_FRACTION * previous_unit_count else []


def build_replaced_sentence_warnings(
    key: str, old_units: Sequence[Unit], new_units: Sequence[Unit]
) -> list[str]:
    """Name the sentences that only `old_units` have, if `new_units` may be another speaker's."""
    comparison = TranscriptComparison(build_transcript(new_units), build_transcript(old_units))
    if comparison.retained_fraction == 1 or not comparison.may_be_other_speaker:
        return []
    sentences = [unit.transcription for unit in comparison.filter_replaced_units(old_units)]
    return [
        f"This was taken as a corrected version of {key}, so {_format_replaced_items(sentences)}. "
        "It may be another speaker's."
    ]


def build_replaced_entry_warnings(
    name: str, old_entries: Sequence[LexiconEntry], new_entries: Sequence[LexiconEntry]
) -> list[str]:
    """Name the entries that only `old_entries` have. `name` is the file name of both lexicons."""
    retained_entries = set(new_entries)
    descriptions = [
        ", ".join(filter(None, (entry.headword, entry.category, entry.gloss)))
        for entry in old_entries
        if entry not in retained_entries
    ]
    warning = (
        f"This was taken as a corrected version of the lexicon {name}, so "
        f"{_format_replaced_items(descriptions)}. It may be another dictionary."
    )
    return [warning] if descriptions else []


def _format_replaced_items(items: list[str]) -> str:
    verb = "counts" if len(items) == 1 else "count"
    return f"{format_truncated_list(quote_items(items), MAX_NAMED_ITEM_COUNT)} no longer {verb}"
