"""Detection of plain-text examples that are laid out with tabs, and so resemble a table."""

from itertools import pairwise

from app.formats import plain_text
from app.formats.base import SourceFile
from app.formats.field_roles import count_grammatical_labels
from app.formats.interlinear.boundaries import list_boundaries, normalize_boundaries
from app.formats.interlinear.example_blocks import split_blocks, split_front_matter

_SAMPLE_LINE_COUNT = 60
_MAX_LINES_PER_GLOSS_LINE = 8

parse_source = plain_text.parse_source


def can_read_source(source: SourceFile) -> bool:
    if not plain_text.can_read_source(source):
        return False
    sample_lines = source.leading_bytes.decode(errors="replace").splitlines()
    _, lines = split_front_matter("\n".join(filter(str.strip, sample_lines)))
    lines = lines[:_SAMPLE_LINE_COUNT]
    gloss_line_count = sum(
        _is_exact_gloss_line(line.text, upper_line.text)
        for block in split_blocks(lines)
        for upper_line, line in pairwise(block.lines)
    )
    return _MAX_LINES_PER_GLOSS_LINE * gloss_line_count > len(lines)


def _is_exact_gloss_line(line: str, upper_line: str) -> bool:
    """Return whether only `line` has labels, and both lines have the same boundary symbols."""
    upper_boundaries, boundaries = map(list_boundaries, normalize_boundaries(upper_line, line))
    # The rows of a table repeat a timestamp or an id.
    shared_tokens = set(line.split()) & set(upper_line.split())
    return (
        any(boundaries)
        and not any(token[-1].isdigit() for token in shared_tokens)
        and boundaries == upper_boundaries
        and count_grammatical_labels(line) > 0 == count_grammatical_labels(upper_line)
    )
