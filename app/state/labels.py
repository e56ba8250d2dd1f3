"""Replays label events into the declarations that constrain the draft."""

from collections.abc import Iterable, Mapping, Sequence
from functools import reduce

from app.events.log import EventLog
from app.events.scheme import LabelChange, LabelEditEvent
from app.grammar.labeling.models import LabelDeclaration, LabelKey, LabelKind
from app.grammar.scheme.identity import DRAFT_EVENT_ID, Element, ElementId, SchemeVersion
from app.grammar.scheme.models import Scheme
from app.grammar.scheme.rename_maps import SchemeRenameMap


def replay_declarations(event_log: EventLog) -> dict[LabelKey, LabelDeclaration]:
    """Return what the user has declared, in the order of each label's first change."""
    events = event_log.list_events(LabelEditEvent)
    return apply_label_changes({}, (change for event in events for change in event.changes))


def apply_label_changes(
    declarations: Mapping[LabelKey, LabelDeclaration], changes: Iterable[LabelChange]
) -> dict[LabelKey, LabelDeclaration]:
    """Return `declarations` after `changes`, without those whose fields are all empty."""
    result = dict(declarations)
    for change in changes:
        key = change.key
        empty_declaration = LabelDeclaration(label=key.label, slot=key.slot)
        result[key] = _apply_label_change(result.get(key, empty_declaration), change)
        if result[key] == empty_declaration:
            del result[key]
    return result


def _apply_label_change(declaration: LabelDeclaration, change: LabelChange) -> LabelDeclaration:
    """Only inflection has a dimension, so the later of two conflicting fields prevails."""
    fields: dict[str, str | None] = {**change.changed_fields}
    if change.kind == "":
        fields["kind"] = None
    elif change.kind not in (None, LabelKind.INFLECTION):
        fields["dimension"] = ""
    elif change.dimension and declaration.kind:
        fields["kind"] = LabelKind.INFLECTION
    return declaration.model_copy(update=fields)


def list_label_renamings(
    event_log: EventLog, event_id: int, freezing_id: int | None
) -> list[SchemeRenameMap]:
    """Return what label events have renamed in the draft since `event_id`, oldest first.

    `freezing_id` is the event after which labels no longer changed the scheme, if there is one.
    """
    label_ids = (
        event_log.get_context(freezing_id, LabelEditEvent)
        if freezing_id
        else tuple(event_log.get_events_by_id(LabelEditEvent))
    )
    seen_ids = event_log.get_context(event_id, LabelEditEvent)
    events = (event_log.get_event(LabelEditEvent, key) for key in label_ids if key not in seen_ids)
    return [event.renaming for event in events if event.renaming != SchemeRenameMap()]


def build_relabeled_draft(renamings: Sequence[SchemeRenameMap]) -> SchemeVersion:
    """Return a stand-in for the draft before `renamings`, whose names have the later draft's ids.

    A draft's names are its ids, so only the names that changed need an entry.
    """
    dimension_maps = [item for renaming in renamings for item in renaming.dimensions.items()]
    elements = [Element("class", name) for renaming in renamings for name in renaming.classes]
    values = {value for _, dimension_map in dimension_maps for value in dimension_map.values}
    for name, _ in dimension_maps:
        elements += [Element("dimension", name), *(Element("value", v, name) for v in values)]
    own_ids = {
        element: frozenset([ElementId(DRAFT_EVENT_ID, reduce(_rename_element, renamings, element))])
        for element in elements
    }
    return SchemeVersion(Scheme(), own_ids, id_groups={})


def _rename_element(element: Element, renaming: SchemeRenameMap) -> Element:
    kind, name, dimension = element
    if kind == "class":
        return Element(kind, renaming.map_class_name(name))
    if kind == "dimension":
        return Element(kind, renaming.get_dimension_map(name).name)
    dimension_map = renaming.get_dimension_map(dimension)
    return Element(kind, dimension_map.map_values([name])[0], dimension_map.name)
