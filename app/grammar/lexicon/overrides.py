"""Application of the user's lexeme operations and of dictionary defaults to an analysis."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from typing import NamedTuple

from app.corpus.models import LexiconEntry, Word
from app.grammar.analysis.analyzer import analyze_words
from app.grammar.analysis.models import Placement, PlacementStatus, ReasonKind, VerbAnalysis
from app.grammar.codes import format_code
from app.grammar.lexicon.dictionary import (
    apply_dictionary_entry,
    find_dictionary_entries,
    infer_entry_classes,
)
from app.grammar.lexicon.membership import LexemeMembership
from app.grammar.lexicon.operations import (
    AnyLexemeOperation,
    MarkImpossibleOperation,
    MergeLexemeOperation,
    RenameLexemeOperation,
    SplitLexemeOperation,
    UpdateLexemeOperation,
)
from app.grammar.scheme.cells import Cell, find_cells_within
from app.grammar.scheme.models import Scheme


class WordAssignment(NamedTuple):
    """A manually placed word, and the name of its lexeme."""

    word: Word
    lexeme: str


class LexiconOverlay:
    """Applies `overrides` to `membership` in key order, each to the result of the previous ones.

    An override is None if its references could not be resolved.
    """

    def __init__(
        self,
        membership: LexemeMembership,
        scheme: Scheme,
        overrides: Iterable[tuple[int, AnyLexemeOperation | WordAssignment | None]],
        entries: Iterable[LexiconEntry],
    ) -> None:
        self.membership, self._scheme = membership, scheme
        self._placements, self._lexemes = membership.placements, membership.lexemes
        self.current_names: dict[str, str] = {}
        """The current name of each lexeme that was merged or renamed."""
        self.manual_classes: dict[str, tuple[str, ...]] = {}
        """The classes that the user chose, by lexeme."""
        self._manual_fields: defaultdict[str, set[str]] = defaultdict(set)
        """By lexeme, the attributes that the user set, which a dictionary does not change."""
        self.exclusions: dict[int, MarkImpossibleOperation] = {}
        self.orphaned_keys: list[int] = []
        """The keys of the operations whose lexeme, root, class or cell does not exist."""
        for key, override in sorted(overrides, key=lambda item: item[0]):
            if isinstance(override, WordAssignment):
                membership.assign_word(*override)
            elif not (override and self._apply_operation(key, override)):
                self.orphaned_keys.append(key)
        self._apply_dictionary(entries)
        self._restrict_classes(self.manual_classes, lambda placement: True)
        self.impossible_cells: defaultdict[tuple[str, str], set[Cell]] = defaultdict(set)
        """By lexeme and class."""
        for key, exclusion in list(self.exclusions.items()):
            if not self._apply_exclusion(exclusion):
                self.orphaned_keys.append(key)
                del self.exclusions[key]
        self.analysis = VerbAnalysis(self._placements, self._lexemes)

    def _apply_operation(self, key: int, operation: AnyLexemeOperation) -> bool:
        """Apply `operation`. Return False if its lexeme, its roots or any of its classes is
        missing.
        """
        name = operation.lexeme
        if name not in self._lexemes:
            return False
        match operation:
            case MergeLexemeOperation(into=target) | RenameLexemeOperation(name=target) if (
                target != name
            ):
                self.membership.move_words(self.membership.words_by_lexeme[name], name, target)
                self._record_rename(
                    name, target, preserve_constraints=isinstance(operation, RenameLexemeOperation)
                )
            case SplitLexemeOperation():
                words = self.membership.list_root_words(name, operation.roots)
                self.membership.move_words(words, name, operation.name)
                return bool(words)
            case UpdateLexemeOperation():
                changes = operation.model_dump(include={"citation", "stems"}, exclude_none=True)
                self._lexemes[name] = replace(self._lexemes[name], **changes)
                self._manual_fields[name].update(changes)
                if operation.classes is not None:
                    self.manual_classes[name] = tuple(
                        class_name
                        for class_name in operation.classes
                        if class_name in self._scheme.classes
                    )
                    return self.manual_classes[name] == operation.classes
            case MarkImpossibleOperation():
                self.exclusions[key] = operation
        return True

    def _record_rename(self, old_name: str, new_name: str, preserve_constraints: bool) -> None:
        """Record `new_name`, and transfer classes and exclusions if `preserve_constraints`.

        A merge does not transfer them: a cell that is impossible for a plural stem can be possible
        for the verb that it is merged into.
        """
        self.current_names = {
            former: new_name if current == old_name else current
            for former, current in self.current_names.items()
        }
        self.current_names[old_name] = new_name
        self._manual_fields[new_name] |= self._manual_fields.pop(old_name, set())
        classes = self.manual_classes.pop(old_name, ())
        if preserve_constraints:
            self.manual_classes[new_name] = classes
            for key, exclusion in self.exclusions.items():
                if exclusion.lexeme == old_name:
                    self.exclusions[key] = exclusion.model_copy(update={"lexeme": new_name})

    def _apply_dictionary(self, entries: Iterable[LexiconEntry]) -> None:
        """Apply the forms and classes of `entries`, without making any token unplaced."""
        entries_by_lexeme = find_dictionary_entries(self._lexemes.values(), entries, self._scheme)
        for name, entry in entries_by_lexeme.items():
            manual_fields = self._manual_fields[name]
            if name in self._scheme.lexemes and self._scheme.lexemes[name].citation:
                manual_fields.add("citation")
            self._lexemes[name] = apply_dictionary_entry(self._lexemes[name], entry, manual_fields)
        classes = {
            name: infer_entry_classes(entry, self._scheme)
            for name, entry in entries_by_lexeme.items()
        }
        self._restrict_classes(
            classes, lambda placement: placement.status is PlacementStatus.PLACED
        )

    def _restrict_classes(
        self, classes: Mapping[str, tuple[str, ...]], should_accept: Callable[[Placement], bool]
    ) -> None:
        """Reanalyze each lexeme in `classes` under a scheme in which only its classes admit it.

        A word retains its previous placement unless the new one passes `should_accept`.
        """
        groups: defaultdict[tuple[str, ...], list[Word]] = defaultdict(list)
        for name, allowed_classes in classes.items():
            if allowed_classes:
                groups[allowed_classes] += self.membership.words_by_lexeme[name]
        for allowed_classes, words in groups.items():
            if not words:
                continue
            restricted_classes = {
                name: verb_class.model_copy(
                    update={"lexemes": (), "closed": name not in allowed_classes}
                )
                for name, verb_class in self._scheme.classes.items()
            }
            restricted_scheme = self._scheme.model_copy(update={"classes": restricted_classes})
            reanalysis = analyze_words(
                {word: self.membership.counts[word] for word in words}, restricted_scheme
            )
            for word, placement in reanalysis.placements.items():
                previous = self._placements[word]
                if previous.status is not PlacementStatus.SET_ASIDE and should_accept(placement):
                    reason_code = placement.reason_code
                    if placement.fault and placement.fault.kind == "membership":
                        # `analyze_words` ignores lexeme operations, so its code may have a stale
                        # name.
                        verb_class = placement.fault.verb_class
                        reason_code = format_code(
                            ReasonKind.NOT_IN_CLASS, previous.lexeme, verb_class
                        )
                    self._placements[word] = replace(
                        placement,
                        form=previous.form,
                        lexeme=previous.lexeme,
                        stem=previous.stem,
                        reason_code=reason_code,
                    )

    def _apply_exclusion(self, exclusion: MarkImpossibleOperation) -> bool:
        """Unplace the tokens in the cells of `exclusion`. Return whether it covers any cell."""
        space = self._scheme.cell_spaces.get(exclusion.verb_class)
        cells = (
            find_cells_within(space, exclusion.region)
            if space and exclusion.lexeme in self._lexemes
            else ()
        )
        self.impossible_cells[exclusion.lexeme, exclusion.verb_class].update(cells)
        reason_code = format_code(ReasonKind.IMPOSSIBLE_CELL, exclusion.lexeme)
        for word in self.membership.words_by_lexeme[exclusion.lexeme]:
            placement = self._placements[word]
            if placement.verb_class == exclusion.verb_class and placement.cell in cells:
                self._placements[word] = Placement(
                    PlacementStatus.UNPLACED,
                    placement.form,
                    placement.lexeme,
                    placement.stem,
                    reason_code=reason_code,
                )
        return bool(cells)
