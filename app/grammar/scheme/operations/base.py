"""The base class and shared helpers of scheme operations."""

from collections.abc import Mapping
from typing import Self

from app.errors import UserError
from app.grammar.scheme.components import FrozenModel, VerbClass
from app.grammar.scheme.identity import SchemeTranslator
from app.grammar.scheme.models import Scheme
from app.grammar.scheme.rename_maps import SchemeRenameMap


class SchemeOperation(FrozenModel):
    """One change to a scheme. It is stored as data, so that it can be undone independently."""

    def apply_to_scheme(self, scheme: Scheme) -> Scheme:
        raise NotImplementedError

    def format_summary(self) -> str:
        """Return the user-facing description of the change."""
        raise NotImplementedError

    def build_rename_map(self, scheme: Scheme) -> SchemeRenameMap:
        """Return the map from the names in `scheme` to the names after this operation."""
        return SchemeRenameMap()

    def translate_names(self, translator: SchemeTranslator) -> Self:
        """Return this operation with each reference to the scheme passed through `translator`."""
        raise NotImplementedError


def get_by_name_or_raise[T](items: Mapping[str, T], name: str, kind: str) -> T:
    if name not in items:
        raise UserError(f"The scheme has no {kind} called “{name}”. Open the Scheme page again.")
    return items[name]


def upsert_item[T](
    items: Mapping[str, T], old_name: str, new_name: str, item: T, index: int | None
) -> dict[str, T]:
    """Return `items` with `old_name` replaced by `new_name: item`.

    The entry is inserted at `index`, else at the position of `old_name`, else at the end. Raise
    UserError if another entry already has `new_name`.

    >>> upsert_item({"a": 1, "b": 2}, "a", "c", 3, index=None)
    {'c': 3, 'b': 2}
    >>> upsert_item({"a": 1, "b": 2}, "b", "b", 3, index=0)
    {'b': 3, 'a': 1}
    """
    if new_name != old_name and new_name in items:
        raise UserError(f"The name “{new_name}” is taken. Choose another.")
    other_items = [(name, other) for name, other in items.items() if name != old_name]
    if index is None:
        index = list(items).index(old_name) if old_name in items else len(other_items)
    return dict([*other_items[:index], (new_name, item), *other_items[index:]])


def replace_class(scheme: Scheme, name: str, verb_class: VerbClass) -> Scheme:
    return scheme.model_copy(update={"classes": scheme.classes | {name: verb_class}})
