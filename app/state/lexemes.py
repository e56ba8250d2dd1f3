"""Replays the events that edit lexemes and exclude words."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import cache, lru_cache, partial

from app.corpus.models import Word
from app.events.lexemes import LexemeEditEvent, WordExclusionEvent
from app.events.log import EventLog
from app.grammar.analysis.models import Placement, PlacementStatus, ReasonKind, VerbAnalysis
from app.grammar.codes import format_code
from app.grammar.lexicon.identity import (
    LexemeId,
    LexemeMove,
    LexemeReference,
    LexiconVersion,
    RootIndex,
)
from app.grammar.lexicon.operations import (
    AnyLexemeOperation,
    GlossAndStem,
    MergeLexemeOperation,
    RenameLexemeOperation,
    SplitLexemeOperation,
    UpdateLexemeOperation,
)
from app.state.corrected_roots import CorrectedRoots

type _EventResult = tuple[LexiconVersion, list[AnyLexemeOperation]]
"""The version after an event, and the operations that carry it out. They are empty if it fails."""


class LexemeHistory:
    """The current names of lexemes, and their names as any event in `event_log` saw them."""

    def __init__(self, event_log: EventLog, root_index: RootIndex) -> None:
        self.event_log = event_log
        """It may be replaced by a later log that has the same active lexeme events."""
        self.root_index = root_index
        self._active_ids = tuple(event_log.get_events_by_id(LexemeEditEvent))
        self._versions: dict[tuple[int, ...], LexiconVersion] = {(): LexiconVersion()}
        self._find_operand = cache(self._resolve_operand)
        self._get_corrected_roots = lru_cache(1)(partial(CorrectedRoots, root_index=root_index))

    def iter_operations(self) -> Iterator[tuple[int, AnyLexemeOperation | None]]:
        """Yield each active operation, with the names that the earlier ones have given its lexemes.

        It is None if its lexeme is missing, or if the name that it gives is taken. An event can
        have two operations.
        """
        for index, event_id in enumerate(self._active_ids):
            version = self._get_version(self._active_ids[:index])
            _, operations = self._apply_event(version, event_id)
            yield from ((event_id, operation) for operation in operations)
            if not operations:
                yield event_id, None

    def resolve_name(
        self, reference: LexemeReference, event_id: int | None, until_id: int | None = None
    ) -> str | None:
        """Return the name of the lexeme that now has the root of `reference`, or None.

        `reference` is from the event `event_id`, or from the unedited analysis if that is None.
        With `until_id`, only the operations before that event are applied.
        """
        context = () if event_id is None else self._get_context(event_id)
        lexeme_id = self._find_id(reference, context)
        version = self._get_version(
            tuple(key for key in self._active_ids if until_id is None or key < until_id)
        )
        while isinstance(lexeme_id, int) and version.get_name(lexeme_id) is None:
            # The split does not apply, so its words are with the lexeme that has their root.
            if owner := self._find_split_root_owner(version, lexeme_id, reference):
                return version.get_name(owner)
            lexeme_id = self._find_split_source(lexeme_id)
        if lexeme_id is None:
            return None
        stems, own_roots = self._list_stems(reference), self._list_own_roots(lexeme_id, reference)

        def is_own_root(root: GlossAndStem) -> bool:
            return root in own_roots if own_roots else root[1] in stems

        # A split that `reference` has seen did not take its root.
        seen_splits = {move.target for move in self._get_version(context).moves} & set(context)
        moves = tuple(
            move for move in version.moves if not (move.roots and move.target in seen_splits)
        )
        return version.get_name(replace(version, moves=moves).follow_moves(lexeme_id, is_own_root))

    def _find_id(self, reference: LexemeReference, context: tuple[int, ...]) -> LexemeId | None:
        version = self._get_version(context)
        if (named_id := version.find_named_id(reference.name)) is not None:
            return named_id
        key = self.root_index.find_lexeme(reference, version)
        old_root = reference.root
        is_unchanged = key and old_root in self.root_index.get_roots(key)
        if old_root and not is_unchanged and (root := self._resolve_root(old_root)) != old_root:
            name = reference.name.replace(old_root[0], root[0], 1)
            reference = LexemeReference(name=name, root=root)
            key = self.root_index.find_lexeme(reference, version)
        if key is None:
            return None
        own_roots = self._list_own_roots(key, reference)
        if old_root and not own_roots and self._is_name_given(reference.name, context):
            return None  # The event that gave the name does not apply, and `key` is a homonym.
        return version.follow_moves(key, own_roots.__contains__)

    def _is_name_given(self, name: str, event_ids: Iterable[int]) -> bool:
        """Return whether one of `event_ids` gave `name` while no lexeme had it."""
        return any(
            event.edit.lexeme_names.get("name") == name and name not in event.roots
            for event in map(self._get_event, event_ids)
        )

    def _list_own_roots(self, key: LexemeId, reference: LexemeReference) -> set[GlossAndStem]:
        """Return the roots of the unedited lexeme `key` that have the stem of `reference`."""
        stems = self._list_stems(reference)
        return {root for root in self.root_index.get_roots(key) if root[1] in stems}

    def _list_stems(self, reference: LexemeReference) -> tuple[str, ...]:
        return self.root_index.list_spellings(reference.root[1]) if reference.root else ()

    def _resolve_root(self, root: GlossAndStem) -> GlossAndStem:
        return self._get_corrected_roots(self.event_log).resolve_root(root)

    def _resolve_operand(self, event_id: int, name: str) -> LexemeId | None:
        reference = LexemeReference(name=name, root=self._get_event(event_id).roots.get(name))
        return self._find_id(reference, self._get_context(event_id))

    def _find_split_source(self, event_id: int) -> LexemeId | None:
        return self._find_operand(event_id, self._get_event(event_id).edit.lexeme)

    def _find_split_root_owner(
        self, version: LexiconVersion, event_id: int, reference: LexemeReference
    ) -> LexemeId | None:
        """Return the lexeme of a root of the split `event_id`, preferring that of `reference`."""
        operation = self._get_event(event_id).edit
        roots = operation.roots if isinstance(operation, SplitLexemeOperation) else ()
        stem = reference.root[1] if reference.root else ""
        roots = tuple(map(self._resolve_root, sorted(roots, key=lambda root: root[1] != stem)))
        return next(iter(self._list_root_owners(version, roots)), None)

    def _list_root_owners(
        self, version: LexiconVersion, roots: Iterable[GlossAndStem]
    ) -> list[LexemeId]:
        placements = self.root_index.analysis.placements
        return [
            version.follow_moves(key, root.__eq__)
            for root in roots
            for key in sorted(
                {placements[word].lexeme for word in self.root_index.words_by_root.get(root, ())}
            )
        ]

    def _get_version(self, event_ids: tuple[int, ...]) -> LexiconVersion:
        count = len(event_ids)
        while event_ids[:count] not in self._versions:
            count -= 1
        version = self._versions[event_ids[:count]]
        for index in range(count, len(event_ids)):
            version = self._apply_event(version, event_ids[index])[0]
            self._versions[event_ids[: index + 1]] = version
        return version

    def _apply_event(self, version: LexiconVersion, event_id: int) -> _EventResult:
        event = self._get_event(event_id)
        source = self._find_operand(event_id, event.edit.lexeme)
        if source is None or (source_name := version.get_name(source)) is None:
            return version, []
        source = version.follow_moves(source)
        operation = event.edit.model_copy(update={"lexeme": source_name})
        stems = self.root_index.get_stems(source) | version.added_stems.get(source, frozenset())
        match operation:
            case UpdateLexemeOperation(stems=new_stems) if new_stems:
                return version.with_stems(source, new_stems), [operation]
            case MergeLexemeOperation(into=name):
                field, roots, has_target = "into", None, True
            case SplitLexemeOperation(name=name, roots=roots):
                roots = tuple(map(self._resolve_root, roots))
                owners = self._list_root_owners(version, roots)
                if owners and source not in owners:
                    return version, []
                operation = operation.model_copy(update={"roots": roots})
                field, has_target, stems = "name", name in event.roots, {stem for _, stem in roots}
            case RenameLexemeOperation(name=name):
                field, roots, has_target = "name", None, False
            case _:
                return version, [operation]
        target = self._find_operand(event_id, name) if has_target else None
        if target is not None and (target_name := version.get_name(target)):
            target = version.follow_moves(target)
            version = version.with_move(LexemeMove(source, target, roots)).with_stems(target, stems)
            return version, [operation.model_copy(update={field: target_name})]
        if name == source_name and roots is None:
            return version.with_name(source, name), [operation]
        is_merge_into_undone_split = roots is None and isinstance(target, int)
        if (
            is_merge_into_undone_split
            or name == source_name
            or self._is_name_taken(version, event_id, name)
        ):
            return version, []
        target = source if roots is None else event_id
        version, operations = self._vacate_name(version, name, target, stems)
        version = version.with_move(LexemeMove(source, target, roots)).with_stems(target, stems)
        return version.with_name(target, name), [*operations, operation]

    def _is_name_taken(self, version: LexiconVersion, event_id: int, name: str) -> bool:
        """Return whether `name`, which `event_id` gives, is in use because of an undo or a redo.

        It is also taken if a homonym has replaced the lexeme that the event meant to merge with.
        """
        if version.find_named_id(name) is not None:
            return True
        if not self.root_index.get_roots(name) or version.get_name(name) != name:
            return False
        was_vacant = self._get_version(self._get_context(event_id)).get_name(name) != name
        return was_vacant or name in self._get_event(event_id).roots

    def _vacate_name(
        self, version: LexiconVersion, name: str, new_owner: LexemeId, stems: set[str]
    ) -> _EventResult:
        """Free `name` for `new_owner`, which has `stems`, if later texts use it as a gloss.

        With one of `stems`, that is the same verb. With another stem, it is a homonym.
        """
        if name not in self.root_index.analysis.lexemes or version.get_name(name) != name:
            return version, []
        other_stems = self.root_index.get_stems(name)
        if not other_stems or other_stems & stems:
            return version.with_move(LexemeMove(name, new_owner)), []
        homonym_name = f"{name} ({self.root_index.analysis.lexemes[name].stems[0]})"
        rename = RenameLexemeOperation.model_construct(lexeme=name, name=homonym_name)
        return version.with_name(name, homonym_name), [rename]

    def _get_context(self, event_id: int) -> tuple[int, ...]:
        return self.event_log.get_context(event_id, LexemeEditEvent)

    def _get_event(self, event_id: int) -> LexemeEditEvent:
        return self.event_log.get_event(LexemeEditEvent, event_id)


def apply_word_exclusions(
    verb_analysis: VerbAnalysis,
    exclusions: Iterable[WordExclusionEvent],
    respell_word: Callable[[Word], Word],
) -> VerbAnalysis:
    """Set aside or remove the placements of the words in `exclusions`.

    Words also match after `respell_word`, since a letter replacement may be newer than an
    exclusion.
    """
    are_verbs = {
        variant: exclusion.are_verbs
        for exclusion in exclusions
        for word in exclusion.words
        for variant in (word, respell_word(word))
    }
    placements = dict(verb_analysis.placements)
    for word in are_verbs.keys() & placements.keys():
        placement = placements.pop(word)
        if are_verbs[word]:
            retained_fields = placement.form, placement.lexeme, placement.stem
            code = format_code(ReasonKind.SET_ASIDE_BY_USER)
            placements[word] = Placement(
                PlacementStatus.SET_ASIDE, *retained_fields, reason_code=code
            )
    remaining_lexemes = {placement.lexeme for placement in placements.values()}
    lexemes = {
        name: lexeme for name, lexeme in verb_analysis.lexemes.items() if name in remaining_lexemes
    }
    return replace(verb_analysis, placements=placements, lexemes=lexemes)
