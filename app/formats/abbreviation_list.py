"""Parses a grammar's list of abbreviations, as it is typed or pasted from a PDF or from LaTeX."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from app.corpus.normalization import normalize_text

_LATEX_REPLACEMENTS = {
    r"(?<!\\)%.*": "",
    r"\\(?:begin|end|(?:sub)*section|chapter|addchap|caption|label)\b.*": "",
    r"\\new(?:leipzig|acronym)(?:\[[^]]*\])?\{[^{}]*\}\{([^{}]*)\}": "\\1\t",
    r"\\item\s*\[([^][]*)\]": "\\1\t",
    r"\\\\(?:\[\w*\])?": "; ",
    r"(?<!\\)&|\\>": "\t",
    r"\\[A-Za-z]+\*?|[{}$]|\\(?=[&%_#])": "",
    r"~|\\[ ,]": " ",
}
_SMALL_CAPITALS_COMMAND_PATTERN = re.compile(r"(?:\\textsc\{|\{\\sc(?:shape)?\s)([^{}]*)\}")
_SMALL_CAPITAL_NAME_PATTERN = re.compile(r"LATIN LETTER SMALL CAPITAL (\w)")
_INTRODUCTION_PATTERN = re.compile(
    r"(?i)^(?:[^:=\t]*\b(?:abbreviations|glosses)\b[^:=\t]*:|(?:list of )?abbreviations\.?$)"
)
_MARKUP_PATTERN = re.compile(r"^\s*[-*•·]\s+|\*\*|`|^[\W_]*$")
"""Matches a bullet, Markdown's emphasis, or a whole line with no letter or digit."""
_CLAUSE_SEPARATOR_PATTERN = re.compile(r"([,;])(?![^()]{0,200}\))")
_DEFINITION_PATTERN = re.compile(
    r"(?P<label>\S{1,100}?)(?:(?P<separator>\s*[=\t]+|:(?![^\W_a-z]+\b)|\s+[:–—-]+|[–—-]{1,3}(?=\s|[a-z])"
    r"|\s*\.{3,})[\s=]*|\s+)(?P<meaning>.+)"
)
_REVERSED_DEFINITION_PATTERN = re.compile(r"(?P<meaning>[^\t=()]+?)\s*[\t=(]\s*(?P<label>\w+)\)?")
_ORDINAL_PATTERN = re.compile(r"\d(?:st|nd|rd|th)")
_MEANING_SEPARATOR_PATTERN = re.compile(r",? (?:and|or) |\s*[,/]\s*")
_QUOTATION_MARKS = "‘’“”\"'"


class Abbreviation(NamedTuple):
    line_number: int
    label: str
    meaning: str


class UnreadLine(NamedTuple):
    line_number: int
    text: str


@dataclass(slots=True)
class _Definition:
    """One or more labels with their meaning, as in "1, 2 first, second person"."""

    labels: list[str] = field(default_factory=list)
    meaning: str = ""
    has_separator: bool = False


class AbbreviationListParser:
    """`is_known_label` tells a label in lowercase, as small capitals are pasted, from a word.

    >>> parser = AbbreviationListParser(lambda label: False)
    >>> [entry[1:] for entry in parser.parse_lines(["1, 2 first, second person; pst = past."])]
    [('1', 'first person'), ('2', 'second person'), ('pst', 'past')]
    """

    def __init__(self, is_known_label: Callable[[str], bool]) -> None:
        self._is_known_label = is_known_label

    def parse_lines(self, lines: Iterable[str]) -> Iterator[Abbreviation | UnreadLine]:
        for line_number, line in self._join_wrapped_lines(map(_remove_markup, lines)):
            for definition in self._parse_line(line):
                if definition.labels and re.search(r"\w", definition.meaning):
                    for label, meaning in _distribute_meaning(definition):
                        yield Abbreviation(line_number, label, meaning)
                else:
                    text = f"{', '.join(definition.labels)} {definition.meaning}"
                    yield UnreadLine(line_number, normalize_text(text))

    def _join_wrapped_lines(self, lines: Iterable[str]) -> list[tuple[int, str]]:
        """Return the non-empty lines with their numbers, each with the lines that continue it."""
        groups: list[tuple[int, list[str]]] = []
        previous_line = ""
        for line_number, line in enumerate(lines, 1):
            if line and previous_line and self._is_continuation(previous_line, line):
                groups[-1][1].append(line)
            elif line:
                groups.append((line_number, [line]))
            previous_line = line
        return [
            (line_number, re.sub(r"(?<!non)(?<=[a-z])-\n|(?<=-)\n", "", text).replace("\n", " "))
            for line_number, group in groups
            for text in ["\n".join(group)]
        ]

    def _is_continuation(self, previous_line: str, line: str) -> bool:
        if previous_line.endswith((".", ";")) or "\t" in line:
            return False
        definitions = self._parse_line(previous_line)
        first_definition, *_ = self._parse_line(line)
        is_open = len(definitions) > 1 or previous_line.endswith((",", "-"))
        is_open &= not re.match(r"[A-Z][a-z]+ ", line)  # It starts a sentence.
        is_open |= not definitions[-1].meaning
        return is_open and not (first_definition.labels and first_definition.meaning)

    def _parse_line(self, line: str) -> list[_Definition]:
        definitions = [_Definition()]
        for separator, clause in _split_clauses(line):
            current = definitions[-1]
            parsed = self._parse_clause(clause, current if separator == "," else _Definition())
            is_bare_label = not parsed.meaning
            if not current.meaning and current.labels and _is_meaning(parsed, current.labels):
                current.meaning = clause
            elif not current.meaning:
                current.labels += parsed.labels
                current.meaning, current.has_separator = parsed.meaning, parsed.has_separator
            elif parsed.labels and not (is_bare_label and not _is_capitalized(clause)):
                definitions.append(parsed)
            else:
                current.meaning += f"{separator} {clause.partition('\t')[0]}"
        return definitions

    def _parse_clause(self, clause: str, previous: _Definition) -> _Definition:
        """Return a bare label, a label with its meaning, or else `clause` as a meaning.

        After a comma, `clause` may continue the meaning of `previous`.
        """
        word = clause.rstrip("=:")
        if len(word.split()) == 1 and not _DEFINITION_PATTERN.fullmatch(word):
            is_label = _is_capitalized(word) or self._is_known_label(word)
            return _Definition([word]) if is_label else _Definition(meaning=clause)
        match = _DEFINITION_PATTERN.fullmatch(clause)
        reversed_match = _REVERSED_DEFINITION_PATTERN.fullmatch(clause)
        is_label = match is not None and self._is_label_of(match["label"], match["meaning"])
        if reversed_match and not is_label and reversed_match["label"].isupper():
            return _Definition([reversed_match["label"]], reversed_match["meaning"])
        if match is None:
            return _Definition(meaning=clause)
        separator = match["separator"]
        if not separator:
            is_label = is_label and not previous.has_separator
        elif not (previous.meaning and "\t" in separator):  # A third column holds remarks.
            is_label = True
        meaning = match["meaning"].partition("\t")[0]
        return (
            _Definition([match["label"]], meaning, bool(separator))
            if is_label
            else _Definition(meaning=clause)
        )

    def _is_label_of(self, word: str, meaning: str) -> bool:
        letters = iter(meaning.casefold())
        is_contraction = word[0].casefold() == meaning[0].casefold() and all(
            letter in letters for letter in word.casefold()
        )
        return _is_capitalized(word) or is_contraction or self._is_known_label(word)


def _remove_markup(line: str) -> str:
    r"""Return `line` as plain text, with a tab between columns.

    >>> _remove_markup(r"\textsc{impv} & imperfective \\"), _remove_markup("| ᴘsᴛ | past |")
    ('IMPV\timperfective;', 'PsT\tpast')
    """
    if re.search(r"\\[A-Za-z\\]|^%", line):
        line = _SMALL_CAPITALS_COMMAND_PATTERN.sub(lambda match: match[1].upper(), line)
        for pattern, replacement in _LATEX_REPLACEMENTS.items():
            line = re.sub(pattern, replacement, line)
    line = "".join(map(_normalize_character, line))
    line = _INTRODUCTION_PATTERN.sub("", _MARKUP_PATTERN.sub("", line).strip())
    cells = re.split(r"\t|(?<!\S)\|(?!\S)|(?<![,;.\s])\s{2,}", line)
    return "\t".join(filter(None, map(normalize_text, cells))).replace(" ;", ";")


def _normalize_character(character: str) -> str:
    """Expand a ligature, and replace a small capital with a capital."""
    name = unicodedata.name(character, "")
    if match := _SMALL_CAPITAL_NAME_PATTERN.fullmatch(name):
        return match[1]
    return unicodedata.normalize("NFKC", character) if "LIGATURE" in name else character


def _split_clauses(line: str) -> Iterator[tuple[str, str]]:
    """Yield the parts of `line` between commas and semicolons, each after its separator."""
    cells = [cell for cell in line.removesuffix(".").split("\t") if cell.strip("=:–—-")]
    if len(cells) > 1 and all("=" in cell for cell in cells):
        line = ";".join(cells)
    else:
        # A list may be set in several pairs of columns.
        starts = [0, *(i for i in range(2, len(cells) - 1, 2) if " " not in cells[i])]
        line = ";".join("\t".join(cells[i:j]) for i, j in pairwise([*starts, len(cells)]))
    parts = [",", *_CLAUSE_SEPARATOR_PATTERN.split(line)]
    for separator, clause in zip(parts[::2], parts[1::2], strict=True):
        if clause := re.sub(r"^and (?=[A-Z\d])", "", clause.strip()):
            yield separator, clause


def _is_capitalized(word: str) -> bool:
    """Return whether `word` is spelled as only a label is: `PST`, `1sg`, `3sgA` or `α`."""
    if _ORDINAL_PATTERN.fullmatch(word):
        return False
    return word.isupper() or bool(re.search(r"^\d|^[α-ω]\d?$|.[A-Z]", word))


def _is_meaning(parsed: _Definition, labels: list[str]) -> bool:
    """Return whether a clause after the bare `labels` is their meaning, as in "PST,past"."""
    if not parsed.labels:
        return True
    return _is_capitalized(labels[-1]) > _is_capitalized(parsed.labels[0]) and not (
        parsed.has_separator
    )


def _distribute_meaning(definition: _Definition) -> list[tuple[str, str]]:
    """Pair each label with its own part of the meaning, if that has as many parts."""
    meaning = normalize_text(definition.meaning)
    if meaning[0] in _QUOTATION_MARKS:
        meaning = meaning.strip(_QUOTATION_MARKS)
    parts = [part.split() for part in _MEANING_SEPARATOR_PATTERN.split(meaning)]
    labels = definition.labels
    if len(labels) == 1 and re.fullmatch(r"\d(/\d){2,}", labels[0]):
        labels = labels[0].split("/")
    if len(labels) == 1 or len(parts) != len(labels) or not all(parts):
        is_shared = len(labels) > 1
        return [
            (label, f"{meaning} {label}" if is_shared and label.isdigit() else meaning)
            for label in labels
        ]
    # In "first, second, third person", the last part has the noun of all three.
    shared_words = parts[-1][1:] if all(len(part) == 1 for part in parts[:-1]) else []
    completed_parts = [*(part + shared_words for part in parts[:-1]), parts[-1]]
    return list(zip(labels, map(" ".join, completed_parts), strict=True))
