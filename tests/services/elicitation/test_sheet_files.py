import csv
import html
import io
import json
import re

import openpyxl
import pympi
import pytest
import xlsxwriter

from app.errors import UserError
from app.events.log import append_event
from app.events.settings import InventedLanguageEvent
from app.formats.base import SourceFile
from app.services.elicitation.answer_separation import keep_both_answers
from app.services.elicitation.answers import AnswerInput, record_answer
from app.services.elicitation.ranking import RankingRequest, list_ranked_items
from app.services.elicitation.sheet_files import render_sheet_file, save_new_sheet
from app.services.elicitation.sheet_uploads import import_sheet_answers
from app.services.elicitation.sheets import create_sheet
from app.services.imports.import_reports import ImportOutcome
from app.state.snapshot import get_snapshot
from tests.support import toy
from tests.support.cli_runner import run_cli
from tests.support.sheet_answers import fill_xlsx_sheet, get_true_form
from tests.support.workbook_builders import WORKBOOK_DIRECTORY, build_workbook

FORMULA_LIKE_FORMS = ["=me", "-ra", "'=ŋa", "@ta", "007"]


@pytest.fixture
def project(project):
    snapshot = get_snapshot(project)
    create_sheet(snapshot, list_ranked_items(snapshot, RankingRequest(n=len(FORMULA_LIKE_FORMS))))
    return project


def export_sheet(project, file_format, include_predictions=False):
    snapshot = get_snapshot(project)
    return render_sheet_file(
        snapshot, snapshot.sheets_by_number[1], file_format, include_predictions=include_predictions
    )


def get_entries(project):
    return get_snapshot(project).sheets_by_number[1].entries


def list_reply_notations(project):
    return [
        ", ".join(answer.reply_notation for answer in entry.answers)
        for entry in get_entries(project)
    ]


def export_csv_rows(project):
    return list(csv.DictReader(io.StringIO(export_sheet(project, "csv").decode("utf-8-sig"))))


def list_row_ids(project):
    return [row["id"] for row in export_csv_rows(project)]


def list_first_item_answers(project):
    return [
        (answer.speaker, answer.reply_notation, answer.note)
        for answer in get_entries(project)[0].answers
    ]


def upload_rows(project, rows, name="filled.csv", **options):
    text = io.StringIO()
    csv.writer(text, delimiter=";").writerows(rows)
    return import_sheet_answers(project, SourceFile(name, text.getvalue().encode()), **options)


def test_repeated_upload_of_sorted_sheet_records_answers_once(project):
    filled = SourceFile("filled.xlsx", fill_xlsx_sheet(export_sheet(project, "xlsx")))
    assert import_sheet_answers(project, filled).recorded == 5
    assert list_reply_notations(project) == [
        get_true_form(entry.item.lexeme, entry.item.cell) for entry in get_entries(project)
    ]

    record_answer(get_snapshot(project), 1, 1, AnswerInput("corrected", "EF"))
    revision = project.load_row().revision
    assert import_sheet_answers(project, filled).repeated == 5
    assert (project.load_row().revision, list_reply_notations(project)[0]) == (
        revision,
        "corrected",
    )


@pytest.mark.parametrize("file_format", ["xlsx", "csv", "tsv", "eaf"])
def test_formula_like_forms_round_trip(project, file_format):
    for number, form in enumerate(FORMULA_LIKE_FORMS, 1):
        record_answer(
            get_snapshot(project), 1, number, AnswerInput(form, "EF", "2027-01-02", "-slow")
        )
    report = import_sheet_answers(
        project, SourceFile(f"sheet.{file_format}", export_sheet(project, file_format))
    )
    assert (report.recorded, report.repeated, report.errors) == (0, 5, [])
    assert list_reply_notations(project) == FORMULA_LIKE_FORMS


def test_export_escapes_formula_like_forms(project):
    record_answer(get_snapshot(project), 1, 1, AnswerInput("=me"))
    assert export_csv_rows(project)[0]["answer"] == "'=me"
    sheet = openpyxl.load_workbook(io.BytesIO(export_sheet(project, "xlsx"))).active
    assert (sheet["E2"].value, sheet["E2"].data_type) == ("=me", "s")
    assert sheet.column_dimensions["E"].number_format == "@"


def test_forms_stored_as_failed_formulas_are_recovered(project):
    forms = iter(["=me", "=-ra", "ta", "ta", "ta"])
    filled = fill_xlsx_sheet(export_sheet(project, "xlsx"), lambda row: next(forms))
    import_sheet_answers(project, SourceFile("filled.xlsx", filled))
    assert list_reply_notations(project)[:2] == ["=me", "-ra"]


def test_elan_answer_tier_is_recorded(project, tmp_path):
    path = tmp_path / "sheet.eaf"
    path.write_bytes(export_sheet(project, "eaf"))
    eaf = pympi.Eaf(str(path))
    segments = sorted(eaf.get_annotation_data_for_tier("prompt"))
    assert [text for *_, text in segments] == [entry.item.prompt for entry in get_entries(project)]
    eaf.remove_all_annotations_from_tier("answer")
    eaf.add_ref_annotation("answer", "prompt", segments[2][0] + 1, "takin")
    eaf.to_file(str(path))

    import_sheet_answers(project, SourceFile("sheet.eaf", path.read_bytes()), speaker="EF")
    assert list_reply_notations(project) == ["", "", "takin", "", ""]
    assert get_entries(project)[2].answers[0].speaker == "EF"


def test_copied_rows_reordered_columns_and_trailing_header_are_parsed(project):
    first, second, *_ = list_row_ids(project)
    rows = [["takin", first], ["tokin", first.lower()], ["?", second], ["Answer ", "ID"]]
    assert upload_rows(project, rows).errors == []
    assert list_reply_notations(project)[:2] == ["takin, tokin", "?"]


def test_valid_formula_uses_cached_value(project):
    content = io.BytesIO()
    with xlsxwriter.Workbook(content) as workbook:
        sheet = workbook.add_worksheet()
        sheet.write_row(0, 0, ["id", "answer", "speaker", "note"])
        sheet.write(1, 0, list_row_ids(project)[0])
        for column, (formula, cached_value) in enumerate([("=me", "#NAME?"), ("=Z1", "EF")], 1):
            sheet.write_formula(1, column, formula, None, cached_value)
    import_sheet_answers(project, SourceFile("filled.xlsx", content.getvalue()))
    assert list_first_item_answers(project) == [("EF", "=me", "")]


def test_concatenated_sheets_use_their_own_headers(project):
    first, second, *_ = list_row_ids(project)
    rows = [["id", "prompt", "answer"], [first, "I: go", "takin"]]
    upload_rows(project, [*rows, ["id", "answer", "prompt"], [second, "tokin", "you: go"]])
    assert list_reply_notations(project)[:2] == ["takin", "tokin"]


@pytest.mark.parametrize("column_name", ["answer", "Answer 2", "CD's answers", "answer-cp"])
def test_extra_answer_column_is_reported_and_first_is_recorded(project, column_name):
    first, second, *_ = list_row_ids(project)
    rows = [
        ["id", "answer", column_name, "answer gloss"],
        [first, "takin", "", "go"],
        [second, "", "mo"],
    ]
    (error,) = upload_rows(project, rows).errors
    assert f'"{column_name}" was not recorded' in error
    assert list_reply_notations(project)[:2] == ["takin", ""]


@pytest.mark.parametrize(("first_speaker", "later_speaker"), [("AB", "AB"), ("", "CD")])
def test_note_without_form_is_appended_to_current_answer(project, first_speaker, later_speaker):
    record_answer(get_snapshot(project), 1, 1, AnswerInput("takin", first_speaker, note="slow"))
    rows = [["id", "answer", "note"], [list_row_ids(project)[0], "", "at 12:30"]]
    assert [upload_rows(project, rows, speaker=later_speaker).recorded for _ in range(2)] == [1, 0]
    assert list_first_item_answers(project) == [(first_speaker, "takin", "slow; at 12:30")]


def test_note_survives_later_form_and_is_not_matched_as_substring(project):
    for form, note in [("", "not old"), ("takin", ""), ("takin", "old")]:
        upload_rows(project, [["id", "answer", "note"], [list_row_ids(project)[0], form, note]])
    assert list_first_item_answers(project) == [("", "takin", "not old; old")]


def test_correction_replaces_same_speakers_answer_and_is_reported(project):
    record_answer(get_snapshot(project), 1, 1, AnswerInput("typo", "AB"))
    report = upload_rows(
        project, [["id", "answer"], [list_row_ids(project)[0], "takin"]], speaker="ab"
    )
    assert "replaced 1 earlier answer" in report.summary_message
    assert list_first_item_answers(project) == [("AB", "takin", "")]


@pytest.mark.parametrize(
    ("row_speaker", "default_speaker", "message"),
    [("", "", "names no speaker"), ("AB", "CD", "you gave CD")],
)
def test_row_with_ambiguous_speaker_is_rejected(project, row_speaker, default_speaker, message):
    record_answer(get_snapshot(project), 1, 1, AnswerInput("takin", "AB"))
    rows = [["id", "answer", "speaker"], [list_row_ids(project)[0], "tokin", row_speaker]]
    (error,) = upload_rows(project, rows, speaker=default_speaker).errors
    assert message in error
    assert list_first_item_answers(project) == [("AB", "takin", "")]


@pytest.mark.parametrize(
    ("first_options", "note", "later_options"),
    [
        ({"speaker": "AB"}, "", {"speaker": "AB", "date": "Tuesday"}),
        ({}, "", {"speaker": "AB"}),
        ({"speaker": "AB"}, "slow", {"speaker": "AB"}),
    ],
)
def test_stale_file_with_new_metadata_does_not_revert_correction(
    project, first_options, note, later_options
):
    header, row = ["id", "answer", "note"], [list_row_ids(project)[0], "typo"]
    upload_rows(project, [header, row], **first_options)
    record_answer(get_snapshot(project), 1, 1, AnswerInput("takin", "AB"))
    upload_rows(project, [header, [*row, note]], **later_options)
    assert list_first_item_answers(project) == [("AB", "takin", note)]


def test_anonymous_uploads_are_both_retained_once_speakers_are_named(project):
    files = {
        name: [["id", "answer"], [list_row_ids(project)[0], name.lower()]] for name in ("AB", "CD")
    }
    assert [upload_rows(project, rows).replaced for rows in files.values()] == [0, 1]
    for name, rows in files.items():
        upload_rows(project, rows, speaker=name)
    assert list_first_item_answers(project) == [("AB", "ab", ""), ("CD", "cd", "")]


@pytest.mark.parametrize("is_recorded", [False, True])
def test_named_row_preserves_anonymous_answer_that_has_own_row(project, is_recorded):
    rows = [["id", "answer", "speaker"], [list_row_ids(project)[0], "takin", ""]]
    if is_recorded:
        upload_rows(project, rows)
    assert upload_rows(project, [*rows, [list_row_ids(project)[0], "tokin", "CD"]]).replaced == 0
    record_answer(get_snapshot(project), 1, 1, AnswerInput("tukin", "CD"))
    assert list_first_item_answers(project) == [("CD", "tukin", ""), ("", "takin", "")]


def test_sheet_from_another_project_raises_user_error(project):
    with pytest.raises(UserError, match='from the project "wugish"'):
        upload_rows(project, [["id", "answer", "project"], ["S9-001-0000", "takin", "wugish"]])


@pytest.mark.parametrize("file_format", ["xlsx", "csv", "tsv", "eaf"])
def test_sheet_is_not_imported_as_text(project, file_format):
    (file,) = toy.upload_files(
        project, {f"sheet.{file_format}": export_sheet(project, file_format)}
    ).files
    assert (file.outcome, "elicitation sheet" in file.message) == (ImportOutcome.FAILED, True)


def test_invalid_rows_are_reported_and_valid_rows_recorded(project):
    first, second, *_ = list_row_ids(project)
    unknown_id = second[:-4] + "0000"
    rows = [["id", "answer"], [first, "takin"], [unknown_id, "mo"], [second, "#NAME?"], ["", "ra"]]
    report = upload_rows(project, rows)
    assert list_reply_notations(project) == ["takin", "", "", "", ""]
    assert [error.split(" was")[0] for error in report.errors] == [
        f"filled.csv, row {number}" for number in (3, 4, 5)
    ]


def test_blank_sheet_or_other_file_raises_user_error(project):
    with pytest.raises(UserError, match="nothing under"):
        import_sheet_answers(project, SourceFile("blank.xlsx", export_sheet(project, "xlsx")))
    with pytest.raises(UserError, match="no columns or tiers"):
        import_sheet_answers(project, SourceFile("notes.txt", b"takin"))


def test_export_omits_predictions_by_default_and_labels_invented_language(project):
    append_event(project, InventedLanguageEvent())
    assert "guess" not in export_csv_rows(project)[0]
    assert b"guess" in export_sheet(project, "csv", include_predictions=True)
    assert all(
        b"an invented language" in export_sheet(project, file_format)
        for file_format in ("csv", "eaf")
    )


def test_file_is_overwritten_only_after_its_answers_are_recorded(project, tmp_path):
    snapshot, path = get_snapshot(project), tmp_path / "sheet.xlsx"
    items = list_ranked_items(snapshot, RankingRequest())
    extra_column_csv = f"id,answer,remarks\n{list_row_ids(project)[0]},,ask again".encode()
    other_project_csv = b"id,answer,project\nS1-001-0000,,wugish"
    for content in (
        b"my notes",
        extra_column_csv,
        other_project_csv,
        fill_xlsx_sheet(export_sheet(project, "xlsx")),
    ):
        path.write_bytes(content)
        with pytest.raises(UserError, match="not recorded"):
            save_new_sheet(snapshot, items, path, include_predictions=False)
        assert path.read_bytes() == content

    import_sheet_answers(project, SourceFile(path.name, path.read_bytes()), date="Tuesday")
    assert save_new_sheet(get_snapshot(project), items, path, include_predictions=False) == 2


def test_elicit_and_answer_commands_round_trip(project, tmp_path):
    path = tmp_path / "tomorrow.xlsx"
    items = json.loads(run_cli("elicit", "toy", "-n", 3, "--json", "--out", path).stdout)["items"]
    keys = {"lexeme", "class", "cell", "prompt", "guess", "probability", "reason"}
    assert [item.keys() >= keys for item in items] == [True] * 3

    path.write_bytes(fill_xlsx_sheet(path.read_bytes()))
    assert run_cli("answer", "toy", path).stdout == "Recorded 3 answers.\n"
    assert get_snapshot(project).sheets_by_number[2].is_finished


def test_bare_plus_accepts_only_guess_in_its_own_row(project):
    first, second, *_ = list_row_ids(project)
    rows = [["id", "answer", "guess"], [first, "+", "?takin"], [second, "+", ""]]
    (error,) = upload_rows(project, rows).errors
    assert "row 3 was not recorded. No guess is shown" in error
    assert list_reply_notations(project)[:2] == ["+takin", ""]


def build_answer_rows(project, forms):
    return [["id", "answer"], *zip(list_row_ids(project), forms, strict=False)]


FIRST_FORMS = ["ta", "te", "ti", "to", "tu"]
CORRECTED_FORMS = ["da", *FIRST_FORMS[1:]]
SECOND_FORMS = ["da", "de", "di", "to", "tu"]


@pytest.mark.parametrize(
    ("name", "forms"),
    [("second.csv", SECOND_FORMS), ("second.csv", CORRECTED_FORMS), ("filled.csv", SECOND_FORMS)],
)
def test_second_anonymous_sheet_is_refused_and_kept_once_named(project, name, forms):
    upload_rows(project, build_answer_rows(project, FIRST_FORMS))
    rows = build_answer_rows(project, forms)
    with pytest.raises(UserError, match=r'row 2 has "da" where "ta" is recorded.*--speaker'):
        upload_rows(project, rows, name)
    assert list_reply_notations(project) == FIRST_FORMS

    report = upload_rows(project, rows, name, speaker="CD")
    assert (report.recorded, report.replaced) == (5, 0)
    assert list_reply_notations(project) == list(
        map("{}, {}".format, forms, FIRST_FORMS, strict=True)
    )


def test_corrected_version_of_anonymous_file_replaces_its_answer(project):
    for forms in (FIRST_FORMS, CORRECTED_FORMS, FIRST_FORMS):
        upload_rows(project, build_answer_rows(project, forms))
    assert list_reply_notations(project) == CORRECTED_FORMS


@pytest.mark.parametrize("interface", ["page", "api", "command"])
def test_presumed_correction_is_named_and_can_be_kept_as_second_speaker(
    project, client, tmp_path, interface
):
    upload_rows(project, build_answer_rows(project, FIRST_FORMS))
    path = tmp_path / "filled.csv"
    path.write_bytes(build_workbook("csv", build_answer_rows(project, CORRECTED_FORMS)))
    files = {"file": (path.name, path.read_bytes())}
    if interface == "page":
        report = html.unescape(client.post("/p/toy/answers", files=files).text)
        action = re.search(r'action="([^"]*keep-both[^"]*)"', report)[1]
        client.post(action, data={"speaker": "CD"}).raise_for_status()
    elif interface == "api":
        url = "/api/projects/toy/answers"
        report = client.post(url, files=files).json()["correction_notice"]
        client.post(f"{url}/keep-both?file=filled.csv", json={"speaker": "CD"}).raise_for_status()
    else:
        report = run_cli("answer", "toy", path).stdout
        run_cli("answer", "toy", path, "--keep-both", "--speaker", "CD")
    assert 'replaced "ta" with "da" (item 1)' in report
    assert [
        {answer.speaker: answer.reply_notation for answer in entry.answers}
        for entry in get_entries(project)
    ] == [{"": old, "CD": new} for old, new in zip(FIRST_FORMS, CORRECTED_FORMS, strict=True)]
    with pytest.raises(UserError, match="has replaced no answers"):
        keep_both_answers(get_snapshot(project), "filled.csv", "EF")


def test_presumed_correction_is_named_again_once_its_errors_are_fixed(project):
    upload_rows(project, build_answer_rows(project, FIRST_FORMS))
    rows = build_answer_rows(project, CORRECTED_FORMS)
    assert upload_rows(project, [*rows, ["9-9", "ra"]]).errors
    assert 'replaced "ta" with "da"' in upload_rows(project, rows).correction_notice


def test_correction_option_replaces_anonymous_answers_from_any_file(project, tmp_path):
    upload_rows(project, build_answer_rows(project, FIRST_FORMS))
    path = tmp_path / "renamed.csv"
    path.write_bytes(build_workbook("csv", build_answer_rows(project, SECOND_FORMS)))
    assert "replaced 3 earlier answers" in run_cli("answer", "toy", path, "--correction").stdout
    assert list_reply_notations(project) == SECOND_FORMS


def test_anonymous_sheet_fills_skipped_item_and_keeps_its_note(project):
    record_answer(get_snapshot(project), 1, 1, AnswerInput("?", note="tired"))
    upload_rows(project, [["id", "answer", "note"], [list_row_ids(project)[0], "ta", "slow"]])
    assert list_first_item_answers(project) == [("", "ta", "tired; slow")]


@pytest.mark.parametrize("speaker", ["", "AB"])
@pytest.mark.parametrize("is_typed", [False, True])
@pytest.mark.parametrize("layout", ["old first", "fresh first", "one header", "sorted"])
def test_old_sheet_pasted_with_fresh_one_gives_only_correction(project, speaker, is_typed, layout):
    old, fresh = (build_answer_rows(project, forms) for forms in (FIRST_FORMS, CORRECTED_FORMS))
    upload_rows(project, old, speaker=speaker)
    if is_typed:
        record_answer(get_snapshot(project), 1, 1, AnswerInput("da", speaker))
    rows = {
        "old first": old + fresh,
        "fresh first": fresh + old,
        "one header": old + fresh[1:],
        "sorted": old[:1] + sorted(old[1:] + fresh[1:]),
    }[layout]
    assert upload_rows(project, rows, speaker=speaker).errors == []
    assert list_reply_notations(project) == CORRECTED_FORMS


def test_two_unrecorded_versions_of_row_are_refused(project):
    rows = build_answer_rows(project, FIRST_FORMS) + build_answer_rows(project, CORRECTED_FORMS)
    (error,) = upload_rows(project, rows).errors
    assert "row 2 was not recorded. It has the same id as filled.csv, row 8" in error
    assert list_reply_notations(project) == ["", *FIRST_FORMS[1:]]


def test_row_copied_after_upload_adds_variant(project):
    header, row = build_answer_rows(project, ["ta"])
    for rows in ([row], [row, [row[0], "da"]], [row, [row[0], "da"]]):
        upload_rows(project, [header, *rows])
    assert list_reply_notations(project)[0] == "ta, da"


@pytest.mark.parametrize("file_format", ["xlsx", "ods", "csv"])
@pytest.mark.parametrize("value", ["#NAME?", "#N/A", "#DIV/0!"])
def test_row_with_error_cell_is_named_and_others_are_recorded(project, file_format, value):
    first, second, third, *_ = list_row_ids(project)
    rows = [["id", "answer", "speaker"], [first, value, "AB"], [second, "te", value], [third, "ti"]]
    source = SourceFile(f"a.{file_format}", build_workbook(file_format, rows))
    answer_error, speaker_error = import_sheet_answers(project, source).errors
    assert f'row 2 was not recorded. Cell B2 holds the spreadsheet error "{value}"' in answer_error
    assert "row 3 was not recorded. Cell C3" in speaker_error
    assert list_reply_notations(project)[:3] == ["", "", "ti"]


def test_error_cell_in_xls_is_named(project):
    source = SourceFile("a.xls", (WORKBOOK_DIRECTORY / "error-cell.xls").read_bytes())
    (error,) = import_sheet_answers(project, source).errors
    assert "row 2 was not recorded. Cell D2" in error


def test_decomposed_speaker_and_guess_match_composed_ones(project):
    record_answer(get_snapshot(project), 1, 1, AnswerInput("typo", "Zo\u00e9"))
    row = [list_row_ids(project)[0], "+", "Zoe\u0301", "?ta\u0308kin"]
    upload_rows(project, [["id", "answer", "speaker", "guess"], row])
    assert list_first_item_answers(project) == [("Zo\u00e9", "+t\u00e4kin", "")]
