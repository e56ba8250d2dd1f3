"""Normalization of the dashes, spaces and tabs with which people type morph and gloss lines."""

import re

_DASHES = "‐‑‒–−﹣－—"
_INTERNAL_DASH_PATTERN = re.compile(rf"(?<=[^\s{_DASHES}])[{_DASHES}](?=[^\s{_DASHES}])")
_ATTACHED_DASH_PATTERN = re.compile(rf"(?<=\S)[{_DASHES}]|[{_DASHES}](?=\S)")
# A spaced em dash is punctuation.
_SPACED_DASH_PATTERN = re.compile(rf"(?<=\S)\s++[-{_DASHES[:-1]}]\s++(?=\S)")
_PADDED_BOUNDARY_PATTERN = re.compile(r"(?:(?<!\s)\s++)?([-=])\s*+")


def list_boundaries(line: str) -> list[str]:
    """Return the `-` and `=` symbols of each word in `line`."""
    return [re.sub("[^-=]", "", word) for word in line.split()]


def split_cells(line: str) -> list[str]:
    """Split `line` at tabs or, if it has none, at spaces."""
    return [cell.strip() for cell in line.split("\t")] if "\t" in line else line.split()


def normalize_boundaries(
    morph_line: str, gloss_line: str, transcription: str = ""
) -> tuple[str, str]:
    """Return the lines with `-` for each dash that is a boundary, and with matching tab counts.

    A dash at the edge of a word is a boundary only if the two lines then agree.

    >>> normalize_boundaries("ibo ta – kin", "tree 3SG–go")
    ('ibo ta-kin', 'tree 3SG-go')
    """
    lines = _match_tabs(morph_line, gloss_line)
    lines = [_INTERNAL_DASH_PATTERN.sub("-", line) for line in lines]
    attached = [_ATTACHED_DASH_PATTERN.sub("-", line) for line in lines]
    candidates = [attached, lines]
    if not _SPACED_DASH_PATTERN.search(transcription):
        joined = [_SPACED_DASH_PATTERN.sub("-", line) for line in attached]
        unpadded = [_PADDED_BOUNDARY_PATTERN.sub(r"\1", line) for line in joined]
        candidates = [joined, lines, unpadded]
    for morphs, glosses in candidates:
        if list_boundaries(morphs) == list_boundaries(glosses):
            if [morphs, glosses] == lines:
                break
            return " ".join(morphs.split()), " ".join(glosses.split())
    return lines[0], lines[1]


def _match_tabs(morph_line: str, gloss_line: str) -> list[str]:
    """Remove the tabs that only pad a column. Keep those that delimit an empty cell."""
    lines = [morph_line, gloss_line]
    if "\t" not in morph_line + gloss_line:
        return lines
    morphs, glosses = map(split_cells, lines)
    if len(morphs) == len(glosses) and all(len(morph.split()) == 1 for morph in morphs):
        return ["\t".join(morphs), "\t".join(glosses)]
    if len(morph_line.split()) == len(gloss_line.split()):
        return [" ".join(line.split()) for line in lines]
    return ["\t".join(filter(None, cells)) for cells in (morphs, glosses)]
