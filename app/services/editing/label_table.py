"""The table of labels as the Labels page, the API and the `labels` command show it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from app.events.scheme import LABEL_FIELD_NAMES
from app.formats.label_table import DECLARED_COLUMN, INFORMATIVE_COLUMNS
from app.formats.tabular.writer import write_csv, write_xlsx
from app.grammar.labeling.models import LabelDeclaration, LabelRow, TemplateSlot
from app.grammar.scheme.models import Scheme
from app.services.editing.label_checks import NO_SYNONYM
from app.services.editing.redrafting import ApplyAction, find_apply_action
from app.state.snapshot import Snapshot

LabelFileFormat = Literal["xlsx", "csv", "tsv"]
FILE_COLUMN_WIDTHS = {
    "label": 12,
    "tokens": 8,
    "kind": 16,
    "dimension": 14,
    "meaning": 32,
    "same_as": 10,
    "slot": 8,
    DECLARED_COLUMN: 22,
    **{name: 24 for name in INFORMATIVE_COLUMNS if name != "tokens"},
}
"""The columns of a downloaded table, with their xlsx widths in characters."""
_FILE_HINT = "Edit kind, dimension, meaning and same_as. What you do not edit stays as it is."


class LabelEntry(LabelRow):
    declared: tuple[str, ...] = ()
    """The fields that the user has set. The others are the draft's guesses."""

    def format_field(self, name: str) -> str:
        """Return the field `name` as the user would type it."""
        is_rejected_synonym = name == "same_as" and name in self.declared
        return str(getattr(self, name) or (NO_SYNONYM if is_rejected_synonym else ""))


@dataclass(frozen=True, slots=True)
class LabelTable:
    labels: list[LabelEntry]
    template: tuple[TemplateSlot, ...]
    cells: dict[str, int]
    """The size of each class of the draft."""
    scheme_cells: dict[str, int]
    """The size of each class of the scheme in use. It equals `cells` if `is_drafted`."""
    is_drafted: bool
    apply_action: ApplyAction | None
    """How the scheme would take up these labels. None if it already has."""


def get_label_table(snapshot: Snapshot) -> LabelTable:
    analysis = snapshot.analysis
    return LabelTable(
        labels=list_label_entries(snapshot),
        template=analysis.scheme_draft.template,
        cells=_count_cells(analysis.scheme_draft.scheme),
        scheme_cells=_count_cells(analysis.scheme),
        is_drafted=analysis.is_drafted,
        apply_action=find_apply_action(analysis),
    )


def list_label_entries(snapshot: Snapshot) -> list[LabelEntry]:
    """Return the draft's rows in its order. Those of labels that no verb has come last."""
    declarations = snapshot.analysis.user_declarations
    entries = [
        LabelEntry(**dict(row), declared=_list_declared_fields(declarations.get(row.key)))
        for row in snapshot.analysis.scheme_draft.labels
    ]
    return sorted(entries, key=lambda entry: not entry.tokens)


def write_label_file(entries: Sequence[LabelEntry], file_format: LabelFileFormat) -> bytes:
    """Serialize `entries` as a table that `import_label_file` reads."""
    rows: list[Sequence[object]] = [list(FILE_COLUMN_WIDTHS), *map(_format_file_row, entries)]
    if file_format == "xlsx":
        text_rows = [list(map(str, row)) for row in rows]
        return write_xlsx(text_rows, list(FILE_COLUMN_WIDTHS.values()), _FILE_HINT)
    return write_csv(rows, "," if file_format == "csv" else "\t")


def _format_file_row(entry: LabelEntry) -> list[object]:
    values = dict(entry) | {
        DECLARED_COLUMN: " ".join(entry.declared),
        "same_as": entry.format_field("same_as"),
        "morphs": ", ".join(entry.morphs),
        "confidence": round(entry.confidence, 2),
    }
    return ["" if values[name] is None else values[name] for name in FILE_COLUMN_WIDTHS]


def _list_declared_fields(declaration: LabelDeclaration | None) -> tuple[str, ...]:
    """A dimension implies the kind."""
    return tuple(
        name
        for name in LABEL_FIELD_NAMES
        if declaration
        and (getattr(declaration, name) or (name == "kind" and declaration.dimension))
    )


def _count_cells(scheme: Scheme) -> dict[str, int]:
    return {name: len(space.cells) for name, space in scheme.cell_spaces.items()}
