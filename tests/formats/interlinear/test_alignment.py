import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.corpus.models import Morph, Word
from app.formats.base import FieldRole
from app.formats.interlinear.alignment import build_unit, parse_interlinear_lines
from app.formats.interlinear.tokenization import normalize_words


def parse_lines(word_line, morph_line, gloss_line, role=FieldRole.WORD):
    words = parse_interlinear_lines(
        {role: word_line, FieldRole.MORPH: morph_line, FieldRole.GLOSS: gloss_line}
    )
    return [(word.form, word.morph_line, word.gloss_line) for word in words]


def pad_columns(rows, get_width):
    """Join each of `rows` into a line, with columns padded as measured by `get_width`."""
    widths = [max(map(get_width, column)) + 1 for column in zip(*rows, strict=True)]
    return [
        "".join(
            cell + " " * (width - get_width(cell)) for cell, width in zip(row, widths, strict=True)
        )
        for row in rows
    ]


def count_bytes(text):
    return len(text.encode())


@pytest.mark.parametrize("get_width", [len, count_bytes])
def test_exact_columns_align_compound_multiword_gloss_and_empty_cell(get_width):
    rows = [
        ["ŋöŋöŋö", "ibokin", "", "ŋa", "sölra", ""],
        ["ŋöŋöŋö", "ibo", "kin", "ŋa", "söl", "-ra"],
        ["dog", "tree", "go", "", "look at it", "-PST"],
    ]
    assert parse_lines(*pad_columns(rows, get_width)) == [
        ("ŋöŋöŋö", "ŋöŋöŋö", "dog"),
        ("ibokin", "ibo-kin", "tree-go"),
        ("ŋa", "ŋa", ""),
        ("sölra", "söl-ra", "look at it-PST"),
    ]


def test_misaligned_columns_fall_back_to_boundaries_and_similarity():
    assert parse_lines(
        "ibokin   um takinra um", "ibo kin ta - kin   -ra", "tree go   3SG - go -PST"
    ) == [
        ("ibokin", "ibo-kin", "tree-go"),
        ("um", "um", ""),
        ("takinra", "ta-kin-ra", "3SG-go-PST"),
        ("um", "um", ""),
    ]


def test_asterisk_placeholder_is_parsed_as_missing_value():
    assert parse_lines("um kinra", "*** kin -ra", "*** go -***")[0] == ("um", "um", "")


def test_dash_between_words_does_not_join_them():
    assert [word[1] for word in parse_lines("ibo - kin", "ibo - kin", "tree - go")] == [
        "ibo",
        "kin",
    ]


def test_transcription_with_extra_word_aligns_by_similarity():
    words = parse_lines(
        "um tasöra mäna", "ta-söl-ra mäna ibo", "3SG-see-PST dog tree", FieldRole.TRANSCRIPTION
    )
    assert [word[:2] for word in words] == [("tasöra", "ta-söl-ra"), ("mäna", "mäna"), ("", "ibo")]


def test_one_category_per_word_is_assigned_to_words():
    lines = {
        FieldRole.MORPH: "ibo ta- kin",
        FieldRole.GLOSS: "tree 3SG- go",
        FieldRole.CATEGORY: "n v",
    }
    assert [word.category for word in parse_interlinear_lines(lines)] == ["n", "v"]


FORMS = st.text("akinŋö", min_size=1, max_size=5)
GAPS = st.text(" ", min_size=1, max_size=4)


def generate_lines(tokens):
    return st.lists(st.tuples(tokens, GAPS).map("".join), max_size=7).map("".join)


def is_subsequence(expected, actual):
    remaining = iter(actual)
    return all(item in remaining for item in expected)


@given(
    generate_lines(FORMS),
    generate_lines(
        st.one_of(FORMS, FORMS.map("-{}".format), FORMS.map("{}=".format), st.just("-"))
    ),
    generate_lines(st.sampled_from(["go", "-PST", "3SG-", "-", "***", "=Q"])),
)
def test_alignment_preserves_every_word_and_morph(word_line, morph_line, gloss_line):
    words = parse_lines(word_line, morph_line, gloss_line)
    forms = [form for form, _, _ in words]
    if "=" in morph_line:  # A transcribed word may be a clitic, which joins its host.
        assert is_subsequence("".join(word_line.split()), "".join(forms))
    else:
        assert is_subsequence(word_line.split(), forms)
    assert is_subsequence(filter(str.isalpha, morph_line), "".join(word[1] for word in words))


@given(*[st.text("aŊ0-=~<>\\/*.?( \t\u0301∅", max_size=24)] * 3)
def test_arbitrary_lines_give_nonempty_forms(word_line, morph_line, gloss_line):
    assert all(form for form, _, _ in parse_lines(word_line, morph_line, gloss_line))


def test_separately_written_affix_joins_its_host_as_transcribed():
    words = normalize_words(
        [Word("tam-", (Morph("tam-", "1PL"),), gloss="1PL-"), Word("mose", (Morph("mose", "go"),))]
    )
    (word,) = build_unit({FieldRole.TRANSCRIPTION: "Ibo tamose."}, words).words
    assert (word.form, word.gloss_line) == ("tamose", "1PL-go")
