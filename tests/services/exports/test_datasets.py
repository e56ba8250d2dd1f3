import csv
import io
import zipfile

import pycldf
import pytest
from python_calamine import CalamineWorkbook

from app.corpus.models import Morph, Text, Unit, Word
from app.events.log import append_event
from app.events.scheme import SchemeChangeEvent
from app.events.texts import TextUse
from app.formats.elan.writer import write_elan
from app.grammar.analysis.models import Lexeme
from app.grammar.scheme.serialization import parse_scheme
from app.reports.paradigm_forms import assign_lemmas
from app.services.exports.datasets import ExportFormat, export_dataset
from app.services.imports.text_commands import set_text_use
from app.services.models.training import QUICK_MODEL_JOB
from app.services.projects import create_project
from app.services.queries.summary import compute_corpus_counts
from app.state.snapshot import get_snapshot
from tests.support import toy
from tests.support.cli_runner import run_cli


def export_tsv_rows(project, export_format, **options):
    text = export_dataset(get_snapshot(project), export_format, **options).decode()
    return list(csv.reader(io.StringIO(text), delimiter="\t"))


def load_valid_dataset(directory):
    dataset = pycldf.Dataset.from_metadata(next(directory.glob("*.json")))
    assert dataset.validate()
    return dataset


def export_cldf_dataset(project, directory, **options):
    content = export_dataset(get_snapshot(project), ExportFormat.CLDF, **options)
    zipfile.ZipFile(io.BytesIO(content)).extractall(directory)
    return load_valid_dataset(directory)


def test_xlsx_and_tsv_have_same_rows(project):
    tsv_rows = export_tsv_rows(project, ExportFormat.VERBS)
    assert len(tsv_rows) == 1 + 14
    assert tsv_rows[1] == [
        *("story", "1", "nakinta", "1SG-go-PST", "go"),
        *("plain", "subject=1SG;tam=PST", "placed", "", "attested"),
    ]
    content = io.BytesIO(export_dataset(get_snapshot(project), ExportFormat.XLSX))
    workbook = CalamineWorkbook.from_filelike(content)
    assert workbook.get_sheet_by_index(0, load_merged_cells=False).to_python() == tsv_rows


def test_tsv_escapes_quotes_and_formula_in_title(empty_project):
    toy.upload_files(empty_project, {'="a b".eaf': toy.build_eaf(toy.STORY_SENTENCES)})
    assert {
        (row[0], len(row)) for row in export_tsv_rows(empty_project, ExportFormat.VERBS)[1:]
    } == {('\'="a b"', 10)}


def test_unimorph_has_one_row_per_distinct_form(project):
    tsv_rows = export_tsv_rows(project, ExportFormat.UNIMORPH)
    assert len(tsv_rows) == len({*toy.STORY_SENTENCES, *toy.SONG_SENTENCES})
    assert ["kin", "kikinmu", "V;SG;2;FUT"] in tsv_rows


def test_predictions_are_opt_in_and_tagged(project, tmp_path):
    attested_rows = export_tsv_rows(project, ExportFormat.UNIMORPH)
    toy.run_jobs(project, [QUICK_MODEL_JOB])
    assert export_tsv_rows(project, ExportFormat.UNIMORPH) == attested_rows
    assert {
        form["State"] for form in export_cldf_dataset(project, tmp_path / "a")["FormTable"]
    } == {"attested"}

    all_rows = export_tsv_rows(project, ExportFormat.UNIMORPH, include_predictions=True)
    predicted_rows = [row for row in all_rows if row[:3] not in attested_rows]
    unattested_cells = ["V;SG;1;FUT", "V;SG;2;PST", "V;SG;3;FUT"]
    assert sorted(row[2] for row in predicted_rows) == [
        f"{cell};PREDICTED" for cell in unattested_cells
    ]
    assert {row[3] for row in predicted_rows} == {""}  # 12 forms are too few for a calibration.
    forms = export_cldf_dataset(project, tmp_path / "b", include_predictions=True)["FormTable"]
    assert [form["Form"] for form in forms if form["State"] == "predicted"] == [
        row[1] for row in predicted_rows
    ]


def test_cldf_contains_counted_texts_and_reimports(project, store, tmp_path):
    set_text_use(project, ["song.eaf"], TextUse.LEFT_OUT)
    run_cli("export", "toy", "--format", "cldf", "--out", tmp_path / "cldf")
    examples = list(load_valid_dataset(tmp_path / "cldf")["ExampleTable"])
    assert (len(examples), examples[0]["Gloss"]) == (8, ["today", "1SG-go-PST"])
    reimported_project = create_project(store, "again")
    toy.upload_files(
        reimported_project, {"toy.zip": export_dataset(get_snapshot(project), ExportFormat.CLDF)}
    )
    assert compute_corpus_counts(get_snapshot(reimported_project)).words == 16


def test_cldf_is_valid_for_empty_and_partially_glossed_corpus(empty_project, tmp_path):
    assert list(export_cldf_dataset(empty_project, tmp_path / "none")["ExampleTable"]) == []
    words = (
        Word("wabo"),
        Word("me", (Morph("=me", "=too"),)),
        toy.build_verb("go", "1SG", "PST"),
    )
    units = Unit(words, "", 'a "quote",\nand more'), Unit((Word("wabo"),), "wabo")
    toy.upload_files(
        empty_project, {"untidy.eaf": write_elan(Text("", (*units, Unit((), "", "Hm."))))}
    )
    first, second, *_ = export_cldf_dataset(empty_project, tmp_path / "untidy")["ExampleTable"]
    assert (first["Gloss"][0], second["Gloss"]) == ("…", [])


def import_verbs(project, stems_by_gloss):
    """Import the 1SG past of each verb, whose form starts with its stem."""
    words = [
        Word(f"{stem}nata", (Morph(stem, gloss, "verb"), Morph("-na", "1SG"), Morph("-ta", "PST")))
        for gloss, stem in stems_by_gloss.items()
    ]
    units = tuple(Unit((word,), word.form, "=he said") for word in words)
    toy.upload_files(project, {"verbs.eaf": write_elan(Text("", units))})
    append_event(project, SchemeChangeEvent(scheme=parse_scheme(toy.SCHEME_YAML)))


def test_homonyms_have_distinct_lemmas(empty_project, tmp_path):
    import_verbs(empty_project, {"shoot": "ru", "sleep": "ru", "bark": "ru", "go": "kin"})
    expected = ["kin", "ru (bark)", "ru (shoot)", "ru (sleep)"]
    assert (
        sorted(row[0] for row in export_tsv_rows(empty_project, ExportFormat.UNIMORPH)) == expected
    )
    parameters = export_cldf_dataset(empty_project, tmp_path / "cldf")["ParameterTable"]
    assert sorted(row["Lemma"] for row in parameters) == expected


def test_lemmas_are_distinct_if_citation_form_equals_qualified_lemma():
    lexemes = [Lexeme(name, name, ("ru",)) for name in ("shoot", "bark")]
    lexemes.append(Lexeme("howl", "howl", ("wo",), citation="ru (bark)"))
    assert len(set(assign_lemmas(lexemes).values())) == 3


def test_unimorph_and_cldf_keep_punctuation_that_is_a_letter(empty_project, tmp_path):
    stems = ["+ku", "@ma", "'ama", 'k"a']
    import_verbs(empty_project, dict(zip(["go", "eat", "see", "sit"], stems, strict=True)))
    lines = export_dataset(get_snapshot(empty_project), ExportFormat.UNIMORPH).decode().splitlines()
    assert set(lines) == {f"{stem}\t{stem}nata\tV;SG;1;PST" for stem in stems}
    dataset = export_cldf_dataset(empty_project, tmp_path / "cldf")
    assert {row["Form"] for row in dataset["FormTable"]} == {f"{stem}nata" for stem in stems}
    assert [
        (row["Primary_Text"], *row["Analyzed_Word"], row["Translated_Text"])
        for row in dataset["ExampleTable"]
    ] == [(f"{stem}nata", f"{stem}-na-ta", "=he said") for stem in stems]


def test_unimorph_command_writes_key_beside_file_with_specific_tags(project, tmp_path):
    path, key_path = tmp_path / "toy.tsv", tmp_path / "toy.key.tsv"
    run_cli("export", "toy", "--format", "unimorph", "--out", path)
    assert not key_path.exists()
    scheme = parse_scheme(toy.SCHEME_YAML.replace("[PST, FUT]", "[PST, FUT, HORT]"))
    append_event(project, SchemeChangeEvent(scheme=scheme))
    toy.upload_files(project, {"more.eaf": toy.build_eaf(["go 1SG HORT"])})
    run_cli("export", "toy", "--format", "unimorph", "--out", path)
    assert "kin\tnakinzo\tV;SG;1;LGSPEC1" in path.read_text().splitlines()
    assert "LGSPEC1\ttam\tHORT\thortative" in key_path.read_text().splitlines()


@pytest.mark.parametrize("probability_column", ["", "\t"])
def test_reimported_unimorph_export_omits_guesses(empty_project, probability_column):
    rows = [
        "kin\tnakinta\tV;1;SG;PST",
        "kin\tkikinta\tV;2;SG;PST;ELICITED",
        "kin\tnakinmu\tV;1;SG;FUT;ACCEPTED",
        "kin\tyokinmu\tV;3;SG;FUT;PREDICTED",
    ]
    content = f"{probability_column}\n".join(rows) + (probability_column and "\t0.91")
    toy.upload_files(empty_project, {"unimorph.tsv": content.encode()}, use=TextUse.ELICITED)
    words = get_snapshot(empty_project).analysis.counted_corpus.vocabulary
    assert {(word.form, word.features) for word in words} == {
        ("nakinta", "V;1;SG;PST"),
        ("kikinta", "V;2;SG;PST"),
    }
