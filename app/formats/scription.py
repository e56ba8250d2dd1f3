r"""Reader for scription, in which the first utterance's codes (`\m`, `\gl`) apply to the rest.

The specification is at https://github.com/digitallinguistics/scription.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from app.corpus.models import Text
from app.formats.base import FieldRole, ReadOptions, ReadResult, SourceFile, parse_seconds
from app.formats.encoding import decode_source
from app.formats.field_roles import collect_columns, infer_role_from_name, summarize_fields
from app.formats.interlinear.example_blocks import DocumentLine, split_front_matter
from app.formats.interlinear.examples import Example, ExampleConverter, ExampleRow

_CODE_PATTERN = re.compile(r"\s*(\\[A-Za-z][\w-]*)(?:\s|$)(.*)")
_SCRIPTION_CODE_PATTERN = re.compile(rb"[\r\n]\\(trs|txn|tln|wlt)[\s-]")
_TOOLBOX_MARKER_PATTERN = re.compile(rb"[\r\n]\\(_sh|ref|id|lx)\s")
_WORD_PATTERN = re.compile(r"\[[^\[\]]*\]\S*|\S+")
# Of several codes with one role, an utterance uses the first that it has.
_ROLES_BY_CODE = {
    "\\txn": FieldRole.TRANSCRIPTION,
    "\\w": FieldRole.TRANSCRIPTION,
    "\\trs": FieldRole.TRANSCRIPTION,
    "\\m": FieldRole.MORPH,
    "\\gl": FieldRole.GLOSS,
    "\\tln": FieldRole.TRANSLATION,
    "\\sp": FieldRole.SPEAKER,
} | dict.fromkeys(("\\phon", "\\wlt", "\\lit", "\\n", "\\s", "\\t"), FieldRole.IGNORED)
_DEFAULT_SCHEMAS = {
    1: ("\\txn",),
    2: ("\\txn", "\\tln"),
    3: ("\\m", "\\gl", "\\tln"),
    4: ("\\txn", "\\m", "\\gl", "\\tln"),
}


class _Utterance(NamedTuple):
    location: str
    label: str
    values_by_code: dict[str, str]


def can_read_source(source: SourceFile) -> bool:
    sample = b"\n" + source.leading_bytes
    if _TOOLBOX_MARKER_PATTERN.search(sample):
        return False
    if _SCRIPTION_CODE_PATTERN.search(sample):
        return True
    _, lines = split_front_matter("\n".join(sample.decode("latin-1").splitlines()))
    code_flags = [
        [bool(_CODE_PATTERN.match(line.text)) for line in block]
        for _, block in _split_blocks(lines)
    ]
    return (
        len(code_flags) > 1
        and len(code_flags[0]) > 1
        and all(code_flags[0])
        and 2 * code_flags.count([False] * len(code_flags[0])) >= len(code_flags)
    )


def parse_source(source: SourceFile, options: ReadOptions) -> ReadResult:
    text, encoding, warnings = decode_source(source, options.encoding)
    title, lines = split_front_matter(text)
    skipped_locations: list[str] = []
    utterances = list(_parse_utterances(lines, skipped_locations))
    columns = collect_columns(
        pair for utterance in utterances for pair in utterance.values_by_code.items()
    )
    codes = sorted((column.name for column in columns), key=_rank_code)
    roles = {code: options.roles.get(code) or _infer_role(code) for code in codes}
    ranks = {code: (code not in options.roles, i) for i, code in enumerate(codes)}
    examples = [_build_example(utterance, roles, ranks) for utterance in utterances]
    converter = ExampleConverter(source.name, examples)
    texts = (Text(title, converter.build_units(examples)),)
    warnings += converter.format_warnings(skipped_locations)
    return ReadResult("Scription", encoding, texts, summarize_fields(columns, roles), warnings)


def _split_blocks(lines: Sequence[DocumentLine]) -> list[tuple[str, list[DocumentLine]]]:
    """Return the label and the lines of each utterance."""
    blocks: list[tuple[str, list[DocumentLine]]] = [("", [])]
    for line in lines:
        if comment := re.match(r"#(?![^\W\d_])(.*)", line.text):
            blocks.append((comment[1].strip(), []))
        elif line.text.strip():
            blocks[-1][1].append(line)
        elif blocks[-1][1]:
            blocks.append(("", []))
    return [block for block in blocks if block[1]]


def _parse_utterances(
    lines: Sequence[DocumentLine], skipped_locations: list[str]
) -> Iterator[_Utterance]:
    """Yield the utterances, and append the lines that have no code to `skipped_locations`."""
    schema: Sequence[str] = ()
    for label, block in _split_blocks(lines):
        matches = [match for line in block if (match := _CODE_PATTERN.match(line.text))]
        unmarked_lines = [line for line in block if not _CODE_PATTERN.match(line.text)]
        pairs = [(match[1], match[2]) for match in matches]
        codes = [code for code, _ in pairs if code != "\\n"]
        schema = schema or codes
        if not codes and (schema or len(unmarked_lines) > 1):
            has_schema = 0 < len(schema) <= len(unmarked_lines)
            implied_codes = schema if has_schema else _DEFAULT_SCHEMAS.get(len(unmarked_lines), ())
            pairs += zip(implied_codes, [line.text for line in unmarked_lines], strict=False)
            unmarked_lines = unmarked_lines[len(implied_codes) :]
        skipped_locations += [line.location for line in unmarked_lines]
        values_by_code: dict[str, str] = {}
        for code, value in pairs:
            values_by_code[code] = f"{values_by_code.get(code, '')} {value}".strip()
        if any(values_by_code.values()):
            yield _Utterance(block[0].location, label, values_by_code)


def _infer_role(code: str) -> FieldRole:
    base_code = code.partition("-")[0].lower()
    return _ROLES_BY_CODE.get(base_code) or infer_role_from_name(base_code) or FieldRole.IGNORED


def _rank_code(code: str) -> tuple[int, bool]:
    base_code, _, language = code.partition("-")
    known_codes = [*_ROLES_BY_CODE, base_code]
    return known_codes.index(base_code), language not in ("", "en")


def _build_example(
    utterance: _Utterance, roles: Mapping[str, FieldRole], ranks: Mapping[str, tuple[bool, int]]
) -> Example:
    values = utterance.values_by_code
    codes = sorted(filter(values.get, values), key=ranks.__getitem__, reverse=True)
    lines = dict.fromkeys(FieldRole, "") | {roles[code]: values[code] for code in codes}
    transcription, translation = lines[FieldRole.TRANSCRIPTION], lines[FieldRole.TRANSLATION]
    morphs, glosses = _group_words(lines[FieldRole.MORPH], lines[FieldRole.GLOSS])
    if glosses and not morphs:
        transcription, morphs = "", transcription
    row = ExampleRow(transcription, morphs, glosses, lines[FieldRole.CATEGORY])
    # An utterance that is its own translation was spoken in the language of the translations.
    rows = [] if not morphs and transcription == translation else [row]
    start, _, end = values.get("\\t", "").partition("-")
    return Example(
        utterance.location,
        rows,
        translation,
        utterance.label,
        lines[FieldRole.SPEAKER],
        time_span=(parse_seconds(start), parse_seconds(end)),
    )


def _group_words(morph_line: str, gloss_line: str) -> tuple[str, str]:
    """Return the lines with a tab between words, of which `[John Smith]` is one."""
    morphs, glosses = map(_WORD_PATTERN.findall, (morph_line, gloss_line))
    if len(morphs) != len(glosses):
        return morph_line, gloss_line
    return "\t".join(morphs), "\t".join(glosses)
