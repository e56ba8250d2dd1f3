"""Formatting of numbers, durations and lists for pages, reports and the command line."""

import re
from collections.abc import Sequence
from datetime import UTC, datetime
from math import ceil, floor

_LONG_LIST_PATTERN = re.compile(r"(?<!\S)(?:[^\s,]+, ){9,}[^\s,]+")
"""Matches 10 or more comma-separated words."""
_MIN_SECONDS_AS_HOURS = 90 * 60


def format_number(value: float) -> str:
    """Round `value` to an integer and add thousands separators.

    >>> format_number(10114)
    '10,114'
    """
    return f"{value:,.0f}"


def format_percent(fraction: float | None) -> str:
    """Format `fraction` as a percentage. Only exactly 0 gives "0%", and only 1 gives "100%".

    >>> [format_percent(value) for value in (0, 0.0001, 0.024, 0.0999, 0.9996, 1, None)]
    ['0%', '<0.1%', '2.4%', '10%', '>99%', '100%', '–']
    """
    if fraction is None:
        return "–"
    if 0 < fraction < 0.001:
        return "<0.1%"
    if 0.99 < fraction < 1:
        return ">99%"
    return f"{fraction:.1%}" if 0 < fraction < 0.0995 else f"{fraction:.0%}"


def format_count(count: int, singular: str, plural: str = "") -> str:
    """Format `count` with its noun. `plural` defaults to `singular` + "s".

    >>> format_count(1, "text"), format_count(2000, "entry", "entries")
    ('1 text', '2,000 entries')
    """
    return f"{format_number(count)} {singular if count == 1 else plural or singular + 's'}"


def format_duration(seconds: float) -> str:
    """Format `seconds` as an approximate number of minutes or hours.

    >>> format_duration(40), format_duration(200), format_duration(75_000)
    ('under a minute', 'about 3 minutes', 'about 21 hours')
    """
    if seconds < 60:
        return "under a minute"
    unit_seconds, unit_name = (3600, "hour") if seconds >= _MIN_SECONDS_AS_HOURS else (60, "minute")
    return f"about {format_count(round(seconds / unit_seconds), unit_name)}"


def format_percent_range(low: float, high: float) -> str:
    """Format an interval of fractions as integer percentages, rounded outward.

    >>> format_percent_range(0.356, 0.471), format_percent_range(0.994, 0.998)
    ('35% to 48%', '99% to 100%')
    """
    return f"{floor(100 * low)}% to {ceil(100 * high)}%"


def truncate_long_lists(sentence: str) -> str:
    """Truncate each list of 10 or more comma-separated words in `sentence` to 4 items.

    >>> truncate_long_lists("Do a, b, c, d, e, f, g, h, i, j exist, in this class?")
    'Do a, b, c, d and 6 more exist, in this class?'
    """
    return _LONG_LIST_PATTERN.sub(
        lambda list_match: format_truncated_list(list_match[0].split(", "), max_count=4), sentence
    )


def format_timestamp(timestamp: datetime) -> str:
    """Format a UTC `timestamp` in the machine's local time zone. Its `tzinfo` is ignored."""
    return timestamp.replace(tzinfo=UTC).astimezone().strftime("%Y-%m-%d %H:%M")


def format_alternatives(names: Sequence[str]) -> str:
    """Join the distinct `names` with commas and "or". `names` must not be empty.

    >>> format_alternatives(["I", "you", "she"])
    'I, you or she'
    """
    *others, last = dict.fromkeys(names)
    return f"{', '.join(others)} or {last}" if others else last


def quote_items(items: list[str]) -> list[str]:
    return [f"‘{item}’" for item in items]


def format_truncated_list(items: list[str], max_count: int = 6, separator: str = ", ") -> str:
    """Join the first `max_count` of `items`, and append the number omitted.

    >>> format_truncated_list(["a", "b", "c"], max_count=2)
    'a, b and 1 more'
    """
    suffix = f" and {len(items) - max_count:,} more" if len(items) > max_count else ""
    return separator.join(items[:max_count]) + suffix
