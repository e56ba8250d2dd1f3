"""Export of a grid as CSV, HTML or LaTeX tables. Each form that is not attested is labeled."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from html import escape as escape_html

from app.coverage.attestation import FormStatus
from app.formats.tabular.writer import write_csv
from app.reports import latex
from app.reports.grid.layout import (
    UNMARKED_HEADING,
    AxisPosition,
    GridHeading,
    GridPane,
    ParadigmGrid,
)
from app.reports.grid.slots import (
    IMPOSSIBLE_CELL_SYMBOL,
    STATUS_LABELS,
    STATUS_PREFIXES,
    UNCOUNTED_STATES,
    GridDisplay,
    SlotContent,
    SlotLine,
)


@dataclass(frozen=True, slots=True)
class GridTable:
    caption: str
    rows: Sequence[Sequence[str]]
    """The first row and column are headings. A spanning cell is repeated in each position."""


def build_grid_tables(
    title: str, note: str, grid: ParadigmGrid, display: GridDisplay
) -> list[GridTable]:
    """Return a table for each pane, whose caption has `title`, the pane's heading and `note`."""
    axis_names = (
        " ".join(axis.name for axis in grid.axes[position])
        for position in (AxisPosition.ROWS, AxisPosition.COLUMNS)
    )
    corner = " / ".join(filter(None, axis_names))
    tables = []
    for pane in grid.panes:
        caption = ": ".join(filter(None, [title, _format_heading(pane.heading)]))
        header = [corner, *map(_format_heading, pane.columns)]
        body = _build_table_body(pane, display)
        rows = [
            [_format_heading(heading), *row] for heading, row in zip(pane.rows, body, strict=True)
        ]
        tables.append(GridTable(f"{caption}. {note}.", [header, *rows]))
    return tables


def render_csv(tables: Sequence[GridTable]) -> bytes:
    return write_csv(row for table in tables for row in ([table.caption], *table.rows, []))


def render_html(tables: Sequence[GridTable]) -> str:
    """Render `tables` as HTML that Microsoft Word opens, or pastes, as native tables."""
    parts = ['<!doctype html><meta charset="utf-8">']
    for table in tables:
        parts.append(f'<p>{escape_html(table.caption)}</p><table border="1" cellspacing="0">')
        for row in table.rows:
            parts.append(
                f"<tr>{''.join(f'<td>{escape_html(cell_text)}</td>' for cell_text in row)}</tr>"
            )
        parts.append("</table>")
    return "\n".join(parts)


def render_latex(tables: Sequence[GridTable]) -> str:
    parts = []
    for table in tables:
        header, *body = (" & ".join(map(latex.escape_latex, row)) + r" \\" for row in table.rows)
        parts += [
            rf"\begin{{table}}\caption{{{latex.escape_latex(table.caption)}}}",
            rf"\begin{{tabular}}{{{'l' * len(table.rows[0])}}}\hline",
            rf"{header} \hline",
            *body,
            r"\hline\end{tabular}\end{table}",
            "",
        ]
    return "\n".join(parts)


TABLE_WRITERS: dict[str, tuple[Callable[[Sequence[GridTable]], bytes | str], str]] = {
    "csv": (render_csv, "text/csv"),
    "html": (render_html, "text/html"),
    "tex": (render_latex, "text/x-tex"),
}
"""The renderer and media type for each file extension."""


def _format_heading(heading: GridHeading) -> str:
    return " ".join(value for value in heading if value != UNMARKED_HEADING)


def _build_table_body(pane: GridPane, display: GridDisplay) -> list[list[str]]:
    body = [[IMPOSSIBLE_CELL_SYMBOL] * len(pane.columns) for _ in pane.rows]
    for slot in (slot for row in pane.slots for slot in row if slot.cells):
        text = _format_slot(display.describe_slot(slot))
        for row in body[slot.row : slot.row + slot.row_span]:
            row[slot.column : slot.column + slot.column_span] = [text] * slot.column_span
    return body


def _format_slot(content: SlotContent) -> str:
    text = ", ".join(map(format_slot_line, content.lines))
    # The page distinguishes these cells by their style, which a plain table lacks.
    if content.category in UNCOUNTED_STATES and text != IMPOSSIBLE_CELL_SYMBOL:
        return f"{text} [{content.category} cell]"
    return text


def format_slot_line(line: SlotLine) -> str:
    """Return `line` as plain text, with the status of any form that is not attested."""
    match line.status:
        case None:
            return f"{line.text} {line.note}".strip() if line.text else f"({line.note})"
        case FormStatus.ATTESTED:
            return line.text
        case FormStatus.PREDICTED:
            return f"({', '.join(filter(None, [line.status, line.note]))}: {line.text})"
        case status:
            return f"{STATUS_PREFIXES.get(status, '')}{line.text} ({STATUS_LABELS[status]})"
