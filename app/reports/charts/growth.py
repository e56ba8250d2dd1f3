"""The growth chart of a verb class. Observed curves are solid, and projections are dashed."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from app.coverage.forecasting.extrapolation import IntervalEstimate
from app.coverage.forecasting.growth_curves import ClassGrowth, GrowthCurve
from app.coverage.forecasting.learning_curve_fit import LearningCurveFit
from app.coverage.forecasting.sample_size import MAX_RELIABLE_SCALE_FACTOR
from app.reports.charts.base import (
    CORPUS_COLOR,
    MODEL_COLOR,
    MUTED_COLOR,
    POOLED_COLOR,
    PlotlyChart,
    Trace,
    build_axis,
    build_band_trace,
    build_chart,
    build_line_trace,
    compute_step_points,
)

PROJECTED_POINT_COUNT = 24
DOTTED_LINE_STYLE = {"width": 1, "dash": "dot"}


def build_growth_chart(
    growth: ClassGrowth, model: LearningCurveFit | None, unit_count: int, scale_factor: float
) -> PlotlyChart:
    """Plot the curves of `growth` and `model` from 0 to `scale_factor * unit_count` units."""
    scale_factors = np.geomspace(1, scale_factor, PROJECTED_POINT_COUNT).tolist()

    def build_projected_traces(
        observed_trace: Trace,
        estimate_interval: Callable[[float], IntervalEstimate],
        scale: float = 1,
    ) -> list[Trace]:
        estimates = scale * np.array([estimate_interval(factor) for factor in scale_factors])
        expected, low, high = estimates.T.tolist()
        projected_trace = build_line_trace(
            "",
            (factor * unit_count for factor in scale_factors),
            expected,
            observed_trace["line"]["color"],
            dash="dash",
        )
        projected_trace |= {
            "name": "Projected",
            "legendgroup": observed_trace["legendgroup"],
            "showlegend": False,
        }
        return [build_band_trace(projected_trace, low, high), projected_trace, observed_trace]

    def build_observed_traces(name: str, curve: GrowthCurve, color: str) -> list[Trace]:
        observed_trace = build_line_trace(
            name, *compute_step_points(curve.first_units.values(), unit_count), color, shape="hv"
        )
        return build_projected_traces(observed_trace, curve.projection.estimate_cell_count)

    traces = []
    # The pooled curve is omitted if it equals the verb's, as in a class with one verb.
    if growth.verb is None or growth.verb.first_units != growth.pooled.first_units:
        traces += build_observed_traces("Any verb", growth.pooled, POOLED_COLOR)
    if growth.verb:
        traces += build_observed_traces(f"‘{growth.verb.lexeme}’", growth.verb, CORPUS_COLOR)
    if growth.verb and model:
        verb_cell_count = growth.verb.projection.cell_count
        x, fractions, low, high = zip(*model.points, strict=True)
        name = f"Model for ‘{growth.verb.lexeme}’, estimated"
        observed_trace = build_line_trace(
            name, x, _scale_fractions(verb_cell_count, fractions), MODEL_COLOR, width=1
        )
        observed_trace |= {"mode": "lines+markers", "marker": {"symbol": "circle-open", "size": 7}}
        traces.append(
            build_band_trace(
                observed_trace,
                _scale_fractions(verb_cell_count, low),
                _scale_fractions(verb_cell_count, high),
            )
        )
        traces += build_projected_traces(observed_trace, model.estimate_coverage, verb_cell_count)
    if discovery_curve := growth.discovery_curve:
        x = (0, *discovery_curve, unit_count)
        y = (0, *discovery_curve.values(), max(discovery_curve.values()))
        traces.append(build_line_trace("Cells discovered", x, y, MUTED_COLOR, shape="hv", width=1))
    cell_count = len(growth.space.cells)
    limit_label = (
        f"The {cell_count:,} cells drafted so far"
        if growth.is_growing
        else f"All {cell_count:,} cells"
    )
    traces.append(
        build_line_trace(
            limit_label,
            (0, unit_count * scale_factor),
            (cell_count, cell_count),
            MUTED_COLOR,
            **DOTTED_LINE_STYLE,
        )
    )
    return build_chart(
        f"Growth of the {growth.space.name} paradigm",
        traces,
        xaxis=build_axis("Units", tickformat=",", range=[0, unit_count * scale_factor]),
        yaxis=build_axis("Cells", tickformat=",", hoverformat=",.0f", rangemode="tozero"),
        shapes=_build_annotation_shapes(unit_count, scale_factor),
    )


def _scale_fractions(cell_count: int, fractions: Sequence[float]) -> list[float]:
    return [cell_count * fraction for fraction in fractions]


def _build_annotation_shapes(unit_count: int, scale_factor: float) -> list[dict[str, Any]]:
    def build_shape(text: str, position: str, start: float, end: float) -> dict[str, Any]:
        font = {"size": 11, "color": MUTED_COLOR}
        return {
            **{"x0": start * unit_count, "x1": end * unit_count, "yref": "paper", "y0": 0, "y1": 1},
            "line": {"color": MUTED_COLOR, **DOTTED_LINE_STYLE},
            "label": {"text": text, "textposition": position, "textangle": 0, "font": font},
        }

    shapes = [build_shape("today", "end", 1, 1) | {"type": "line"}]
    if scale_factor > MAX_RELIABLE_SCALE_FACTOR:
        overlay_style = {"type": "rect", "fillcolor": "rgba(255, 255, 255, 0.6)"}
        shapes.append(
            build_shape("speculation", "bottom center", MAX_RELIABLE_SCALE_FACTOR, scale_factor)
            | overlay_style
        )
    return shapes
