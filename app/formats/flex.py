"""Reader for FLEx interlinear exports: .flextext, and the older XML with `word` in `phrases`.

Each combination of an item's level, type and language is a field. An analysis marked
`analysisStatus="guess…"` is unapproved, and is not read.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping

from app.corpus.models import BOUNDARY_SYMBOLS, Morph, Text, Unit, Word
from app.formats.base import FieldRole, ReadOptions, ReadResult, SourceFile, parse_milliseconds
from app.formats.field_roles import SourceColumn, collect_columns, rank_columns, summarize_fields
from app.formats.interlinear.alignment import build_unit
from app.formats.interlinear.tokenization import normalize_words
from app.formats.xml_parser import Element, parse_xml

_DEFAULT_ROLES = {
    "phrase-segnum": FieldRole.LABEL,
    "phrase-txt": FieldRole.TRANSCRIPTION,
    "phrase-gls": FieldRole.TRANSLATION,
    "word-txt": FieldRole.WORD,
    "word-gls": FieldRole.GLOSS,
    "word-pos": FieldRole.CATEGORY,
    # Only Paraquest's export has these two, which FLEx ignores.
    "word-lemma": FieldRole.LEMMA,
    "word-features": FieldRole.FEATURES,
    "morph-txt": FieldRole.MORPH,
    "morph-cf": FieldRole.LEMMA,
    "morph-gls": FieldRole.GLOSS,
    "morph-msa": FieldRole.CATEGORY,
}
# These have no role of their own: they are read as punctuation or as part of another field.
_IMPLICIT_FIELDS = ("word-punct", "morph-hn", "morph-glsAppend", "morph-glsPrepend")
_BOUNDARY_TEMPLATES = {
    "prefix": "{}-",
    "suffix": "-{}",
    "infix": "<{}>",
    "proclitic": "{}=",
    "enclitic": "={}",
}
_PHRASE_XPATH = "paragraphs/paragraph/phrases/*"

RankedFields = Mapping[str, tuple[int, FieldRole]]
"""The (rank, role) of each field, by name. Of fields with one role, the lowest rank wins."""


def can_read_source(source: SourceFile) -> bool:
    return source.leading_bytes.startswith(b"<") and b"<interlinear-text" in source.leading_bytes


def parse_source(source: SourceFile, options: ReadOptions) -> ReadResult:
    document = parse_xml(source, options.encoding)
    text_elements = list(document.root.iter("interlinear-text"))
    columns = _read_columns(
        [phrase for text in text_elements for phrase in text.iterfind(_PHRASE_XPATH)]
    )
    roles = {
        column.name: _DEFAULT_ROLES.get(column.alternate_name, FieldRole.IGNORED)
        for column in columns
    }
    roles |= {name: role for name, role in options.roles.items() if name in roles}
    fields = _rank_fields(columns, roles, options.roles)
    texts = tuple(
        Text(
            _get_title(text),
            tuple(_parse_unit(phrase, fields) for phrase in text.iterfind(_PHRASE_XPATH)),
        )
        for text in text_elements
    )
    warnings = document.warnings
    word_elements = document.root.iterfind(".//words/*")
    if unapproved_count := sum(map(_contains_unapproved, word_elements)):
        warnings += (
            f"{source.name}: FLEx's unapproved guesses were left out of {unapproved_count:,} "
            "words. To have them counted, approve them in FLEx and export again.",
        )
    return ReadResult("FLEx", document.encoding, texts, summarize_fields(columns, roles), warnings)


def _rank_fields(
    columns: list[SourceColumn], roles: Mapping[str, FieldRole], overrides: Mapping[str, FieldRole]
) -> RankedFields:
    """Rank `columns`, with those in `overrides` first.

    Every language is ranked, so that a gloss missing in one falls back to the next, as in FLEx.
    """
    columns_by_type = defaultdict(list)
    for column in columns:
        columns_by_type[column.alternate_name].append(column)
    names = [column.name for group in columns_by_type.values() for column in rank_columns(group)]
    names.sort(key=lambda name: name not in overrides)
    return {name: (rank, roles[name]) for rank, name in enumerate(names)}


def _is_unapproved(element: Element) -> bool:
    return element.get("analysisStatus", "").startswith("guess")


def _contains_unapproved(element: Element) -> bool:
    return any(map(_is_unapproved, element.iter()))


def _iter_approved_items(element: Element, level: str) -> Iterator[tuple[str, str]]:
    """Yield (field name, text) for each approved item. A field name is like `morph-gls-en`."""
    for item in element.iterchildren("item"):
        text = "".join(map(str, item.itertext())) if len(item) else item.text
        if text and not _is_unapproved(item):
            yield f"{level}-{item.get('type')}-{item.get('lang', '')}".rstrip("-"), text.strip()


def _read_columns(phrases: list[Element]) -> list[SourceColumn]:
    """Return a column per field. Its `alternate_name` omits the language: `morph-gls`."""
    columns = collect_columns(
        item
        for phrase in phrases
        for element in phrase.iter("phrase", "word", "morph")
        for item in _iter_approved_items(element, "phrase" if element is phrase else element.tag)
    )
    typed_columns = (
        column._replace(alternate_name="-".join(column.name.split("-")[:2])) for column in columns
    )
    return [column for column in typed_columns if column.alternate_name not in _IMPLICIT_FIELDS]


def _map_items_by_role(element: Element, level: str, fields: RankedFields) -> dict[FieldRole, str]:
    items = [
        (*fields[name], text)
        for name, text in _iter_approved_items(element, level)
        if name in fields
    ]
    return {role: text for _, role, text in sorted(items, key=lambda item: item[0])[::-1]}


def _get_title(text: Element) -> str:
    titles = [
        title for name, title in _iter_approved_items(text, "text") if name.startswith("text-title")
    ]
    return next(iter(titles), "")


def _parse_unit(phrase: Element, fields: RankedFields) -> Unit:
    word_elements = phrase.findall("words/word")
    raw_words = [_parse_word(element, fields) for element in word_elements]
    lines = _map_items_by_role(phrase, "phrase", fields)
    lines.setdefault(FieldRole.SPEAKER, phrase.get("speaker", ""))
    lines.setdefault(FieldRole.TRANSCRIPTION, _reconstruct_transcription(word_elements, raw_words))
    start, end = (
        parse_milliseconds(phrase.get(f"{edge}-time-offset")) for edge in ("begin", "end")
    )
    return build_unit(lines, normalize_words(raw_words) if word_elements else None, (start, end))


def _reconstruct_transcription(word_elements: list[Element], raw_words: list[Word]) -> str:
    tokens = [
        raw_word.form or element.findtext("item") or ""
        for element, raw_word in zip(word_elements, raw_words, strict=True)
    ]
    return re.sub(r" (?=[.,;:!?)”»]+( |$))", "", " ".join(tokens))


def _parse_word(element: Element, fields: RankedFields) -> Word:
    items = _map_items_by_role(element, "word", fields)
    analysis = element.find("morphemes")
    if analysis is not None and _contains_unapproved(analysis):
        return Word(items.get(FieldRole.WORD, ""))
    morphs = tuple(_parse_morph(morph, fields) for morph in element.iterfind("morphemes/morph"))
    gloss, category = items.get(FieldRole.GLOSS, ""), items.get(FieldRole.CATEGORY, "")
    lemma, features = items.get(FieldRole.LEMMA, ""), items.get(FieldRole.FEATURES, "")
    return Word(items.get(FieldRole.WORD, ""), morphs, gloss, category, lemma, features)


def _parse_morph(element: Element, fields: RankedFields) -> Morph:
    items = _map_items_by_role(element, "morph", fields)
    items_by_type = {item.get("type"): item.text or "" for item in reversed(element)}
    form = (items.get(FieldRole.MORPH) or items.get(FieldRole.LEMMA, "")).lstrip("*")
    if (morph_type := element.get("type")) in _BOUNDARY_TEMPLATES and form.strip(BOUNDARY_SYMBOLS):
        form = _BOUNDARY_TEMPLATES[morph_type].format(form.strip(BOUNDARY_SYMBOLS))
    gloss, lemma = items.get(FieldRole.GLOSS, ""), items.get(FieldRole.LEMMA, "").lstrip("*")
    if gloss:
        gloss = items_by_type.get("glsPrepend", "") + gloss + items_by_type.get("glsAppend", "")
    if lemma:
        lemma += items_by_type.get("hn", "")  # The homograph number.
    category = items.get(FieldRole.CATEGORY, "").replace("<Not Sure>", "")
    return Morph(form, gloss, category, lemma)
