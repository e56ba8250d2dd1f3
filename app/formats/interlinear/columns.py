"""Column alignment of interlinear lines, which are padded by bytes, by characters, or inexactly."""

import re
from bisect import bisect_right
from math import inf
from operator import attrgetter
from typing import NamedTuple

from app.corpus.models import BOUNDARY_SYMBOLS
from app.formats.interlinear.sequence_alignment import align_by_cost

_OFFSET_GETTERS = (attrgetter("byte_offset"), attrgetter("character_offset"))
_MAX_DASH_DISTANCE = 2
_HALF_COST_DISTANCE = 4
"""The distance between two tokens at which its cost is half of the maximum."""


class LineToken(NamedTuple):
    text: str
    character_offset: int
    byte_offset: int
    """The offset in UTF-8. Toolbox often pads columns by bytes, so that `ŋ` has width 2."""


def tokenize_line(line: str) -> list[LineToken]:
    """Split `line` at whitespace or, if it has tabs, into cells, which may be empty."""
    pattern = r"(?:^|(?<=\t))[^\t]*" if "\t" in line else r"\S+"
    tokens, byte_offset, character_offset = [], 0, 0
    for match in re.finditer(pattern, line):
        byte_offset += len(line[character_offset : match.start()].encode())
        character_offset = match.start()
        tokens.append(LineToken(match[0].strip(), character_offset, byte_offset))
    return tokens


def disambiguate_dashes(morphs: list[LineToken], words: list[LineToken]) -> list[LineToken]:
    """Replace each standalone `-` in `morphs` with `—` if `words` has one at about that offset.

    Such a hyphen is a dash between words. Any other joins two morphs.
    """
    dash_offsets = [
        {get_offset(word) for word in words if word.text == "-"} for get_offset in _OFFSET_GETTERS
    ]

    def is_dash(token: LineToken) -> bool:
        offsets_by_getter = zip(_OFFSET_GETTERS, dash_offsets, strict=True)
        return any(
            get_offset(token) + delta in offsets
            for get_offset, offsets in offsets_by_getter
            for delta in range(-_MAX_DASH_DISTANCE, _MAX_DASH_DISTANCE + 1)
        )

    return [
        morph._replace(text="—") if morph.text == "-" and is_dash(morph) else morph
        for morph in morphs
    ]


def _compute_distance(first: LineToken, second: LineToken) -> int:
    return min(
        abs(first.character_offset - second.character_offset),
        abs(first.byte_offset - second.byte_offset),
    )


def align_line(upper_tokens: list[LineToken], line: str) -> list[str]:
    """Return the text of `line` under each of `upper_tokens`, or "" where there is none."""
    if not line:
        return [""] * len(upper_tokens)
    lower_tokens = tokenize_line(line)
    is_padded = "  " in line.strip() or len(lower_tokens) != len(upper_tokens)
    if is_padded and (cells := _align_exact_columns(upper_tokens, lower_tokens)):
        return cells
    if len(lower_tokens) == len(upper_tokens):
        return [token.text for token in lower_tokens]
    cells = [""] * len(upper_tokens)
    lower_tokens = [token for token in lower_tokens if token.text.strip(BOUNDARY_SYMBOLS)]
    slots = [i for i, token in enumerate(upper_tokens) if re.search(r"[\w∅*]", token.text)]
    if not lower_tokens or not slots:
        return cells

    def compute_mismatch_cost(run: range, j: int) -> float:
        """Return a cost from 0 to 1 for the tokens' distance and differing boundary symbols."""
        pair = lower_tokens[run.start], upper_tokens[slots[j]]
        boundary_patterns = {re.sub("[^-=~]+", "x", token.text) for token in pair}
        distance_cost = 1 - _HALF_COST_DISTANCE / (_compute_distance(*pair) + _HALF_COST_DISTANCE)
        return (distance_cost + len(boundary_patterns) - 1) / 2

    slot = slots[0]
    pairs = align_by_cost(len(lower_tokens), len(slots), compute_mismatch_cost, max_run_length=1)
    for run, j in pairs:
        if run:
            slot = slot if j is None else slots[j]
            cells[slot] = f"{cells[slot]} {lower_tokens[run.start].text}".lstrip()
    return cells


def _align_exact_columns(upper_tokens: list[LineToken], lower_tokens: list[LineToken]) -> list[str]:
    """Return the text under each of `upper_tokens`, or [] if the columns are not exact.

    They are exact if each cell starts at an upper token's offset and ends before the next.
    """
    for get_offset in _OFFSET_GETTERS:
        starts = [*map(get_offset, upper_tokens), inf]
        cells = [""] * len(upper_tokens)
        for previous, token in zip([None, *lower_tokens], lower_tokens, strict=False):
            i = bisect_right(starts, get_offset(token)) - 1
            is_continuation = previous and (
                token.character_offset == previous.character_offset + len(previous.text) + 1
            )
            if i < 0 or get_offset(token) + len(token.text) >= starts[i + 1]:
                break
            if get_offset(token) != starts[i] and not (is_continuation and cells[i]):
                break
            cells[i] = f"{cells[i]} {token.text}".lstrip()
        else:
            return cells
    return []


def find_word_starts(words: list[LineToken], morphs: list[LineToken]) -> list[int]:
    """Return the index in `morphs` of each word's start, or [] if the columns are not exact."""
    for get_offset in _OFFSET_GETTERS:
        indices_by_offset = {get_offset(token): i for i, token in enumerate(morphs)}
        starts = [indices_by_offset.get(get_offset(word), -1) for word in words]
        if starts[:1] == [0] and -1 not in starts:
            return starts
    return []
