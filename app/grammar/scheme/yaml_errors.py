"""Locates the cause of a YAML syntax error, which may be many lines before the parser stops."""

import re
from contextlib import suppress
from typing import NamedTuple

import yaml

from app.errors import UserError

_UNSPACED_KEY_PATTERN = re.compile(r"""(?:^[\s-]*|[{,]\s*)([^\s:#'"{}\[\],]+:)(?=[^ :\r\n])""")
_CLOSING_BRACKETS = {"[": "]", "{": "}"}


class _Token(NamedTuple):
    text: str
    start_line: int
    """Zero-based."""
    is_scalar: bool


def build_parse_error(line_number: int, message: str) -> UserError:
    return UserError(f"The scheme cannot be read at line {line_number}: {message}.")


def describe_missing_space(text: str) -> str:
    """Return the message for `text`, in which a key is followed by a colon and no space.

    >>> describe_missing_space("tam:PST")
    'a space is missing after the colon of “tam:”'
    """
    return f"a space is missing after the colon of “{text.partition(':')[0]}:”"


def convert_syntax_error(text: str, error: yaml.MarkedYAMLError) -> UserError:
    """Return the user-facing error for `error`, which parsing `text` raised."""
    mark = error.problem_mark or error.context_mark
    line_index, end = (mark.line, mark.index) if mark else (0, 0)
    lines = text.splitlines()
    open_brackets, last_token = _scan_tokens(text, end)
    if error.context == "while scanning a quoted scalar" and error.context_mark:
        if "escape" not in (error.problem or ""):
            return build_parse_error(error.context_mark.line + 1, "a quote is not closed")
    elif last_token and last_token.text[0] in "'\"" and "\n" in last_token.text:
        return build_parse_error(last_token.start_line + 1, "a quote is not closed")
    if text[end : end + 1] == "\t":
        return build_parse_error(line_index + 1, "there is a tab. Use spaces instead")
    if open_brackets and last_token:
        return _build_bracket_error(lines, open_brackets[-1], last_token, line_index)
    # A key with no space is a plain scalar, which fails at the next line that has a key.
    key_mark = error.context_mark if "simple key" in (error.context or "") else None
    line_indices = [key_mark.line] if key_mark else []
    line_indices += [last_token.start_line] if last_token and last_token.is_scalar else []
    for index in [*line_indices, line_index]:
        if index < len(lines) and (match := _UNSPACED_KEY_PATTERN.match(lines[index])):
            return build_parse_error(index + 1, describe_missing_space(match[1]))
    if key_mark:
        return build_parse_error(key_mark.line + 1, "a colon is missing after a name")
    return build_parse_error(
        line_index + 1,
        f"{error.problem}. Check the indentation and that each bracket has its partner, "
        "and put quotes round any odd label",
    )


def _scan_tokens(text: str, end: int) -> tuple[list[_Token], _Token | None]:
    """Return the brackets that are open at the index `end` of `text`, and the last token before."""
    open_brackets: list[_Token] = []
    last_token = None
    with suppress(yaml.YAMLError):
        for token in yaml.scan(text[:end], yaml.BaseLoader):
            start, stop = token.start_mark, token.end_mark
            if not (start and stop and stop.index > start.index):
                continue
            is_scalar = isinstance(token, yaml.ScalarToken)
            last_token = _Token(text[start.index : stop.index], start.line, is_scalar)
            if last_token.text in _CLOSING_BRACKETS:
                open_brackets.append(last_token)
            elif last_token.text in _CLOSING_BRACKETS.values():
                del open_brackets[-1:]
    return open_brackets, last_token


def _build_bracket_error(
    lines: list[str], bracket: _Token, last_token: _Token, line_index: int
) -> UserError:
    """Build the error for a failure at `line_index`, after `last_token` and inside `bracket`."""
    start_index = bracket.start_line
    opening = bracket.text
    closing = _CLOSING_BRACKETS[opening]
    is_dedented = any(
        line.strip(" ]},")[:1] not in ("", "#")
        and _count_indent(line) <= _count_indent(lines[start_index])
        for line in lines[start_index + 1 : line_index + 1]
    )
    if is_dedented or line_index >= len(lines):
        return build_parse_error(
            start_index + 1, f"a “{opening}” is not closed. Add its “{closing}”"
        )
    # A name that a missing comma joins to the next line starts on the line that lacks the comma.
    return build_parse_error(
        last_token.start_line + 1,
        f"a comma is missing, or the “{closing}” of the “{opening}” on line {start_index + 1}",
    )


def _count_indent(line: str) -> int:
    return len(line) - len(line.lstrip())
