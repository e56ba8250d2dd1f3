"""Removal of LaTeX comments, and expansion of a file's own macros. Line numbers are preserved."""

import re
from typing import NamedTuple

from app.errors import UserError

_COMMENT_PATTERN = re.compile(r"(\\.)|%[^\n]*")
_DISABLED_BLOCK_PATTERN = re.compile(
    r"\\begin\{(comment|verbatim|lstlisting)\}.*?(?:\\end\{\1\}|\Z)|\\iffalse\b.*?(?:\\fi\b|\Z)",
    re.DOTALL,
)
_DEFINITION_PATTERN = re.compile(
    r"\\(?:(?:re)?newcommand|providecommand|DeclareRobustCommand)\*?\s*\{?(\\[A-Za-z]+)\}?"
    r"\s*(?:\[(\d)\])?\s*(?=\{)|\\def\s*(\\[A-Za-z]+)((?:#\d)*)\s*(?=\{)"
)
_LEIPZIG_DEFINITION_PATTERN = re.compile(r"\\(?:re)?newleipzig\{([A-Za-z]+)\}\{([^{}]*)\}")
_PROTECTED_NAME_PATTERN = re.compile(r"\\(gl+[a-z]{0,2}|trans|ex|ea|z|textsc|textipa)")
_COMMAND_PATTERN = re.compile(r"(\\[A-Za-z]+)[ \t]*|\\.")
_MAX_EXPANSION_DEPTH = 8
_MAX_EXPANSION_FACTOR = 10
_MIN_EXPANSION_LIMIT = 100_000

COMMENT_MARK = "\0"
"""Replaces a comment, so that a line with only a comment does not end a paragraph."""


class _Macro(NamedTuple):
    argument_count: int
    body: str


def match_braces(text: str) -> dict[int, int]:
    """Map the index of each `{` in `text` to the index after its `}`, if it has one."""
    ends, open_indices = {}, []
    for match in re.finditer(r"\\.|[{}]", text):
        if match[0] == "{":
            open_indices.append(match.start())
        elif match[0] == "}" and open_indices:
            ends[open_indices.pop()] = match.end()
    return ends


def preprocess_latex(text: str, source_name: str) -> str:
    """Return `text` without comments and definitions, and with its macros expanded."""
    text = _COMMENT_PATTERN.sub(lambda match: match[1] or COMMENT_MARK, text)
    text = _DISABLED_BLOCK_PATTERN.sub(lambda match: _keep_newlines(match[0]), text)
    text, macros = _extract_definitions(text)
    max_length = _MIN_EXPANSION_LIMIT + _MAX_EXPANSION_FACTOR * len(text)
    for _ in range(_MAX_EXPANSION_DEPTH if macros else 0):
        expanded_text = _expand_macros(text, macros, max_length)
        if expanded_text is None:
            raise UserError(
                f"{source_name}: its macros expand to over {_MAX_EXPANSION_FACTOR} times its size. "
                "Remove any definition that uses itself."
            )
        if expanded_text == text:
            break
        text = expanded_text
    return text


def _keep_newlines(text: str) -> str:
    return f"{COMMENT_MARK}\n" * text.count("\n")


def _extract_definitions(text: str) -> tuple[str, dict[str, _Macro]]:
    macros = {
        f"\\{name[0].upper()}{name[1:]}": _Macro(0, rf"\textsc{{{label}}}")
        for name, label in _LEIPZIG_DEFINITION_PATTERN.findall(text)
    }
    ends = match_braces(text)
    parts, position = [], 0
    for match in _DEFINITION_PATTERN.finditer(text):
        if match.start() >= position and (end := ends.get(match.end())):
            name = match[1] or match[3]
            argument_count = int(match[2] or 0) if match[1] else match[4].count("#")
            body = re.sub(f"{COMMENT_MARK}\\s*", "", text[match.end() + 1 : end - 1])
            if not _PROTECTED_NAME_PATTERN.fullmatch(name):
                macros[name] = _Macro(argument_count, " ".join(body.split()))
            parts += [text[position : match.start()], _keep_newlines(text[match.start() : end])]
            position = end
    return "".join([*parts, text[position:]]), macros


def _expand_macros(text: str, macros: dict[str, _Macro], max_length: int) -> str | None:
    """Expand one level of `macros`. Return None if the result would exceed `max_length`."""
    ends = match_braces(text)
    parts, position, length = [], 0, len(text)
    for match in _COMMAND_PATTERN.finditer(text):
        if match.start() < position or not (macro := macros.get(match[1])):
            continue
        arguments: list[str] = []
        end = match.end(1) if "\\xspace" in macro.body else match.end()
        while len(arguments) < macro.argument_count and end in ends:
            arguments.append(text[end + 1 : ends[end] - 1])
            end = ends[end]
        segments = re.split(r"#([1-9])", macro.body)
        values = dict(zip("123456789", arguments, strict=False))
        segments[1::2] = [values.get(number, "") for number in segments[1::2]]
        length += sum(map(len, segments))
        if length > max_length:
            return None
        parts += [text[position : match.start()], "{", *segments, "}"]
        position = end
    return "".join([*parts, text[position:]])
