import json

import pytest

from app.corpus.models import LexiconEntry
from app.errors import UserError
from app.formats.discovery import discover_local_sources, discover_uploaded_sources
from app.formats.registry import read_source
from tests.formats.tabular.sample_tables import list_cells
from tests.support.file_builders import build_zip

TABLES = {
    "forms": "form_id,lexeme,cell,phon_form,orth_form,epistemic_tag\n"
    "1,l1,pst.1.sg,m o p a l e k u,mopaleku,attested\n"
    "2,l1,pst.3.sg,#DEF#,#DEF#,\n"
    "3,l1,fut.1.sg,m o p a l a s a,mopalasa,predicted\n"
    "4,l2,pl,i b o n,ibon,\n",
    "lexemes": "lexeme_id,label,meaning,POS\nl1,pal,run,verb\nl2,ibo,,noun\n",
    "sounds": "sound_id,label\na,vowel\n",
}
EXPECTED_CELLS = [("pal", "mopaleku", "1SG PST")]


def build_package(tables=TABLES, **paths):
    paths = {name: f"{name}.csv" for name in tables} | paths
    resources = [{"name": name, "path": path} for name, path in paths.items()]
    descriptor = json.dumps({"languages_iso639": ["mis"], "resources": resources})
    return {"verbs.package.json": descriptor} | {
        f"{name}.csv": rows for name, rows in tables.items()
    }


def read_package(files):
    (candidate,) = discover_uploaded_sources([("verbs.zip", build_zip(files))])
    return read_source(candidate.source)


def test_package_gives_attested_verb_forms_and_reports_other_rows():
    result = read_package(build_package())
    assert (result.format_name, list_cells(result)) == ("Paralex", EXPECTED_CELLS)
    assert result.entries == (LexiconEntry("pal", "run", "verb"),)
    assert [warning.partition(": ")[2] for warning in result.warnings] == [
        "cells that mark a gap were left out: 1 (row 3).",
        "rows that are a model's guesses were left out: 1 (row 4).",
        "rows that are not verbs were left out: 1 (row 5).",
    ]


@pytest.mark.parametrize("selected_name", ["", "verbs.package.json"])
def test_directory_or_descriptor_is_one_source(tmp_path, selected_name):
    for name, content in build_package().items():
        (tmp_path / name).write_text(content, "utf-8")
    (candidate,) = discover_local_sources([tmp_path / selected_name])
    assert list_cells(read_source(candidate.source)) == EXPECTED_CELLS


@pytest.mark.parametrize(
    "cells",
    [
        "cell_id,unimorph\nc1,V;PST;1;SG\n",
        "cell_id,ud\nc1,Tense=Past|Person=1|Number=Sing\n",
        "cell_id,unimorph,features\nc1,V;LGSPEC1,V;1SG;PST\n",
    ],
)
def test_cells_table_gives_features(cells):
    forms = "form_id,lexeme,cell,phon_form\n1,pal,c1,m o p a l e k u\n"
    assert (
        list_cells(read_package(build_package({"forms": forms, "cells": cells}))) == EXPECTED_CELLS
    )


def test_forms_in_several_files_are_all_read():
    tables = {
        name: f"form_id,lexeme,cell,orth_form\n1,{name},1sg,mo{name}\n" for name in ("pal", "tim")
    }
    result = read_package(build_package(tables, forms=["pal.csv", "tim.csv"]))
    assert [word.form for word in result.paradigm_forms] == ["mopal", "motim"]


def test_homonyms_keep_their_ids():
    lexemes = "lexeme_id,label\nl1,pal\nl2,pal\n"
    result = read_package(build_package(TABLES | {"lexemes": lexemes}))
    assert [word.lemma for word in result.paradigm_forms] == ["l1", "l2"]


def test_missing_table_is_named():
    with pytest.raises(UserError, match=r"lacks its table cells\.csv"):
        read_package(build_package(cells="cells.csv"))


def test_missing_column_is_named():
    with pytest.raises(UserError, match="needs the columns lexeme, cell"):
        read_package(build_package({"forms": "form_id,lexeme,orth_form\n1,pal,mopal\n"}))
