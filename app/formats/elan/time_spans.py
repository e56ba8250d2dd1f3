"""Time spans for a new ELAN file, which needs one for every unit and no overlap on a tier."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from app.corpus.models import Unit

DEFAULT_DURATION_MS = 5000
"""The duration of a unit without timestamps, unless the next timed unit starts sooner."""

Span = tuple[int, int]


def assign_time_spans(units: Sequence[Unit]) -> list[Span]:
    """Return a non-empty span for each of `units`. Only different speakers' spans may overlap.

    A unit ends where its speaker's next one starts, and units with one start divide their span.

    >>> times = [(0, 900), (600, 1000), (600, 1000)]
    >>> assign_time_spans([Unit((), start_ms=start, end_ms=end) for start, end in times])
    [(0, 600), (600, 800), (800, 1000)]
    """
    spans = _fill_missing_times(units)
    indices_by_speaker: dict[str, dict[int, list[int]]] = defaultdict(lambda: defaultdict(list))
    for index, unit in enumerate(units):
        indices_by_speaker[unit.speaker][spans[index][0]].append(index)
    for indices_by_start in indices_by_speaker.values():
        starts, end = sorted(indices_by_start), 0
        for start, next_start in zip(starts, [*starts[1:], None], strict=True):
            indices = indices_by_start[start]
            latest_end = max(spans[index][1] for index in indices)
            start = max(start, end)
            end = max(min(latest_end, next_start or latest_end), start + len(indices))
            for index, span in zip(indices, _divide_span(start, end, len(indices)), strict=True):
                spans[index] = span
    return spans


def _fill_missing_times(units: Sequence[Unit]) -> list[Span]:
    spans: list[Span] = []
    for is_untimed, group in groupby(units, lambda unit: unit.start_ms is None):
        if is_untimed:
            count = len(list(group))
            start = spans[-1][1] if spans else 0
            end = start + count * DEFAULT_DURATION_MS
            if len(spans) + count < len(units):
                end = min(end, units[len(spans) + count].start_ms or 0)
            spans += _divide_span(min(start, end), end, count)
        else:
            for unit in group:
                start = max(unit.start_ms or 0, 0)
                end = start + DEFAULT_DURATION_MS if unit.end_ms is None else unit.end_ms
                spans.append((start, end))
    return spans


def _divide_span(start: int, end: int, count: int) -> Iterator[Span]:
    return pairwise(start + (end - start) * index // count for index in range(count + 1))
