import pytest

from app.formats.base import SourceFile
from app.formats.zip_reader import list_zip_members
from tests.support.file_builders import build_zip


@pytest.mark.parametrize("encoding", ["utf-8", "cp437"])
def test_name_without_utf8_flag_is_decoded(encoding):
    name_bytes = "mäna.txt".encode(encoding)
    placeholder = "x" * len(name_bytes)
    content = build_zip({placeholder: "ibo"}).replace(placeholder.encode(), name_bytes)
    (member,) = list_zip_members(SourceFile("a.zip", content))
    assert (member.name, member.load()) == ("mäna.txt", b"ibo")
