from unicodedata import normalize

import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.errors import UserError
from app.formats.base import NoTextsError
from tests.support.file_builders import (
    STORY,
    STORY_DIRECTORY,
    TRANSLATIONS,
    list_interlinear_lines,
    list_units,
    list_words,
    read_content,
)

FILES = {path.name: path.read_text("utf-8") for path in sorted(STORY_DIRECTORY.glob("*.*"))}
ENCODERS = {
    "clean": lambda text: text.encode(),
    "BOM": lambda text: text.encode("utf-8-sig"),
    "UTF-16": lambda text: text.encode("utf-16"),
    "Windows": lambda text: text.replace("\n", "\r\n").encode("cp1252"),
    "old Mac line ends": lambda text: text.replace("\n", "\r").encode(),
    "NFD": lambda text: normalize("NFD", text).encode(),
}


@pytest.mark.parametrize("encode", ENCODERS.values(), ids=ENCODERS)
@pytest.mark.parametrize("name", FILES)
def test_every_format_reads_same_story_in_every_encoding(name, encode):
    result = read_content(encode(FILES[name]), name)
    assert list_interlinear_lines(result) == STORY
    assert [unit.translation for unit in list_units(result)] == TRANSLATIONS
    assert result.warnings == ()


@pytest.mark.parametrize("name", FILES)
def test_format_is_detected_from_content(name):
    assert list_interlinear_lines(read_content(FILES[name], "renamed.txt")) == STORY


@pytest.mark.parametrize("name", FILES)
def test_invalid_bytes_raise_with_line_number_unless_encoding_is_given(name):
    line = FILES[name][: FILES[name].index("PST")].count("\n") + 1
    content = FILES[name].encode().replace(b"PST", b"PS\xffT", 1)
    with pytest.raises(UserError, match=f"not UTF-8 on line {line}\\."):
        read_content(content, name)
    result = read_content(content, name, encoding="utf-8")
    assert sum(word.gloss_line.endswith("-PS\ufffdT") for word in list_words(result)) == 1
    assert f"line {line} " in result.warnings[0]


@pytest.mark.parametrize(
    ("name", "content"),
    [("a.txt", b""), ("a.bin", b"\x89PNG\0\0"), ("a.html", b"<p>ibo</p>"), ("a.txt", b"... ?")],
)
def test_non_corpus_file_raises_no_texts_error(name, content):
    with pytest.raises(NoTextsError, match=name):
        read_content(content, name)


@pytest.mark.parametrize("name", FILES)
@given(st.data())
def test_corrupt_file_is_read_or_raises_error_with_file_name(name, data):
    content = FILES[name].encode()
    start = data.draw(st.integers(0, len(content)))
    end = start + data.draw(st.integers(0, 80))
    try:
        words = list_words(
            read_content(content[:start] + data.draw(st.binary(max_size=3)) + content[end:], name)
        )
    except UserError as error:
        assert name in str(error)
    else:
        assert all(word.form for word in words)
