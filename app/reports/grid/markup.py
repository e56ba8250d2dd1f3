"""HTML and SVG for the slots of a grid. A template would be too slow for thousands of slots."""

from collections import defaultdict
from collections.abc import Sequence

from markupsafe import Markup, escape

from app.coverage.attestation import FormStatus
from app.reports.grid.layout import GridPane, GridSlot
from app.reports.grid.slots import (
    STATUS_LABELS,
    STATUS_PREFIXES,
    GridDisplay,
    SlotContent,
    SlotLine,
)

MAX_VARIANT_COUNT = 3
THUMBNAIL_GAP = 0.15
"""The space between the slots of a thumbnail, as a fraction of one row or column."""
SUGGESTION_MARKER_HTML = ' <abbr class="suggested" title="May be in your texts, unglossed">◇</abbr>'
_TAGS_BY_STATUS = {FormStatus.PREDICTED: "i", FormStatus.REJECTED: "del"}


def render_row(slots: Sequence[GridSlot], display: GridDisplay) -> Markup:
    """Return the `td` elements of `slots`, with all user input escaped."""
    elements = []
    for slot in slots:
        content = display.describe_slot(slot)
        attributes, html = f'class="{_get_css_classes(content)}"', _render_lines(content.lines)
        if slot.row_span * slot.column_span > 1:
            attributes += f' rowspan="{slot.row_span}" colspan="{slot.column_span}"'
        if len(slot.cells) == 1:
            attributes += f' data-cell="{escape(slot.cells[0])}"'
            if display.cell_contents[slot.cells[0]].is_suggested:
                html += SUGGESTION_MARKER_HTML
        elements.append(f"<td {attributes}>{html}</td>")
    return Markup("".join(elements))


def build_thumbnail_paths(pane: GridPane, display: GridDisplay) -> dict[str, str]:
    """Return `pane` as SVG path data keyed by CSS classes. A row or column has size 1."""
    paths: dict[str, str] = defaultdict(str)
    for slot in (slot for row in pane.slots for slot in row if slot.cells):
        css_classes = _get_css_classes(display.describe_slot(slot))
        width, height = slot.column_span - THUMBNAIL_GAP, slot.row_span - THUMBNAIL_GAP
        paths[css_classes] += f"M{slot.column} {slot.row}h{width:g}v{height:g}h{-width:g}z"
    return paths


def _get_css_classes(content: SlotContent) -> str:
    return f"{content.category} d{content.intensity}"


def _render_lines(lines: Sequence[SlotLine]) -> str:
    """Join `lines`, of which the known forms, which come first, stop at `MAX_VARIANT_COUNT`."""
    if len(lines) <= MAX_VARIANT_COUNT:
        return "<br>".join(map(_render_line, lines))
    known_count = sum(bool(line.status) and line.status not in STATUS_PREFIXES for line in lines)
    shown_count = min(known_count, MAX_VARIANT_COUNT)
    parts = [_render_line(line) for line in lines[:shown_count]]
    if known_count > shown_count:
        parts.append(f"<small>and {known_count - shown_count} more</small>")
    return "<br>".join(parts + [_render_line(line) for line in lines[known_count:]])


def _render_line(line: SlotLine) -> str:
    html, note = str(escape(line.text)), line.note
    if line.status:
        tag = _TAGS_BY_STATUS.get(line.status, "b")
        html = f"<{tag}>{STATUS_PREFIXES.get(line.status, '')}<bdi>{html}</bdi></{tag}>"
        if line.status is not FormStatus.PREDICTED:
            note = str(line.token_count or STATUS_LABELS[line.status])
    return f"{html} <small>{note}</small>".lstrip() if note else html
