from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.corpus.models import Text
from app.formats.base import FieldRole, ReadOptions, SourceFile
from app.formats.discovery import discover_local_sources
from app.formats.registry import read_source
from app.formats.usage import measure_usage
from app.services.imports.import_checks import MisreadError, read_checked_source
from app.services.imports.importer import import_files
from app.state.imported_corpus import get_imported_corpus
from tests.support import toy
from tests.support.file_builders import STORY_DIRECTORY, build_zip

STEMS = [consonant + vowel + "n" for consonant in "kmpst" for vowel in "aeio"]
SWAPPED_CSV = "words,gloss\n" + "".join(f"3SG-go-PST,ta-{stem}-ra\n" for stem in STEMS)


def check_content(content, name="a.txt", **options):
    return read_checked_source(SourceFile(name, content.encode()), ReadOptions(**options))


def build_record(stem):
    return f"\\ref {stem}\n\\tx ta{stem}ra\n\\mb ta-{stem}-ra\n\\ge 3SG-go-PST\n\\ft He went.\n\n"


@pytest.mark.parametrize("path", sorted(STORY_DIRECTORY.glob("*.*")), ids=lambda path: path.name)
def test_story_passes_checks_in_every_format(path):
    result, summary = check_content(path.read_text("utf-8"), path.name)
    assert result.warnings == ()
    assert summary.endswith("in 100 words of the file. Glossed words: 6 of 6.")


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_usage_names_first_unread_line(line_end):
    content = (build_record("kin") + "\\nt checked\n\n") + "".join(
        f"{stem}u {stem}i {stem}o mo\n" for stem in STEMS
    )
    content = content.replace("\n", line_end)
    result = read_source(SourceFile("a.txt", content[: content.index("kanu")].encode()))
    usage = measure_usage(SourceFile("a.txt", content.encode()), result)
    assert usage.gap_fraction > 0.8
    assert usage.gap_location == "line 9 (‘kanu kani kano mo’)"


def test_table_whose_rows_mostly_yield_nothing_is_refused():
    rows = [
        "morphs,gloss,notes",
        "ta-kin-ra,3SG-go-PST,",
        *(f",,{stem}u {stem}i" for stem in STEMS),
    ]
    with pytest.raises(MisreadError, match=r"a\.csv .* not understood, starting at line 3 "):
        check_content("\n".join(rows), "a.csv")


def test_long_notes_in_an_ignored_marker_are_not_a_misread():
    result, summary = check_content(build_record("kin") + "\\nt " + "a long note\n" * 30)
    assert result.warnings == ()
    assert summary.startswith("Used 10 in 100 words")


@given(st.integers(1, 6), st.sampled_from(["toolbox", "table"]))
def test_units_that_a_reader_drops_are_detected(retained_count, layout):
    rows = (f"ta-{stem}-ra,3SG-go-PST\n" for stem in STEMS)
    source = SourceFile("a.csv", "".join(["morphs,gloss\n", *rows]).encode())
    if layout == "toolbox":
        source = SourceFile("a.txt", "".join(map(build_record, STEMS)).encode())
    result = read_source(source)
    assert measure_usage(source, result).gap_fraction == 0
    texts = (Text("", result.texts[0].units[:retained_count]),)
    assert measure_usage(source, replace(result, texts=texts)).gap_fraction > 0.5


def test_glosses_read_as_words_are_refused_unless_user_chose_roles():
    with pytest.raises(MisreadError, match=r"look like glosses.*‘3SG-go-PST’ on line 2\."):
        check_content(SWAPPED_CSV, "a.csv", roles={"other": FieldRole.WORD})
    result, _ = check_content(SWAPPED_CSV, "a.csv", roles={"words": FieldRole.WORD})
    assert "look like glosses" in result.warnings[0]


def test_markup_is_refused():
    with pytest.raises(MisreadError, match="numbers or markup"):
        check_content("http://a.example/b\nk,l,m\nn;o;p\nibo\n")


@pytest.mark.parametrize(
    "text", ["TA-NA KI-MO IBO", "ta31du ma33pla ki-3du55 7ibo", "kiNEG taPa moQ"]
)
def test_capitals_and_digits_of_an_orthography_are_speech(text):
    assert check_content(f"{text} " * 5)[0].warnings == ()


def test_glosses_that_copy_words_give_warning():
    result, _ = check_content("words,gloss\nibo,ibo\nmo,mo\nkin,kin\n", "a.csv")
    assert "have themselves as their gloss" in result.warnings[0]


def test_unread_gloss_field_gives_warning():
    result, _ = check_content("words,notes\ntakinra,3SG-go-PST\n", "a.csv")
    assert "notes is not read and seems to hold glosses" in result.warnings[0]


def test_misread_file_in_directory_fails_and_offers_its_fields(empty_project):
    (file_report,) = toy.upload_files(empty_project, {"x/a.csv": SWAPPED_CSV.encode()}).files
    assert (file_report.outcome, len(file_report.fields)) == ("failed", 2)
    assert not get_imported_corpus(empty_project).texts


@pytest.mark.parametrize("names", [(), ("README.txt", "a.png", "a.wav")])
def test_directory_with_nothing_to_import_fails(empty_project, tmp_path, names):
    (directory := tmp_path / "session").mkdir()
    for name in names:
        (directory / name).write_bytes(b"ibo")
    (message,) = import_files(empty_project, discover_local_sources([directory])).error_messages
    assert message.startswith("Nothing was imported")


@pytest.mark.parametrize("name", ["a.fwbackup", "a.zip"])
def test_flex_backup_is_told_how_to_export(empty_project, name):
    report = toy.upload_files(empty_project, {name: build_zip({"a.fwdata": "<languageproject/>"})})
    assert report.error_messages
    assert "Export Interlinear" in report.files[0].message


@pytest.mark.parametrize(("encoding", "warning_count"), [(None, 1), ("cp1252", 0)])
def test_detected_code_page_is_reported_with_letters(empty_project, encoding, warning_count):
    files = {"a.txt": "ibo mäna takinra nusöl moseku".encode("cp1252")}
    warnings = toy.upload_files(empty_project, files, encoding=encoding).file_warnings
    assert len(warnings) == warning_count
    assert all("cp1252. Its special letters are ä ö." in warning for warning in warnings)
