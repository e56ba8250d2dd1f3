import pytest

from tests.formats.tabular.sample_tables import SAMPLE_STORY, read_sample
from tests.support.file_builders import list_interlinear_lines, list_units, list_words, read_content

UNIT = [("dulo", "dulo", "goat"), ("nipaleku", "ni-pal-eku", "3SG-run-PST")]


def read_rows(rows):
    return read_content(rows.replace(" | ", "\n"), "a.csv")


def test_sample_morph_rows_are_grouped_into_words():
    assert list_interlinear_lines(read_sample("morph-per-row.csv")) == SAMPLE_STORY


@pytest.mark.parametrize(
    "rows",
    [
        "ref,word,morph,gloss | 1,dulo,dulo,goat | ,nipaleku,ni-,3SG | ,,pal,run | ,,-eku,PST",
        "ref,word,morph,gloss | 1,dulo,dulo,goat | 1,nipaleku,ni,3SG | 1,nipaleku,pal,run"
        " | 1,nipaleku,eku,PST",
        "ref,morph,gloss | 1,dulo,goat | 1,ni-,3SG | 1,pal,run | 1,-eku,PST",
        "sentence,morph,gloss | Dulo nipaleku.,dulo,goat | ,ni-,3SG | ,pal,run | ,-eku,PST",
        "ref,word_id,morph,gloss | 1,1,dulo,goat | 1,2,ni,3SG | 1,2,pal,run | 1,2,eku,PST",
        "ref,word no,morph,gloss | 1,1,dulo,goat | 1,2,ni,3SG | 1,2,pal,run | 1,2,eku,PST",
        "ref,word,morph,gloss | a 1,dulo,dulo,goat | a\xa01\xa0,nipaleku\xa0,ni-,3SG"
        " | a 1,nipaleku,pal,run | a 1,nipaleku,-eku,PST",
    ],
    ids=["word once", "no hyphens", "no words", "sentence", "word ID", "word number", "no-break"],
)
def test_morph_row_layouts_give_same_unit(rows):
    assert list_interlinear_lines(read_rows(rows)) == [UNIT]


def test_word_said_twice_is_two_words_but_reduplication_is_one():
    rows = ["word,morph,gloss,ref", *["mopal,mo-,1SG,1", "mopal,pal,run,1"] * 2]
    rows += ["ha,ha,yes,1"] * 2 + ["tutu,tu,hit,1"] * 2
    words = list_words(read_rows(" | ".join(rows)))
    assert [word.morph_line for word in words] == ["mo-pal", "mo-pal", "ha", "ha", "tu-tu"]


def test_word_repeated_in_another_unicode_form_is_one_word():
    words = list_words(read_rows("word,morph,gloss | mosöl,mo-,1SG | moso\u0308l,söl,see"))
    assert [word.form for word in words] == ["mosöl"]


def test_morph_rows_without_reference_give_one_unit_per_word():
    result = read_rows("morph,gloss | mo-,1SG | pal,run | ni-,3SG | tim,sing")
    assert [unit.transcription for unit in list_units(result)] == ["mopal", "nitim"]


def test_category_repeated_on_each_morph_belongs_to_word():
    (word,) = list_words(read_rows("word,morph,gloss,pos | mopal,mo-,1SG,v | mopal,pal,run,v"))
    assert (word.category, word.morphs[0].category) == ("v", "")


def test_gap_is_neither_gloss_nor_word():
    result = read_rows("ref,word,gloss | 1,dulo,N/A | 1,N/A,— | 1,mo-pal,1SG-run")
    assert list_interlinear_lines(result) == [
        [("dulo", "dulo", ""), ("mopal", "mo-pal", "1SG-run")]
    ]


def test_no_break_space_does_not_split_text():
    result = read_rows("title,word,gloss | The hunt,dulo,goat | The\xa0hunt\xa0,wesi,girl")
    assert [text.title for text in result.texts] == ["The hunt"]


@pytest.mark.parametrize(
    "rows",
    [
        "ref,word,gloss | 1,mo-pal,1SG-run | 2,*dulo,goat | 2,mo-tim,1SG-sing",
        "ref,word,gloss,judgment | 1,mo-pal,1SG-run,ok | 2,dulo,goat,* | 2,mo-tim,1SG-sing,*",
        "ref,sentence,grammaticality | 1,mopal,yes | 2,dulo motim,ungrammatical",
    ],
)
def test_starred_unit_is_left_out_with_warning(rows):
    result = read_rows(rows)
    assert [word.form for word in list_words(result)] == ["mopal"]
    assert "ungrammatical or doubtful (unit 2)" in result.warnings[0]
