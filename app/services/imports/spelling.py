"""The letter inventory of a project's texts, and the user's letter replacements."""

from collections.abc import Mapping
from dataclasses import dataclass

from app.corpus.alphabet import LetterUsage, build_letter_inventory
from app.errors import UserError
from app.events.log import EventLog, append_event, load_event_log
from app.events.settings import LetterReplacementsEvent
from app.project import Project
from app.state.cache import project_cache
from app.state.snapshot import Snapshot

MAX_REPLACEMENT_LENGTH = 20


@dataclass(frozen=True, slots=True)
class SpellingSummary:
    letters: list[LetterUsage]
    """The letters after replacement, each counted once per distinct word that contains it."""
    replacements: Mapping[str, str]


def get_spelling_summary(snapshot: Snapshot) -> SpellingSummary:
    analysis = snapshot.analysis
    letters = project_cache.get_or_build(
        snapshot.project,
        "letter",
        analysis.fingerprint,
        lambda: build_letter_inventory(analysis.counted_corpus.word_frequencies),
    )
    return SpellingSummary(letters, _get_replacements(snapshot.event_log))


def replace_letter(project: Project, old: str, new: str | None) -> None:
    """Replace `old` with `new` in all texts, or remove the replacement if `new` is None.

    The stored sources are not modified.
    """
    if not old.strip() or max(len(old), len(new or "")) > MAX_REPLACEMENT_LENGTH:
        raise UserError(f"Give the letters to replace, {MAX_REPLACEMENT_LENGTH} at the most.")
    event_log = load_event_log(project)
    previous_pairs = _get_replacements(event_log)
    pairs = {key: value for key, value in previous_pairs.items() if key != old}
    if new is not None and new != old:
        pairs[old] = new
    if pairs != previous_pairs:
        append_event(
            project,
            LetterReplacementsEvent(pairs=pairs),
            expected_version=event_log.compute_version(LetterReplacementsEvent),
        )


def _get_replacements(event_log: EventLog) -> dict[str, str]:
    return (event_log.get_latest_event(LetterReplacementsEvent) or LetterReplacementsEvent()).pairs
