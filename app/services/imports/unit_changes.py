"""Summarizes the difference between two versions of a text, for the import report."""

from collections import Counter, deque
from collections.abc import Sequence

from app.corpus.models import Unit


def describe_unit_changes(old_units: Sequence[Unit], new_units: Sequence[Unit]) -> str:
    """Count the changed, added and removed units in one pass, since difflib takes quadratic time.

    >>> one, two, three = (Unit((), line) for line in ("Mo.", "Kin.", "Ra."))
    >>> describe_unit_changes([one, two], [one, three, three])
    'units: 1 changed, 1 added'
    """
    old_queue, new_queue = (
        deque((unit.words, unit.transcription, unit.translation) for unit in units)
        for units in (old_units, new_units)
    )
    old_counts, new_counts = Counter(old_queue), Counter(new_queue)
    old_surplus, new_surplus = old_counts - new_counts, new_counts - old_counts
    counts = Counter(changed=0, added=0, removed=0)
    is_reordered = False
    while old_queue and new_queue:
        is_equal = old_queue[0] == new_queue[0]
        is_removed = not is_equal and old_surplus[old_queue[0]] > 0
        is_added = not is_equal and new_surplus[new_queue[0]] > 0
        if is_removed:
            old_surplus[old_queue.popleft()] -= 1
        if is_added:
            new_surplus[new_queue.popleft()] -= 1
        if is_removed or is_added:
            counts[
                "changed" if is_removed and is_added else "added" if is_added else "removed"
            ] += 1
        else:
            is_reordered |= not is_equal
            old_queue.popleft()
            new_queue.popleft()
    counts.update(added=len(new_queue), removed=len(old_queue))
    parts = [f"{count} {change_type}" for change_type, count in counts.items() if count]
    parts += ["some in another order"] if is_reordered else []
    return f"units: {', '.join(parts)}" if parts else "the same words and translations"
