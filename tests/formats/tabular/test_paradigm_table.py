import pytest

from app.corpus.models import LexiconEntry
from tests.formats.tabular.sample_tables import build_xlsx, list_cells, read_sample
from tests.support.file_builders import list_words, read_content

FIRST_ROW = "pal\tnipaleku\tV;PST;3;SG\n"


def read_cell(content):
    result = read_content(f"{FIRST_ROW}pal\t{content}\tV;PST;1;SG\n", "a.tsv")
    return [word.form for word in result.paradigm_forms[1:]], " ".join(result.warnings)


def test_sample_gaps_are_not_forms():
    result = read_sample("dash-for-gap.tsv")
    assert len(result.paradigm_forms) == 10
    assert result.warnings == (
        "dash-for-gap.tsv: cells that mark a gap were left out: 2 (row 11, row 12).",
    )


def test_sample_ud_features_are_read():
    result = read_sample("ud-features-table.tsv")
    assert len(result.paradigm_forms) == 12
    assert ("tim", "nitimasa", "3SG FUT") in list_cells(result)


@pytest.mark.parametrize("gap", ["-", "--", "–", "—", "n/a", "N.A.", "NA", "?", "…", "#DEF#"])
def test_gap_is_reported_and_gives_no_form(gap):
    assert read_cell(gap) == ([], "a.tsv: cells that mark a gap were left out: 1 (row 2).")


@pytest.mark.parametrize("form", ["na", "?amo", "mo'pal", "mo pal", "pal~paleku", r"mo\pal/eku"])
def test_form_with_marks_is_kept_whole(form):
    assert read_cell(form) == ([form], "")


@pytest.mark.parametrize("separator", ["/", " / ", ", ", "; ", " ~ ", "~", " or "])
def test_variants_in_one_cell_are_separate_forms(separator):
    assert read_cell(f"mopaleku{separator}mopalku") == (["mopaleku", "mopalku"], "")


@pytest.mark.parametrize("content", ["mopalku (mopaleku)", "mopal(e)ku"])
def test_variant_in_brackets_is_separate_form(content):
    assert read_cell(content) == (["mopalku", "mopaleku"], "")


@pytest.mark.parametrize(
    ("content", "expected_warning"),
    [
        ("mopaleku (rare)", "‘rare’ in row 2"),
        ("mopaleku/-u", "‘-u’ in row 2"),
        ("mopaleku, *mopalu", "starred"),
    ],
)
def test_remainder_of_cell_is_reported(content, expected_warning):
    forms, warnings = read_cell(content)
    assert (forms, expected_warning in warnings) == (["mopaleku"], True)


@pytest.mark.parametrize(
    "content",
    [
        "pal\tmopaleku\tTense=Past|Person=1|Number=Sing\n",
        "pal\tmopaleku\tTense=Past, Person=1, Number=Sing\n",
        "lemma\tform\tfeats\npal\tmopaleku\ttense=past person=1 number=sing\n",
        "17\tpal\tmopaleku\tV;PST;1;SG\n",
        "pal\tmopaleku\t1SG.PST\n",
        "pal\tmopaleku\tPST\t1SG\n",
        "pal\tmo-pal-eku\tV;PST;1;SG\n",
        "lemma\tform\tgloss\npal\tmopaleku\t1SG.PST\n",
        "verb\tform\ttense\tperson\tnumber\npal\tmopaleku\tpast\t1st\tsingular\n",
        "lemma\tform\tpos\tfeats\npal\tmopaleku\tVERB\t1sg.pst\nibo\tibon\tNOUN\tpl\n",
        "lemma\tform\tcell\tstatus\npal\tmopaleku\t1SG.PST\telicited\npal\tx\t2SG.PST\tpredicted\n",
        "pal\tmopaleku\tV;PST;1;SG;LGSPEC99\n",
    ],
)
def test_feature_notations_give_same_cell(content):
    assert list_cells(read_content(content, "a.tsv")) == [("pal", "mopaleku", "1SG PST")]


def test_lemma_written_once_applies_to_following_rows():
    result = read_content(
        "lemma,form,cell\npal,mopal,1SG\n,nipal,3SG\ntim\xa0,motim,1SG\n,nitim,3SG\n", "a.csv"
    )
    assert [word.lemma for word in result.paradigm_forms] == ["pal", "pal", "tim", "tim"]


def test_merged_lemma_applies_to_its_rows():
    rows = [["lemma", "form", "cell"], ["pal", "mopal", "1SG"], [None, "nipal", "3SG"]]
    rows += [[lemma, f"mo{lemma}", "1SG"] for lemma in ("tim", "kor", "sel")]
    result = read_content(build_xlsx({"a": rows}, ["A2:A3"]), "a.xlsx")
    assert ("pal", "nipal", "3SG") in list_cells(result)


def test_hidden_sheet_is_skipped_with_warning():
    sheets = {"new": [["pal", "mopal", "V;1;SG"]], "old": [["pal", "mupal", "V;1;SG"]]}
    result = read_content(build_xlsx(sheets, hidden_names=["old"]), "a.xlsx")
    assert list_cells(result) == [("pal", "mopal", "1SG")]
    assert result.warnings[0].startswith("a.xlsx, sheet old is hidden")


@pytest.mark.parametrize(
    "header", ["verb,meaning", "Verb,English", "verb,gloss", "word,meaning", "root,translation"]
)
def test_verb_list_gives_entries(header):
    result = read_content(f"{header}\npal,run\ntim,to sing\n", "a.csv")
    assert result.texts == ()
    assert result.entries == (LexiconEntry("pal", "run"), LexiconEntry("tim", "to sing"))


@pytest.mark.parametrize("row", ["mo-pal,1SG-run", "mopal,I run"])
def test_list_of_inflected_verbs_is_no_lexicon(row):
    result = read_content(f"verb,meaning\n{row}\n", "a.csv")
    assert (result.entries, [word.form for word in list_words(result)]) == ((), ["mopal"])
