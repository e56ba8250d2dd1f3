"""Replays scheme events into versions of the scheme, whose elements have persistent ids."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from functools import cache, cached_property
from typing import NamedTuple

from pydantic import ValidationError

from app.errors import UserError
from app.events.log import EventLog
from app.events.scheme import SchemeChangeEvent
from app.grammar.scheme.identity import SchemeTranslator, SchemeVersion
from app.grammar.scheme.models import Scheme
from app.grammar.scheme.operations.registry import apply_scheme_operation, reduce_operation
from app.grammar.scheme.rename_maps import SchemeRenameMap
from app.state.labels import build_relabeled_draft, list_label_renamings

_PAST_DRAFT = SchemeVersion.from_draft(Scheme())
"""Stands for a draft that was never stored. A draft's names are its ids, so it needs no content."""


class ReplayResult(NamedTuple):
    version: SchemeVersion
    orphaned_ids: tuple[int, ...] = ()
    """The operations that could not be applied, since what they need is missing."""


class SchemeHistory:
    """The current scheme, and the scheme as any event in `event_log` saw it."""

    def __init__(self, event_log: EventLog, get_draft: Callable[[], Scheme]) -> None:
        self.event_log = event_log
        """It may be replaced by a later log that has the same active scheme events."""
        self.events_by_id: Mapping[int, SchemeChangeEvent] = event_log.get_events_by_id(
            SchemeChangeEvent
        )
        """The active events, oldest first."""
        self._get_draft = get_draft
        self._results: defaultdict[int | None, dict[tuple[int, ...], ReplayResult]] = defaultdict(
            dict
        )
        """By the event that froze the draft, if any, and then by the events that were replayed."""
        self._get_translator = cache(self._build_translator)

    @property
    def base_event_id(self) -> int | None:
        """The id of the newest active event that replaces the scheme and all earlier changes."""
        return max(filter(self._replaces_scheme, self.events_by_id), default=None)

    @property
    def is_drafted(self) -> bool:
        """Whether the scheme still follows the texts."""
        return not (self.base_event_id or self._find_freezing_event(tuple(self.events_by_id)))

    @property
    def base_scheme(self) -> Scheme:
        """The scheme to which the active operations are applied."""
        event_ids = self._drop_replaced_events(tuple(self.events_by_id))
        return self._build_base_version(event_ids).scheme if event_ids else self._get_draft()

    @property
    def is_based_on_draft(self) -> bool:
        """Whether `base_scheme` is a draft, of now or of earlier."""
        event_ids = self._drop_replaced_events(tuple(self.events_by_id))
        base_id = self._find_redrafting_event(event_ids) or self.base_event_id
        return base_id is None or self._get_event(base_id).has_draft

    @cached_property
    def current(self) -> ReplayResult:
        event_ids = tuple(self.events_by_id)
        if not event_ids:
            return ReplayResult(SchemeVersion.from_draft(self._get_draft()))
        result = self._replay_events(event_ids)
        try:
            _ = result.version.scheme.cell_spaces
        except UserError:
            # Undoing an exclusion can leave a class with too many cells for any page to open.
            event_ids = self._drop_replaced_events(event_ids)
            operation_ids = (key for key in event_ids if self.events_by_id[key].amendment)
            return ReplayResult(self._build_base_version(event_ids), tuple(operation_ids))
        return result

    def get_translator(self, event_id: int) -> SchemeTranslator | None:
        """Return the translator for the names in `event_id`, or None if they are current."""
        context = self.event_log.get_context(event_id, SchemeChangeEvent)
        if not context:
            freezing_id = None if self.is_drafted else min(self.events_by_id)
            if renamings := list_label_renamings(self.event_log, event_id, freezing_id):
                return SchemeTranslator(build_relabeled_draft(renamings), self.current.version)
        return None if context == tuple(self.events_by_id) else self._get_translator(context)

    def _build_translator(self, context: tuple[int, ...]) -> SchemeTranslator:
        return SchemeTranslator(self._get_version(context), self.current.version)

    def _get_version(self, event_ids: tuple[int, ...]) -> SchemeVersion:
        return self._replay_events(event_ids).version if event_ids else _PAST_DRAFT

    def _replay_events(self, event_ids: tuple[int, ...]) -> ReplayResult:
        """Replay the non-empty `event_ids`, starting from their longest prefix that is cached."""
        event_ids = self._drop_replaced_events(event_ids)
        redrafting_id = self._find_redrafting_event(event_ids)
        results = self._results[redrafting_id or self._find_freezing_event(event_ids)]
        count = len(event_ids)
        while count and event_ids[:count] not in results:
            count -= 1
        result = results.get(event_ids[:count]) or ReplayResult(self._build_base_version(event_ids))
        for index in range(count, len(event_ids)):
            try:
                # An event that precedes a new draft saw another, whatever was applied before it.
                is_redrafted = event_ids[index] < (redrafting_id or 0)
                previous_ids = None if is_redrafted else event_ids[:index]
                version = self._apply_event(result.version, event_ids[index], previous_ids)
                result = result._replace(version=version)
            except UserError, ValidationError:
                result = result._replace(orphaned_ids=(*result.orphaned_ids, event_ids[index]))
            results[event_ids[: index + 1]] = result
        return result

    def _apply_event(
        self, version: SchemeVersion, event_id: int, previous_ids: tuple[int, ...] | None
    ) -> SchemeVersion:
        """Apply the operation of `event_id` to `version`, which `previous_ids` have produced."""
        event = self._get_event(event_id)
        operation = event.amendment
        if operation is None:
            return version
        context = self._drop_replaced_events(self._get_context(event_id))
        if self._replaces_scheme(event_id):
            context = ()
        if context != previous_ids:
            source = (
                self._get_version(context) if context else self._build_base_version((event_id,))
            )
            translator = SchemeTranslator(source, version)
            operation = reduce_operation(source.scheme, operation).translate_names(translator)
        scheme = apply_scheme_operation(version.scheme, operation)
        return version.derive_version(scheme, operation.build_rename_map(version.scheme), event_id)

    def _build_base_version(self, event_ids: tuple[int, ...]) -> SchemeVersion:
        """Return the version to which the operations of `event_ids` are applied."""
        if redrafting_id := self._find_redrafting_event(event_ids):
            event = self._get_event(redrafting_id)
            context = self._drop_replaced_events(self._get_context(redrafting_id))
            old_version = self._build_base_version(context) if context else _PAST_DRAFT
            draft = event.scheme or self._get_draft()
            return old_version.derive_version(draft, event.renaming, redrafting_id)
        event = self._get_event(event_ids[0])
        if event.scheme is None or event.freezes_draft:
            freezing_id = self._find_freezing_event(event_ids)
            frozen_draft = self._get_event(freezing_id).scheme if freezing_id else None
            return SchemeVersion.from_draft(frozen_draft or self._get_draft())
        rename_map = SchemeRenameMap() if event.amendment else event.renaming
        previous_version = self._get_version(self._get_context(event_ids[0]))
        return previous_version.derive_version(event.scheme, rename_map, event_ids[0])

    def _find_freezing_event(self, event_ids: tuple[int, ...]) -> int | None:
        """Return the event that stores the draft beneath `event_ids`, if there is one.

        It may be undone: without it, the first remaining change would have frozen that draft.
        """
        earlier_ids = event_ids
        while earlier_ids and not self._get_event(earlier_ids[0]).scheme:
            earlier_ids = self._drop_replaced_events(self._get_context(earlier_ids[0]))
        candidates = (*earlier_ids[:1], *event_ids)
        return next((key for key in candidates if self._get_event(key).freezes_draft), None)

    def _find_redrafting_event(self, event_ids: tuple[int, ...]) -> int | None:
        """Return the newest of `event_ids` that puts a new draft beneath the others."""
        return max((key for key in event_ids if self._get_event(key).replaces_draft), default=None)

    def _drop_replaced_events(self, event_ids: tuple[int, ...]) -> tuple[int, ...]:
        base_event_id = next(filter(self._replaces_scheme, reversed(event_ids)), None)
        return event_ids[event_ids.index(base_event_id) :] if base_event_id else event_ids

    def _replaces_scheme(self, event_id: int) -> bool:
        event = self._get_event(event_id)
        return event.scheme is not None and not event.freezes_draft

    def _get_context(self, event_id: int) -> tuple[int, ...]:
        return self.event_log.get_context(event_id, SchemeChangeEvent)

    def _get_event(self, event_id: int) -> SchemeChangeEvent:
        return self.event_log.get_event(SchemeChangeEvent, event_id)
