"""Measures how much of a source is in its read result, without knowledge of its format.

The words of the source are compared with those of the result, so a reader cannot overstate it.
"""

import html
import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple
from unicodedata import normalize

from app.formats.base import FieldRole, ReadResult, SourceFile
from app.formats.zip_reader import ZIP_SIGNATURE, list_zip_members

MIN_USED_FRACTION = 0.5
"""Below this fraction of its words, most of a file was not used."""
_MIN_GAP_LINE_COUNT = 8
"""A shorter run of unused lines may be the comments or metadata of one unit."""
_MIN_KNOWN_TOKEN_FRACTION = 0.75
_MAX_TRANSLATION_TOKENS_PER_WORD = 20
"""A longer translation has absorbed lines that are no part of it."""
_MIN_TRANSLATION_TOKEN_LIMIT = 100
_MAX_EXCERPT_LENGTH = 60

_LEGACY_OFFICE_SIGNATURE = b"\xd0\xcf\x11\xe0"
_TOKEN_PATTERN = re.compile(r"[^\W\d_]+")
_MARKER_PATTERN = re.compile(r"\\\S+")
_TAG_PATTERN = re.compile(r"<[^<>]*>")
_XML_TEXT_PATTERN = re.compile(r">\s*+([^<]++)")
_LINE_END_PATTERN = re.compile(r"\r\n?|\n")
_TEXT_MEMBER_PATTERN = re.compile(
    r".*\.[ct]sv|content\.xml|word/document\.xml|xl/(sharedStrings|worksheets/[^/]*)\.xml"
)
_OFFICE_LINE_END_PATTERN = re.compile(r"</(?:w:p|si|is|text:p)>|<w:br/>")
_OFFICE_SPACE_PATTERN = re.compile(r"<(?:w:tab|text:tab|text:s)\b[^<>]*>")


class SourceUsage(NamedTuple):
    used_fraction: float
    """Of the words of the source."""
    gap_fraction: float = 0
    """The fraction of words in long runs of unused lines, outside the fields that are not read."""
    gap_location: str = ""
    """The start of the first long run, such as `line 12 (‘ta-kin-ra’)`."""
    is_line_based: bool = False
    """Whether the source is plain text, in which the fields of a unit are adjacent."""


class _Line(NamedTuple):
    number: int
    text: str
    token_count: int
    is_used: bool


def measure_usage(source: SourceFile, result: ReadResult) -> SourceUsage | None:
    """Compare `source` with `result`. Return None if its text cannot be extracted, as from .xls."""
    if source.content.startswith(_LEGACY_OFFICE_SIGNATURE):
        return None
    is_zip = source.content.startswith(ZIP_SIGNATURE)
    text = (
        _extract_zip_text(source) if is_zip else source.content.decode(result.encoding, "replace")
    )
    is_xml = not is_zip and bool(re.match(rb"<[?!\w][^>]*>\s*<", source.leading_bytes))
    result_counts = _count_result_tokens(result)
    if is_xml:
        # An XML file has a line for each morph, so the slower comparison by line is a last resort.
        source_counts = Counter(_tokenize(html.unescape(" ".join(_XML_TEXT_PATTERN.findall(text)))))
        fraction = (source_counts & result_counts).total() / max(source_counts.total(), 1)
        if fraction >= MIN_USED_FRACTION:
            return SourceUsage(fraction)
        text = html.unescape(_TAG_PATTERN.sub(lambda tag: "\n" * tag[0].count("\n") or " ", text))
    lines, ignored_token_count = _classify_lines(text, result, result_counts)
    token_count = max(sum(line.token_count for line in lines), 1)
    runs = (list(run) for is_used, run in groupby(lines, lambda line: line.is_used) if not is_used)
    gaps = [run for run in runs if len(run) >= _MIN_GAP_LINE_COUNT]
    return SourceUsage(
        sum(line.token_count for line in lines if line.is_used)
        / (token_count + ignored_token_count),
        sum(line.token_count for gap in gaps for line in gap) / token_count,
        _format_location(gaps[0][0], has_line_number=not is_zip) if gaps else "",
        is_line_based=not (is_zip or is_xml),
    )


def _extract_zip_text(source: SourceFile) -> str:
    """Return the tables of a dataset, or a line per paragraph or cell of an Office file."""
    parts = []
    for member in list_zip_members(source):
        if _TEXT_MEMBER_PATTERN.fullmatch(member.name):
            text = member.load().decode(errors="replace")
            if member.name.endswith(".xml"):
                text = _OFFICE_SPACE_PATTERN.sub(" ", _OFFICE_LINE_END_PATTERN.sub("\n", text))
                text = html.unescape(_TAG_PATTERN.sub("", text))
            parts.append(text)
    return "\n".join(parts)


def _tokenize(text: str) -> list[str]:
    return _TOKEN_PATTERN.findall(normalize("NFC", text).casefold())


def _count_result_tokens(result: ReadResult) -> Counter[str]:
    return Counter(_tokenize(" ".join(_iter_result_strings(result))))


def _iter_result_strings(result: ReadResult) -> Iterator[str]:
    word_counts = Counter(result.paradigm_forms)
    for text in result.texts:
        yield text.title
        word_counts.update(word for unit in text.units for word in unit.words)
        for unit in text.units:
            limit = _MAX_TRANSLATION_TOKENS_PER_WORD * len(unit.words)
            yield from unit.translation.split()[: max(limit, _MIN_TRANSLATION_TOKEN_LIMIT)]
            yield from (unit.transcription, unit.label[:_MAX_EXCERPT_LENGTH], unit.speaker)
    for word, count in word_counts.items():
        values = [word.form, word.gloss, word.category, word.lemma, word.features]
        yield count * " ".join([*values, *(value for morph in word.morphs for value in morph), ""])
    for entry in result.entries:
        yield from (entry.headword, entry.gloss, entry.category, entry.citation, *entry.stems)
        for glosses, category, inflection_class in entry.senses:
            yield from (*glosses, category, inflection_class)
    for label, meaning in result.abbreviations.items():
        yield f"{label} {meaning}"


def _classify_lines(
    text: str, result: ReadResult, remaining_counts: Counter[str]
) -> tuple[list[_Line], int]:
    """Return the lines of `text` that have words, and the token count of the ignored markers.

    A line is used if one of its cells is in `remaining_counts`, from which that is then removed.
    """
    ignored_markers = {field.name for field in result.fields if field.role is FieldRole.IGNORED}
    has_markers = any(field.name.startswith("\\") for field in result.fields)
    has_cells = bool(result.fields or result.paradigm_forms) and not has_markers
    lines, ignored_token_count, is_ignored = [], 0, False
    for number, line in enumerate(_LINE_END_PATTERN.split(text.removeprefix("\ufeff")), 1):
        if marker := has_markers and _MARKER_PATTERN.match(line):
            is_ignored, line = marker[0] in ignored_markers, line[marker.end() :]
        # A value wraps onto further lines, but what follows a blank line is not taken for that.
        is_ignored = is_ignored and bool(marker or line.strip())
        cells = list(map(_tokenize, re.split("[\t,;]", line) if has_cells else [line]))
        token_count = sum(map(len, cells))
        if is_ignored:
            ignored_token_count += token_count
        elif token_count:
            lines.append(_Line(number, line, token_count, _consume_cells(cells, remaining_counts)))
    return lines, ignored_token_count


def _consume_cells(cells: list[list[str]], remaining_counts: Counter[str]) -> bool:
    """Remove the `cells` that are mostly in `remaining_counts`. Return whether there was one."""
    is_used = False
    # A table may repeat a value in a column that is not read.
    for tokens in dict.fromkeys(map(tuple, filter(None, cells))):
        known_tokens = [token for token in tokens if remaining_counts[token] > 0]
        if len(known_tokens) >= _MIN_KNOWN_TOKEN_FRACTION * len(tokens):
            remaining_counts.subtract(known_tokens)
            is_used = True
    return is_used


def _format_location(line: _Line, has_line_number: bool) -> str:
    excerpt = f"‘{' '.join(line.text.split())[:_MAX_EXCERPT_LENGTH]}’"
    return f"line {line.number} ({excerpt})" if has_line_number else excerpt
