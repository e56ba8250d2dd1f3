"""Lists of abbreviations as grammars and papers set them."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.formats.abbreviation_list import Abbreviation, AbbreviationListParser, UnreadLine

TWO_ENTRIES = {"IMPV": "imperfective", "RPST": "remote past"}


def parse_text(text, known_labels=()):
    parser = AbbreviationListParser(lambda word: word.upper() in known_labels)
    return list(parser.parse_lines(text.split("\n")))


def parse_meanings(text, known_labels=()):
    entries = parse_text(text, known_labels)
    assert [entry for entry in entries if isinstance(entry, UnreadLine)] == []
    return {entry.label.upper(): entry.meaning for entry in entries}


@pytest.mark.parametrize("line_separator", ["\n", "\n\n", ", ", "; ", ",\n", ";\n", ".\n"])
@pytest.mark.parametrize(
    "separator", [" ", "    ", "\t", " = ", "=", ": ", ":", " : ", " - ", " – ", "—", " ..... "]
)
@pytest.mark.parametrize("change_case", [str.upper, str.lower, str.title])
def test_list_is_read_with_any_separators_and_case(line_separator, separator, change_case):
    entries = (change_case(label) + separator + TWO_ENTRIES[label] for label in TWO_ENTRIES)
    assert parse_meanings(line_separator.join(entries)) == TWO_ENTRIES


@pytest.mark.parametrize(
    "text",
    [
        "\\begin{tabular}{ll}\n\\toprule\n\\textsc{impv} & imperfective \\\\\n"
        "\\textsc{rpst} & remote past \\\\ % rare\n\\end{tabular}",
        r"\textsc{impv} & imperfective & {\sc rpst} & remote~past\\",
        "\\item[\\textsc{impv}] imperfective\n\\item[RPST] \\emph{remote} past",
        "\\newleipzig{impv}{impv}{imperfective}\n\\newleipzig{rpst}{rpst}{remote past}",
        r"\footnote{Abbreviations: \textsc{impv} = imperfective, \textsc{rpst} = remote past.}",
        "ɪᴍᴘᴠ imperfective\nʀᴘꜱᴛ remote past",
        "| IMPV | imperfective |\n|---|---|\n| RPST | remote past |",
        "- **IMPV**: imperfective\n• RPST remote past",
        "List of abbreviations\n\nIMPV\timperfective\tRPST\tremote past",
        "IMPV   imperfective      RPST   remote past",
        "IMPV = imperfective\tRPST = remote past",
        "IMPV\t=\timperfective\nRPST\t=\tremote past",
        "IMPV\nimperfective\nRPST\nremote past",
        "IMPV,imperfective\nRPST;remote past",
        "The following abbreviations are used: IMPV ‘imperfective’, and RPST ‘remote past’.",
        "imperfective (IMPV), remote past (RPST)",
        "imperfective\tIMPV\nremote past\tRPST",
    ],
)
def test_list_is_read_in_each_layout(text):
    assert parse_meanings(text) == TWO_ENTRIES


def test_footnote_is_read_across_its_line_breaks():
    footnote = (
        "Abbreviations: 1, 2, 3 ﬁrst, second, third person, A agent, IMPV imper-\n"
        "fective, NPST non-\npast, RPST\nremote past, SG singular, VEN toward the\nspeaker."
    )
    assert parse_meanings(footnote) == {
        "1": "first person",
        "2": "second person",
        "3": "third person",
        "A": "agent",
        "IMPV": "imperfective",
        "NPST": "non-past",
        "RPST": "remote past",
        "SG": "singular",
        "VEN": "toward the speaker",
    }


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1, 2 = 1st, 2nd person", {"1": "1st person", "2": "2nd person"}),
        ("1,2 first and second person", {"1": "first person", "2": "second person"}),
        ("1/2/3 first/second/third", {"1": "first", "2": "second", "3": "third"}),
        ("1, 2 person", {"1": "person 1", "2": "person 2"}),
        ("sg, pl singular, plural", {"SG": "singular", "PL": "plural"}),
        ("IPFV, IMPV imperfective", {"IPFV": "imperfective", "IMPV": "imperfective"}),
        ("S/A subject", {"S/A": "subject"}),
        ("2|3SG second or third singular", {"2|3SG": "second or third singular"}),
        ("3SG:S subject", {"3SG:S": "subject"}),
        ("DIR directional, away from speaker", {"DIR": "directional, away from speaker"}),
        (
            "R realis (past, PRS too); D dependent",
            {"R": "realis (past, PRS too)", "D": "dependent"},
        ),
        ("TR = transitive, A marked", {"TR": "transitive, A marked"}),
        ("PST\tpast, remote\tsee 4.2", {"PST": "past, remote"}),
        ("α first series", {"Α": "first series"}),
    ],
)
def test_labels_are_paired_with_their_meanings(text, expected):
    assert parse_meanings(text, known_labels={"SG", "PL"}) == expected


def test_lowercase_label_unlike_its_meaning_must_be_known():
    assert parse_text("kq hearsay") == [UnreadLine(1, "kq hearsay")]
    assert parse_meanings("kq hearsay", known_labels={"KQ"}) == {"KQ": "hearsay"}


def test_unreadable_lines_are_returned_with_their_numbers():
    assert parse_text("These follow the Leipzig rules.\nPST past\n\nXYZ") == [
        UnreadLine(1, "These follow the Leipzig rules"),
        Abbreviation(2, "PST", "past"),
        UnreadLine(4, "XYZ"),
    ]


@given(st.text("aA1 \t\n,;:=.-–()\\{}&|/'", max_size=30))
def test_any_text_gives_only_complete_entries(text):
    entries = [entry for entry in parse_text(text) if isinstance(entry, Abbreviation)]
    assert all(entry.label and entry.meaning for entry in entries)
