"""Seeded properties of every table layout: no crash, and no form lost without a report."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.errors import UserError
from app.formats import paralex
from app.formats.dataset_bundle import build_bundle
from tests.formats.tabular.sample_tables import TABLE_DIRECTORY
from tests.formats.tabular.test_elan_export import EXPORTS
from tests.formats.tabular.test_paradigm_grid import GRIDS
from tests.support.file_builders import list_words, read_content

TABLES = [
    *(grid.replace(",", "\t") for grid in GRIDS.values()),
    *EXPORTS.values(),
    *(path.read_text("utf-8").replace(",", "\t") for path in sorted(TABLE_DIRECTORY.iterdir())),
]
ODD_CELLS = [
    "",
    " ",
    "-",
    "N/A",
    "1SG",
    "past",
    "7",
    "0.5",
    "word",
    "verb",
    "(",
    "a/b",
    "*",
    "=",
    "\t",
]
STEMS = st.lists(st.text("aeiouäŋlm", min_size=4, max_size=7), min_size=2, max_size=6, unique=True)
FORM_ROW_FORMATS = {
    "grid": ("verb\t1SG.PST\t3SG.PST", ["{stem}\tmo{stem}\tni{stem}"]),
    "triples": ("", ["{stem}\tmo{stem}\tV;1;SG", "{stem}\tni{stem}\tV;3;SG"]),
    "morphs": (
        "ref\tword\tmorph\tgloss",
        [
            *("{i}\tmo{stem}\tmo-\t1SG", "{i}\tmo{stem}\t{stem}\trun"),
            *("{i}\tni{stem}\tni-\t3SG", "\t\t{stem}\trun"),
        ],
    ),
    "annotations": (
        "",
        [
            "tx\tA\t{i}.0\t{i}.8\tmo{stem} ni{stem}",
            *("wd\tA\t{i}.0\t{i}.4\tmo{stem}", "wd\tA\t{i}.4\t{i}.8\tni{stem}"),
        ],
    ),
}


@pytest.mark.parametrize("layout", FORM_ROW_FORMATS)
@given(stems=STEMS, blank_count=st.integers(0, 2))
def test_every_form_is_read_once(layout, stems, blank_count):
    header, row_formats = FORM_ROW_FORMATS[layout]
    rows = [row.format(i=i, stem=stem) for i, stem in enumerate(stems) for row in row_formats]
    result = read_content(("\n" * (1 + blank_count)).join([header, *rows]), "a.tsv")
    forms = [word.form for word in (*list_words(result), *result.paradigm_forms)]
    assert forms == [prefix + stem for stem in stems for prefix in ("mo", "ni")]


def replace_cells(table, data):
    rows = [line.split("\t") for line in table.splitlines()]
    for _ in range(data.draw(st.integers(1, 6))):
        row = data.draw(st.sampled_from(rows))
        start = data.draw(st.integers(0, len(row)))
        row[start : start + data.draw(st.integers(0, 2))] = [data.draw(st.sampled_from(ODD_CELLS))]
    return "\n".join(map("\t".join, rows))


def assert_read_or_refused(content, name):
    try:
        result = read_content(content, name)
    except UserError as error:
        assert name.partition(".")[0] in str(error)
    else:
        assert all(word.form for word in (*list_words(result), *result.paradigm_forms))


@given(st.sampled_from(TABLES), st.data())
def test_damaged_table_is_read_or_refused_by_name(table, data):
    assert_read_or_refused(replace_cells(table, data), "verbs.tsv")


@given(st.data())
def test_damaged_paralex_package_is_read_or_refused_by_name(data):
    tables = {
        "forms": "form_id\tlexeme\tcell\torth_form\n1\tl1\t1sg\tmopal\n2\tl1\t3sg\tnipal",
        "lexemes": "lexeme_id\tlabel\tmeaning\nl1\tpal\trun",
        "cells": "cell_id\tunimorph\n1sg\tV;1;SG\n3sg\tV;3;SG",
    }
    name = data.draw(st.sampled_from(list(tables)))
    tables[name] = replace_cells(tables[name], data)
    descriptor = json.dumps({"resources": [{"name": name, "path": name} for name in tables]})
    members = {name: table.encode() for name, table in tables.items()}
    bundle = build_bundle(paralex.METADATA_FILENAME, descriptor.encode(), members)
    assert_read_or_refused(bundle, "verbs.paralex.zip")
