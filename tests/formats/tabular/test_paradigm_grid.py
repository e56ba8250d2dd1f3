import io
import zipfile

import pytest

from app.corpus.models import LexiconEntry
from app.errors import UserError
from app.formats.base import FieldRole
from tests.formats.tabular.sample_tables import build_xlsx, list_cells, read_sample
from tests.support.file_builders import build_zip, get_field_roles, list_words, read_content
from tests.support.workbook_builders import build_workbook

CELLS = sorted(
    (lemma, prefix + lemma + suffix, f"{person} {tense}")
    for lemma in ("pal", "tim")
    for prefix, person in (("mo", "1SG"), ("ni", "3SG"))
    for suffix, tense in (("eku", "PST"), ("asa", "FUT"))
)
VERB_ROWS = "pal,mopaleku,nipaleku,mopalasa,nipalasa\ntim,motimeku,nitimeku,motimasa,nitimasa\n"
PAL_ROWS = "1SG,mopaleku,mopalasa\n3SG,nipaleku,nipalasa\n"
TIM_ROWS = PAL_ROWS.replace("pal", "tim")
GRIDS = {
    "by verb": "lexeme,1SG.PST,3SG.PST,1SG.FUT,3SG.FUT\n" + VERB_ROWS,
    "verb heading": "Verb,1sg.pst,3sg.pst,1sg.fut,3sg.fut\n" + VERB_ROWS,
    "unknown heading": "Werkwoord,1SG.PST,3SG.PST,1SG.FUT,3SG.FUT\n" + VERB_ROWS,
    "title": "Verbs of the past tense\n\n,1SG.PST,3SG.PST,1SG.FUT,3SG.FUT\n" + VERB_ROWS,
    "words": "root,past 1sg,3rd singular past,Future (1sg),third person singular future\n"
    + VERB_ROWS,
    "UniMorph": "lemma,V;PST;1;SG,V;PST;3;SG,V;FUT;1;SG,V;FUT;3;SG\n" + VERB_ROWS,
    "two headings": ",Past,,Future,\nverb,1SG,3SG,1SG,3SG\n" + VERB_ROWS,
    "upper corner": "verb,PST,,FUT,\n,1SG,3SG,1SG,3SG\n" + VERB_ROWS,
    "by cell": "cell,pal,tim\n1SG.PST,mopaleku,motimeku\n3SG.PST,nipaleku,nitimeku\n"
    "1SG.FUT,mopalasa,motimasa\n3SG.FUT,nipalasa,nitimasa\n",
    "two stubs": "tense,person,pal,tim\npast,1sg,mopaleku,motimeku\n,3sg,nipaleku,nitimeku\n"
    "future,1sg,mopalasa,motimasa\n,3sg,nipalasa,nitimasa\n",
    "sections": ",pal,tim\nPast,,\n1SG,mopaleku,motimeku\n3SG,nipaleku,nitimeku\n\n"
    "Future,,\n1SG,mopalasa,motimasa\n3SG,nipalasa,nitimasa\n",
    "a grid a tense": "Past\nverb,1SG,3SG\npal,mopaleku,nipaleku\ntim,motimeku,nitimeku\n\n"
    "Future\nverb,1SG,3SG\npal,mopalasa,nipalasa\ntim,motimasa,nitimasa\n",
    "pronouns": f"pal,PST,FUT\n{PAL_ROWS}\ntim,PST,FUT\n{TIM_ROWS}".replace("1SG", "I").replace(
        "3SG", "he/she"
    ),
    "verb in corner": f"pal,PST,FUT\n{PAL_ROWS}\ntim,PST,FUT\n{TIM_ROWS}",
    "verb in title": f"pal ‘run’\n,PST,FUT\n{PAL_ROWS}\nParadigm of tim\n,PST,FUT\n{TIM_ROWS}",
    "verb between rows": f",PST,FUT\npal,,\n{PAL_ROWS}tim,,\n{TIM_ROWS}",
    "verb and person stubs": "verb,person,PST,FUT\npal,1SG,mopaleku,mopalasa\n"
    ",3SG,nipaleku,nipalasa\ntim,1SG,motimeku,motimasa\n,3SG,nitimeku,nitimasa\n",
    "a grid of cells a verb": ",pal\n1SG.PST,mopaleku\n3SG.PST,nipaleku\n1SG.FUT,mopalasa\n"
    "3SG.FUT,nipalasa\n\n,tim\n1SG.PST,motimeku\n3SG.PST,nitimeku\n1SG.FUT,motimasa\n"
    "3SG.FUT,nitimasa\n",
}


@pytest.mark.parametrize("layout", GRIDS)
@pytest.mark.parametrize(("name", "delimiter"), [("a.csv", ","), ("a.txt", "\t")])
def test_grid_layouts_give_same_cells(layout, name, delimiter):
    result = read_content(GRIDS[layout].replace(",", delimiter), name)
    assert (result.texts, list_cells(result)) == ((), CELLS)


def test_sample_grid_gives_every_form():
    result = read_sample("paradigm-grid.csv")
    assert (len(result.paradigm_forms), result.warnings) == (12, ())
    assert list_cells(result)[4:] == CELLS


def test_meanings_become_entries_and_other_columns_are_not_forms():
    result = read_content(
        "no,verb,meaning,class,1SG.PST,Hortative,notes\n1,pal,run,weak,mopaleku,palo,check\n",
        "a.csv",
    )
    assert [word.form for word in result.paradigm_forms] == ["mopaleku", "palo"]
    assert result.entries == (LexiconEntry("pal", "run"),)
    assert get_field_roles(result)["notes"] is FieldRole.IGNORED


def test_row_of_meanings_is_not_read_as_forms():
    result = read_content(",pal,tim\nmeaning,run,sing\n1SG,mopal,motim\n3SG,nipal,nitim\n", "a.csv")
    assert len(result.paradigm_forms) == 4
    assert result.entries == (LexiconEntry("pal", "run"), LexiconEntry("tim", "sing"))


def test_role_override_excludes_column():
    result = read_content(GRIDS["by verb"], "a.csv", roles={"1SG.PST": FieldRole.IGNORED})
    assert list_cells(result) == [cell for cell in CELLS if cell[2] != "1SG PST"]


def test_sheet_name_is_lemma_of_unnamed_paradigm():
    sheets = {
        lemma: [line.split(",") for line in f",PST,FUT\n{rows}".splitlines()]
        for lemma, rows in (("pal", PAL_ROWS), ("tim", TIM_ROWS))
    }
    result = read_content(build_xlsx(sheets), "a.xlsx")
    assert list_cells(result) == CELLS
    assert "its verb is taken to be “pal”" in result.warnings[0]


def test_merged_cells_give_headings_and_syncretic_forms():
    rows = [
        ["Verb paradigms"],
        ["verb", "PST", None, "FUT", None],
        [None, "1SG", "3SG", "1SG", "3SG"],
        ["pal", "mopaleku", "nipaleku", "palasa", None],
    ]
    ranges = ["A1:E1", "A2:A3", "B2:C2", "D2:E2", "D4:E4"]
    assert list_cells(read_content(build_xlsx({"a": rows}, ranges), "a.xlsx")) == [
        ("pal", "mopaleku", "1SG PST"),
        ("pal", "nipaleku", "3SG PST"),
        ("pal", "palasa", "1SG FUT"),
        ("pal", "palasa", "3SG FUT"),
    ]


def test_merged_cells_are_read_from_ods():
    rows = [["verb", "1SG", "3SG"], ["pal", "palasa"]]
    members = read_zip(build_workbook("ods", rows))
    members["content.xml"] = members["content.xml"].replace(
        b'"string"><text:p>palasa', b'"string" table:number-columns-spanned="2"><text:p>palasa'
    )
    result = read_content(build_zip(members), "a.ods")
    assert list_cells(result) == [("pal", "palasa", "1SG"), ("pal", "palasa", "3SG")]


def read_zip(content):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def test_paradigms_side_by_side_are_refused_with_column():
    content = "pal,PST,FUT,,tim,PST,FUT\n1SG,mopaleku,mopalasa,,1SG,motimeku,motimasa\n"
    with pytest.raises(UserError, match="column E has labels to the right of forms"):
        read_content(content, "a.csv")


def test_error_cell_is_named():
    result = read_content("verb,1SG,3SG\npal,mopal,#NAME?\n", "a.csv")
    assert "Cell C2 holds the spreadsheet error" in result.warnings[0]


@pytest.mark.parametrize(
    "content",
    ["ni\t3SG\ndulo\tgoat\nta-kin\tPST-go\n", "word,gloss\nni,3SG\nmo,1SG\nta-kin,PST-go\n"],
)
def test_word_list_that_starts_with_label_is_no_grid(content):
    result = read_content(content, "a.csv")
    assert (result.paradigm_forms, len(list_words(result))) == ((), 3)


@pytest.mark.parametrize("header", ["tense,person", ",", "tiempo,persona"])
def test_unknown_tense_names_stay_in_cells(header):
    content = f"{header},pal,tim\npasado,1sg,mopaleku,motimeku\n,3sg,nipaleku,nitimeku\n"
    assert ("tim", "nitimeku", "3SG PASADO") in list_cells(read_content(content, "a.csv"))


def test_row_of_gaps_is_no_heading():
    content = "pal,PST,FUT\n1SG,mopaleku,mopalasa\n2SG,N/A,N/A\n3SG,nipaleku,nipalasa\n"
    assert list_cells(read_content(content, "a.csv")) == CELLS[:4]


@pytest.mark.parametrize(
    "content", ["root,infinitive,1SG\npal,palo,mopal\n", "cell,pal\ninfinitive,palo\n1SG,mopal\n"]
)
def test_infinitive_beside_lemma_is_cell(content):
    expected = [("pal", "mopal", "1SG"), ("pal", "palo", "INF")]
    assert list_cells(read_content(content, "a.csv")) == expected


@pytest.mark.parametrize("row", ["pal,12,7\ntim,3,0", "pal,x,x\ntim,,x"])
def test_table_of_counts_or_ticks_gives_no_forms(row):
    with pytest.raises(UserError, match="headings of a paradigm but no forms"):
        read_content(f"lexeme,1SG,3SG\n{row}\n", "a.csv")


def test_sheet_name_is_tense_of_grid_of_persons():
    sheets = {
        name: [["verb", "1SG", "3SG"], ["pal", f"mopal{suffix}", f"nipal{suffix}"]]
        for name, suffix in (("Past", "eku"), ("Future", "asa"))
    }
    assert list_cells(read_content(build_xlsx(sheets), "a.xlsx")) == CELLS[:4]


def test_unknown_section_under_verbs_is_part_of_cell():
    result = read_content(",pal,tim\nHodiernal\n1SG,mopalo,motimo\n", "a.csv")
    assert list_cells(result)[0] == ("pal", "mopalo", "1SG HODIERNAL")


def test_two_positions_of_one_cell_are_reported():
    content = "Hoy\nverb,1SG,3SG\npal,mopalo,nipalo\n\nAyer\nverb,1SG,3SG\npal,mopalu,nipalu\n"
    (warning,) = read_content(content, "a.csv").warnings
    assert "cell B3 and cell B7 are both read as 1SG of “pal”" in warning
