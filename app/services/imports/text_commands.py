"""Changes the use and the order of a project's texts."""

from collections.abc import Iterable

from app.events.log import append_event, load_event_log
from app.events.texts import TextMoveEvent, TextUse, TextUseEvent
from app.project import Project
from app.services.imports.copy_successors import build_successor_events
from app.state.imported_corpus import get_imported_corpus


def set_text_use(project: Project, keys: Iterable[str], use: TextUse) -> None:
    """Set the use of the texts `keys`, appending an event for each one whose use differs.

    While a counted text is deleted, the copies that were left out for its sake count instead.
    """
    imported_corpus = get_imported_corpus(project)
    uses = imported_corpus.get_text_uses(load_event_log(project))
    for key in keys:
        imported_corpus.get_text(key)  # Raises NotFoundError for an unknown key.
        if uses[key] is use:
            continue
        if use is TextUse.DELETED:
            for event in build_successor_events(imported_corpus, load_event_log(project), key):
                append_event(project, event)
        append_event(project, TextUseEvent(text=key, use=use))


def move_text(project: Project, key: str, position: int) -> None:
    """Move the text `key` to the 1-based `position` among the texts that are not deleted."""
    imported_corpus = get_imported_corpus(project)
    imported_corpus.get_text(key)  # Raises NotFoundError for an unknown key.
    uses = imported_corpus.get_text_uses(load_event_log(project))
    other_keys = [
        other_key
        for other_key, use in uses.items()
        if other_key != key and use is not TextUse.DELETED
    ]
    next_key = (
        other_keys[max(position, 1) - 1] if position <= len(other_keys) and other_keys else None
    )
    append_event(project, TextMoveEvent(text=key, before=next_key))
