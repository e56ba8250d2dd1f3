"""Conversion of the examples of a document, in plain text, LaTeX or Word, to units."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from app.corpus.models import Unit, Word
from app.formats.base import FieldRole, TimeSpan
from app.formats.interlinear.alignment import build_unit, parse_interlinear_lines
from app.formats.interlinear.boundaries import normalize_boundaries, split_cells
from app.formats.interlinear.judgments import format_judgment_warnings, parse_judgment
from app.formats.interlinear.line_types import remove_quotes
from app.formats.interlinear.tokenization import tokenize_transcription
from app.text_format import format_count, format_truncated_list

_EMPHASIS_PATTERN = re.compile(r"(?<!\*)(\*{1,2})(?=\w)([^*]*[^*\s(/])\1")
_STARRED_WORD_PATTERN = re.compile(r"[\s(/{]\*\(?-?[^\W\d_]")
_NON_INITIAL_QUESTION_MARK_PATTERN = re.compile(r"\w[-= ]*\?[^\W\d_]")
_LENGTHENING_PATTERN = re.compile(r"(?<=\w)=++(?=[.,;!?]*(?:\s|$))")
"""Matches the `=` of `woo=`, which is lengthening in a discourse transcription."""
_SMALL_CAPITALS_PATTERN = re.compile(r"[ᴀʙᴄᴅᴇꜰɢʜɪᴊᴋʟᴍɴᴏᴘꞯʀꜱᴛᴜᴠᴡʏᴢfqsx]+")


class ExampleRow(NamedTuple):
    """The parallel lines of an example. An example that wraps has several rows."""

    transcription: str = ""
    morphs: str = ""
    glosses: str = ""
    categories: str = ""


@dataclass(slots=True)
class Example:
    location: str
    """The position for messages, such as "line 7"."""
    rows: list[ExampleRow] = field(default_factory=list)
    translation: str = ""
    label: str = ""
    speaker: str = ""
    has_judgment: bool = False
    """Whether the markup gives a judgment. One at the start of a line is detected."""
    time_span: TimeSpan = (None, None)


class ExampleConverter:
    """Builds the units of one source, and collects its warnings."""

    def __init__(self, source_name: str, examples: Iterable[Example]) -> None:
        self._source_name = source_name
        self._question_mark_is_letter = any(
            _NON_INITIAL_QUESTION_MARK_PATTERN.search(line)
            for example in examples
            for row in example.rows
            for line in (row.transcription, row.morphs)
        )
        self._judged_locations: list[str] = []
        self._misaligned_locations: list[str] = []

    def build_units(self, examples: Iterable[Example]) -> tuple[Unit, ...]:
        """Build a unit from each of `examples` that has no grammaticality judgment."""
        units = []
        for example in examples:
            rows = [ExampleRow(*map(_remove_emphasis, row)) for row in example.rows]
            if example.has_judgment or any(map(self._has_judgment, rows)):
                self._judged_locations.append(example.location)
                continue
            words = tuple(word for row in rows for word in self._parse_row(row, example.location))
            has_transcription = all(row.transcription for row in rows)
            transcriptions = [row.transcription for row in rows if has_transcription]
            lines = {
                FieldRole.LABEL: example.label,
                FieldRole.SPEAKER: example.speaker,
                FieldRole.TRANSCRIPTION: " ".join(transcriptions),
                FieldRole.TRANSLATION: remove_quotes(example.translation),
            }
            units.append(build_unit(lines, words, example.time_span))
        return tuple(units)

    def format_warnings(self, skipped_locations: Sequence[str]) -> tuple[str, ...]:
        """Return the warnings for the units built so far, and for the reader's skipped lines."""
        warnings = list(format_judgment_warnings(self._source_name, self._judged_locations))
        if locations := list(dict.fromkeys(self._misaligned_locations)):
            warnings.append(
                f"{self._source_name}: the numbers of words and glosses differ in "
                f"{format_count(len(locations), 'example')} ({format_truncated_list(locations)}). "
                "Check which gloss each word was given."
            )
        if skipped_locations:
            warnings.append(
                f"{self._source_name}: left out {format_count(len(skipped_locations), 'line')} "
                "that could not be read as part of an example "
                f"({format_truncated_list(list(skipped_locations))}). An example needs a line of "
                "words above a line of glosses or a translation."
            )
        return tuple(warnings)

    def _has_judgment(self, row: ExampleRow) -> bool:
        morphs = row.morphs
        # `??` stands for an unknown analysis if it has a transcribed word or a gloss.
        if row.transcription or len(morphs.split()) == len(row.glosses.split()):
            morphs = re.sub(r"^\s*\?+(?=[-\s])", "", morphs)
        return any(
            parse_judgment(line, question_mark_is_letter=self._question_mark_is_letter)
            or _STARRED_WORD_PATTERN.search(line)
            for line in (row.transcription, morphs)
        )

    def _parse_row(self, row: ExampleRow, location: str) -> tuple[Word, ...]:
        morphs, glosses = normalize_boundaries(*_remove_placeholders(row), row.transcription)
        if glosses and _is_misaligned(morphs, glosses):
            self._misaligned_locations.append(location)
        # Only a word line adds the words that have no analysis.
        has_extra_words = len(tokenize_transcription(row.transcription)) > len(
            tokenize_transcription(morphs)
        )
        word_role = FieldRole.WORD if has_extra_words else FieldRole.TRANSCRIPTION
        lines = {
            word_role: _LENGTHENING_PATTERN.sub("", " ".join(row.transcription.split())),
            FieldRole.MORPH: morphs,
            FieldRole.GLOSS: _SMALL_CAPITALS_PATTERN.sub(_convert_small_capitals, glosses),
            FieldRole.CATEGORY: row.categories,
        }
        return parse_interlinear_lines(lines)


def _remove_placeholders(row: ExampleRow) -> tuple[str, str]:
    """Return the morph and gloss lines without each `~` that stands for an unanalyzed word."""
    morphs, glosses = split_cells(row.morphs), split_cells(row.glosses)
    if "~" not in morphs or len(morphs) != len(glosses):
        return row.morphs, row.glosses
    indices = [i for i, morph in enumerate(morphs) if morph != "~"]
    return "\t".join(morphs[i] for i in indices), "\t".join(glosses[i] for i in indices)


def _remove_emphasis(line: str) -> str:
    return _EMPHASIS_PATTERN.sub(r"\2", line)


def _convert_small_capitals(match: re.Match[str]) -> str:
    """Convert `ᴘsᴛ` to `PST`. Fonts often lack the small capitals F, Q, S and X."""
    is_whole_label = not any(
        character.islower()
        for character in match.string[max(match.start() - 1, 0) : match.start()]
        + match.string[match.end() : match.end() + 1]
    )
    if match[0].isascii() or not is_whole_label:
        return match[0]
    return "".join(unicodedata.name(character)[-1] for character in match[0])


def _is_misaligned(morph_line: str, gloss_line: str) -> bool:
    """Return whether neither the token counts nor the padded columns pair the two lines."""
    splitters = (
        split_cells,
        lambda line: re.split(r"\s{2,}", line.strip()) if "  " in line.strip() else [],
        lambda line: re.findall(r"\S*\w\S*", " ".join(token[:50] for token in line.split())),
    )
    return not any(0 < len(split(morph_line)) == len(split(gloss_line)) for split in splitters)
