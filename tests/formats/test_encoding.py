import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.errors import UserError
from app.formats.base import SourceFile
from app.formats.encoding import decode_source
from tests.support.file_builders import (
    list_words,
    read_content,
)


@given(st.text(st.characters(categories=["L", "M", "S", "P"]), min_size=1))
def test_valid_utf8_is_always_detected(text):
    assert decode_source(SourceFile("a.txt", text.encode()), None).text == text


def test_utf16_without_bom_requires_explicit_encoding():
    content = "ibo takinra".encode("utf-16-le")
    with pytest.raises(UserError, match="utf-16-le"):
        read_content(content)
    assert len(list_words(read_content(content, encoding="utf-16-le"))) == 2


def test_explicit_encoding_is_used_and_validated():
    assert (
        list_words(read_content("кинра ибо".encode("cp1251"), encoding="cp1251"))[0].form == "кинра"
    )
    with pytest.raises(UserError, match='"klingon" is not the name of an encoding'):
        read_content("ibo", encoding="klingon")


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("mäna ta-kin\nhouse 3SG-go", "cp1252"),
        ("Él comió aquí, señor. Où ça, déjà?", "cp1252"),
        ("tüpö äämë pääkkö", "cp1252"),
        ("кинра ибо", "cp1251"),
        ("ta-kin\n3SG-идти", "cp1251"),
    ],
)
def test_code_page_is_detected(text, encoding):
    assert decode_source(SourceFile("a.txt", text.encode(encoding)), None).text == text
