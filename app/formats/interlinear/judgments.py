"""Grammaticality judgments. An example that has one attests nothing, so readers omit it."""

import re
from collections.abc import Sequence

from app.text_format import format_count, format_truncated_list

_JUDGMENT_PATTERN = re.compile(r"\s*(?!\*\*\*)([*∗＊?#%]{1,3})(\s*)[\[(‘“'\"ʼ’¿¡-]*[^\W\d_]")


def parse_judgment(line: str, *, question_mark_is_letter: bool = False) -> str:
    """Return the judgment at the start of `line`, or "" if there is none.

    `***` is a gap, `%ignore%` is markup, and `#` or `%` before a space is a pause or a boundary.

    >>> [parse_judgment(line) for line in ("*ta-kin", "?? ibo", "*** ibo", "# ibo", "ibo?")]
    ['*', '??', '', '', '']
    >>> parse_judgment("?ibo", question_mark_is_letter=True)
    ''
    """
    if not (match := _JUDGMENT_PATTERN.match(line)) or re.match(r"\s*%\w+%", line):
        return ""
    mark, space = match.groups()
    if space:
        return "" if mark.strip("#%") == "" or mark == "???" else mark
    return mark.removesuffix("?") if question_mark_is_letter else mark


def format_judgment_warnings(source_name: str, locations: Sequence[str]) -> tuple[str, ...]:
    """Return the warning for the examples omitted at `locations`, such as "line 7", if any."""
    if not locations:
        return ()
    return (
        f"{source_name}: left out {format_count(len(locations), 'example')} marked as "
        f"ungrammatical or doubtful ({format_truncated_list(list(locations))}). "
        "To count one, remove its mark.",
    )
