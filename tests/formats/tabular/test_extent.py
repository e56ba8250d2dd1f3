import io
import struct

import pytest
import xlsxwriter

from app.errors import UserError
from tests.support.file_builders import build_zip, list_words, read_content
from tests.support.resource_limits import run_with_limits
from tests.support.workbook_builders import WORKBOOK_DIRECTORY, build_workbook

ROWS = [["word", "gloss"], ["takin", "go.PST"], ["nusöl", "see.PRS"]]
READ_FILES_CODE = """
import sys
from pathlib import Path
from app.elicitation.sheet_io.reader import read_answer_sheet
from app.errors import UserError
from app.formats.base import SourceFile
from app.formats.registry import read_source
for path in map(Path, sys.argv[1:]):
    for read in (read_source, read_answer_sheet):
        try:
            read(SourceFile(path.name, path.read_bytes()))
        except UserError as error:
            print(error)
"""


def test_distant_stray_cell_is_refused_by_name_under_limits(tmp_path):
    expected = {
        WORKBOOK_DIRECTORY / "stray-cell-right.xlsx": "XFD5001",
        WORKBOOK_DIRECTORY / "stray-cell-corner.xls": "IV65536",
    }
    positions = {"XFD5001": (5001, 16384), "D1048576": (2**20, 4), "XFD1048576": (2**20, 16384)}
    for file_format in ("xlsx", "ods", "csv"):
        for reference, position in positions.items():
            path = tmp_path / f"{reference}.{file_format}"
            path.write_bytes(build_workbook(file_format, ROWS, position))
            expected[path] = reference
    process = run_with_limits(READ_FILES_CODE, *expected, max_cpu_seconds=90)
    assert [line.split(":")[0] for line in process.stdout.splitlines()] == [
        f"{path.name} extends to cell {reference}"
        for path, reference in expected.items()
        for _ in range(2)
    ], process.stderr


@pytest.mark.parametrize("file_format", ["xlsx", "ods", "csv"])
@pytest.mark.parametrize("position", [(9, 16384), (50_000, 5)])
def test_stray_cell_within_limit_gives_words_of_clean_file(file_format, position):
    result = read_content(build_workbook(file_format, ROWS, position), f"a.{file_format}")
    assert list_words(result) == list_words(read_content(build_workbook("csv", ROWS), "a.csv"))


def test_csv_padded_with_blank_cells_is_read():
    content = "".join(",".join(row) + "," * 5000 + "\n" for row in ROWS + [[]] * 500)
    assert [word.form for word in list_words(read_content(content, "a.csv"))] == ["takin", "nusöl"]


def test_distant_cell_that_is_only_formatted_is_ignored():
    buffer = io.BytesIO()
    with xlsxwriter.Workbook(buffer) as workbook:
        sheet = workbook.add_worksheet()
        for row_index, row in enumerate(ROWS):
            sheet.write_row(row_index, 0, row)
        sheet.write_blank("XFD5001", None, workbook.add_format({"bold": True}))
    assert len(list_words(read_content(buffer.getvalue(), "a.xlsx"))) == 2


def test_xlsb_is_refused_by_its_dimensions_record():
    record = b"\x94\x01\x10" + struct.pack("<4I", 0, 5000, 0, 16383)
    content = build_zip({"xl/workbook.bin": b"", "xl/worksheets/sheet1.bin": record})
    with pytest.raises(UserError, match="extends to cell XFD5001"):
        read_content(content, "a.xlsb")
