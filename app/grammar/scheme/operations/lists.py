"""Operations on the lists of a scheme: exclusions, joins, rules and labels."""

from collections.abc import Mapping, Sequence
from typing import Literal, Self

from pydantic import Field, TypeAdapter
from pydantic_core import to_jsonable_python

from app.errors import UserError
from app.grammar.scheme.components import FrozenModel, PartialParadigm, Region, ValueJoin, ValueRule
from app.grammar.scheme.descriptions import SchemeItem, describe_item
from app.grammar.scheme.identity import SchemeTranslator
from app.grammar.scheme.list_edits import ListEdit, apply_list_edits
from app.grammar.scheme.models import Scheme
from app.grammar.scheme.operations.base import SchemeOperation

_REGION_ADAPTER: TypeAdapter[Region] = TypeAdapter(Region)
_LIST_DESCRIPTIONS = {
    "exclude": "the exclusions",
    "doubtful": "the doubtful cells",
    "joins": "the joins",
    "parts": "the smaller parts",
    "lexemes": "the verbs",
    "rules": "the rules",
    "set_aside": "the rules",
}


class EditListsOperation(SchemeOperation):
    action: Literal["edit_lists"] = "edit_lists"
    edits: tuple[ListEdit, ...] = Field(min_length=1)
    note: str

    def apply_to_scheme(self, scheme: Scheme) -> Scheme:
        for list_edit in self.edits:
            node: object = scheme
            for key in list_edit.path:
                node = dict(node).get(key) if isinstance(node, FrozenModel | dict) else None
            if not isinstance(node, tuple):
                raise UserError(f"The scheme has no list at {' > '.join(list_edit.path)}.")
        return apply_list_edits(scheme, self.edits)

    def translate_names(self, translator: SchemeTranslator) -> Self:
        edits = tuple(translate_list_edit(edit, translator) for edit in self.edits)
        return self.model_copy(update={"edits": edits})

    def format_summary(self) -> str:
        return self.note


def build_list_edit(
    action: Literal["add", "remove"], path: tuple[str, ...], item: SchemeItem
) -> ListEdit:
    serialized_item = (
        item.model_dump(exclude_defaults=True) if isinstance(item, FrozenModel) else item
    )
    return ListEdit(action=action, path=path, item=to_jsonable_python(serialized_item))


def translate_list_edit(edit: ListEdit, translator: SchemeTranslator) -> ListEdit:
    """Return `edit` with the names in its path and its item passed through `translator`."""
    item: SchemeItem
    match edit.path:
        case ("classes", _, "exclude" | "doubtful"):
            item = translator.map_exact_region(_REGION_ADAPTER.validate_python(edit.item))
        case ("classes", _, "joins"):
            join = ValueJoin.model_validate(edit.item)
            ((dimension, values),) = translator.map_region({join.dimension: join.values}).items()
            when = translator.map_region(join.when)
            item = ValueJoin(dimension=dimension, values=values, name=join.name, when=when)
        case ("classes", _, "parts"):
            part = PartialParadigm.model_validate(edit.item)
            item = PartialParadigm(
                when=translator.map_exact_region(part.when),
                crossed_with=tuple(map(translator.map_dimension, part.crossed_with)),
            )
        case ("rules",):
            rule = ValueRule.model_validate(edit.item)
            item = rule.model_copy(update={"gives": translator.map_assignments(rule.gives)})
        case ("classes", _, "dimensions"):
            item = translator.map_dimension(str(edit.item))
        case ("classes", _, "values", dimension) | ("dimensions", dimension, "values"):
            item = translator.map_value(dimension, str(edit.item))
        case _:
            return edit.model_copy(update={"path": _translate_path(edit.path, translator)})
    return build_list_edit(edit.action, _translate_path(edit.path, translator), item)


def _translate_path(path: tuple[str, ...], translator: SchemeTranslator) -> tuple[str, ...]:
    match path:
        case ("classes", name, "values", dimension):
            dimension = translator.map_dimension(dimension)
            return "classes", translator.map_class(name), "values", dimension
        case ("classes", name, *keys):
            return "classes", translator.map_class(name), *keys
        case ("dimensions", name, *keys):
            return "dimensions", translator.map_dimension(name), *keys
    return path


def build_add_operation(path: tuple[str, ...], item: SchemeItem) -> EditListsOperation:
    """Build the operation that appends `item` to the list at `path`.

    >>> build_add_operation(("classes", "middle", "exclude"), {"tam": ("IMP",)}).format_summary()
    'Added to the exclusions of middle: tam IMP'
    """
    note = f"Added to {_describe_list(path)}: {describe_item(item)}"
    return EditListsOperation(edits=(build_list_edit("add", path, item),), note=note)


def build_remove_operation(path: tuple[str, ...], item: SchemeItem) -> EditListsOperation:
    note = f"Removed from {_describe_list(path)}: {describe_item(item)}"
    return EditListsOperation(edits=(build_list_edit("remove", path, item),), note=note)


def build_exclude_doubtful_operation(verb_class: str, region: SchemeItem) -> EditListsOperation:
    """Build the operation that moves `region` from `doubtful` to `exclude` in `verb_class`."""
    add_exclusion = build_add_operation(("classes", verb_class, "exclude"), region)
    remove_doubtful = build_list_edit("remove", ("classes", verb_class, "doubtful"), region)
    return EditListsOperation(
        edits=(remove_doubtful, *add_exclusion.edits), note=add_exclusion.note
    )


def build_word_filter_operation(
    scheme: Scheme, lists: Mapping[str, Sequence[str]]
) -> EditListsOperation:
    """Build the operation that sets the named lists of `scheme.words` to the labels in `lists`.

    Raise UserError if it would change nothing.
    """
    edits = []
    for name, new_labels in lists.items():
        old_labels = getattr(scheme.words, name)
        edits += [
            build_list_edit("remove", ("words", name), label)
            for label in old_labels
            if label not in new_labels
        ]
        edits += [
            build_list_edit("add", ("words", name), label)
            for label in new_labels
            if label not in old_labels
        ]
    if not edits:
        raise UserError("That is how the scheme stands already.")
    descriptions = [
        f"{list_edit.item} {'is' if list_edit.action == 'add' else 'is no longer'} "
        "a sign of a word with a paradigm"
        for list_edit in edits
    ]
    return EditListsOperation(edits=tuple(edits), note="; ".join(descriptions))


def _describe_list(path: tuple[str, ...]) -> str:
    return _LIST_DESCRIPTIONS[path[-1]] + (f" of {path[1]}" if path[0] == "classes" else "")
