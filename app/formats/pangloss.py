"""Reader for the XML of the Pangloss Collection: a `TEXT` of sentences, or a `WORDLIST`.

A sentence (`S`) has words (`W`), which have morphs (`M`). Each has a `FORM` for each kind of
transcription, and a `TRANSL` for each language. Each combination is a field, like `M-TRANSL-en`.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping

from app.corpus.models import Morph, Text, Unit, Word
from app.formats.base import FieldRole, ReadOptions, ReadResult, SourceFile, parse_seconds
from app.formats.field_roles import SourceColumn, collect_columns, rank_columns, summarize_fields
from app.formats.interlinear.alignment import (
    add_unanalyzed_words,
    build_unit,
    build_words_from_morphs,
)
from app.formats.interlinear.tokenization import normalize_words
from app.formats.xml_parser import Element, parse_xml

_ROOT_PATTERN = re.compile(rb"(?s)(?:<[?!](?:--.*?--|[^>]*)>\s*)*+<(TEXT|WORDLIST)[\s>]")
_LANGUAGE_ATTRIBUTE = "{http://www.w3.org/XML/1998/namespace}lang"
_DEFAULT_ROLES = {
    "TEXT-FORM": FieldRole.TRANSCRIPTION,
    "TEXT-TRANSL": FieldRole.TRANSLATION,
    "S-FORM": FieldRole.TRANSCRIPTION,
    "S-TRANSL": FieldRole.TRANSLATION,
    "W-FORM": FieldRole.WORD,
    "W-TRANSL": FieldRole.GLOSS,
    "W-class": FieldRole.CATEGORY,
    "M-FORM": FieldRole.MORPH,
    "M-TRANSL": FieldRole.GLOSS,
    "M-class": FieldRole.CATEGORY,
}
_MORPH_ROLES = (FieldRole.MORPH, FieldRole.GLOSS, FieldRole.CATEGORY, FieldRole.LEMMA)
_WORD_ROLES = (FieldRole.GLOSS, FieldRole.CATEGORY, FieldRole.LEMMA)

FieldRanking = Mapping[str, tuple[int, FieldRole]]
"""The (rank, role) of each field, by name. An element's field of lowest rank fills each role."""


def can_read_source(source: SourceFile) -> bool:
    return bool(_ROOT_PATTERN.match(source.leading_bytes))


def parse_source(source: SourceFile, options: ReadOptions) -> ReadResult:
    root, encoding, warnings = parse_xml(source, options.encoding)
    # A text that is not yet divided into sentences has its transcription on the root.
    unit_elements = root.findall("{*}S") or root.findall("{*}W") or [root]
    columns = collect_columns(
        field
        for unit_element in unit_elements
        for element in unit_element.iter("{*}TEXT", "{*}S", "{*}W", "{*}M")
        for field in _read_fields(element).items()
    )
    ranking = _rank_fields(columns, options.roles)
    roles = {name: role for name, (_, role) in ranking.items()}
    units = [unit for element in unit_elements for unit in _iter_units(element, ranking)]
    text = Text(_get_title(root), tuple(unit for unit in units if unit.transcription))
    return ReadResult("Pangloss", encoding, (text,), summarize_fields(columns, roles), warnings)


def _get_title(root: Element) -> str:
    titles = root.findall("{*}HEADER/{*}TITLE")
    titles.sort(key=lambda title: title.get(_LANGUAGE_ATTRIBUTE) != "en")
    return _get_text(titles[0]) if titles else ""


def _get_text(element: Element) -> str:
    """Return the text of `element`, including that of inline markup such as `FOREIGN`."""
    return "".join(map(str, element.itertext())).strip()


def _get_local_name(element: Element) -> str:
    return str(element.tag).rpartition("}")[2]


def _read_fields(element: Element) -> dict[str, str]:
    level = _get_local_name(element)
    fields = {f"{level}-class": element.get("class", "")}
    for child in element.iterchildren("{*}FORM", "{*}TRANSL"):
        parts = level, _get_local_name(child), child.get("kindOf"), child.get(_LANGUAGE_ATTRIBUTE)
        name = "-".join(filter(None, parts))
        fields[name] = fields.get(name) or _get_text(child)
    return {name: value for name, value in fields.items() if value}


def _rank_fields(columns: list[SourceColumn], overrides: Mapping[str, FieldRole]) -> FieldRanking:
    """Rank `columns`, with those in `overrides` first, and then the fullest of each type."""
    columns_by_type = defaultdict(list)
    for column in columns:
        columns_by_type["-".join(column.name.split("-")[:2])].append(column)
    return {
        column.name: (
            -1 if column.name in overrides else rank,
            overrides.get(column.name) or _DEFAULT_ROLES.get(field_type, FieldRole.IGNORED),
        )
        for field_type, group in columns_by_type.items()
        for rank, column in enumerate(rank_columns(group))
    }


def _map_fields_by_role(element: Element, ranking: FieldRanking) -> dict[FieldRole, str]:
    fields = [(*ranking[name], value) for name, value in _read_fields(element).items()]
    return {role: value for _, role, value in sorted(fields, reverse=True)}


def _iter_units(element: Element, ranking: FieldRanking) -> Iterator[Unit]:
    """Yield the unit of a sentence or a word list's entry, or each line of an undivided text."""
    lines = _map_fields_by_role(element, ranking)
    level = _get_local_name(element)
    if level == "TEXT":
        transcriptions = lines.get(FieldRole.TRANSCRIPTION, "").splitlines()
        for transcription in transcriptions:
            shared_lines = lines if len(transcriptions) == 1 else {}
            yield build_unit(shared_lines | {FieldRole.TRANSCRIPTION: transcription})
        return
    lines |= {FieldRole.LABEL: element.get("id", ""), FieldRole.SPEAKER: element.get("who", "")}
    words: tuple[Word, ...] | None = None
    if level == "W":
        lines[FieldRole.TRANSLATION] = lines.get(FieldRole.GLOSS, "")
        words = normalize_words([_parse_word(element, ranking)])
    elif word_elements := element.findall("{*}W"):
        words = normalize_words([_parse_word(child, ranking) for child in word_elements])
        words = add_unanalyzed_words(words, lines.get(FieldRole.TRANSCRIPTION, ""))
    elif morphs := _parse_morphs(element, ranking):
        words = build_words_from_morphs(morphs, lines.get(FieldRole.TRANSCRIPTION, ""))
    audio = element.find("{*}AUDIO")
    start, end = (
        None if audio is None else parse_seconds(audio.get(edge)) for edge in ("start", "end")
    )
    yield build_unit(lines, words or None, (start, end))


def _parse_word(element: Element, ranking: FieldRanking) -> Word:
    fields = _map_fields_by_role(element, ranking)
    gloss, category, lemma = (fields.get(role, "") for role in _WORD_ROLES)
    morphs = _parse_morphs(element, ranking)
    return Word(fields.get(FieldRole.WORD, ""), morphs, gloss, category, lemma)


def _parse_morphs(element: Element, ranking: FieldRanking) -> tuple[Morph, ...]:
    morph_fields = (_map_fields_by_role(child, ranking) for child in element.iterchildren("{*}M"))
    return tuple(Morph(*(fields.get(role, "") for role in _MORPH_ROLES)) for fields in morph_fields)
