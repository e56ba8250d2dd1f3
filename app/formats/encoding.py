"""Encoding detection, and decoding of source files to text."""

import re
from math import inf
from typing import NamedTuple

from charset_normalizer import from_bytes

from app.errors import UserError
from app.formats.base import SourceFile

REPLACEMENT_CHARACTER = "\N{REPLACEMENT CHARACTER}"
# Unrestricted detection mistakes the letters of minority languages for those of another code page.
_UNICODE_ENCODINGS = ["utf_8", "utf_16"]
_CODE_PAGES = ["cp1252", "cp1251"]
_MAX_LISTED_LINE_COUNT = 5
_CONTROL_CHARACTER_PATTERN = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f]")


class DecodeResult(NamedTuple):
    text: str
    encoding: str
    warnings: tuple[str, ...]


def decode_source(source: SourceFile, encoding: str | None) -> DecodeResult:
    r"""Decode `source` to text with `\n` line endings, and spaces in place of control characters.

    If `encoding` is None it is detected, and invalid bytes raise `UserError`. Otherwise they become
    U+FFFD, with a warning.

    >>> decode_source(SourceFile("a.txt", b"ta\xffkin"), "utf-8").text
    'ta�kin'
    """
    encoding = (encoding or _detect_encoding(source)).replace("_", "-")
    try:
        text = source.content.decode(encoding, "replace")
    except LookupError, UnicodeError:
        raise UserError(
            f'{source.name} was not read: "{encoding}" is not the name of an encoding. '
            "Try utf-8, utf-16, cp1251 or mac-roman."
        ) from None
    # UTF-16 without a BOM decodes as another encoding, with a NUL for each ASCII character.
    if text.count("\0") > len(text) / 10:
        raise UserError(f"{source.name} is not {encoding} text. Try the encoding utf-16-le.")
    text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    text = _CONTROL_CHARACTER_PATTERN.sub(" ", text)
    if REPLACEMENT_CHARACTER not in text:
        return DecodeResult(text, encoding, ())
    location = _format_invalid_lines(text)
    warning = f"{source.name}: letters lost {location} are marked {REPLACEMENT_CHARACTER}."
    return DecodeResult(text, encoding, (warning,))


def _detect_encoding(source: SourceFile) -> str:
    # A transcription can look like any noise, so accept every encoding that decodes, at any score.
    matches = from_bytes(
        source.content, cp_isolation=_UNICODE_ENCODINGS + _CODE_PAGES, threshold=inf
    )
    candidates = [name for match in matches for name in match.could_be_from_charset]
    for name in _UNICODE_ENCODINGS:
        if name in candidates:
            return name
    # Almost any bytes are valid in a code page, which would garble the letters of corrupt UTF-8.
    # Choose one only if most non-ASCII characters are invalid as UTF-8.
    text = source.content.decode("utf-8", "replace")
    non_ascii_count = len(re.findall(r"[^\x00-\x7f]", text))
    if candidates and 2 * text.count(REPLACEMENT_CHARACTER) > non_ascii_count:
        return candidates[0]
    raise UserError(
        f"{source.name} has bytes that are not UTF-8 {_format_invalid_lines(text)}. "
        "Mend them, or name the file's encoding: with utf-8 it is read with those places marked "
        f"{REPLACEMENT_CHARACTER}."
    )


def _format_invalid_lines(text: str) -> str:
    line_numbers = [
        str(line_number)
        for line_number, line in enumerate(text.split("\n"), 1)
        if REPLACEMENT_CHARACTER in line
    ]
    omitted_count = len(line_numbers) - _MAX_LISTED_LINE_COUNT
    suffix = f" and {omitted_count} more" if omitted_count > 0 else ""
    return f"on line {', '.join(line_numbers[:_MAX_LISTED_LINE_COUNT])}{suffix}"
