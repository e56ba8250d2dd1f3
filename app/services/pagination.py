"""Pagination of long lists."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class ResultPage[T]:
    items: Sequence[T]
    total: int
    page: int
    pages: int
    skipped: int
    """The number of items on the earlier pages."""


def paginate_rows[Row, T](
    rows: Sequence[Row],
    page: int,
    page_size: int,
    build_items: Callable[[Sequence[Row]], Sequence[T]],
) -> ResultPage[T]:
    """Return page number `page` of `rows`, calling `build_items` on that page's rows only.

    `page` is 1-based, and is clamped to the valid range.

    >>> paginate_rows(range(5), 9, 2, list)
    ResultPage(items=[4], total=5, page=3, pages=3, skipped=4)
    """
    page_count = max(1, -(-len(rows) // page_size))
    page = min(max(page, 1), page_count)
    offset = (page - 1) * page_size
    return ResultPage(
        build_items(rows[offset : offset + page_size]), len(rows), page, page_count, offset
    )
