"""Serializable additions to and removals from the lists of a scheme."""

from collections.abc import Iterable
from typing import Any, Literal

from pydantic import JsonValue, ValidationError

from app.errors import UserError
from app.grammar.scheme.components import FrozenModel
from app.grammar.scheme.models import Scheme


class ListEdit(FrozenModel):
    """Adds an item to one of the scheme's lists, or removes it."""

    action: Literal["add", "remove"]
    path: tuple[str, ...]
    """The keys that locate the list in the scheme's YAML."""
    item: JsonValue


def apply_list_edits(scheme: Scheme, edits: Iterable[ListEdit]) -> Scheme:
    """Return `scheme` with `edits` applied, idempotently. Raise UserError if it becomes invalid.

    >>> edit = ListEdit(action="add", path=["labels", "outer"], item="FOC")
    >>> apply_list_edits(Scheme(), [edit, edit]).labels.outer
    ('FOC',)
    """
    fields = scheme.model_dump(mode="json", exclude_defaults=True)
    for edit in edits:
        parent: dict[str, Any] = fields
        for key in edit.path[:-1]:
            parent = parent.setdefault(key, {})
        items = parent.setdefault(edit.path[-1], [])
        if edit.action == "add" and edit.item not in items:
            items.append(edit.item)
        elif edit.action == "remove" and edit.item in items:
            items.remove(edit.item)
    try:
        return Scheme.model_validate(fields)
    except ValidationError as error:
        raise UserError(
            "This answer no longer fits the scheme, which has changed since the question was "
            "asked. Make the change on the Scheme page."
        ) from error
