"""Extraction of the examples from a LaTeX document. The prose around them is ignored."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise, zip_longest

from app.corpus.models import Text
from app.errors import UserError
from app.formats.base import NoTextsError, ReadOptions, ReadResult, SourceFile
from app.formats.encoding import decode_source
from app.formats.field_roles import count_grammatical_labels
from app.formats.interlinear.examples import Example, ExampleConverter, ExampleRow
from app.formats.interlinear.line_types import (
    is_category_line,
    is_quoted,
    is_respelling,
    is_transcription_line,
)
from app.formats.latex.macros import match_braces, preprocess_latex
from app.formats.latex.markup import (
    convert_form,
    convert_gloss,
    convert_markup,
    list_undefined_commands,
    split_words,
)
from app.text_format import format_truncated_list

_SIGNATURE_PATTERN = re.compile(
    rb"\\(documentclass|begin\{(exe|document)\}|begingl\b|(ex|[a-f])g\.|gll+\s[^\0]{0,2000}?\\\\)"
)
_STRUCTURE_PATTERN = re.compile(
    r"\\\\|\\(?:(?P<linguex>(?:exg?|exi|[a-f]g?)\.)"
    r"|(?:(?P<start>ex|ea|eal|exi|exr|exp|sn|pex|a)|(?P<gloss>gl{2,8})|(?P<expex>begingl)"
    r"|(?P<translation>glt|gln|trans)|(?P<end>z|zl|zlast|xe|endgl|glend))(?![A-Za-z])"
    r"|(?P<sublist>begin\{xlist\w*\})|(?P<list_end>end\{(?:exe|xlist\w*)\}))"
)
_OPTIONS_PATTERN = re.compile(r"~?(?:\s*\[([^\[\]]{0,200})\])?(?:\s*<([^<>\s]{1,100})>)?")
_JUDGMENT_COMMAND_PATTERN = re.compile(r"\\l?judge\s*(?:\{([^{}]*)\}|(\\?.))")
_EXPEX_LINE_PATTERN = re.compile(r"\\gl([a-z]+)(?:\[[^\[\]]*\])?(.*)", re.DOTALL)
_PARAGRAPH_END_PATTERN = re.compile(r"\n[ \t]*\n|\\(?:end|(?:sub)*section)\b")
_MAX_LINE_LENGTH = 20_000


def can_read_source(source: SourceFile) -> bool:
    if source.file_suffix in (".tex", ".ltx"):
        return bool(source.leading_bytes)
    return source.file_suffix in (".txt", ".text", "") and bool(
        _SIGNATURE_PATTERN.search(source.leading_bytes) and b"\\_sh" not in source.leading_bytes
    )


def parse_source(source: SourceFile, options: ReadOptions) -> ReadResult:
    text, encoding, warnings = decode_source(source, options.encoding)
    parser = _ExampleParser(source.name)
    parser.parse_document(preprocess_latex(text, source.name))
    examples = [example for example in parser.examples if example.rows]
    if not examples:
        raise NoTextsError(
            rf"{source.name} has no glossed examples. Those of gb4e (\gll), ExPex (\begingl) and "
            r"linguex (\exg.) are read. If a macro of your own makes them, copy its \newcommand "
            "to the top of the file."
        )
    converter = ExampleConverter(source.name, examples)
    texts = (Text("", converter.build_units(examples)),)
    warnings += converter.format_warnings(parser.skipped_locations)
    if names := [f"\\{name} on {location}" for name, location in parser.undefined_commands.items()]:
        warnings += (
            f"{source.name}: the text of these commands is unknown, and was guessed: "
            rf"{format_truncated_list(names)}. Copy each \newcommand to the top of the file.",
        )
    return ReadResult("LaTeX", encoding, texts, (), warnings)


def _iter_segments(text: str) -> Iterator[tuple[str, str, str, int]]:
    """Yield the type, name, following text and line number of each structural command."""
    matches = [match for match in _STRUCTURE_PATTERN.finditer(text) if match.lastgroup]
    line_number, position = 1, 0
    for match, next_match in zip_longest(matches, matches[1:]):
        line_number += text.count("\n", position, match.start())
        position = match.start()
        body = text[match.end() : next_match.start() if next_match else None]
        yield str(match.lastgroup), match[0][1:], body, line_number


def _split_lines(latex: str) -> list[str]:
    r"""Split `latex` at each `\\` outside braces."""
    ends = match_braces(latex)
    lines, start, group_end = [], 0, 0
    for match in re.finditer(r"\\\\\*?(?:\[-?[\d.]+\w\w\])?|\\.|\{", latex):
        if match.start() >= group_end:
            group_end = ends.get(match.start(), 0)
            if match[0].startswith("\\\\"):
                lines.append(latex[start : match.start()])
                start = match.end()
    return [*lines, latex[start:]]


def _get_first_paragraph(latex: str) -> str:
    return _PARAGRAPH_END_PATTERN.split(latex, maxsplit=1)[0]


def _convert_translation(latex: str) -> str:
    """Convert the first paragraph of `latex`, without empty citations and trailing commands."""
    latex = _get_first_paragraph(latex)
    latex = re.sub(r"(?<=['’”)])(?:\s*\\[A-Za-z]+\{[^{}]*\})+\s*$", "", latex[:_MAX_LINE_LENGTH])
    return convert_markup(latex).replace("()", "").strip()


def _is_judgment(text: str) -> bool:
    return bool(re.fullmatch(r"\(?[*∗?#%]+\)?", convert_markup(text)))


class _ExampleParser:
    def __init__(self, source_name: str) -> None:
        self.examples: list[Example] = []
        self.skipped_locations: list[str] = []
        self.undefined_commands: dict[str, str] = {}
        """The location of each command's first use."""
        self._source_name = source_name
        self._example: Example | None = None
        self._preamble_lines: list[str] = []
        self._location = ""

    def parse_document(self, text: str) -> None:
        for kind, name, body, line_number in _iter_segments(text):
            self._location = f"line {line_number}"
            try:
                self._parse_segment(kind, name, body)
            except RecursionError, LookupError, AttributeError, TypeError, ValueError:
                # pylatexenc raises these for a command that lacks its arguments.
                raise UserError(
                    f"{self._source_name}, {self._location}: the LaTeX of this example could not "
                    "be parsed. Check its braces and the arguments of its commands."
                ) from None
        self._end_example()

    def _parse_segment(self, kind: str, name: str, body: str) -> None:
        match kind:
            case "start" | "linguex":
                if name in ("ea", "eal", "a", "a.", "ag.") and self._example:
                    # The text before a list of sub-examples is a heading.
                    self._preamble_lines = []
                self._start_example(name, body)
            case "gloss":
                self._parse_gloss_lines(body, line_count=len(name) - 1)
            case "expex":
                self._parse_expex_lines(body)
            case "translation":
                self._add_translation(body)
            case "sublist":
                self._preamble_lines = []
            case _ if name not in ("endgl", "glend"):
                self._end_example()

    def _end_example(self) -> None:
        example, lines = self._example, self._preamble_lines
        if example and lines and not example.rows:
            if not example.translation and len(lines) > 1 and is_quoted(lines[-1]):
                example.translation = lines.pop()
            if example.translation:
                example.rows.append(ExampleRow(lines[-1]))
            else:
                self.skipped_locations.append(example.location)
        self._example, self._preamble_lines = None, []

    def _start_example(self, name: str = "", body: str = "") -> Example:
        self._end_example()
        self._example = example = Example(self._location)
        self.examples.append(example)
        if name in ("exi", "exr", "exp"):
            body = body[match_braces(body).get(0, 0) :]
        if label := re.search(r"\\label\{([^{}]*)\}", _get_first_paragraph(body)):
            example.label, body = label[1], body.replace(label[0], "", 1)
        options = _OPTIONS_PATTERN.match(body)
        # linguex has no options, so a bracket there starts the sentence.
        if options and not name.endswith("."):
            example.label = example.label or options[2] or ""
            example.has_judgment = _is_judgment(options[1] or "")
            body = body[options.end() :]
        if name.endswith("g."):
            self._parse_gloss_lines(body, line_count=2)
        else:
            self._add_preamble(example, _get_first_paragraph(body))
        return example

    def _add_preamble(self, example: Example, latex: str) -> None:
        lines = _split_lines(self._consume_judgments(example, latex))
        example.has_judgment |= any(map(_is_judgment, lines))
        self._preamble_lines += filter(re.compile(r"\w").search, map(convert_form, lines))

    def _consume_judgments(self, example: Example, latex: str) -> str:
        marks = ("".join(groups) for groups in _JUDGMENT_COMMAND_PATTERN.findall(latex))
        example.has_judgment |= any(map(_is_judgment, marks))
        return _JUDGMENT_COMMAND_PATTERN.sub("", latex)

    def _get_open_example(self) -> Example:
        """Return the example that a gloss continues, or a new one if that has its translation."""
        example = self._example
        return example if example and not example.translation else self._start_example()

    def _add_translation(self, latex: str) -> None:
        if example := self._example:
            example.translation = f"{example.translation} {_convert_translation(latex)}".strip()

    def _parse_gloss_lines(self, body: str, line_count: int) -> None:
        example = self._get_open_example()
        body = self._consume_judgments(example, body)
        lines = _split_lines(body)
        if len(lines) < line_count:
            # The covington package ends each line at a newline.
            lines = body.strip().split("\n", line_count)
        self._add_row(
            example,
            [split_words(_get_first_paragraph(line.lstrip())) for line in lines[:line_count]],
        )
        self._add_translation(" ".join(lines[line_count:]))

    def _parse_expex_lines(self, body: str) -> None:
        example = self._get_open_example()
        body = re.sub(r"^\[[^\[\]]*\]", "", self._consume_judgments(example, body))
        tiers: list[list[str]] = []
        translation = ""
        for line in body.split("//"):
            match = _EXPEX_LINE_PATTERN.search(line)
            if "\\gla" not in body and not tiers and not line.lstrip().startswith("\\gl"):
                tiers = _parse_nlevel_words(line[: match.start() if match else None])
            if match and match[1] == "preamble":
                self._add_preamble(example, match[2])
            elif match and match[1] == "ft":
                translation = match[2]
            elif match:
                # These items of the first line have no gloss below them.
                words = split_words(match[2])
                tiers.append([word for word in words if not re.match(r"[+@\[\]]$|\\nogloss", word)])
        self._add_row(example, tiers)
        self._add_translation(translation)

    def _add_row(self, example: Example, tiers: list[list[str]]) -> None:
        """Add a row from `tiers`, the words of each aligned line."""
        sources = [" ".join(words) for words in tiers]
        if len(tiers) < 2 or max(map(len, sources)) > _MAX_LINE_LENGTH:
            self.skipped_locations.append(self._location)
            return
        command_counts = [Counter(list_undefined_commands(source)) for source in sources]
        for name in sum(command_counts, Counter[str]()):
            self.undefined_commands.setdefault(name, self._location)
        # A command that is both in the forms and in their glosses separates morphs.
        boundaries = frozenset(name for a, b in pairwise(command_counts) for name in a & b)
        lines = ["\t".join([convert_gloss(word, boundaries) for word in words]) for words in tiers]
        categories = [line for line in lines[1:] if len(lines) > 2 and is_category_line(line)][:1]
        indices = [i for i, line in enumerate(lines) if not (i and line in categories)]
        morph_index, gloss_index = max(
            list(pairwise(indices)) or [(0, 1)],
            key=lambda pair: (
                count_grammatical_labels(lines[pair[1]]),
                not is_respelling(lines[pair[0]], lines[pair[1]]),
            ),
        )
        words, morphs = (
            "\t".join([convert_form(word, boundaries) for word in tiers[i]])
            for i in (0, morph_index)
        )
        candidates = [*self._preamble_lines, words] if morph_index else self._preamble_lines
        matches = (line for line in reversed(candidates) if is_transcription_line(line, morphs))
        example.rows.append(ExampleRow(next(matches, ""), morphs, lines[gloss_index], *categories))
        self._preamble_lines = []


def _parse_nlevel_words(latex: str) -> list[list[str]]:
    """Parse ExPex's `word[gloss/category]` syntax into aligned lines."""
    matches = re.findall(r"(?<![^\s\]])([^\s\[\]]+)\[([^\[\]]*)\]", latex)
    columns = [[word, *glosses.split("/")] for word, glosses in matches]
    return [list(tier) for tier in zip_longest(*columns, fillvalue="")]
