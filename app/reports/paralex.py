"""Export as a Paralex package: a Frictionless data package of inflected forms."""

import csv
import io
import json
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any
from unicodedata import normalize
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from app.coverage.attestation import FormStatus
from app.grammar.scheme.cells import Cell, parse_cell
from app.grammar.scheme.models import Scheme
from app.reports.cell_features import assign_cases, format_cell_features, iter_marked_values
from app.reports.paradigm_forms import STATUS_DESCRIPTIONS, ParadigmForm
from app.reports.unimorph import KEY_COLUMNS, UnimorphTagger

METADATA_NAME = "paralex.package.json"
PARALEX_VERSION = "2.3.3"
UNDETERMINED_LANGUAGE_CODE = "und"
DEFECTIVE_FORM = "#DEF#"
_PART_OF_SPEECH = "verb"
_COLUMN_DESCRIPTIONS = {
    "forms": {
        "form_id": "The identifier of the row",
        "lexeme": "The verb",
        "cell": "The paradigm cell",
        "orth_form": f"The form as transcribed, or {DEFECTIVE_FORM} if speakers rejected the cell",
        "frequency": "The number of tokens in natural speech",
        "epistemic_tag": "The evidence for the form",
        "probability": "The calibrated probability of a predicted form",
    },
    "lexemes": {
        "lexeme_id": "The lemma: the citation form, or else the most frequent stem",
        "label": "The lemma",
        "meaning": "The verb's name in Paraquest",
        "gloss": "The verb's gloss",
        "POS": "The part of speech",
    },
    "cells": {
        "cell_id": "The cell's feature values, separated by dots",
        "label": "The cell in the notation of Paraquest",
        "POS": "The part of speech",
        "verb_class": "The class of verbs that have the cell",
        "unimorph": "A UniMorph bundle for each reading of the cell, separated by spaces",
        "features": "The cell in the project's own gloss labels",
    },
    "features-values": {
        "value_id": "The identifier of the value",
        "label": "The value as it is glossed",
        "feature": "The dimension of the paradigm",
        "comment": "The meaning of the value",
    },
    "tags": {
        "tag_id": "The identifier of the tag",
        "tag_column_name": "The column that uses the tag",
        "comment": "The meaning of the tag",
    },
    "rejected": {
        "rejection_id": "The identifier of the row",
        "lexeme": "The verb",
        "cell": "The paradigm cell",
        "rejected_form": "The form that a speaker rejected. Empty if the whole cell was rejected",
        "status": "Always `rejected`, for software that reads this table alone",
    },
    "unimorph-key": dict(
        zip(
            KEY_COLUMNS,
            ["A language-specific tag", "Its dimension", "Its gloss label", "Its meaning"],
            strict=True,
        )
    ),
}
"""The columns of each table, with the primary key first."""
_COLUMN_TYPES = {"frequency": "integer", "probability": "number"}
_FOREIGN_KEYS = {"cell": ("cells", "cell_id"), "lexeme": ("lexemes", "lexeme_id")}
_README = """# Verb paradigms of {language}

A Paralex dataset, exported by Paraquest from glossed texts and speakers' answers. A paradigm has
only the cells for which there is a form, so a missing row does not mean that a cell is defective.

| File | Holds |
|---|---|
| `forms.csv` | The forms. `epistemic_tag` gives the evidence for each, as `tags.csv` defines it |
| `lexemes.csv`, `cells.csv`, `features-values.csv` | The verbs, the cells and their values |
| `rejected.csv` | The forms and cells that a speaker rejected |
| `unimorph-key.csv` | The language-specific tags in the `unimorph` column of `cells.csv` |

Before you publish it, replace `{code}` in `{metadata}` with the language's ISO 639-3
code, and add the authors and a licence.
"""

_Rows = Sequence[Sequence[object]]


def write_paralex(
    language: str, scheme: Scheme, tagger: UnimorphTagger, forms: Sequence[ParadigmForm]
) -> bytes:
    """Return the package as a zip, whose bytes depend only on the arguments."""
    cells = list(dict.fromkeys((form.verb_class, form.cell) for form in forms))
    cell_ids, value_rows = _assign_cell_ids(scheme, cells)
    rejections = [form for form in forms if form.status is FormStatus.REJECTED]
    tables: dict[str, _Rows] = {
        "forms": [
            (
                *(number, form.lemma, cell_ids[form.verb_class, form.cell]),
                *(form.form or DEFECTIVE_FORM, form.token_count, form.status, form.probability),
            )
            for number, form in enumerate(_select_table_forms(forms), 1)
        ],
        "lexemes": [
            (lemma, lemma, lexeme.name, lexeme.gloss, _PART_OF_SPEECH)
            for lemma, lexeme in {form.lemma: form.lexeme for form in forms}.items()
        ],
        "cells": [
            (
                *(cell_id, cell, _PART_OF_SPEECH, verb_class),
                " ".join(tagger.list_bundles(verb_class, cell)),
                format_cell_features(scheme, verb_class, cell),
            )
            for (verb_class, cell), cell_id in cell_ids.items()
        ],
        "features-values": value_rows,
        "tags": [(status, "epistemic_tag", text) for status, text in STATUS_DESCRIPTIONS.items()],
        "rejected": [
            (number, form.lemma, cell_ids[form.verb_class, form.cell], form.form, form.status)
            for number, form in enumerate(rejections, 1)
        ],
        "unimorph-key": tagger.list_key_rows(),
    }
    files = {
        METADATA_NAME: json.dumps(_build_metadata(language), ensure_ascii=False, indent=2),
        "README.md": _README.format(
            language=language, code=UNDETERMINED_LANGUAGE_CODE, metadata=METADATA_NAME
        ),
        **{f"{name}.csv": _format_table(name, rows) for name, rows in tables.items()},
    }
    buffer = io.BytesIO()
    with ZipFile(buffer, "w") as archive:
        for name, text in files.items():
            archive.writestr(ZipInfo(name), text, ZIP_DEFLATED)
    return buffer.getvalue()


def _select_table_forms(forms: Sequence[ParadigmForm]) -> list[ParadigmForm]:
    """Return the forms that exist, and the rejection of each whole cell that has no such form."""
    filled_cells = {
        (form.lemma, form.verb_class, form.cell)
        for form in forms
        if form.status is not FormStatus.REJECTED
    }
    return [
        form
        for form in forms
        if form.status is not FormStatus.REJECTED
        or not (form.form or (form.lemma, form.verb_class, form.cell) in filled_cells)
    ]


def _assign_cell_ids(
    scheme: Scheme, cells: Sequence[tuple[str, Cell]]
) -> tuple[dict[tuple[str, Cell], str], _Rows]:
    """Return a distinct id for each (class, cell), and the rows of the table of values."""
    value_ids: dict[tuple[str, str, str], str] = {}
    rows: dict[str, tuple[str, ...]] = {}

    def register_value(dimension: str, value: str, case: str = "", meaning: str = "") -> str:
        key = dimension, value, case
        if key not in value_ids:
            value_id = base_id = _to_identifier(case + value, "value").ljust(2, "x")
            suffix_number = 1
            while value_id in rows:
                suffix_number += 1
                value_id = f"{base_id}x{suffix_number}"
            value_ids[key], rows[value_id] = value_id, (value_id, value, dimension, meaning)
        return value_ids[key]

    cells_by_id = defaultdict(list)
    for verb_class, cell in cells:
        cases = assign_cases(scheme, verb_class)
        parts = [
            register_value(
                axis.name, value, cases.get(axis.name, ""), axis.long_names.get(value, "")
            )
            for axis, value in iter_marked_values(scheme, verb_class, cell)
        ]
        cells_by_id[tuple(parts)].append((verb_class, cell))
    cell_ids = {}
    for shared_parts, group in cells_by_id.items():
        for verb_class, cell in group:
            parts = list(shared_parts)
            if not parts or [name for name, _ in group].count(verb_class) > 1:
                parts = [register_value(*item) for item in parse_cell(cell).items()]
            if len(group) > 1 or not parts:
                parts.append(register_value("class", verb_class))
            cell_ids[verb_class, cell] = ".".join(parts)
    return cell_ids, list(rows.values())


def _to_identifier(text: str, default: str) -> str:
    """Return the ASCII letters and digits of `text` in lowercase, or `default` if it has none.

    >>> _to_identifier("2|3SG.F", "value"), _to_identifier("ПРОШ", "value")
    ('2or3sgf', 'value')
    """
    return re.sub("[^a-z0-9]", "", normalize("NFKD", text.lower().replace("|", "or"))) or default


def _format_table(name: str, rows: Iterable[Sequence[object]]) -> str:
    buffer = io.StringIO()
    csv.writer(buffer, lineterminator="\n").writerows([list(_COLUMN_DESCRIPTIONS[name]), *rows])
    return buffer.getvalue()


def _build_metadata(language: str) -> dict[str, Any]:
    readme = {"name": "readme", "type": "text", "path": "README.md", "format": "md"}
    return {
        "name": _to_identifier(language, "paradigms"),
        "title": f"Verb paradigms of {language}",
        "paralex-version": PARALEX_VERSION,
        "languages_iso639": [UNDETERMINED_LANGUAGE_CODE],
        "pos": [_PART_OF_SPEECH],
        "resources": [*(_describe_table(*item) for item in _COLUMN_DESCRIPTIONS.items()), readme],
    }


def _describe_table(name: str, descriptions: Mapping[str, str]) -> dict[str, Any]:
    fields = [
        {"name": column, "type": _COLUMN_TYPES.get(column, "string"), "description": description}
        for column, description in descriptions.items()
    ]
    foreign_keys = [
        {"fields": [column], "reference": {"resource": table, "fields": [key]}}
        for column, (table, key) in _FOREIGN_KEYS.items()
        if column in descriptions
    ]
    schema = {"fields": fields, "primaryKey": [fields[0]["name"]]}
    return {
        **{"name": name, "type": "table", "path": f"{name}.csv", "format": "csv"},
        "encoding": "utf-8",
        "dialect": {"csv": {"delimiter": ",", "quoteChar": '"', "skipInitialSpace": False}},
        "schema": schema | ({"foreignKeys": foreign_keys} if foreign_keys else {}),
    }
