"""What each slot of a grid shows in each view. The page and its downloads both render this."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from app.coverage.attestation import FormStatus
from app.coverage.cell_states import CellContent, CellForm, CellState
from app.grammar.scheme.cells import Cell
from app.reports.grid.layout import GridSlot

IMPOSSIBLE_CELL_SYMBOL = "×"
CONTESTED = "contested"
"""The category of a cell whose prediction differs from its known forms."""
STATUS_LABELS: Mapping[str, str] = {status: status.value for status in FormStatus} | {
    FormStatus.ACCEPTED: "accepted guess",
    CONTESTED: "differing",
}
STATUS_PREFIXES = {FormStatus.PREDICTED: "?", FormStatus.REJECTED: "*"}
HEAT_MAP_SYMBOLS = STATUS_PREFIXES | {FormStatus.ELICITED: "e", FormStatus.ACCEPTED: "+"}
HEAT_MAP_LEGEND = "Heat map: a number counts attested tokens, " + ", ".join(
    f"{symbol} is {STATUS_LABELS[status]}" for status, symbol in HEAT_MAP_SYMBOLS.items()
)
UNCOUNTED_STATES = (CellState.IMPOSSIBLE, CellState.DOUBTFUL)
MAX_INTENSITY = 4


class DisplayMode(StrEnum):
    BOTH = "both"
    CORPUS = "corpus"
    MODEL = "model"
    DIFFERENCES = "differences"


class DisplayStyle(StrEnum):
    FORMS = "forms"
    HEAT = "heat"


DISPLAY_MODE_LABELS = {
    DisplayMode.BOTH: "Corpus and model",
    DisplayMode.CORPUS: "Corpus",
    DisplayMode.MODEL: "Model",
    DisplayMode.DIFFERENCES: "Where they differ",
}
DISPLAY_STYLE_LABELS = {DisplayStyle.FORMS: "Forms", DisplayStyle.HEAT: "Heat map"}


class SlotLine(NamedTuple):
    text: str
    status: FormStatus | None = None
    """Set if `text` is a form."""
    note: str = ""
    """A predicted form's probability, or the label of a count."""
    token_count: int = 0


_EMPTY_CELL_LINES: Mapping[str, Sequence[SlotLine]] = {
    CellState.IMPOSSIBLE: [SlotLine(IMPOSSIBLE_CELL_SYMBOL)],
    CellState.ELSEWHERE: [SlotLine("", note=CellState.ELSEWHERE)],
}


class SlotContent(NamedTuple):
    category: str
    """A `CellState` or `CONTESTED`."""
    intensity: int
    lines: Sequence[SlotLine]


@dataclass(frozen=True, slots=True)
class GridDisplay:
    cell_contents: Mapping[Cell, CellContent]
    mode: DisplayMode
    style: DisplayStyle | None
    """None for a thumbnail, which has colors but no text."""

    def describe_slot(self, slot: GridSlot) -> SlotContent:
        cells = [self.cell_contents[cell] for cell in slot.cells]
        return self._describe_cell(cells[0]) if len(cells) == 1 else self._describe_cells(cells)

    def _describe_cell(self, cell: CellContent) -> SlotContent:
        forms = self._select_forms(cell)
        category = self._categorize_cell(cell, forms)
        if not forms:
            return SlotContent(category, 1, _EMPTY_CELL_LINES.get(category, ()))
        if category == CellState.PREDICTED:
            intensity = 1 + int(MAX_INTENSITY * (cell.probability or 0))
        else:
            intensity = 1 + cell.token_count.bit_length()
        lines = []
        if self.style is DisplayStyle.HEAT:
            lines = [SlotLine(_format_heat_map_value(cell, forms))]
        elif self.style is DisplayStyle.FORMS:
            lines = [_build_form_line(cell, form) for form in forms]
        return SlotContent(category, min(intensity, MAX_INTENSITY), lines)

    def _describe_cells(self, cells: Sequence[CellContent]) -> SlotContent:
        """Count the possible `cells` of a collapsed slot by category."""
        possible_cells = [cell for cell in cells if cell.state not in UNCOUNTED_STATES]
        total = len(possible_cells)
        if not total:
            return SlotContent(CellState.IMPOSSIBLE, 1, _EMPTY_CELL_LINES[CellState.IMPOSSIBLE])
        counts = Counter(
            self._categorize_cell(cell, self._select_forms(cell)) for cell in possible_cells
        )
        categories = [category for category in STATUS_LABELS if counts[category]]
        if not categories:
            return SlotContent(CellState.UNKNOWN, 1, [SlotLine(f"0/{total}")])
        lines = [SlotLine(f"{counts[c]}/{total}", note=STATUS_LABELS[c]) for c in categories]
        intensity = 1 + (MAX_INTENSITY - 1) * counts[categories[0]] // total
        return SlotContent(categories[0], intensity, lines)

    def _select_forms(self, cell: CellContent) -> list[CellForm]:
        if self.mode is DisplayMode.BOTH:
            return cell.list_forms()
        evidence = [form for form in cell.list_forms() if form.status is not FormStatus.PREDICTED]
        if self.mode is DisplayMode.CORPUS:
            return evidence
        prediction = CellForm(cell.predicted_form, FormStatus.PREDICTED, 0, cell.probability)
        if self.mode is DisplayMode.DIFFERENCES:
            return [*evidence, prediction] if cell.has_prediction_mismatch else []
        rejections = [form for form in evidence if form.status is FormStatus.REJECTED]
        return [prediction, *rejections] if prediction.form else rejections

    def _categorize_cell(self, cell: CellContent, forms: Sequence[CellForm]) -> str:
        if cell.state in (CellState.IMPOSSIBLE, CellState.ELSEWHERE):
            return cell.state
        if not forms:
            return CellState.UNKNOWN
        if self.mode is DisplayMode.DIFFERENCES:
            return CONTESTED
        shows_known_forms = cell.known_forms and self.mode is not DisplayMode.MODEL
        return cell.state if shows_known_forms else forms[0].status


def _build_form_line(cell: CellContent, form: CellForm) -> SlotLine:
    notes = []
    if form.status is FormStatus.PREDICTED:
        known_status = cell.find_known_status(form.form)
        notes = [
            _format_probability(form.probability),
            f"also {STATUS_LABELS[known_status]}" if known_status else "",
        ]
    return SlotLine(form.form, form.status, ", ".join(filter(None, notes)), form.tokens)


def _format_heat_map_value(cell: CellContent, forms: Sequence[CellForm]) -> str:
    """Return one symbol for each status among `forms`, such as `3 *`."""
    symbols = (
        str(cell.token_count)
        if form.status is FormStatus.ATTESTED
        else HEAT_MAP_SYMBOLS[form.status] + _format_probability(form.probability)
        for form in forms
    )
    return " ".join(dict.fromkeys(symbols))


def _format_probability(probability: float | None) -> str:
    """Format `probability` as a whole percentage, clamped to 1–99%, or as "" if it is None."""
    return "" if probability is None else f"{min(max(probability, 0.01), 0.99):.0%}"
