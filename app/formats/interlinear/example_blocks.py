"""Splitting of a document's lines into blocks, at blank lines, example numbers and metadata."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from app.formats.interlinear.line_types import is_category_line

_FRONT_MATTER_PATTERN = re.compile(r"\s*---[ \t]*\n(?=[\w-]+:)(.*?)\n---[ \t]*$", re.S | re.M)
_FRONT_MATTER_TITLE_PATTERN = re.compile(r"(?im)^title:[ \t]*(?:\n[ \t]+[\w-]+:)?(.*)")
_MARKER_END = r"(?:[ \t]+|$|(?=[*?#]))"
_NUMBER = r"(?P<number>\d{1,6}(?:[.:-]\d{1,4}){0,2})(?P<letter>[a-z]?)['′’]?"
_BRACKETED_NUMBER_PATTERN = re.compile(rf"\s*[(\[]{_NUMBER}[)\]]\.?{_MARKER_END}")
_BARE_NUMBER_PATTERN = re.compile(rf"\s*{_NUMBER}(?:[.)]{_MARKER_END}|\t\s*|  +|$)")
_LETTER_PATTERN = re.compile(rf"\s*\(?(?P<letter>[a-z])['′’]?[.)]{_MARKER_END}")
_COMMENT_PATTERN = re.compile(r"\s*(?:#+(?=[\s\d]|$)|%+\s|//|[-=_*]{3,}\s*$)(.*)")
_KEY_VALUE_PATTERN = re.compile(r"\s*[#@]?\s*([^\W\d_][\w ]{1,24}?) ?(?::| =)\s+(\S.*)")
_METADATA_KEY_PATTERN = re.compile(
    r"(?i)title|speakers?|narrator|consultant|author|date|language|dialect|source|genre|place"
    r"|location|recording|audio|file|id|notes?|comments?|context|topic"
    r"|(recorded|transcribed|translated|glossed|told)( by| on| in| at)?"
)
_LINE_NAME_PATTERN = re.compile(
    r"(?i)\s*(text|transcription|morph(eme)?s|gloss(es)?|(free )?translation):\s+"
)
_SPEAKER_PATTERN = re.compile(r"\s*([A-Z]{1,3}\d?):\s+(?=\S)")


class DocumentLine(NamedTuple):
    location: str
    """The position for messages, such as "line 7"."""
    text: str
    categories: str = ""
    """The line of parts of speech below this one."""


@dataclass(slots=True)
class Block:
    lines: list[DocumentLine] = field(default_factory=list)
    label: str = ""
    marker_style: str = ""
    """The format of the example number, such as `(1)` or `a.`."""
    speaker: str = ""
    title: str = ""
    """The title of the text that has the block."""


def split_front_matter(text: str) -> tuple[str, list[DocumentLine]]:
    """Return the title in the YAML header of `text`, if any, and the lines after the header."""
    title, header_line_count = "", 0
    if header := _FRONT_MATTER_PATTERN.match(text):
        title_match = _FRONT_MATTER_TITLE_PATTERN.search(header[1])
        title = re.sub(r"""^(["'])(.*)\1$""", r"\2", title_match[1].strip()) if title_match else ""
        header_line_count = header[0].count("\n") + 1
    lines = [DocumentLine(f"line {i}", line) for i, line in enumerate(text.split("\n"), 1)]
    return title, lines[header_line_count:]


def split_blocks(lines: Sequence[DocumentLine], title: str = "") -> list[Block]:
    """Group `lines` into blocks, without their example numbers, comments and metadata."""
    splitter = _BlockSplitter(title, has_speakers=_has_speaker_prefixes(lines))
    for line in lines:
        splitter.add_line(line)
    return [block for block in splitter.blocks if block.lines]


def _has_speaker_prefixes(lines: Iterable[DocumentLine]) -> bool:
    """Return whether several initials precede lines. A single `A:` may be a long vowel."""
    texts = (_BRACKETED_NUMBER_PATTERN.sub("", line.text[:20], count=1) for line in lines)
    return len({match[1] for text in texts if (match := _SPEAKER_PATTERN.match(text))}) > 1


class _BlockSplitter:
    def __init__(self, title: str, has_speakers: bool) -> None:
        self.blocks = [Block(title=title)]
        self._has_speakers = has_speakers
        self._title = title
        self._speaker = self._number = self._letter = ""
        self._is_in_header = False

    def add_line(self, line: DocumentLine) -> None:
        text = line.text.rstrip()
        if not text:
            self._is_in_header = False
            self._start_block()
        elif not self._consume_metadata(text):
            self._append_text(line, self._consume_prefixes(text))

    def _start_block(self) -> Block:
        if self.blocks[-1].lines:
            self.blocks.append(Block(speaker=self._speaker, title=self._title))
        return self.blocks[-1]

    def _append_text(self, line: DocumentLine, text: str) -> None:
        lines = self.blocks[-1].lines
        if lines and len(text.split()) == len(lines[-1].text.split()) and is_category_line(text):
            lines[-1] = lines[-1]._replace(categories=text.strip())
        elif text.strip():
            lines.append(line._replace(text=text.strip() if "\t" in text else text))

    def _consume_metadata(self, text: str) -> bool:
        """Return whether `text` is a comment or a `Key: value` line, and apply it if so."""
        match = None if _LINE_NAME_PATTERN.match(text) else _KEY_VALUE_PATTERN.match(text.lstrip())
        if match and (self._is_in_header or _METADATA_KEY_PATTERN.fullmatch(match[1])):
            # Unknown keys are accepted only in a run of metadata before the first example.
            self._is_in_header = len(self.blocks) == 1 and not self.blocks[0].lines
            if match[1].lower() == "title":
                self._start_block().title = self._title = match[2]
            elif match[1].lower() in ("speaker", "narrator", "consultant"):
                self._start_block().speaker = self._speaker = match[2]
            return True
        self._is_in_header = False
        if (match := _COMMENT_PATTERN.match(text)) and re.fullmatch(r"\S*\d", match[1].strip()):
            self._start_block().label = match[1].strip()
        return bool(match)

    def _consume_prefixes(self, text: str) -> str:
        """Replace the example number and other prefixes with spaces, which preserves columns."""
        end = self._consume_number(text)
        match = _LETTER_PATTERN.match(text, end)
        if match and self._is_next_letter(match["letter"]):
            self._letter = match["letter"]
            self._start_numbered_block(match[0])
            end = match.end()
        if self._has_speakers and (match := _SPEAKER_PATTERN.match(text, end)):
            self._start_block().speaker = self._speaker = match[1]
            end = match.end()
        elif match := _LINE_NAME_PATTERN.match(text, end):
            end = match.end()
        # After an example number, `#` is a judgment even before a space.
        content = re.sub(r"^([#%])\s+", r"\1", text[end:])
        return ("\t" if "\t" in text[:end] else " " * end) + content

    def _consume_number(self, text: str) -> int:
        """Start a block if `text` has an example number. Return the length of that prefix."""
        match = _BRACKETED_NUMBER_PATTERN.match(text)
        if not match:
            match = _BARE_NUMBER_PATTERN.match(text)
            if not match or not self._is_example_number(match):
                return 0
        self._number, self._letter = match["number"], match["letter"]
        self._start_numbered_block(match[0])
        return match.end()

    def _is_example_number(self, match: re.Match[str]) -> bool:
        """Return False for a person gloss such as `3` or `1s`, on the line below its morphs."""
        lines = self.blocks[-1].lines
        if not lines:
            return not self.blocks[-1].label
        if match[0].rstrip()[-1] in ".)":
            return True
        if self.blocks[-1].marker_style == "1":
            return not match[0][0].isspace()
        has_equal_word_count = len(match.string.split()) == len(lines[-1].text.split())
        return match["number"].lstrip("0") == "1" and not (self._number or has_equal_word_count)

    def _is_next_letter(self, letter: str) -> bool:
        expected_letter = chr(ord(self._letter) + 1) if self._letter else "a"
        return letter in ("a", self._letter, expected_letter) or not self.blocks[-1].lines

    def _start_numbered_block(self, marker: str) -> None:
        block = self._start_block()
        block.label = self._number + self._letter
        style = re.sub(r"\d[\d.:-]*(?<=\d)[a-z]?", "1", marker.strip())
        block.marker_style = re.sub("[a-z]", "a", style)
