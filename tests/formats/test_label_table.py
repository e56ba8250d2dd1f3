"""Tables of labels as spreadsheets save them."""

import pytest

from app.errors import UserError
from app.formats.base import SourceFile
from app.formats.label_table import MAX_FILE_BYTES, MAX_LINE_LENGTH, MAX_ROW_COUNT, read_label_file
from tests.support.workbook_builders import build_workbook

EXPECTED_FIELDS = [
    {"label": "KQ", "kind": "inflection class", "meaning": "weak, é", "same_as": ""},
    {"label": "1", "kind": "", "meaning": "first", "same_as": "ONE"},
]


def read_content(content, name="labels.csv"):
    content = content.encode() if isinstance(content, str) else content
    return read_label_file(SourceFile(name, content), lambda label: False)


def list_fields(content, name="labels.csv"):
    result = read_content(content, name)
    assert result.skipped == []
    return [record.fields for record in result.records]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "text",
    [
        'label,kind,meaning,same_as\nKQ,inflection class,"weak, é",\n1,,first,ONE\n',
        "Label;KIND;Meaning;Same as\r\nKQ;inflection class;weak, é;\r\n1;;first;ONE\r\n;;;\r\n",
        "My labels\n\nsame-as\tAbbreviations\ttokens\tDescription\tKind\n"
        "\tKQ\t4\tweak, é\tinflection class\n\nONE\t1\t9\tfirst",
    ],
)
def test_delimited_table_is_read_in_any_dialect(text, encoding):
    assert list_fields(text.encode(encoding)) == EXPECTED_FIELDS


@pytest.mark.parametrize("file_format", ["xlsx", "ods"])
def test_workbook_is_read_as_a_table_or_a_list(file_format):
    name = f"labels.{file_format}"
    rows = [["Label", "Kind", "Meaning", "Same as"], *(row.values() for row in EXPECTED_FIELDS)]
    assert list_fields(build_workbook(file_format, list(map(list, rows))), name) == EXPECTED_FIELDS
    headerless = build_workbook(file_format, [["PST", "past, remote"], ["kq", "hearsay"]])
    assert list_fields(headerless, name) == [
        {"label": "PST", "meaning": "past, remote"},
        {"label": "kq", "meaning": "hearsay"},
    ]


@pytest.mark.parametrize(
    "text",
    [
        'kq,"hearsay, weak"\nPST,past\n',
        "kq;hearsay, weak\nPST;past\n",
        'Abbreviation,Gloss\nkq,"hearsay, weak"\nPST,past\n',
        "kq = hearsay, weak\nPST = past\n",
    ],
)
def test_two_columns_are_a_label_and_its_meaning(text):
    assert list_fields(text) == [
        {"label": "kq", "meaning": "hearsay, weak"},
        {"label": "PST", "meaning": "past"},
    ]


def test_table_may_have_only_the_label_column():
    assert list_fields("label\nPST\n") == [{"label": "PST"}]


def test_unread_columns_rows_and_lines_are_named():
    table = read_content("label,knd,meaning\nPST,outer,past\nFUT,,future,soon\n")
    assert [record.location for record in table.records] == ["labels.csv, row 2"]
    assert ['"knd"' in table.skipped[0], "row 3 has more cells" in table.skipped[1]] == [True] * 2
    (message,) = read_content("PST past\n\nSee the next page", "list.txt").skipped
    assert message.startswith('list.txt, line 3: "See the next page" is not a label')


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("name,kind,meaning\nPST,outer,past", 'row 1 has no heading "label"'),
        ("PST,inflection,tam\nKQ,outer,", "line 1 gives a kind, but the table has no headings"),
        ("label  tokens  kind\nPST  4  outer", "spaces between its columns"),
        ('{"label": 1}', "is not the JSON"),
        (b"%PDF-1.7", "neither a spreadsheet nor plain text"),
        pytest.param("A b\n" * (MAX_ROW_COUNT + 1), "5,001 rows, and the limit is", id="rows"),
        pytest.param("\n" + "a" * (MAX_LINE_LENGTH + 1), "line 2 is over the limit", id="line"),
        pytest.param(" " * (MAX_FILE_BYTES + 1), "over the limit of 5 MB", id="bytes"),
    ],
)
def test_unreadable_file_is_rejected_with_its_cause(content, message):
    with pytest.raises(UserError, match=f"^labels.csv.*{message}"):
        read_content(content)
