"""Parser for paradigm grids, in which a form's headings and stubs give its verb and its cell.

A sheet may have several grids, one below another.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import accumulate, pairwise

from xlsxwriter.utility import xl_col_to_name

from app.corpus.models import LexiconEntry
from app.errors import UserError
from app.formats.base import FieldRole, FieldSummary
from app.formats.field_roles import SourceColumn
from app.formats.lexicon import build_entries
from app.formats.tabular.cell_labels import (
    is_grammatical,
    names_person,
    names_tam,
)
from app.formats.tabular.cell_values import is_gap
from app.formats.tabular.grid_layout import (
    MAX_HEADING_LENGTH,
    MEANING_ROLES,
    TITLE_PREFIX_PATTERN,
    GridLayout,
    GridRow,
    detect_grid_layout,
    get_heading_role,
    is_label_heading,
    is_stub_label,
    is_verb_heading,
    join_labels,
)
from app.formats.tabular.paradigm_table import ParadigmCell
from app.formats.tabular.spreadsheet import (
    TableRows,
    describe_error_cell,
    is_error_value,
)

_GLOSSED_LEMMA_PATTERN = re.compile(r"""(.*?\S) [‘'"“(](.+)[’'"”)]""")


@dataclass(slots=True)
class ParadigmGrid:
    """The content of all grids in one sheet."""

    cells: list[ParadigmCell] = field(default_factory=list)
    meanings: dict[str, str] = field(default_factory=dict)
    """The meaning of each lemma that has one."""
    fields: dict[str, FieldSummary] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)

    @property
    def entries(self) -> tuple[LexiconEntry, ...]:
        return build_entries(
            {FieldRole.LEMMA: lemma, FieldRole.GLOSS: meaning}
            for lemma, meaning in self.meanings.items()
        )


def parse_paradigm_grid(
    location: str, table: TableRows, sheet_name: str, overrides: Mapping[str, FieldRole]
) -> ParadigmGrid | None:
    """Return the content of `table`, or None if it is not a grid.

    `sheet_name` supplies the verb or the tense of a grid that does not name it.
    """
    if not (layout := detect_grid_layout(table)):
        return None
    grid = _GridParser(location, layout, sheet_name, overrides).parse_rows(layout.read_rows(table))
    if _has_forms(grid.cells):
        grid.warnings += _iter_repetition_warnings(location, grid.cells)
        return grid
    if any(get_heading_role(name) in (FieldRole.WORD, FieldRole.GLOSS) for name in grid.fields):
        return None
    warning = f"{location} has the headings of a paradigm but no forms, and was passed over."
    return ParadigmGrid(fields=grid.fields, warnings=[warning])


def _has_forms(cells: list[ParadigmCell]) -> bool:
    """Return False for a table of counts or ticks."""
    forms = [cell.content for cell in cells if not is_gap(cell.content)]
    word_count = sum(sum(map(str.isalpha, form)) > 1 for form in forms)
    return 2 * word_count > len(forms) and (
        len(set(forms)) > 2 or len(forms) <= 2 * len(set(forms))
    )


def _iter_repetition_warnings(location: str, cells: list[ParadigmCell]) -> Iterator[str]:
    """Warn once of a cell with two positions, which a heading that was not understood causes."""
    first_cells: dict[tuple[str, str], ParadigmCell] = {}
    for cell in cells:
        first = first_cells.setdefault((cell.lemma, cell.features), cell)
        if first.content != cell.content:
            yield (
                f"{location}: {first.position} and {cell.position} are both read as "
                f"{cell.features} of “{cell.lemma}”. If they are not variants, write what tells "
                "them apart in their headings."
            )
            return


class _GridParser:
    """Reads the grids of one sheet, which all have the same orientation."""

    def __init__(
        self, location: str, layout: GridLayout, sheet_name: str, overrides: Mapping[str, FieldRole]
    ) -> None:
        self._location = location
        self._layout = layout
        self._sheet_name = sheet_name
        self._overrides = overrides
        self._grid = ParadigmGrid()

    def parse_rows(self, rows: list[GridRow]) -> ParadigmGrid:
        title, section = "", ""
        headings: list[GridRow] = []
        body: list[tuple[GridRow, str]] = []
        pending_title, previous_number = "", 0
        for row, next_row in pairwise([*rows, GridRow(0, [])]):
            is_separated = row.number > previous_number + 1 or bool(pending_title and body)
            previous_number = row.number
            value, *other_values = row.distinct_values
            if not other_values and self._is_section(value, next_row, is_in_grid=bool(headings)):
                section = value
            elif self._is_heading(row, is_separated or not headings):
                if body:
                    self._parse_grid(title, headings, body)
                    headings, body = [], []
                title, pending_title = pending_title or title, ""
                headings.append(row)
            elif not other_values and (not headings or self._is_title(row, next_row)):
                if headings and not self._is_heading(next_row, is_separated=True):
                    self._parse_grid(title, headings, body)
                    title, body = value, []
                else:
                    pending_title = value
                section = ""
            elif headings:
                body.append((row, section))
        self._parse_grid(title, headings, body)
        return self._grid

    def _is_heading(self, row: GridRow, is_separated: bool) -> bool:
        if len(row.distinct_values) < 2:
            return False
        if self._layout.has_label_headings:
            has_label_stub = any(is_stub_label(row.cells[i]) for i in self._layout.label_indices)
            return not has_label_stub and is_label_heading(row)
        is_meaning_row = get_heading_role(row.distinct_values[0]) in MEANING_ROLES
        has_corner = any(row.cells[i] for i in self._layout.label_indices)
        return (
            (is_separated or has_corner)
            and not is_meaning_row
            and is_verb_heading(row, self._layout.label_indices)
        )

    def _is_section(self, value: str, next_row: GridRow, is_in_grid: bool) -> bool:
        """Return whether `value`, alone in its row, is the tense of the persons that follow."""
        next_labels = list(filter(is_stub_label, next_row.distinct_values))
        if names_person(value) or not next_labels or any(map(names_tam, next_labels)):
            return False
        # Under headings that are verbs, nothing but a label can come between rows.
        return _is_tense_name(value) or (is_in_grid and not self._layout.has_label_headings)

    def _is_title(self, row: GridRow, next_row: GridRow) -> bool:
        """Return whether the only value in `row` is a title, and no row with its forms missing."""
        value = row.distinct_values[0]
        if is_stub_label(value):
            return False
        is_stub = row.cells.index(value) in self._layout.label_indices
        return is_stub or self._is_heading(next_row, is_separated=True)

    def _parse_grid(
        self, title: str, headings: list[GridRow], body: list[tuple[GridRow, str]]
    ) -> None:
        if not body:
            return
        names = _join_headings(headings)
        roles = self._assign_roles(names, [row for row, _ in body])
        form_indices = [i for i, role in enumerate(roles) if role is FieldRole.WORD]
        if form_indices and form_indices[0] < max(self._layout.label_indices, default=0):
            column_name = xl_col_to_name(self._layout.label_indices[-1])
            raise UserError(
                f"{self._location}, column {column_name} has labels "
                "to the right of forms. If these are paradigms side by side, put one below another."
            )
        stub_indices = [
            i for i, role in enumerate(roles) if role in (FieldRole.LEMMA, FieldRole.FEATURES)
        ]
        corner = names[self._layout.label_indices[0]] if self._layout.label_indices else ""
        grid_lemma = "" if get_heading_role(corner) else corner
        grid_lemma = grid_lemma or TITLE_PREFIX_PATTERN.sub("", title) or self._sheet_name
        if self._layout.has_label_headings and FieldRole.LEMMA not in roles:
            self._grid.warnings.append(
                f"{self._location}, row {headings[0].number}: the paradigm has no column of verbs, "
                f"so its verb is taken to be “{grid_lemma}”. Write any other above the grid."
            )
        stubs = dict.fromkeys(stub_indices, "")
        for row, section in body:
            stub = row.distinct_values[0]
            if not (self._layout.has_label_headings or is_stub_label(stub)) and get_heading_role(
                stub
            ):
                self._add_meaning_row(row, names, form_indices)
                continue
            # A stub that spans several rows is written in the first of them.
            changed_indices = _drop_leading_blanks(stub_indices, row.cells)
            stubs |= {i: row.cells[i] for i in changed_indices}
            labels = [section, *(stubs[i] for i in self._layout.label_indices if i in stubs)]
            lemma = stubs[roles.index(FieldRole.LEMMA)] if FieldRole.LEMMA in roles else grid_lemma
            if FieldRole.GLOSS in roles and (meaning := row.cells[roles.index(FieldRole.GLOSS)]):
                self._grid.meanings.setdefault(self._parse_lemma(lemma), meaning)
            for i in form_indices:
                if self._layout.has_label_headings:
                    self._add_cell(row, i, lemma, [*labels, names[i]])
                else:
                    self._add_cell(row, i, names[i], labels)

    def _assign_roles(self, names: list[str], rows: list[GridRow]) -> list[FieldRole]:
        """Return the role of each column, which is `WORD` for every column of forms."""
        columns = [
            SourceColumn(name or f"#{i + 1}", [row.cells[i] for row in rows])
            for i, name in enumerate(names)
        ]
        inferred_roles = self._layout.infer_roles(names, columns)
        chosen_roles = [self._overrides.get(column.name) for column in columns]
        roles = [
            chosen
            or (FieldRole.IGNORED if role is FieldRole.LEMMA and role in chosen_roles else role)
            for chosen, role in zip(chosen_roles, inferred_roles, strict=True)
        ]
        for column, role in zip(columns, roles, strict=True):
            if (summary := column.to_field_summary(role)).samples:
                self._grid.fields.setdefault(column.name, summary)
        return roles

    def _add_meaning_row(self, row: GridRow, names: list[str], indices: list[int]) -> None:
        if get_heading_role(row.distinct_values[0]) in MEANING_ROLES:
            self._grid.meanings |= {self._parse_lemma(names[i]): row.cells[i] for i in indices}
        else:
            self._grid.warnings.append(
                f"{self._location}, row {row.number} names no cell, and was left out."
            )

    def _add_cell(self, row: GridRow, index: int, lemma: str, labels: list[str]) -> None:
        content = row.cells[index]
        if is_error_value(content):
            error = describe_error_cell(row.number, index, content)
            self._grid.warnings.append(f"{self._location}: a cell was left out. {error}")
        elif content:
            features = join_labels(labels)
            if _is_tense_name(self._sheet_name) and not names_tam(features):
                features = join_labels([self._sheet_name, *labels])
            position = f"cell {xl_col_to_name(index)}{row.number}"
            self._grid.cells.append(
                ParadigmCell(position, self._parse_lemma(lemma), content, features)
            )

    def _parse_lemma(self, text: str) -> str:
        """Return the lemma in `kin` or `kin ‘go’`, and record any meaning."""
        if len(text) <= MAX_HEADING_LENGTH and (match := _GLOSSED_LEMMA_PATTERN.fullmatch(text)):
            self._grid.meanings.setdefault(match[1], match[2])
            return match[1]
        return text


def _is_tense_name(text: str) -> bool:
    is_short = len(text.split()) <= 2 and "paradigm" not in text.casefold()
    return names_tam(text) and (is_grammatical(text) or is_short)


def _drop_leading_blanks(indices: list[int], cells: list[str]) -> Iterator[int]:
    has_value = accumulate((bool(cells[i]) for i in indices), max)
    return (i for i, is_changed in zip(indices, has_value, strict=True) if is_changed)


def _join_headings(headings: list[GridRow]) -> list[str]:
    """Return the name of each column. An upper heading spans the blank cells to its right."""
    spans = dict.fromkeys(range(len(headings)), "")
    names = []
    for column in zip(*(row.cells for row in headings), strict=True):
        cells = [" ".join(cell.split()) for cell in column]
        spans |= {i: cells[i] for i in _drop_leading_blanks(list(spans), cells)}
        parts = list(dict.fromkeys(filter(None, spans.values()))) if any(cells) else []
        named_parts = [part for part in parts if get_heading_role(part)]
        is_named = named_parts and (named_parts[-1] == parts[-1])
        labels = [part for part in parts if part not in named_parts]
        names.append("".join(parts[-1:]) if is_named or len(parts) < 2 else join_labels(labels))
    return names
