"""An ELAN document as a forest of tiers, in which each annotation is linked to its parent.

EAF links a child to its parent either by reference or by time alone. Annotations may be in any
order in the file: siblings are chained through PREVIOUS_ANNOTATION, or through time slots that may
have no time value.
"""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from app.formats.base import TimeSpan, parse_milliseconds
from app.formats.xml_parser import Element


class AnnotationColumns(NamedTuple):
    """A tier's annotations in reading order, as parallel lists.

    They reference no XML element, so that the document tree is freed once it is read.
    """

    values: list[str]
    ids: list[str | None]
    parent_refs: list[str | None]
    """The parent ID of each annotation. Empty for a time-aligned tier."""
    time_slots: list[tuple[str, str]]
    """The start and end slot IDs of each annotation. Empty for a reference tier."""


def _read_annotations(
    tier: Element, times_by_slot: dict[str, int], is_subdivision: bool, include_ids: bool
) -> AnnotationColumns:
    """Read the annotations of `tier` in reading order.

    IDs take a fifth of the reading time, so an association tier's are read only if `include_ids` is
    true.
    """
    parent_refs = _read_attribute_values(tier, "REF_ANNOTATION", "ANNOTATION_REF")
    tag = "REF_ANNOTATION" if parent_refs else "ALIGNABLE_ANNOTATION"
    ids = (
        _read_attribute_values(tier, tag, "ANNOTATION_ID")
        if include_ids or is_subdivision or not parent_refs
        else []
    )
    values = [value.text or "" for value in tier.iter("ANNOTATION_VALUE")]
    if len(values) != len(parent_refs or ids):
        values = [annotation.findtext("ANNOTATION_VALUE", "") for annotation in tier.iter(tag)]
    time_slots, order = [], None
    if not parent_refs:
        starts, ends = (_read_attribute_values(tier, tag, f"TIME_SLOT_REF{n}") for n in (1, 2))
        time_slots = [(start or "", end or "") for start, end in zip(starts, ends, strict=True)]
        order = _order_by_time(starts, ends, times_by_slot)
    elif is_subdivision and len(set(parent_refs)) < len(parent_refs):
        order = _order_by_previous_links(
            _read_attribute_values(tier, tag, "PREVIOUS_ANNOTATION"), ids
        )

    def reorder_column[Item](column: list[Item]) -> list[Item]:
        return [column[i] for i in order] if order and column else column

    return AnnotationColumns(
        reorder_column(values),
        reorder_column(ids),
        reorder_column(parent_refs),
        reorder_column(time_slots),
    )


def _read_attribute_values(tier: Element, tag: str, attribute: str) -> list[str | None]:
    key = attribute.encode()  # lxml would otherwise encode it once per annotation.
    return [annotation.get(key) for annotation in tier.iter(tag)]


def _order_by_previous_links(
    previous_ids: list[str | None], ids: list[str | None]
) -> list[int] | None:
    """Return the indices in PREVIOUS_ANNOTATION order, or None if that is the file order."""
    links = zip(previous_ids, [None, *ids], strict=False)
    if all(link == preceding_id for link, preceding_id in links if link):
        return None
    return _traverse_chains(
        [i for i, link in enumerate(previous_ids) if not link], previous_ids, ids
    )


def _order_by_time(
    starts: list[str | None], ends: list[str | None], times_by_slot: dict[str, int]
) -> list[int]:
    """Return the indices in time order. A chain of untimed slots follows its timed head."""
    timed_starts = sorted(
        (times_by_slot[slot], i) for i, slot in enumerate(starts) if slot in times_by_slot
    )
    untimed_starts = [None if slot in times_by_slot else slot for slot in starts]
    return _traverse_chains([i for _, i in timed_starts], untimed_starts, ends)


def _traverse_chains(
    head_indices: list[int],
    incoming_links: Sequence[str | None],
    outgoing_links: Sequence[str | None],
) -> list[int]:
    """Return the indices along the chain from each of `head_indices`, then any unreached ones.

    Item `j` follows item `i` if `outgoing_links[i] == incoming_links[j]`.
    """
    indices_by_link = {link: i for i, link in enumerate(incoming_links) if link}
    order = []
    for head_index in head_indices:
        current: int | None = head_index
        while current is not None:
            order.append(current)
            current = indices_by_link.pop(outgoing_links[current] or "", None)
    if len(order) < len(incoming_links):
        order += sorted(set(range(len(incoming_links))) - set(order))
    return order


def remove_speaker(tier_id: str, speaker: str) -> str:
    """Return `tier_id` without the speaker of `tx@AB`, `A_phrase-txt-en` or `Ana-words`."""
    name = re.sub(r"^[^_]+_(?=(interlinear|paragraph|phrase|word|morph)\b)", "", tier_id)
    name = name.partition("@")[0]
    if speaker and speaker in name:
        name = re.sub(rf"[-_ ]*(?<![^\W_]){re.escape(speaker)}(?![^\W_])", "", name)
    return name if name == tier_id else name.strip("-_ ")


class ElanTier:
    """One speaker's tier. An annotation is identified by its index in reading order."""

    def __init__(
        self,
        element: Element,
        times_by_slot: dict[str, int],
        is_subdivision: bool,
        include_ids: bool,
    ) -> None:
        self.id = element.get("TIER_ID", "")
        self.linguistic_type = element.get("LINGUISTIC_TYPE_REF", "")
        self.is_subdivision = is_subdivision
        """Whether the linguistic type allows several annotations under one parent."""
        self.parent: ElanTier | None = None
        self.children: list[ElanTier] = []
        self._participant = element.get("PARTICIPANT", "").strip()
        self._times_by_slot = times_by_slot
        annotations = _read_annotations(element, times_by_slot, is_subdivision, include_ids)
        self.values, self.annotation_ids, self._parent_refs, self._time_slots = annotations

    @cached_property
    def speaker_name(self) -> str:
        declared_speaker = self._participant or self.id.partition("@")[2]
        return declared_speaker or (self.parent.speaker_name if self.parent else "")

    @cached_property
    def field_name(self) -> str:
        return remove_speaker(self.id, self.speaker_name) or self.linguistic_type

    @cached_property
    def parent_indices(self) -> Sequence[int | None]:
        """The index of each annotation's parent in the parent tier, or None if it has none."""
        if self.parent is None:
            return [None] * len(self.values)
        if self._time_slots:
            return self._find_parents_by_time(self.parent)
        if self._parent_refs == self.parent.annotation_ids:
            return range(len(self.values))
        indices_by_id = {parent_id: i for i, parent_id in enumerate(self.parent.annotation_ids)}
        return list(map(indices_by_id.get, self._parent_refs))

    def _find_parents_by_time(self, parent: ElanTier) -> list[int | None]:
        indices_by_slot = {start_slot: i for i, (start_slot, _) in enumerate(parent._time_slots)}
        starts = [start or 0 for start, _ in parent.time_spans]
        parent_indices: list[int | None] = []
        for start_slot, end_slot in self._time_slots:
            if start_slot in indices_by_slot:
                parent_indices.append(indices_by_slot[start_slot])
            elif start_slot in self._times_by_slot:
                start_ms = self._times_by_slot[start_slot]
                midpoint = (start_ms + self._times_by_slot.get(end_slot, start_ms)) / 2
                i = bisect_right(starts, midpoint) - 1
                is_contained = i >= 0 and midpoint <= (parent.time_spans[i][1] or midpoint)
                parent_indices.append(i if is_contained else None)
            else:
                parent_indices.append(parent_indices[-1] if parent_indices else None)
        return parent_indices

    @cached_property
    def time_spans(self) -> list[TimeSpan]:
        """The time span of each annotation. A missing time is inherited from the parent."""
        parent_spans = self.parent.time_spans if self.parent else []
        inherited_spans = [
            (None, None) if i is None else parent_spans[i] for i in self.parent_indices
        ]
        slot_span_pairs = zip(self._time_slots, inherited_spans, strict=False)
        get_time = self._times_by_slot.get
        return [
            (get_time(start_slot, start), get_time(end_slot, end))
            for (start_slot, end_slot), (start, end) in slot_span_pairs
        ] or inherited_spans

    def iter_subtree(self) -> Iterator[ElanTier]:
        """Yield this tier and its descendants in breadth-first order."""
        queue = [self]
        for tier in queue:
            queue += tier.children
            yield tier

    def get_path_to_root(self) -> list[ElanTier]:
        """Return this tier and its ancestors, nearest first."""
        return [self, *self.parent.get_path_to_root()] if self.parent else [self]

    def set_parent(self, parent: ElanTier) -> None:
        """Attach this tier to `parent`, unless that would create a cycle."""
        if self not in parent.get_path_to_root():
            self.parent = parent
            parent.children.append(self)

    def group_items[Item](self, items: Iterable[Item], by: ElanTier) -> list[tuple[Item, ...]]:
        """Group `items`, one per annotation of this tier, by the annotations of the tier `by`.

        Both tiers must be in the same tree.
        """
        common_ancestor = next(
            tier for tier in by.get_path_to_root() if tier in self.get_path_to_root()
        )
        groups: list[list[Item]] = [[] for _ in common_ancestor.values]
        ancestor_indices = self._get_ancestor_indices(common_ancestor)
        for ancestor_index, item in zip(ancestor_indices, items, strict=True):
            if ancestor_index is not None:
                groups[ancestor_index].append(item)
        return [
            () if ancestor_index is None else tuple(groups[ancestor_index])
            for ancestor_index in by._get_ancestor_indices(common_ancestor)
        ]

    def get_aligned_values(
        self, other: ElanTier, join: Callable[[Iterable[str]], str]
    ) -> list[str]:
        """Return this tier's values for each annotation of `other`, combined with `join`."""
        if other is self or (
            other is self.parent and self.parent_indices == range(len(other.values))
        ):
            return self.values
        groups = self.group_items(self.values, by=other)
        return [values[0] if len(values) == 1 else join(values) for values in groups]

    def _get_ancestor_indices(self, ancestor: ElanTier) -> Sequence[int | None]:
        """Return the index in the tier `ancestor` that each annotation descends from, or None."""
        if self is ancestor or self.parent is None:
            return range(len(self.values))
        if self.parent is ancestor:
            return self.parent_indices
        ancestor_indices = self.parent._get_ancestor_indices(ancestor)
        return [None if i is None else ancestor_indices[i] for i in self.parent_indices]


def read_tiers(root: Element, *, all_ids: bool = False) -> list[ElanTier]:
    """Return the root tiers of a document. Times are offset by TIME_ORIGIN to match the recording.

    A leaf tier may have no `annotation_ids`, unless `all_ids` is true.
    """
    media = root.findall("HEADER/MEDIA_DESCRIPTOR")
    audio_first = sorted(
        media, key=lambda medium: not medium.get("MIME_TYPE", "").startswith("audio")
    )
    time_origin_ms = parse_milliseconds(audio_first[0].get("TIME_ORIGIN")) if media else 0
    times_by_slot = {
        slot.get("TIME_SLOT_ID", ""): time + (time_origin_ms or 0)
        for order in root.iterchildren("TIME_ORDER")
        for slot in order.iterchildren("TIME_SLOT")
        if (time := parse_milliseconds(slot.get("TIME_VALUE"))) is not None
    }
    association_types = {
        linguistic_type.get("LINGUISTIC_TYPE_ID")
        for linguistic_type in root.iterchildren("LINGUISTIC_TYPE")
        if linguistic_type.get("CONSTRAINTS") == "Symbolic_Association"
    }
    elements = {element.get("TIER_ID"): element for element in root.iterchildren("TIER")}
    parent_ids = {tier_id: element.get("PARENT_REF") for tier_id, element in elements.items()}
    tiers = {
        tier_id: ElanTier(
            element,
            times_by_slot,
            is_subdivision=element.get("LINGUISTIC_TYPE_REF") not in association_types,
            include_ids=all_ids or tier_id in parent_ids.values(),
        )
        for tier_id, element in elements.items()
    }
    for tier_id, parent_id in parent_ids.items():
        if parent_id and parent_id in tiers:
            tiers[tier_id].set_parent(tiers[parent_id])
    return [tier for tier in tiers.values() if tier.parent is None]
