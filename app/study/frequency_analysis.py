"""The relation between corpus frequency and model accuracy (the paper's Figures 2 and 3)."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations, product
from statistics import fmean, median
from typing import NamedTuple

import scipy

from app.grammar.scheme.cells import ParadigmAxis, parse_cell
from app.study.results import CellResult, VerbClassResult

HIGH_ACCURACY_THRESHOLD = 2 / 3
LOW_ACCURACY_THRESHOLD = 1 / 3
MIN_CORRELATION_POINT_COUNT = 5


class BubblePoint(NamedTuple):
    """The aggregate of all the cells of a class that have one pair of values."""

    x_value: str
    y_value: str
    token_fraction: float
    """The fraction of the class's tokens."""
    accuracy: float | None


@dataclass(frozen=True, slots=True)
class BubblePlot:
    x_axis: ParadigmAxis
    y_axis: ParadigmAxis
    bubbles: list[BubblePoint]

    @property
    def x_values(self) -> list[str]:
        return _sort_axis_values(self.x_axis, {bubble.x_value for bubble in self.bubbles})

    @property
    def y_values(self) -> list[str]:
        return _sort_axis_values(self.y_axis, {bubble.y_value for bubble in self.bubbles})

    @property
    def impossible_pairs(self) -> list[tuple[str, str]]:
        """The pairs of values that no cell has."""
        possible = {(bubble.x_value, bubble.y_value) for bubble in self.bubbles}
        return [pair for pair in product(self.x_values, self.y_values) if pair not in possible]

    @property
    def rank_correlation(self) -> float | None:
        """Spearman's correlation of frequency and accuracy. None for too few or constant values."""
        tested = [bubble for bubble in self.bubbles if bubble.accuracy is not None]
        fractions = [bubble.token_fraction for bubble in tested]
        accuracies = [bubble.accuracy or 0 for bubble in tested]
        is_constant = len(set(fractions)) == 1 or len(set(accuracies)) == 1
        if len(tested) < MIN_CORRELATION_POINT_COUNT or is_constant:
            return None
        return float(scipy.stats.spearmanr(fractions, accuracies).statistic)

    @property
    def rare_accurate_bubbles(self) -> list[BubblePoint]:
        """The high-accuracy bubbles of at most median frequency, least frequent first."""
        median_fraction = median(bubble.token_fraction for bubble in self.bubbles)
        rare = (
            bubble
            for bubble in self.bubbles
            if bubble.token_fraction <= median_fraction
            and (bubble.accuracy or 0) >= HIGH_ACCURACY_THRESHOLD
        )
        return sorted(rare, key=lambda bubble: bubble.token_fraction)

    @property
    def frequent_inaccurate_bubbles(self) -> list[BubblePoint]:
        """The low-accuracy bubbles of more than median frequency, most frequent first."""
        median_fraction = median(bubble.token_fraction for bubble in self.bubbles)
        frequent = (bubble for bubble in self.bubbles if bubble.token_fraction > median_fraction)
        inaccurate = (
            bubble
            for bubble in frequent
            if bubble.accuracy is not None and bubble.accuracy <= LOW_ACCURACY_THRESHOLD
        )
        return sorted(inaccurate, key=lambda bubble: -bubble.token_fraction)


def iter_bubble_plots(class_result: VerbClassResult) -> Iterator[BubblePlot]:
    """Yield a plot for each pair of dimensions that are crossed in the class."""
    token_count = sum(result.tokens for result in class_result.cells.values()) or 1
    for x_axis, y_axis in combinations(class_result.axes, 2):
        groups: dict[tuple[str, str], list[CellResult]] = defaultdict(list)
        for cell, result in class_result.cells.items():
            values = parse_cell(cell)
            if x_axis.name in values and y_axis.name in values:
                groups[values[x_axis.name], values[y_axis.name]].append(result)
        bubbles = []
        for pair, results in groups.items():
            accuracies = [result.accuracy for result in results if result.accuracy is not None]
            token_fraction = sum(result.tokens for result in results) / token_count
            bubbles.append(
                BubblePoint(*pair, token_fraction, fmean(accuracies) if accuracies else None)
            )
        if bubbles:
            yield BubblePlot(x_axis, y_axis, bubbles)


def _sort_axis_values(axis: ParadigmAxis, values: set[str]) -> list[str]:
    """Sort `values` in axis order, with a joined value such as 2|3SG between its members."""
    return sorted(
        values, key=lambda value: (fmean(map(axis.values.index, axis.expand_value(value))), value)
    )
