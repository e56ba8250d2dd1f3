"""Stable identifiers for reasons, quick fixes, questions and answers, independent of their text.

A code is a kind and its parameters, joined by colons. Events store codes and API clients send
them, so the value of a kind and the order of its parameters must never change.
"""

from enum import StrEnum
from urllib.parse import unquote

from app.grammar.scheme.components import Region


def format_code(kind: StrEnum, *parameters: str) -> str:
    """Join `kind` and `parameters` with colons, percent-encoding `%` and `:` in each parameter."""
    escaped = (parameter.replace("%", "%25").replace(":", "%3A") for parameter in parameters)
    return ":".join([kind.value, *escaped])


def parse_code(code: str) -> list[str]:
    """Split `code` into its kind and parameters.

    >>> parse_code("unknown_label:3SG%3ASBJ")
    ['unknown_label', '3SG:SBJ']
    """
    return [unquote(part) for part in code.split(":")]


def format_region_code(kind: StrEnum, region: Region) -> str:
    """Format a code that has one `dimension=value` parameter for each value in `region`."""
    pairs = (f"{dimension}={value}" for dimension, values in region.items() for value in values)
    return format_code(kind, *pairs)


def format_legacy_region(region: Region) -> str:
    """Format `region` as 0.4.0 stored it in `Question.key` and `Item.doubt`. Never reword this.

    >>> format_legacy_region({"actor": ("1SG", "1PL"), "tam": ("IMP",)})
    'actor 1SG, 1PL with tam IMP'
    """
    parts = (f"{dimension} {', '.join(values)}" for dimension, values in region.items())
    return " with ".join(parts) or "every cell"
