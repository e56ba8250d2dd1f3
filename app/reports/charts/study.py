"""The three figures of the paper, built from a study result."""

from itertools import cycle
from math import sqrt

from app.reports.charts.base import (
    CORPUS_COLOR,
    MODEL_COLOR,
    MUTED_COLOR,
    PlotlyChart,
    Trace,
    build_axis,
    build_band_trace,
    build_chart,
    build_line_trace,
    compute_step_points,
    escape_label,
)
from app.study.frequency_analysis import BubblePlot, BubblePoint
from app.study.results import CorpusSize, VerbClassResult

DASH_STYLES = ("solid", "dash", "dot", "dashdot", "longdash")
ACCURACY_COLOR_SCALE = ((0, "#fdebd3"), (0.5, "#e8873a"), (1, "#6e1f00"))
MIN_MARKER_PIXELS = 7
MAX_MARKER_PIXELS = 36
ROW_HEIGHT_PIXELS = 38


def build_coverage_chart(class_result: VerbClassResult, size: CorpusSize) -> PlotlyChart:
    """Return the panel of Figure 1 for one verb class."""
    traces = []
    for verb, dash in zip(class_result.trajectories, cycle(DASH_STYLES)):
        units, cells = compute_step_points(verb.first_units.values(), size.units)
        fractions = (count / len(class_result.cells) for count in cells)
        name = f"Corpus, ‘{verb.lexeme}’, counted"
        traces.append(build_line_trace(name, units, fractions, CORPUS_COLOR, shape="hv", dash=dash))
    model_trace = build_line_trace(
        f"Model, {'measured' if class_result.measured else 'estimated'}",
        (size.convert_forms_to_units(score.training_forms) for score in class_result.scores),
        (score.coverage for score in class_result.scores),
        MODEL_COLOR,
    )
    symbol = "circle" if class_result.measured else "circle-open"
    model_trace |= {"mode": "lines+markers", "marker": {"symbol": symbol}}
    low = [max(score.coverage - score.deviation, 0) for score in class_result.scores]
    high = [min(score.coverage + score.deviation, 1) for score in class_result.scores]
    return build_chart(
        f"Coverage of the {class_result.name} paradigm",
        [build_band_trace(model_trace, low, high), *traces, model_trace],
        xaxis=build_axis("Units", tickformat=",", rangemode="tozero"),
        yaxis=build_axis("Share of the paradigm", tickformat=".0%", range=[0, 1.03]),
    )


def build_bubble_chart(verb_class: str, plot: BubblePlot) -> PlotlyChart:
    """Plot frequency as marker size and accuracy as color. An unattested pair is a diamond."""
    max_fraction = max(bubble.token_fraction for bubble in plot.bubbles) or 1

    def build_bubble_trace(bubbles: list[BubblePoint], **marker: object) -> Trace:
        return _build_marker_trace(
            [(bubble.x_value, bubble.y_value) for bubble in bubbles],
            [describe_bubble(bubble) for bubble in bubbles],
            size=[_compute_marker_size(bubble.token_fraction / max_fraction) for bubble in bubbles],
            symbol=["circle" if bubble.token_fraction else "diamond" for bubble in bubbles],
            opacity=1,
            **marker,
        )

    tested_bubbles = [bubble for bubble in plot.bubbles if bubble.accuracy is not None]
    color_bar = {
        "title": {"text": "Right"},
        "tickformat": ".0%",
        "thickness": 12,
        "outlinewidth": 0,
        "lenmode": "pixels",
        "len": min(240, ROW_HEIGHT_PIXELS * len(plot.y_values) + 40),
        "y": 1,
        "yanchor": "top",
    }
    color_scale = {"colorscale": ACCURACY_COLOR_SCALE, "cmin": 0, "cmax": 1, "colorbar": color_bar}
    traces = [
        build_bubble_trace(
            tested_bubbles, color=[bubble.accuracy for bubble in tested_bubbles], **color_scale
        ),
        build_bubble_trace(
            [bubble for bubble in plot.bubbles if bubble.accuracy is None], color="white"
        ),
        _build_marker_trace(
            plot.impossible_pairs,
            ["No such cell"] * len(plot.impossible_pairs),
            symbol="x-thin",
            size=8,
        ),
    ]
    return build_chart(
        f"Frequency and accuracy of {verb_class} by {plot.x_axis.name} and {plot.y_axis.name}",
        traces,
        height=130 + ROW_HEIGHT_PIXELS * len(plot.y_values),
        showlegend=False,
        xaxis=_build_category_axis(plot.x_axis.name, plot.x_values) | {"side": "top"},
        yaxis=_build_category_axis(plot.y_axis.name, plot.y_values[::-1]),
    )


def describe_bubble(bubble: BubblePoint) -> str:
    """
    >>> describe_bubble(BubblePoint("2PL", "IMP", 0.0029, 2 / 3))
    '2PL with IMP: 0.29% of tokens, 67% right'
    """
    accuracy = "not tested" if bubble.accuracy is None else f"{bubble.accuracy:.0%} right"
    frequency = f"{bubble.token_fraction:.2%} of tokens" if bubble.token_fraction else "in no text"
    return f"{bubble.x_value} with {bubble.y_value}: {frequency}, {accuracy}"


def _compute_marker_size(relative_frequency: float) -> int:
    """Return a diameter in pixels. The square root makes the area track `relative_frequency`."""
    size_range = MAX_MARKER_PIXELS - MIN_MARKER_PIXELS
    return round(MIN_MARKER_PIXELS + size_range * sqrt(relative_frequency))


def _build_marker_trace(
    pairs: list[tuple[str, str]], hover_texts: list[str], **marker: object
) -> Trace:
    return {
        "mode": "markers",
        "x": [escape_label(x_value) for x_value, _ in pairs],
        "y": [escape_label(y_value) for _, y_value in pairs],
        "hovertext": [escape_label(text) for text in hover_texts],
        "hoverinfo": "text",
        "marker": {"line": {"color": MUTED_COLOR, "width": 1}, **marker},
    }


def _build_category_axis(name: str, values: list[str]) -> dict[str, object]:
    labels = [escape_label(value) for value in values]
    return build_axis(name, type="category", categoryarray=labels, range=[-0.6, len(values) - 0.4])
