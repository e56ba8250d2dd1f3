"""Validates what the user says of labels, and reduces it to the fields that it changes."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple, get_args

from pydantic import TypeAdapter, ValidationError

from app.corpus.normalization import normalize_text
from app.errors import UserError
from app.events.scheme import LabelChange
from app.formats.label_table import MAX_ROW_COUNT, LabelRecord
from app.grammar.glossing.labels import Slot
from app.grammar.labeling.models import (
    STANDARD_DIMENSIONS,
    LabelDeclaration,
    LabelKey,
    LabelKind,
    normalize_atom,
)
from app.grammar.scheme.components import ValidName
from app.state.labels import apply_label_changes
from app.text_format import format_alternatives

MAX_FIELD_LENGTHS = {
    "label": 60,
    "slot": 60,
    "kind": 60,
    "dimension": 60,
    "meaning": 300,
    "same_as": 60,
}
NO_SYNONYM = "none"
"""The `same_as` that rejects a guessed synonym. It is stored as the label itself."""
SLOTS: tuple[Slot, ...] = get_args(Slot)

_KINDS_BY_NAME = {kind.replace("_", " "): kind for kind in LabelKind} | {
    "inflectional": LabelKind.INFLECTION,
    "derivational": LabelKind.DERIVATION,
    "outer material": LabelKind.OUTER,
    "inflectional class": LabelKind.INFLECTION_CLASS,
    "conjugation class": LabelKind.INFLECTION_CLASS,
    "ignore": LabelKind.IGNORED,
}
_SLOTS_BY_NAME: dict[str, Slot] = {slot: slot for slot in SLOTS}
_SLOTS_BY_NAME |= {"infix": "prefix", "stem": "root", "proclitic": "clitic", "enclitic": "clitic"}
_ATOM_PATTERN = re.compile(r"[^-–=~.:ː;,\\+$\s()\[\]{}<>→]+")
_MAX_SYNONYM_COUNT = 50
"""The search for a cycle ends after this many labels. The draft cuts a longer cycle."""
_NAME_ADAPTER = TypeAdapter(ValidName)


class CheckedChanges(NamedTuple):
    changes: list[LabelChange]
    """Each has only the fields that differ from the current declarations."""
    skipped: list[str]
    """A message for each record that was not applied."""


class _LocatedChange(NamedTuple):
    location: str
    change: LabelChange


def check_label_records(
    records: Iterable[LabelRecord], declarations: Mapping[LabelKey, LabelDeclaration]
) -> CheckedChanges:
    """Return the changes that `records` make to `declarations`. An empty field clears its value.

    Raises UserError, naming the record, if any is invalid.
    """
    skipped: list[str] = []
    changes_by_key = _index_changes(list(map(_parse_record, records)), skipped)
    new_declarations = apply_label_changes(
        declarations, (located.change for located in changes_by_key.values())
    )
    if len(new_declarations) > max(MAX_ROW_COUNT, len(declarations)):
        raise UserError(
            f"A project can have {MAX_ROW_COUNT:,} labels, and this would make "
            f"{len(new_declarations):,}. Keep only the labels that verbs have."
        )
    _validate_synonyms(changes_by_key, new_declarations)
    changes = (
        _remove_unchanged_fields(located.change, declarations.get(key))
        for key, located in changes_by_key.items()
    )
    return CheckedChanges([change for change in changes if change.changed_fields], skipped)


def split_label(label: str) -> list[str]:
    """Return the atomic labels in `label`, as the table spells them.

    >>> split_label("3sg.S"), split_label("-pst")
    (['3SG', 'S'], ['PST'])
    """
    return list(map(normalize_atom, _ATOM_PATTERN.findall(label)))


def _build_error(location: str, message: str) -> UserError:
    return UserError(f"{location}: {message}. Nothing was changed.")


def _parse_record(record: LabelRecord) -> _LocatedChange:
    location = record.location
    fields = {name: normalize_text(value) for name, value in record.fields.items()}
    for name, value in fields.items():
        if len(value) > (limit := MAX_FIELD_LENGTHS[name]):
            raise _build_error(
                location,
                f'"{name.replace("_", " ")}" has {len(value):,} characters, '
                f"and the limit is {limit}",
            )
    kind = fields.get("kind") and _parse_choice(location, "kind", fields["kind"], _KINDS_BY_NAME)
    dimension = fields.get("dimension") and _parse_dimension(location, fields["dimension"])
    if dimension and kind and kind is not LabelKind.INFLECTION:
        raise _build_error(
            location,
            f'only inflection has a dimension. Remove "{dimension}", '
            f"or change the kind from {kind.replace('_', ' ')} to inflection",
        )
    slot = fields.get("slot") and _parse_choice(location, "slot", fields["slot"], _SLOTS_BY_NAME)
    label, same_as = fields.get("label", ""), fields.get("same_as")
    parsed_fields = {
        "label": label,
        "slot": slot or None,
        "kind": kind,
        # A dimension implies a kind, so it is cleared with it.
        "dimension": "" if kind == "" and not dimension else dimension,
        "same_as": same_as and _parse_synonym(location, label, same_as),
    }
    return _LocatedChange(location, LabelChange.model_validate(fields | parsed_fields))


def _parse_choice[T: str](location: str, noun: str, text: str, choices: Mapping[str, T]) -> T:
    name = " ".join(re.split(r"[-_ ]+", text.casefold().rstrip(".")))
    if name not in choices:
        options = format_alternatives([choice.replace("_", " ") for choice in choices.values()])
        raise _build_error(location, f'"{text}" is not a {noun}. A {noun} is {options}')
    return choices[name]


def _parse_dimension(location: str, text: str) -> str:
    try:
        _NAME_ADAPTER.validate_python(text)
    except ValidationError:
        message = f'"{text}" cannot be the name of a dimension. Leave out ; and ='
        raise _build_error(location, message) from None
    # "Voice" and "voice" must not become two dimensions.
    name = text.casefold()
    return name if name in STANDARD_DIMENSIONS or text.istitle() else text


def _parse_synonym(location: str, label: str, text: str) -> str:
    if split_label(text) == split_label(label):
        raise _build_error(location, f'{label} cannot be the same as itself. Empty "same as"')
    return ".".join(split_label(label if text.casefold() == NO_SYNONYM else text))


def _index_changes(
    located_changes: Sequence[_LocatedChange], skipped: list[str]
) -> dict[LabelKey, _LocatedChange]:
    """Return one change for each reading of an atomic label, and append to `skipped`."""
    changes: dict[LabelKey, _LocatedChange] = {}
    part_changes: defaultdict[LabelKey, list[_LocatedChange]] = defaultdict(list)
    for location, change in located_changes:
        parts = split_label(change.label)
        if not change.changed_fields:
            continue
        if not parts:
            skipped.append(f"{location} has no label, and was skipped.")
        elif len(parts) == 1:
            change = change.model_copy(update={"label": parts[0]})
            _merge_change(changes, _LocatedChange(location, change), skipped)
        elif change.kind or change.dimension:
            for part in parts:
                update = {"label": part, "meaning": None, "same_as": None}
                part_change = change.model_copy(update=update)
                part_changes[part_change.key].append(_LocatedChange(location, part_change))
        else:
            skipped.append(
                f"{location}: {change.label} was skipped, since it is several labels. "
                f"List {' and '.join(parts)} separately."
            )
    for key, (first, *others) in part_changes.items():
        if key in changes and (changes[key].change.kind or changes[key].change.dimension):
            continue
        if conflict := next((other for other in others if other.change != first.change), None):
            skipped.append(
                f"{conflict.location}: {key.label} was skipped, since it is part of labels that "
                "differ in kind or dimension. Give it a row of its own."
            )
        else:
            _merge_change(changes, first, skipped)
    return changes


def _merge_change(
    changes: dict[LabelKey, _LocatedChange], new: _LocatedChange, skipped: list[str]
) -> None:
    """Add `new` to `changes`, unless it contradicts an earlier change to its label."""
    old = changes.get(new.change.key, new)
    old_fields, new_fields = old.change.changed_fields, new.change.changed_fields
    merged = old.change.model_copy(update=new_fields)
    is_consistent = not merged.dimension or merged.kind in (None, "", LabelKind.INFLECTION)
    if is_consistent and old_fields.items() <= merged.changed_fields.items():
        changes[merged.key] = old._replace(change=merged)
    else:
        skipped.append(
            f"{new.location}: {merged.label} was skipped, since it is given differently above. "
            "If it has two readings, give each its slot."
        )


def _validate_synonyms(
    changes: Mapping[LabelKey, _LocatedChange], declarations: Mapping[LabelKey, LabelDeclaration]
) -> None:
    """Raise UserError for the last of `changes` whose `same_as` leads back to its own label."""
    for key, (location, change) in reversed(list(changes.items())):
        if change.same_as == key.label:
            continue
        paths: dict[str, tuple[str, ...]] = {
            target: (target,) for target in split_label(change.same_as or "")
        }
        pending_labels = list(paths)
        for label in pending_labels:
            if label == key.label:
                cycle = ", which is the same as ".join(paths[label])
                message = f'{label} would be the same as {cycle}. Leave "same as" empty for one'
                raise _build_error(location, message)
            declaration = declarations.get(LabelKey(label, key.slot))
            declaration = declaration or declarations.get(LabelKey(label))
            for target in split_label(declaration.same_as) if declaration else ():
                if target not in paths and len(paths) < _MAX_SYNONYM_COUNT:
                    paths[target] = (*paths[label], target)
                    pending_labels.append(target)


def _remove_unchanged_fields(
    change: LabelChange, declaration: LabelDeclaration | None
) -> LabelChange:
    unchanged_names = (
        name
        for name, value in change.changed_fields.items()
        if value == (getattr(declaration, name, None) or "")
    )
    return change.model_copy(update=dict.fromkeys(unchanged_names))
