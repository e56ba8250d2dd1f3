"""Recognition of the examples in a document whose lines have no markers."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import batched, chain, groupby, pairwise

from app.corpus.models import Text
from app.formats.field_roles import count_grammatical_labels
from app.formats.interlinear.example_blocks import Block, DocumentLine, split_blocks
from app.formats.interlinear.examples import Example, ExampleConverter, ExampleRow
from app.formats.interlinear.line_types import (
    has_prose_punctuation,
    is_gloss_line,
    is_quoted,
    is_respelling,
    is_transcription_line,
    starts_with_quote,
)

_SENTENCE_END_PATTERN = re.compile(r"""[.!?…’”"')\]]$""")
_INLINE_TRANSLATION_PATTERN = re.compile(r"(.*?\S)\s++([‘“].*[’”])$")
_BOUND_LABEL_PATTERN = re.compile(r"\w[-–=.:][A-Z]{2}|[A-Z]{2}[-–=.:]\w")
_MAX_LINES_PER_GLOSS_LINE = 10
_MAX_LINES_BEFORE_TRANSLATION = 2
_MAX_TRANSCRIPTION_LINE_COUNT = 4
_MIN_MAJORITY_FRACTION = 2 / 3
_MAX_TRANSLATION_OVERLAP = 0.3
"""The fraction of a translation's words that may also be in the transcriptions, such as names."""


class ExampleDocument:
    """The examples in `lines`, and the lines that belong to none."""

    def __init__(self, lines: Sequence[DocumentLine], title: str = "") -> None:
        self._examples: list[tuple[str, Example]] = []
        self._skipped_locations: list[str] = []
        blocks = split_blocks(lines, title)
        if _is_majority(len(block.lines) == 1 for block in blocks):
            # The document may be double-spaced.
            joined_blocks = split_blocks([line for line in lines if line.text.strip()], title)
            if _count_gloss_lines(joined_blocks) > 2 * _count_gloss_lines(blocks):
                blocks = joined_blocks
        blocks = [part for block in _attach_translations(blocks) for part in _split_examples(block)]
        gloss_indices = [_find_gloss_lines(block.lines) for block in blocks]
        self.has_glosses = _has_glosses(blocks, gloss_indices)
        if self.has_glosses:
            self._add_glossed_blocks(blocks, gloss_indices)
        else:
            self._add_unglossed_blocks(blocks)

    @property
    def has_translations(self) -> bool:
        return any(example.translation for _, example in self._examples)

    def build_texts(self, source_name: str) -> tuple[tuple[Text, ...], tuple[str, ...]]:
        """Return the texts and their warnings."""
        converter = ExampleConverter(source_name, (example for _, example in self._examples))
        texts = tuple(
            Text(title, converter.build_units(example for _, example in pairs))
            for title, pairs in groupby(self._examples, key=lambda pair: pair[0])
        )
        return texts, converter.format_warnings(self._skipped_locations)

    def _add_example(self, block: Block, rows: list[ExampleRow], translation: str = "") -> None:
        example = Example(block.lines[0].location, rows, translation, block.label, block.speaker)
        self._examples.append((block.title, example))

    def _add_translated_block(self, block: Block) -> None:
        *lines, last_line = block.lines
        self._add_example(block, [ExampleRow(_join_lines(lines))], last_line.text)

    def _add_transcription_lines(self, block: Block) -> None:
        for i, line in enumerate(block.lines):
            part = replace(block, lines=[line], label="" if i else block.label)
            self._add_example(part, [ExampleRow(line.text)])

    def _add_unglossed_blocks(self, blocks: list[Block]) -> None:
        blocks = _split_inline_translations(blocks)
        pairs = [part for block in blocks for part in _split_alternating_lines(block)]
        has_translations = _has_translated_pairs(pairs)
        if has_translations:
            blocks = _apply_title(pairs)
        for block in blocks:
            if has_translations and len(block.lines) > 1:
                self._add_translated_block(block)
            else:
                self._add_transcription_lines(block)

    def _add_glossed_blocks(self, blocks: list[Block], gloss_indices: list[list[int]]) -> None:
        gloss_indices = _discard_prose_matches(blocks, gloss_indices)
        context = _DocumentContext(blocks, gloss_indices)
        titled_blocks = (
            blocks if context.score_speech(blocks[0].lines) > 0 else _apply_title(blocks)
        )
        for block, indices in zip(titled_blocks, gloss_indices[-len(titled_blocks) :], strict=True):
            if indices := indices or context.get_usual_gloss_indices(block):
                self._add_glossed_block(block, indices)
            elif not context.is_speech(block):
                self._skipped_locations += [line.location for line in block.lines]
            elif len(block.lines) > 1 and context.score_speech(block.lines[-1:]) <= 0:
                self._add_translated_block(block)
            else:
                self._add_transcription_lines(block)

    def _add_glossed_block(self, block: Block, gloss_indices: list[int]) -> None:
        rows: list[ExampleRow] = []
        start = 0
        for i in gloss_indices:
            morphs, glosses = block.lines[i - 1 : i + 1]
            end = _find_transcription_start(block.lines[start : i - 1], morphs.text) + start
            self._skipped_locations += [line.location for line in block.lines[start:end]]
            transcription = _join_lines(block.lines[end : i - 1])
            categories = glosses.categories or morphs.categories
            rows.append(ExampleRow(transcription, morphs.text, glosses.text, categories))
            start = i + 1
        remaining_lines = block.lines[start:]
        offset = _find_translation_start(remaining_lines)
        self._skipped_locations += [line.location for line in remaining_lines[:offset]]
        self._add_example(block, rows, _join_lines(remaining_lines[offset:]))


class _DocumentContext:
    """The layouts, numbering and vocabulary of a document's glossed blocks."""

    def __init__(self, blocks: list[Block], gloss_indices: list[list[int]]) -> None:
        layouts: Counter[tuple[int, tuple[int, ...]]] = Counter()
        self._marker_styles: set[str] = set()
        self._speech_words: set[str] = set()
        self._translation_words: set[str] = set()
        other_lines: list[DocumentLine] = []
        for block, indices in zip(blocks, gloss_indices, strict=True):
            if indices:
                layouts[len(block.lines), tuple(indices)] += 1
                self._marker_styles.add(block.marker_style)
                self._speech_words.update(_list_words(block.lines[i - 1] for i in indices))
                self._translation_words.update(_list_words(block.lines[indices[-1] + 1 :]))
            else:
                other_lines += block.lines[:1]
        self._usual_layouts = dict(layout for layout, _ in reversed(layouts.most_common()))
        self._default_score = self.score_speech(other_lines)

    def score_speech(self, lines: Iterable[DocumentLine]) -> int:
        """Return the count of words known from morph lines, minus that from translations."""
        return sum(
            (word in self._speech_words) - (word in self._translation_words)
            for word in _list_words(lines)
        )

    def get_usual_gloss_indices(self, block: Block) -> list[int]:
        """Return the most frequent layout for the line count of `block`, if its words line up."""
        indices = self._usual_layouts.get(len(block.lines), ())
        word_counts = [len(line.text.split()) for line in block.lines]
        is_aligned = all(word_counts[i - 1] == word_counts[i] for i in indices)
        is_translated = bool(indices) and is_quoted(block.lines[indices[-1]].text)
        is_prose = self.score_speech(block.lines[:1]) < 0 or any(
            has_prose_punctuation(block.lines[i].text) for i in indices
        )
        return list(indices) if is_aligned and not (is_translated or is_prose) else []

    def is_speech(self, block: Block) -> bool:
        """Return whether an unglossed `block` is an example, and not prose or a heading."""
        if any(count_grammatical_labels(line.text) for line in block.lines[1:]):
            return False
        score = self.score_speech(block.lines[:1])
        if len(block.lines) == 2 and is_quoted(block.lines[1].text):
            return score >= 0
        if len(block.lines) > 2 and self.score_speech(block.lines[1:-1]) <= 0:
            return False
        is_numbered = bool(block.marker_style) and block.marker_style in self._marker_styles
        return (score or is_numbered or self._default_score) > 0


def _is_majority(values: Iterable[bool]) -> bool:
    flags = list(values)
    return sum(flags) >= _MIN_MAJORITY_FRACTION * max(len(flags), 1)


def _join_lines(lines: Iterable[DocumentLine]) -> str:
    return " ".join(line.text.strip() for line in lines)


def _list_words(lines: Iterable[DocumentLine]) -> list[str]:
    return re.sub(r"[^\w\s]", "", _join_lines(lines).casefold()).split()


def _count_gloss_lines(blocks: list[Block]) -> int:
    return sum(
        count_grammatical_labels(block.lines[i].text) > 0
        for block in blocks
        for i in _find_gloss_lines(block.lines)
    )


def _has_glosses(blocks: list[Block], gloss_indices: list[list[int]]) -> bool:
    """Return whether any gloss line is unmistakable, or likely ones are frequent."""
    gloss_lines = [
        block.lines[i].text
        for block, indices in zip(blocks, gloss_indices, strict=True)
        for i in indices
    ]
    line_count = sum(len(block.lines) for block in blocks)
    return _MAX_LINES_PER_GLOSS_LINE * len(gloss_lines) > line_count or any(
        map(_BOUND_LABEL_PATTERN.search, gloss_lines)
    )


def _find_gloss_lines(lines: Sequence[DocumentLine]) -> list[int]:
    """Return the indices of the lines that gloss the preceding line."""
    texts = [line.text for line in lines]
    indices: list[int] = []
    for i, (upper_text, text) in enumerate(pairwise(texts), 1):
        if is_gloss_line(text, upper_text):
            # A morph line under a word line also matches: prefer the line below it.
            if indices[-1:] == [i - 1] and not count_grammatical_labels(upper_text):
                if count_grammatical_labels(text):
                    indices[-1] = i
            elif indices[-1:] != [i - 1]:
                indices.append(i)
    if not indices and len(texts) in (3, 4) and is_quoted(texts[-1]):
        # An example of an isolating language may have no label or boundary.
        upper_text, text = texts[-3:-1]
        if len(upper_text.split()) == len(text.split()) and not (
            is_respelling(text, upper_text) or _SENTENCE_END_PATTERN.search(text)
        ):
            return [len(texts) - 2]
    return indices


def _discard_prose_matches(blocks: list[Block], gloss_indices: list[list[int]]) -> list[list[int]]:
    """Clear the indices of each block whose morph lines are in the language of the translations.

    Wrapped prose that cites labels can resemble an example.
    """
    pairs = list(zip(blocks, gloss_indices, strict=True))
    translation_words = {
        word
        for block, indices in pairs
        if indices
        for word in _list_words(block.lines[indices[-1] + 1 :])
    }

    def is_prose(block: Block, indices: list[int]) -> bool:
        words = set(_list_words(block.lines[i - 1] for i in indices))
        shared_count = len(words & translation_words)
        is_example = block.label or is_quoted(block.lines[-1].text)
        return not is_example and shared_count > max(_MAX_TRANSLATION_OVERLAP * len(words), 2)

    return [[] if is_prose(block, indices) else indices for block, indices in pairs]


def _attach_translations(blocks: list[Block]) -> list[Block]:
    """Join each quoted translation to an example from which a blank line separates it."""
    result = blocks[:1]
    for previous, block in pairwise(blocks):
        if (
            len(block.lines) == 1
            and not block.label
            and is_quoted(block.lines[0].text)
            and len(previous.lines) > 1
            and is_gloss_line(previous.lines[-1].text, previous.lines[-2].text)
        ):
            result[-1] = replace(previous, lines=previous.lines + block.lines)
        else:
            result.append(block)
    return result


def _split_examples(block: Block) -> Iterator[Block]:
    """Split `block` after each translation, since blank lines between examples are optional."""
    lines, cuts = block.lines, [0]
    indices = _find_gloss_lines(lines)
    for i, next_index in zip(indices, [*indices[1:], None], strict=False):
        gap = lines[i + 1 : None if next_index is None else next_index - 1]
        if next_index is not None:
            gap = gap[: _find_transcription_start(gap, lines[next_index - 1].text)]
        if gap:
            cuts.append(i + 1 + _find_translation_end(gap))
            # Each further quoted line ends an example that has no detected gloss line.
            cuts += [j + 1 for j in range(cuts[-1], i + 1 + len(gap)) if is_quoted(lines[j].text)]
            cuts.append(i + 1 + len(gap))
    if indices and not block.label:
        morph_index = indices[0] - 1
        cuts.append(_find_transcription_start(lines[:morph_index], lines[morph_index].text))
    for start, end in pairwise(sorted({*cuts, len(lines)})):
        part = replace(block, lines=lines[start:end])
        yield replace(part, label="", marker_style="") if start else part


def _find_transcription_start(lines: Sequence[DocumentLine], morph_line: str) -> int:
    """Return the index from which `lines` transcribe `morph_line`, or their count if none do."""
    starts = range(len(lines) - 1, max(len(lines) - _MAX_TRANSCRIPTION_LINE_COUNT, 0) - 1, -1)
    word_count = len(morph_line.split())
    matching_starts = [
        i for i in starts if is_transcription_line(_join_lines(lines[i:]), morph_line)
    ]
    return min(
        matching_starts,
        key=lambda i: abs(len(_join_lines(lines[i:]).split()) - word_count),
        default=len(lines),
    )


def _find_translation_start(lines: Sequence[DocumentLine]) -> int:
    candidates = lines[: _MAX_LINES_BEFORE_TRANSLATION + 1]
    for i, line in enumerate(candidates):
        if starts_with_quote(line.text):
            return i
        if _SENTENCE_END_PATTERN.search(line.text):
            break
    # A word-by-word translation may precede the free one.
    if len(lines) > 1 and not _SENTENCE_END_PATTERN.search(first_text := lines[0].text.strip()):
        is_word_by_word = first_text[0].islower() or re.search(r"  |\t|\w\.\w", first_text)
        return int(bool(is_word_by_word) and not lines[1].text.lstrip()[0].islower())
    return 0


def _find_translation_end(lines: Sequence[DocumentLine]) -> int:
    """Return the index after the translation in `lines`, which may wrap or have alternatives."""
    start = _find_translation_start(lines)
    is_in_quotes = starts_with_quote(lines[start].text)
    closing_indices = (
        i
        for i in range(start, len(lines))
        if re.search(r"""[’”»“"'](\.|\s+[(\[].{0,200})?$""", lines[i].text)
    )
    sentence_ends = (
        i for i in range(start, len(lines)) if _SENTENCE_END_PATTERN.search(lines[i].text)
    )
    end = next(chain(closing_indices if is_in_quotes else (), sentence_ends), len(lines) - 1)
    while end + 1 < len(lines) and (
        starts_with_quote(lines[end + 1].text) or lines[end + 1].text.lstrip()[0] in "(["
    ):
        end += 1
    return end + 1


def _apply_title(blocks: list[Block]) -> list[Block]:
    """Use a single unnumbered line before the first example as the title."""
    first = blocks[0]
    if len(blocks) == 1 or len(first.lines) > 1 or first.label or first.title:
        return blocks
    return [replace(block, title=block.title or first.lines[0].text) for block in blocks[1:]]


def _split_inline_translations(blocks: list[Block]) -> list[Block]:
    """If most lines end in a quoted translation, give each translation its own line."""

    def split_line(line: DocumentLine) -> list[DocumentLine]:
        match = line.text[-1] in "’”" and _INLINE_TRANSLATION_PATTERN.match(line.text)
        return [line._replace(text=text) for text in match.groups()] if match else [line]

    if not _is_majority(len(split_line(line)) > 1 for block in blocks for line in block.lines):
        return blocks
    return [replace(block, lines=split_line(line)) for block in blocks for line in block.lines]


def _split_alternating_lines(block: Block) -> list[Block]:
    """Split `block` into pairs of lines if every second line is quoted."""
    if len(block.lines) % 2 or not all(is_quoted(line.text) for line in block.lines[1::2]):
        return [block]
    return [replace(block, lines=list(pair)) for pair in batched(block.lines, 2, strict=True)]


def _has_translated_pairs(blocks: list[Block]) -> bool:
    """Return whether most `blocks` are a line and its translation, as opposed to a couplet."""
    pairs = [block.lines for block in blocks if len(block.lines) == 2]
    if not _is_majority(len(block.lines) == 2 for block in blocks):
        return False
    if _is_majority(is_quoted(second.text) for _, second in pairs):
        return True
    first_words = set(_list_words(first for first, _ in pairs))
    second_words = _list_words(second for _, second in pairs)
    overlap = sum(word in first_words for word in second_words)
    return len(pairs) > 1 and overlap <= _MAX_TRANSLATION_OVERLAP * len(second_words)
