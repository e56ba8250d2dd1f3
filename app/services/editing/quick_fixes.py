"""One-step fixes for a group of words that are unplaced for the same reason."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import partial

from app.corpus.models import Word
from app.events.lexemes import WordExclusionEvent
from app.grammar.aggregation import remove_duplicates
from app.grammar.analysis.models import Placement, PlacementFault
from app.grammar.codes import format_code
from app.grammar.glossing.arguments import find_matching_values, parse_argument
from app.grammar.induction.usages import MIN_TOKEN_COUNT, UNMARKED
from app.grammar.labeling.models import TAM, LabelDeclaration, LabelKind
from app.grammar.lexicon.operations import UpdateLexemeOperation
from app.grammar.scheme.cells import parse_cell
from app.grammar.scheme.components import SetAsideRule, ValueJoin, ValueRule
from app.grammar.scheme.descriptions import describe_region
from app.grammar.scheme.models import get_class_values
from app.grammar.scheme.operations.dimensions import AddValueOperation
from app.grammar.scheme.operations.lists import (
    build_add_operation,
)
from app.grammar.scheme.operations.registry import AnySchemeOperation
from app.grammar.scheme.operations.verb_classes import (
    AllowRegionOperation,
    SetDefaultValueOperation,
    matches_exclusion,
)
from app.services.editing.corrections import build_correction_event
from app.services.editing.label_changes import (
    can_apply_declaration,
    find_classes_for_words,
    propose_declaration,
)
from app.services.editing.label_options import (
    are_synonyms,
    describe_classification,
    estimate_classifications,
)
from app.services.editing.lexemes import build_lexeme_event
from app.services.editing.proposed_changes import ProposedChange, propose_event, propose_operation
from app.services.editing.scheme_outline import count_tokens_by_value
from app.state.corrections import assign_cell
from app.state.snapshot import Snapshot


class QuickFixKind(StrEnum):
    """The kinds of `QuickFix.code`. API clients send these values, so they must not change."""

    CLASSIFY_LABEL = "classify_label"
    SET_ASIDE_LABEL = "set_aside_label"
    ADD_VALUE = "add_value"
    MAP_TO_VALUE = "map_to_value"
    SET_DEFAULT_VALUE = "set_default_value"
    ALLOW_CELLS = "allow_cells"
    CHOOSE_VALUE = "choose_value"
    JOIN_VALUES = "join_values"
    ADD_TO_CLASS = "add_to_class"
    SET_ASIDE = "set_aside"
    NOT_A_VERB = "not_a_verb"


MAX_STRAY_TOKEN_FRACTION = 0.01
"""A group under `MIN_TOKEN_COUNT` tokens and this fraction of all verb tokens is likely a slip."""
_FALLBACK_SCORE = 0.0
_STRAY_SCORE = -0.1
_NOT_A_VERB_SCORE = -1.0


@dataclass(frozen=True, slots=True)
class QuickFix:
    code: str
    """Unique among the quick fixes for one reason."""
    text: str
    change: ProposedChange
    menu: str = ""
    """The menu heading that the fix is listed under. Empty if it is shown as a button."""
    score: float = _FALLBACK_SCORE
    """The relative likelihood of the fix, comparable only among the fixes for one reason."""
    is_listed: bool = True
    """False if another fix supersedes it. Its code is still accepted."""


def list_quick_fixes(snapshot: Snapshot, placements: Mapping[Word, Placement]) -> list[QuickFix]:
    """Return the fixes for `placements`, which must be non-empty and share a reason.

    The likeliest is first.
    """
    return sorted(_QuickFixBuilder(snapshot, placements), key=lambda fix: -fix.score)


class _QuickFixBuilder:
    def __init__(self, snapshot: Snapshot, placements: Mapping[Word, Placement]) -> None:
        self._snapshot = snapshot
        self._scheme = snapshot.analysis.scheme
        self._placements = placements
        self._first_placement = next(iter(placements.values()))
        frequencies = snapshot.analysis.counted_corpus.word_frequencies
        self._token_count = sum(frequencies[word] for word in placements)
        self._total_token_count = sum(snapshot.analysis.verb_tokens.status_counts.values())
        is_stray = self._token_count < min(
            MIN_TOKEN_COUNT, MAX_STRAY_TOKEN_FRACTION * self._total_token_count
        )
        self._extension_score = _STRAY_SCORE if is_stray else 1.0
        """The score of a fix that changes a class for the sake of this group."""

    def __iter__(self) -> Iterator[QuickFix]:
        match self._first_placement.fault:
            case PlacementFault(kind="label"):
                yield from self._iter_label_fixes(self._first_placement.labels[0])
            case PlacementFault(kind="combination"):
                for dimension, labels in self._iter_candidate_dimensions():
                    yield from self._iter_combination_fixes(dimension, labels)
            case PlacementFault("value", class_name, ((dimension, value),)):
                if dimension in self._scheme.classes[class_name].dimensions:
                    yield self._build_class_value_fix(class_name, dimension, value)
            case PlacementFault("absence", class_name, ((dimension, _),)):
                yield from self._iter_default_value_fixes(class_name, dimension)
            case PlacementFault("excluded", class_name, values):
                yield self._build_allow_fix(class_name, dict(values))
            case PlacementFault("vague", class_name, values):
                options = remove_duplicates(value for _, value in values)
                yield from self._iter_disambiguation_fixes(class_name, values[0][0], options)
            case PlacementFault("membership", class_name):
                yield self._build_membership_fix(self._first_placement.lexeme, class_name)
        yield self._build_exclusion_fix(QuickFixKind.SET_ASIDE, "Set aside", are_verbs=True)
        yield self._build_exclusion_fix(QuickFixKind.NOT_A_VERB, "Not a verb", are_verbs=False)

    def _build_exclusion_fix(self, kind: QuickFixKind, text: str, *, are_verbs: bool) -> QuickFix:
        event = WordExclusionEvent(words=tuple(self._placements), are_verbs=are_verbs)
        change = propose_event(self._snapshot, lambda: event)
        score = _FALLBACK_SCORE if are_verbs else _NOT_A_VERB_SCORE
        return QuickFix(format_code(kind), text, change, score=score)

    def _build_scheme_fix(
        self, code: str, text: str, operation: AnySchemeOperation, score: float, menu: str = ""
    ) -> QuickFix:
        return QuickFix(code, text, propose_operation(self._snapshot, operation), menu, score)

    def _build_class_value_fix(self, class_name: str, dimension: str, value: str) -> QuickFix:
        return self._build_scheme_fix(
            format_code(QuickFixKind.ADD_VALUE, dimension, value),
            f"Give {class_name} the {dimension} {value}",
            AddValueOperation(dimension=dimension, value=value, classes=(class_name,)),
            self._extension_score,
        )

    def _iter_label_fixes(self, label: str) -> Iterator[QuickFix]:
        """Yield the fixes for an unknown `label`, each scored by its probability."""
        probabilities = estimate_classifications(self._snapshot, label)
        fixes_by_dimension = {}
        for (kind, dimension), probability in probabilities.items():
            declaration = LabelDeclaration(label=label, kind=kind, dimension=dimension)
            if can_apply_declaration(self._snapshot, declaration):
                fixes_by_dimension[dimension] = QuickFix(
                    format_code(QuickFixKind.CLASSIFY_LABEL, dimension or kind),
                    f"{label} is {describe_classification(kind, dimension)}",
                    propose_declaration(self._snapshot, declaration),
                    "" if dimension == TAM else "Inflection" if dimension else "No value",
                    probability,
                )
                yield fixes_by_dimension[dimension]
        rule = SetAsideRule(labels=(label,), reason=f"You set aside all that has {label}.")
        yield self._build_scheme_fix(
            format_code(QuickFixKind.SET_ASIDE_LABEL),
            f"Set aside every word with {label}",
            build_add_operation(("set_aside",), rule),
            _FALLBACK_SCORE,
            menu="No value",
        )
        for dimension, _ in self._iter_candidate_dimensions():
            probability = probabilities.get((LabelKind.INFLECTION, dimension), 0.0)
            yield from self._iter_label_value_fixes(
                label,
                dimension,
                probability,
                is_new_value_listed=dimension not in fixes_by_dimension,
            )

    def _iter_label_value_fixes(
        self, label: str, dimension: str, probability: float, *, is_new_value_listed: bool
    ) -> Iterator[QuickFix]:
        """Yield the fixes that make `label` a value. `probability` is that of `dimension`."""
        is_drafted = self._snapshot.analysis.is_drafted

        def declare_if_drafted(fix: QuickFix, **fields: str) -> QuickFix:
            declaration = LabelDeclaration.model_validate({"label": label} | fields)
            change = propose_declaration(self._snapshot, declaration)
            return replace(fix, change=change) if is_drafted else fix

        if fix := self._build_new_value_fix(dimension, label, _FALLBACK_SCORE):
            fix = replace(fix, menu=f"A value of {dimension}", is_listed=is_new_value_listed)
            yield declare_if_drafted(fix, dimension=dimension)
        for value, fraction in self._compute_value_fractions(dimension).items():
            # A synonym outranks every classification, and any other value is less likely than one.
            score = 2.0 if are_synonyms(label, value) else probability * fraction / 2
            fix = self._build_mapping_fix(dimension, (label,), value, score)
            # A label that means a default, such as "neutral", adds nothing to the other labels.
            is_default = value.islower()
            yield declare_if_drafted(
                fix, **{"kind": LabelKind.IGNORED} if is_default else {"same_as": value}
            )

    def _iter_candidate_dimensions(self) -> Iterator[tuple[str, tuple[str, ...]]]:
        """Yield each non-argument dimension, with the labels that belong to no other dimension."""
        labels_by_dimension = {
            name: {label for value in dimension.values for label in value.split(".")}
            for name, dimension in self._scheme.dimensions.items()
            if not dimension.roles
        }
        known_labels = set[str]().union(*labels_by_dimension.values())
        for dimension, own_labels in labels_by_dimension.items():
            other_labels = known_labels - own_labels
            if labels := tuple(
                label for label in self._first_placement.labels if label not in other_labels
            ):
                yield dimension, labels

    def _iter_combination_fixes(
        self, dimension: str, labels: tuple[str, ...]
    ) -> Iterator[QuickFix]:
        """Yield the fixes that map `labels` to a new value, or to a similar and frequent one."""
        fractions = self._compute_value_fractions(dimension)
        known_labels = {label for value in fractions for label in value.split(".")}
        overlap = len(known_labels.intersection(labels)) / len(labels)
        new_value_score = min(self._extension_score, overlap)
        if fix := self._build_new_value_fix(dimension, ".".join(labels), new_value_score):
            yield fix
        for value, fraction in fractions.items():
            value_labels = set(value.split("."))
            similarity = len(value_labels & set(labels)) / len(value_labels | set(labels))
            yield self._build_mapping_fix(dimension, labels, value, similarity * (1 + fraction) / 2)

    def _compute_value_fractions(self, dimension: str) -> dict[str, float]:
        counts = count_tokens_by_value(self._snapshot, dimension)
        values = self._scheme.dimensions[dimension].values
        return {value: counts[value] / max(1, counts.total()) for value in values}

    def _build_new_value_fix(self, dimension: str, value: str, score: float) -> QuickFix | None:
        classes = find_classes_for_words(self._snapshot, self._placements, dimension)
        if value in self._scheme.dimensions[dimension].values or not classes:
            return None
        return self._build_scheme_fix(
            format_code(QuickFixKind.ADD_VALUE, dimension, value),
            f"{value} is a new value of {dimension}",
            AddValueOperation(dimension=dimension, value=value, classes=classes),
            score,
        )

    def _build_mapping_fix(
        self, dimension: str, labels: tuple[str, ...], value: str, score: float
    ) -> QuickFix:
        return self._build_scheme_fix(
            format_code(QuickFixKind.MAP_TO_VALUE, dimension, value),
            f"{'.'.join(labels)} means {dimension} {value}",
            build_add_operation(("rules",), ValueRule(labels=labels, gives={dimension: value})),
            score,
            menu=f"A value of {dimension}",
        )

    def _iter_default_value_fixes(self, class_name: str, dimension: str) -> Iterator[QuickFix]:
        """Yield a fix for each value, scored by its tokens. A new one has those of this group."""
        used_values = get_class_values(self._scheme, self._scheme.classes[class_name])[dimension]
        counts = count_tokens_by_value(self._snapshot, dimension)
        counts[UNMARKED] += self._token_count
        for value in remove_duplicates([*used_values, UNMARKED]):
            yield self._build_scheme_fix(
                format_code(QuickFixKind.SET_DEFAULT_VALUE, dimension, value),
                f"No label means {value}",
                SetDefaultValueOperation(verb_class=class_name, dimension=dimension, value=value),
                counts[value],
                menu=f"The {dimension} in {class_name}",
            )

    def _build_allow_fix(self, class_name: str, observed_values: Mapping[str, str]) -> QuickFix:
        """Allow `observed_values` in the dimensions that the matching exclusions constrain."""
        verb_class = self._scheme.classes[class_name]
        values = verb_class.absent | dict(observed_values)
        region = {
            axis.name: find_matching_values(argument, axis.values)
            if axis.is_argument and (argument := parse_argument(values[axis.name]))
            else (values[axis.name],)
            for axis in self._scheme.cell_spaces[class_name].axes
            if axis.name in values
        }
        excluded_dimensions = {
            dimension
            for exclusion in verb_class.exclude
            if matches_exclusion(exclusion, region)
            for dimension in exclusion
        }
        allowed_region = {name: region[name] for name in region if name in excluded_dimensions}
        return self._build_scheme_fix(
            format_code(QuickFixKind.ALLOW_CELLS),
            "It exists: allow it",
            AllowRegionOperation(verb_class=class_name, region=allowed_region),
            self._extension_score,
        )

    def _iter_disambiguation_fixes(
        self, class_name: str, dimension: str, options: tuple[str, ...]
    ) -> Iterator[QuickFix]:
        """Yield a fix for each of `options` that selects a unique cell, and one that joins them.

        The join is scored by the tokens of this group, so it leads if they outnumber each option's.
        """
        cells_by_word = {
            word: placement.fault.cells
            for word, placement in self._placements.items()
            if placement.fault
        }
        parsed_cells = [parse_cell(cell) for cells in cells_by_word.values() for cell in cells]
        scores = self._score_options(class_name, dimension, parsed_cells)
        for option in options:
            corrected_words = {}
            for word, cells in cells_by_word.items():
                matches = [cell for cell in cells if parse_cell(cell)[dimension] == option]
                if len(matches) == 1:
                    lexeme = self._placements[word].lexeme
                    corrected_words[word] = assign_cell(word, lexeme, class_name, matches[0])
            if corrected_words:
                label = self._first_placement.labels[0]
                forms = ", ".join(word.form for word in corrected_words)
                note = f"Read the {dimension} {label} as {option} in {forms}"
                yield QuickFix(
                    format_code(QuickFixKind.CHOOSE_VALUE, dimension, option),
                    f"The {dimension} is {option}",
                    propose_event(
                        self._snapshot,
                        partial(build_correction_event, self._snapshot, corrected_words, note),
                    ),
                    score=scores[option],
                )
        yield self._build_join_fix(class_name, dimension, parsed_cells)

    def _score_options(
        self, class_name: str, dimension: str, cells: list[Mapping[str, str]]
    ) -> defaultdict[str, float]:
        """Count the class's tokens by value of `dimension`, in the TAM values of `cells`.

        TAM is the largest non-argument dimension. Tokens in its other values only break ties.
        """
        axes = [axis for axis in self._scheme.cell_spaces[class_name].axes if not axis.is_argument]
        tam_name = max(axes, key=lambda axis: len(axis.values)).name if axes else ""
        tam_values = {cell.get(tam_name) for cell in cells}
        frequencies = self._snapshot.analysis.counted_corpus.word_frequencies
        scores = defaultdict[str, float](float)
        for word, placement in self._snapshot.analysis.verb_analysis.placements.items():
            cell = parse_cell(placement.cell)
            if placement.verb_class == class_name and dimension in cell:
                weight = 1 if cell.get(tam_name) in tam_values else 1 / self._total_token_count
                scores[cell[dimension]] += weight * frequencies[word]
        return scores

    def _build_join_fix(
        self, class_name: str, dimension: str, cells: list[Mapping[str, str]]
    ) -> QuickFix:
        """Join the values of `dimension` in `cells`.

        The join applies to all other arguments, but only to the non-argument values in `cells`.
        """
        observed_values = {
            axis.name: remove_duplicates(
                value for cell in cells for value in axis.expand_value(cell[axis.name])
            )
            for axis in self._scheme.cell_spaces[class_name].axes
            if axis.name == dimension or not axis.is_argument
            if all(axis.name in cell for cell in cells)
        }
        values = observed_values.pop(dimension)
        used_values = get_class_values(self._scheme, self._scheme.classes[class_name])
        condition = {
            name: dimension_values
            for name, dimension_values in observed_values.items()
            if len(dimension_values) < len(used_values[name])
        }
        join = ValueJoin(
            dimension=dimension, values=values, name=self._first_placement.labels[0], when=condition
        )
        scope = describe_region(condition) if condition else class_name
        return self._build_scheme_fix(
            format_code(QuickFixKind.JOIN_VALUES, dimension),
            f"Join them as {join.joined_name} in {scope}",
            build_add_operation(("classes", class_name, "joins"), join),
            self._token_count * self._extension_score,
        )

    def _build_membership_fix(self, lexeme: str, class_name: str) -> QuickFix:
        declared_classes = [
            name
            for name, verb_class in self._scheme.classes.items()
            if lexeme in verb_class.lexemes
        ]
        attested_classes = [
            key.verb_class for key in self._snapshot.known_paradigms if key.lexeme == lexeme
        ]
        manual_classes = self._snapshot.analysis.lexeme_overrides.manual_classes.get(lexeme)
        current_classes = manual_classes or (*declared_classes, *attested_classes)
        operation = UpdateLexemeOperation(
            lexeme=lexeme, classes=remove_duplicates([*current_classes, class_name])
        )
        return QuickFix(
            format_code(QuickFixKind.ADD_TO_CLASS, class_name),
            f"‘{lexeme}’ is {class_name} too",
            propose_event(self._snapshot, partial(build_lexeme_event, self._snapshot, operation)),
            score=self._extension_score,
        )
