"""Reader for Paralex packages: a Frictionless descriptor, and tables of forms, lexemes and cells.

Like a CLDF dataset, a package is bundled into one source. Only its relative paths are read.
"""

import json
from collections import Counter
from collections.abc import Iterator, Mapping
from pathlib import PurePosixPath

from app.corpus.models import Word
from app.errors import UserError
from app.formats.base import FieldRole, FieldSummary, ReadOptions, ReadResult, SourceFile
from app.formats.dataset_bundle import build_bundle, is_bundle
from app.formats.encoding import decode_source
from app.formats.field_roles import summarize_fields
from app.formats.lexicon import build_entries
from app.formats.tabular.column_roles import map_rows_by_role
from app.formats.tabular.paradigm_table import iter_paradigm_cells, parse_paradigm_cells
from app.formats.tabular.spreadsheet import Worksheet, build_worksheet, parse_delimited_rows
from app.formats.zip_reader import list_zip_members

FORMAT_NAME = "Paralex"
METADATA_FILENAME = "paralex.package.json"
_BUNDLE_SUFFIX = ".paralex.zip"

_FORM_COLUMN_NAMES = ("orth_form", "phon_form")
_COLUMN_NAMES = {
    "forms": {"form_id", "lexeme", "cell", *_FORM_COLUMN_NAMES},
    "lexemes": {"lexeme_id", "label", "meaning", "gloss", "POS"},
    "cells": {"cell_id", "unimorph", "ud", "POS"},
}

TableRecords = dict[str, dict[str, str]]
"""The rows of a table by their ID, each with its values by column name."""


def _parse_resource_paths(content: bytes) -> dict[str, list[str]]:
    """Return the relative paths of each resource by name, or {} if `content` is no descriptor."""
    if b"{" not in content[:20] or b"resources" not in content.replace(b"\0", b""):
        return {}
    paths = {}
    try:
        for resource in json.loads(content)["resources"]:
            path = resource.get("path", [])
            parts = [*([path] if isinstance(path, str) else path), *resource.get("extrapaths", [])]
            paths[resource["name"]] = [
                str(part)
                for part in map(PurePosixPath, parts)
                if not part.is_absolute() and ".." not in part.parts
            ]
    except ValueError, LookupError, TypeError, AttributeError, RecursionError:
        return {}
    return paths if "forms" in paths else {}


def list_table_urls(content: bytes) -> list[str]:
    """Return the relative paths in a Paralex descriptor, or [] if `content` is not one."""
    return [path for paths in _parse_resource_paths(content).values() for path in paths]


def bundle_dataset(path: PurePosixPath, metadata: bytes, tables: Mapping[str, bytes]) -> SourceFile:
    """Zip the descriptor at `path` and its `tables` into one source, named after its directory."""
    title = path.parent.name or path.name.partition(".")[0]
    return SourceFile(title + _BUNDLE_SUFFIX, build_bundle(METADATA_FILENAME, metadata, tables))


def can_read_source(source: SourceFile) -> bool:
    return is_bundle(source, METADATA_FILENAME)


def parse_source(source: SourceFile, options: ReadOptions) -> ReadResult:
    package = _ParalexPackage(source, options.encoding)
    lexemes, cells = package.read_records("lexemes"), package.read_records("cells")
    lemmas = _choose_lemmas(lexemes)
    features = _choose_features(cells)
    forms, fields = list[Word](), list[FieldSummary]()
    for sheet in package.iter_tables("forms"):
        roles, form_column_name = _assign_form_roles(sheet, options.roles)
        paradigm_cells = [
            cell._replace(
                lemma=lemmas.get(cell.lemma, cell.lemma),
                features=features.get(cell.features) or cell.features,
                category=cell.category
                or lexemes.get(cell.lemma, {}).get("POS")
                or cells.get(cell.features, {}).get("POS", ""),
            )
            for cell in iter_paradigm_cells(sheet, map_rows_by_role(sheet, roles), form_column_name)
        ]
        sheet_forms, warnings = parse_paradigm_cells(sheet.location, paradigm_cells)
        forms += sheet_forms
        package.warnings += warnings
        fields = list(summarize_fields(sheet.columns, roles))
    entries = build_entries(
        {
            FieldRole.LEMMA: lemmas[lexeme_id],
            FieldRole.GLOSS: gloss,
            FieldRole.CATEGORY: record.get("POS", ""),
        }
        for lexeme_id, record in lexemes.items()
        if (gloss := record.get("meaning") or record.get("gloss"))
    )
    return ReadResult(
        FORMAT_NAME,
        package.encoding,
        fields=tuple(fields),
        warnings=tuple(package.warnings),
        entries=entries,
        paradigm_forms=tuple(forms),
    )


def _choose_lemmas(lexemes: TableRecords) -> dict[str, str]:
    """Map each lexeme ID to its label, unless a homonym shares that label."""
    label_counts = Counter(record.get("label") for record in lexemes.values())
    return {
        lexeme_id: label
        if (label := record.get("label")) and label_counts[label] == 1
        else lexeme_id
        for lexeme_id, record in lexemes.items()
    }


def _choose_features(cells: TableRecords) -> dict[str, str]:
    """Map each cell ID to UniMorph or UD features, if they say as much as the IDs do."""
    for column_name in ("features", "unimorph", "ud"):
        features = {cell_id: record.get(column_name, "") for cell_id, record in cells.items()}
        values = set(features.values()) - {""}
        is_exact = len(values) == len(cells) and not any("LGSPEC" in value for value in values)
        # Paraquest's own export has the project's labels in `features`.
        if is_exact or (column_name == "features" and values):
            return features
    return {}


def _assign_form_roles(
    sheet: Worksheet, overrides: Mapping[str, FieldRole]
) -> tuple[dict[str, FieldRole], str]:
    """Return the role of each column of the forms table, and the name of the column of forms."""
    values = {column.name: column.values for column in sheet.columns}
    form_names = [name for name in values if overrides.get(name) is FieldRole.WORD] or [
        name for name in _FORM_COLUMN_NAMES if name in values
    ]
    if not (form_names and values.keys() >= {"lexeme", "cell"}):
        raise UserError(
            f"{sheet.location} needs the columns lexeme, cell, and orth_form or phon_form. "
            f"Its columns are: {', '.join(values)}."
        )
    form_name = max(
        form_names, key=lambda name: sum(value not in ("", "#MISSING#") for value in values[name])
    )
    roles = {
        "lexeme": FieldRole.LEMMA,
        "cell": FieldRole.FEATURES,
        "POS": FieldRole.CATEGORY,
        form_name: FieldRole.WORD,
    }
    return {name: roles.get(name, FieldRole.IGNORED) for name in values}, form_name


class _ParalexPackage:
    """Access to the tables of a bundle by resource name."""

    def __init__(self, source: SourceFile, encoding: str | None) -> None:
        self.encoding = "utf-8"
        self.warnings: list[str] = []
        self._title = source.name.removesuffix(_BUNDLE_SUFFIX)
        self._requested_encoding = encoding
        self._loaders = {member.name: member.load for member in list_zip_members(source)}
        self._paths = _parse_resource_paths(self._loaders.get(METADATA_FILENAME, bytes)())

    def iter_tables(self, resource_name: str) -> Iterator[Worksheet]:
        """Yield each file of a resource. Raise `UserError` if the package lacks one."""
        for path in self._paths.get(resource_name, ()):
            if path not in self._loaders:
                raise UserError(
                    f"The Paralex package {self._title} lacks its table {path}. "
                    "Add the package's whole folder, or a zip of it."
                )
            table_file = SourceFile(f"{self._title}/{path}", self._loaders[path]())
            text, self.encoding, warnings = decode_source(table_file, self._requested_encoding)
            rows = parse_delimited_rows(text, table_file.name)
            sheet = build_worksheet(table_file.name, rows, _COLUMN_NAMES[resource_name])
            self.warnings += [*warnings, *sheet.warnings]
            yield sheet

    def read_records(self, resource_name: str) -> TableRecords:
        id_name = f"{resource_name.removesuffix('s')}_id"
        records = (
            dict(zip([column.name for column in sheet.columns], row, strict=True))
            for sheet in self.iter_tables(resource_name)
            for row in zip(*(column.values for column in sheet.columns), strict=True)
        )
        return {record[id_name]: record for record in records if id_name in record}
