"""Estimation of whether a cell is semantically plausible for a verb, from the verb's known cells.

A scheme crosses every verb with every value, but 'peel' takes no first-person object, and 'come' is
only ever directed towards the speaker. Eliciting such cells would waste the speaker's time.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from functools import cache
from itertools import combinations
from math import inf, prod

from app.grammar.glossing.arguments import parse_argument
from app.grammar.scheme.cells import Cell, CellSpace, parse_cell

SPEECH_ACT_PARTICIPANT = "speaker or hearer"
OTHER_PARTICIPANT = "anything else"
MARKED_VALUE_PRIOR_ODDS = 0.1
"""The odds that a verb allows a person or an optional affix that its only known form lacks."""
OTHER_VALUE_PRIOR_ODDS = 20.0
"""The odds that a verb allows a value, such as a tense, other than that of its only known form."""
RARITY_FORM_COUNT = 200
"""A value or pair of values that is attested with one verb per this many known forms is as likely
to be an error or an idiom as to be productive. Rarity thus counts for less in a small corpus.
"""

DimensionValue = tuple[str, str]
"""A (dimension, value) pair."""


class PlausibilityModel:
    """The selectional preferences of the verbs of one class."""

    def __init__(
        self,
        space: CellSpace,
        unmarked_values: Mapping[str, str],
        cells_by_lexeme: Mapping[str, Collection[Cell]],
    ) -> None:
        """`unmarked_values` maps a dimension to the value of a form that has no label for it."""
        arguments = [axis.name for axis in space.axes if axis.is_argument]
        # Gender agreement is often lexically restricted, so an unmarked form is no evidence of it.
        unmarked_genders = {
            axis.name: unmarked_values[axis.name]
            for axis in space.axes
            if axis.is_gender and axis.name in unmarked_values
        }
        self._arguments = frozenset(
            (dimension, unmarked_genders.get(dimension, "")) for dimension in arguments
        )
        self._class_counts: dict[str, Counter[str]] = defaultdict(Counter)
        self._lexeme_counts: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
        for lexeme, cells in cells_by_lexeme.items():
            for cell in cells:
                for dimension, value in _list_coarse_values(cell, self._arguments):
                    self._class_counts[dimension][value] += 1
                    self._lexeme_counts[lexeme, dimension][value] += 1
        self._features_by_lexeme = {
            lexeme: {
                feature
                for cell in cells
                for feature in _extract_cell_features(cell, self._arguments)
            }
            for lexeme, cells in cells_by_lexeme.items()
        }
        self._verb_counts_by_feature = Counter(
            feature for features in self._features_by_lexeme.values() for feature in features
        )
        self._rarity_threshold = sum(map(len, cells_by_lexeme.values())) / RARITY_FORM_COUNT
        majority_values = {
            dimension: value
            for dimension, value in unmarked_values.items()
            if 2 * self._class_counts[dimension][value] > self._class_counts[dimension].total()
        }
        self._default_values = (
            majority_values | dict.fromkeys(arguments, OTHER_PARTICIPANT) | unmarked_genders
        )
        self._get_value_probability = cache(self._compute_value_probability)

    def estimate_plausibility(self, lexeme: str, cell: Cell) -> float:
        """Return a score from 0 to 1 for `cell` of `lexeme`.

        The score is 1 if `lexeme` is attested with every value and pair of values in `cell`.
        """
        seen_features = self._features_by_lexeme.get(lexeme, set())
        unseen_features = _extract_cell_features(cell, self._arguments) - seen_features
        min_verb_count = min(
            (self._verb_counts_by_feature[feature] + 1 for feature in unseen_features), default=inf
        )
        probability = prod(
            self._get_value_probability(lexeme, *value)
            for value in _list_coarse_values(cell, self._arguments)
        )
        return probability / (1 + (self._rarity_threshold / min_verb_count) ** 2)

    def _compute_value_probability(self, lexeme: str, dimension: str, value: str) -> float:
        lexeme_counts = self._lexeme_counts[lexeme, dimension]
        class_counts = self._class_counts[dimension]
        default_value = self._default_values.get(dimension)
        is_marked = default_value not in (None, value)
        has_single_value = len(lexeme_counts) == 1 and SPEECH_ACT_PARTICIPANT not in lexeme_counts
        if value in lexeme_counts or len(class_counts) < 2 or not (is_marked or has_single_value):
            return 1.0
        # Each additional form without `value` lowers the odds, more so if `value` is frequent.
        consistent_count = (
            class_counts[next(iter(lexeme_counts))]
            if has_single_value
            else class_counts.total() - class_counts[value]
        )
        prior_odds = MARKED_VALUE_PRIOR_ODDS if is_marked else OTHER_VALUE_PRIOR_ODDS
        additional_form_count = max(lexeme_counts.total() - 1, 0)
        odds = prior_odds * (consistent_count / class_counts.total()) ** additional_form_count
        return odds / (1 + odds)


@cache
def _list_coarse_values(
    cell: Cell, arguments: frozenset[DimensionValue]
) -> tuple[DimensionValue, ...]:
    """Return the values of `cell`, with each argument reduced by `_classify_participant`.

    `arguments` pairs each argument dimension with the one value that is not reduced, or with "".
    """
    preserved_values = dict(arguments)
    return tuple(
        (
            dimension,
            value
            if preserved_values.get(dimension, value) == value
            else _classify_participant(value),
        )
        for dimension, value in parse_cell(cell).items()
    )


@cache
def _extract_cell_features(
    cell: Cell, arguments: frozenset[DimensionValue]
) -> frozenset[tuple[DimensionValue, ...]]:
    values = _list_coarse_values(cell, arguments)
    return frozenset([*combinations(values, 1), *combinations(values, 2)])


def _classify_participant(value: str) -> str:
    argument = parse_argument(value)
    if argument and argument.persons and argument.persons <= {"1", "2"}:
        return SPEECH_ACT_PARTICIPANT
    return OTHER_PARTICIPANT
