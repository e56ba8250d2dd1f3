"""Styles, label escaping and trace builders shared by all charts.

Figures are built directly as Plotly JSON, because Plotly's Python classes would take longer than
the rest of a page.
"""

import html
import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

CORPUS_COLOR = "#1f5673"
POOLED_COLOR = "#6a9fb5"
MODEL_COLOR = "#b5620e"
MUTED_COLOR = "#5d636b"
GRID_COLOR = "#e9e6de"
FONT_FAMILY = "system-ui, 'Segoe UI', 'Noto Sans', sans-serif"
Trace = dict[str, Any]


@dataclass(frozen=True, slots=True)
class PlotlyChart:
    """A figure that `static/js/charts.js` draws into the element whose `data-chart` is `json`."""

    title: str
    """The accessible name of the chart, and the name of its downloaded file."""
    json: str
    height: int


def escape_label(text: str) -> str:
    """Escape `text`, since Plotly parses labels as HTML and a gloss can resemble a tag.

    >>> escape_label("<b>ta</b>kin")
    '&lt;b&gt;ta&lt;/b&gt;kin'
    """
    return html.escape(text, quote=False)


def build_chart(
    title: str, traces: Sequence[Trace], height: int = 360, **layout: Any
) -> PlotlyChart:
    default_layout = {
        "font": {"family": FONT_FAMILY, "size": 12, "color": "#1f2328"},
        "height": height,
        "margin": {"l": 10, "r": 14, "t": 28, "b": 10},
        "legend": {"orientation": "h", "yref": "container", "y": 0, "yanchor": "bottom"},
        "hoverlabel": {"namelength": -1},
    }
    return PlotlyChart(
        title, json.dumps({"data": traces, "layout": default_layout | layout}), height
    )


def build_axis(title: str, **settings: Any) -> dict[str, Any]:
    label = {"text": escape_label(title), "standoff": 8}
    return {
        "title": label,
        "gridcolor": GRID_COLOR,
        "zeroline": False,
        "automargin": True,
        **settings,
    }


def build_line_trace(
    name: str, x: Iterable[float], y: Iterable[float], color: str, **style: Any
) -> Trace:
    return {
        "name": escape_label(name),
        "legendgroup": escape_label(name),
        "mode": "lines",
        "x": [round(units) for units in x],
        "y": [round(value, 4) for value in y],
        "line": {"color": color, **style},
    }


def build_band_trace(line_trace: Trace, low: Sequence[float], high: Sequence[float]) -> Trace:
    """Return a band from `low` to `high` that shares the legend entry of `line_trace`."""
    return {
        "legendgroup": line_trace["legendgroup"],
        "showlegend": False,
        "hoverinfo": "skip",
        "mode": "none",
        "x": [*line_trace["x"], *reversed(line_trace["x"])],
        "y": [round(value, 4) for value in (*low, *reversed(high))],
        "fill": "toself",
        "fillcolor": line_trace["line"]["color"],
        "opacity": 0.16,
    }


def compute_step_points(first_units: Iterable[int], last_unit: int) -> tuple[list[int], list[int]]:
    """Return the x and y coordinates of the steps of a growth curve that ends at `last_unit`.

    >>> compute_step_points([2, 2, 5], 9)
    ([0, 2, 5, 9], [0, 2, 3, 3])
    """
    count_by_unit = {0: 0} | {unit: count for count, unit in enumerate(first_units, 1)}
    count_by_unit[last_unit] = max(count_by_unit.values())
    return list(count_by_unit), list(count_by_unit.values())
