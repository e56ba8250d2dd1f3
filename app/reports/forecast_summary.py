"""Coverage forecasts as English sentences."""

from collections.abc import Sequence
from math import floor, log10
from statistics import fmean

from scipy.optimize import brentq

from app.corpus.index import Corpus
from app.coverage.forecasting.extrapolation import IntervalEstimate, sum_estimates
from app.coverage.forecasting.growth_curves import ClassGrowth
from app.coverage.forecasting.sample_size import (
    CorpusSize,
    DataRequirement,
    TargetStatus,
    compute_max_scale_factor,
    scale_corpus_size,
)
from app.text_format import format_count, format_number, format_percent

MAX_ELICITED_FORM_COUNT = 100
"""The most forms that the summary compares with additional recording."""
MIN_DURATION_IN_HOURS = 1.5
"""A shorter duration is given in minutes."""


def round_to_two_digits(value: float) -> float:
    """Round `value` to two significant digits, the precision of a forecast.

    >>> round_to_two_digits(6446), round_to_two_digits(7.385), round_to_two_digits(0)
    (6400, 7.4, 0)
    """
    return round(value, 1 - floor(log10(value))) if value > 0 else 0


def format_size_measures(size: CorpusSize) -> list[str]:
    """Return `size` in units, in words and, if it is known, as a duration.

    >>> format_size_measures(CorpusSize(1, 6446, 30120, 0.51))
    ['6,400 units', '30,000 words', '31 minutes']
    """
    measures = [
        format_count(int(round_to_two_digits(size.units)), "unit"),
        format_count(int(round_to_two_digits(size.words)), "word"),
    ]
    if size.hours is None:
        return measures
    if size.hours >= MIN_DURATION_IN_HOURS:
        return [*measures, f"{round_to_two_digits(size.hours):,g} hours"]
    return [*measures, format_count(max(round(60 * size.hours), 1), "minute")]


def describe_size_requirement(requirement: DataRequirement) -> tuple[str, str]:
    """Return a summary of `requirement`, and the details to display under it."""
    if requirement.size:
        units, *other_measures = format_size_measures(requirement.size)
        caveat = "; speculation" if requirement.verdict is TargetStatus.SPECULATION else ""
        return units, ", ".join(other_measures) + caveat
    return {
        TargetStatus.REACHED: ("reached", ""),
        TargetStatus.OUT_OF_REACH: ("out of reach", "by recording alone"),
        TargetStatus.UNKNOWN: ("not known", "while the scheme grows"),
    }[requirement.verdict]


def summarize_forecast(
    corpus: Corpus, classes: Sequence[ClassGrowth], empty_cell_count: int
) -> str:
    """Compare the cells that doubling `corpus` would add with those that elicitation would.

    `empty_cell_count` is the number of cells that are neither attested nor elicited for any verb.
    """
    projections = [growth.pooled.projection for growth in classes]
    attested_count = sum(projection.attested_count for projection in projections)

    def project_added_cells(scale_factor: float) -> IntervalEstimate:
        total = sum_estimates(
            projection.estimate_cell_count(scale_factor) for projection in projections
        )
        return IntervalEstimate(*(cell_count - attested_count for cell_count in total))

    if not attested_count:
        return "There is nothing to forecast from yet. Add a glossed text of natural speech."
    cell_count = sum(projection.cell_count for projection in projections)
    if attested_count == cell_count and not any(growth.is_growing for growth in classes):
        return (
            "Every cell of the scheme is attested for some verb, so more recording would add "
            "examples, but no new cells."
        )
    expected, low, high = project_added_cells(2).to_integers()
    gain_text = f"about {format_count(expected, 'cell')}" if expected else "hardly a cell"
    interval_text = f" ({format_number(low)} to {format_number(high)})" if low < high else ""
    message = (
        f"Doubling the corpus (another {_format_additional_size(corpus, 2)}) would add "
        f"{gain_text}{interval_text} to the {format_number(attested_count)} attested for some verb."
    )
    if elicited_count := min(empty_cell_count, MAX_ELICITED_FORM_COUNT):
        message += f" Eliciting {format_count(elicited_count, 'form')} would fill "
        message += (
            "every empty cell, "
            if elicited_count == empty_cell_count
            else f"{elicited_count} empty cells, "
        )
        max_scale_factor = compute_max_scale_factor(corpus)
        # The smallest expected gain that rounds to `elicited_count`.
        target_gain = elicited_count - 0.5
        if project_added_cells(max_scale_factor).expected < target_gain:
            message += "which is out of reach by recording alone."
        else:
            scale_factor = brentq(
                lambda factor: project_added_cells(factor).expected - target_gain,
                1,
                max_scale_factor,
            )
            additional_size = _format_additional_size(corpus, scale_factor)
            message += f"which recording would match with another {additional_size}."
    token_counts = [projection.token_count for projection in projections]
    probability = fmean(
        [projection.new_cell_probability for projection in projections], token_counts
    )
    message += (
        f" The chance that the next verb heard fills a new cell is {format_percent(probability)}."
    )
    if len(corpus.texts) == 1:
        message += " From a single text, this is only a rough guide."
    return message


def _format_additional_size(corpus: Corpus, scale_factor: float) -> str:
    units, words, *hours = format_size_measures(scale_corpus_size(corpus, scale_factor - 1))
    return f"{units}, or {hours[0] if hours else words}"
