import io

import pytest
import xlsxwriter

from app.corpus.models import LexiconEntry, Word
from app.errors import UserError
from app.formats.base import FieldRole, NoTextsError
from tests.support.file_builders import (
    STORY,
    build_zip,
    list_interlinear_lines,
    list_units,
    list_words,
    read_content,
)
from tests.support.workbook_builders import WORKBOOK_DIRECTORY, build_workbook

ROWS = [["unit", "word", "gloss"], [1, "mäna", "dog"], [1, "ta-kin-ra", "3SG-go-PST"]]
PAST_FORM = Word("takinra", category="V", lemma="kins", features="V;PST;3;SG")


def format_rows(rows, delimiter=","):
    return "".join(delimiter.join(map(str, row)) + "\n" for row in rows)


@pytest.mark.parametrize(
    "content",
    [
        format_rows(ROWS, ";"),
        format_rows(ROWS, "\t"),
        format_rows([[" UNIT", "Word ", "GLOSS"], *ROWS[1:]]),
        format_rows([["Word list of the text", "", ""], [], ROWS[0], ["", "", ""], *ROWS[1:], []]),
        format_rows([*ROWS[:2], ["", "ta-kin-ra", "3SG-go-PST"]]),
        format_rows([ROWS[0], ROWS[1], ROWS[0], ROWS[2]]),
    ],
    ids=["semicolons", "tabs", "header case", "title", "reference once", "header again"],
)
@pytest.mark.parametrize("name", ["a.csv", "a.txt"])
def test_delimiter_and_header_variants_give_same_result(content, name):
    assert list_interlinear_lines(read_content(content, name)) == STORY[:1]


def test_xlsx_gives_one_text_per_sheet_and_formats_integers():
    buffer = io.BytesIO()
    with xlsxwriter.Workbook(buffer) as book:
        for sheet in book.add_worksheet("one"), book.add_worksheet("two"):
            for row_index, row in enumerate(ROWS, 2):
                sheet.write_row(row_index, 1, row)
    result = read_content(buffer.getvalue(), "book.xlsx")
    assert [text.title for text in result.texts] == ["book: one", "book: two"]
    assert (list_interlinear_lines(result), list_units(result)[0].label) == (STORY[:1] * 2, "1")


def test_ods_workbook_is_read():
    assert list_interlinear_lines(read_content(build_workbook("ods", ROWS), "a.ods")) == STORY[:1]


@pytest.mark.parametrize("file_format", ["xlsx", "ods", "xls", "csv"])
def test_error_cell_is_named_and_left_out(file_format):
    content = (
        (WORKBOOK_DIRECTORY / "error-cell.xls").read_bytes()
        if file_format == "xls"
        else build_workbook(file_format, [["word", "gloss"], ["takin", "#NAME?"]])
    )
    result = read_content(content, f"a.{file_format}")
    assert "row 2" in result.warnings[0]
    assert 'Cell B2 holds the spreadsheet error "#NAME?"' in result.warnings[0]
    assert list_words(result) == [Word("takin")]


def test_corrupt_workbook_raises_error_with_file_name():
    with pytest.raises(UserError, match=r"a\.xlsx could not be opened"):
        read_content(build_zip({"xl/workbook.xml": "<"}), "a.xlsx")


def test_unbalanced_quotes_do_not_merge_rows():
    rows = [ROWS[0], [1, '"mäna', "dog"], [1, 'ta-kin-ra"', "3SG-go-PST"]]
    assert list_interlinear_lines(read_content(format_rows(rows, "\t"), "a.tsv")) == STORY[:1]


def test_row_with_extra_cells_is_skipped_with_warning():
    result = read_content(format_rows([*ROWS, [2, "ibo", "tree", "bush"]]), "a.csv")
    assert list_interlinear_lines(result) == STORY[:1]
    assert result.warnings[0].startswith("a.csv, row 4 has more cells")


@pytest.mark.parametrize(
    "content",
    [
        "kins\ttakinra\tV;PST;3;SG\nibo\tibon\tN;PL\n",
        "kins\tV;PST;3;SG\ttakinra\n",
        "kins,V;PST;3;SG,takinra\n",
        "Verb,Form,Features\nkins,takinra,V;PST;3;SG\n",
        "form_id,lexeme,cell,phon_form\nf1,kins,pst.3.sg,t a k i n r a\nf2,kins,imp.1.sg,#DEF#\n",
        "lemma,form,tense,person,number\nkins,takinra,pst,3,sg\n",
    ],
    ids=["UniMorph", "triples", "triples with commas", "header", "Paralex", "a column a feature"],
)
def test_paradigm_table_layouts_give_same_form(content):
    result = read_content(content, "forms.csv")
    assert (result.texts, result.paradigm_forms) == ((), (PAST_FORM,))


def test_form_column_may_precede_lemma_column():
    result = read_content("takinra\tkins\tV;PST;3;SG\nnukin\tkins\tV;PRS;1;SG\n", "a.tsv")
    assert result.paradigm_forms[0] == PAST_FORM


def test_incomplete_paradigm_row_warns():
    result = read_content("kins\ttakinra\tV;PST;3;SG\nkins\t\tV;PST;1;SG\n", "a.tsv")
    assert result.warnings[0].startswith("a.tsv, row 2 lacks")


def test_verb_token_list_is_read_as_text():
    result = read_content("text,form,lemma,features\nhunt,takinra,kins,V;PST;3;SG\n", "verbs.csv")
    assert (result.paradigm_forms, result.texts[0].title) == ((), "hunt")
    assert list_words(result) == [PAST_FORM._replace(category="")]


def test_headerless_glossed_verb_list_has_one_unit_per_row():
    result = read_content("ta-kin-ra\t3SG-go-PST\nnu-söl=me\t1SG-see=Q\n", "verbs.tsv")
    assert list_interlinear_lines(result) == [STORY[0][1:], STORY[1][:1]]


def test_text_column_without_word_forms_holds_titles():
    result = read_content("text,word,gloss\nThe hunt,mäna,dog\nThe flood,ibo,tree\n", "a.csv")
    assert [text.title for text in result.texts] == ["The hunt", "The flood"]


def test_lexicon_table_gives_entries():
    result = read_content("Headword,Meaning,Part of speech\nkins,go,vi\n", "lexicon.csv")
    assert result.entries == (LexiconEntry("kins", "go", "vi"),)


def test_unrecognized_table_requires_role_override():
    content = "ID,Name,Place\n1,ibo takinra,Here\n"
    with pytest.raises(NoTextsError, match="ID, Name, Place"):
        read_content(content, "sessions.csv")
    result = read_content(content, "sessions.csv", roles={"Name": FieldRole.TRANSCRIPTION})
    assert [word.form for word in list_words(result)] == ["ibo", "takinra"]
