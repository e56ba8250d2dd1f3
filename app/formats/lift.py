"""Reader for LIFT lexicons, as FLEx and WeSay export them.

Each writing system of the lexical unit, and each language of the glosses, is a field.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from app.corpus.models import LexiconEntry, LexiconSense
from app.formats.base import FieldRole, ReadOptions, ReadResult, SourceFile
from app.formats.field_roles import SourceColumn, collect_columns, rank_columns, summarize_fields
from app.formats.lexicon import build_entry
from app.formats.xml_parser import Element, parse_xml
from app.text_format import format_count, format_truncated_list

_FORM_PREFIX = "lexical-unit-"
_GLOSS_PREFIX = "sense-"
_AFFIX_TYPE_PATTERN = re.compile(r"fix|clitic")
_STEM_TYPE_PATTERN = re.compile(r"(bound )?(stem|root)|")
"""Also matches a missing morph type."""
_NON_INFLECTIONAL_VARIANT_PATTERN = re.compile(r"(?i)spelling|dialect|free|unspecified")


def can_read_source(source: SourceFile) -> bool:
    return source.leading_bytes.startswith(b"<") and bool(
        re.search(rb"<lift[\s>/]", source.leading_bytes)
    )


def parse_source(source: SourceFile, options: ReadOptions) -> ReadResult:
    # The space between two `span` elements is significant.
    document = parse_xml(source, options.encoding, preserve_formatting=True)
    elements = [entry for entry in document.root.iter("entry") if not entry.get("dateDeleted")]
    form_columns = collect_columns(
        (_FORM_PREFIX + language, form)
        for entry in elements
        for language, form in _read_multitext(entry, "lexical-unit/form", "citation/form").items()
    )
    gloss_columns = collect_columns(
        (_GLOSS_PREFIX + language, gloss)
        for entry in elements
        for sense in entry.iter("sense", "subsense")
        for language, gloss in _read_multitext(sense, "gloss", "definition/form").items()
    )
    form_names = _rank_field_names(form_columns, FieldRole.LEMMA, options.roles)
    gloss_names = _rank_field_names(gloss_columns, FieldRole.GLOSS, options.roles)
    parser = _EntryParser(
        elements,
        [name.removeprefix(_FORM_PREFIX) for name in form_names],
        [name.removeprefix(_GLOSS_PREFIX) for name in gloss_names],
    )
    entries, skipped_lines = [], []
    for element in elements:
        if (entry := parser.parse_entry(element)).headword:
            entries.append(entry)
        else:
            skipped_lines.append(str(element.sourceline))
    warnings = document.warnings
    if skipped_lines:
        warnings += (
            f"{source.name}: left out {format_count(len(skipped_lines), 'entry', 'entries')} with "
            f"no lexeme form or citation form, on line {format_truncated_list(skipped_lines)}.",
        )
    roles = dict.fromkeys(form_names[:1], FieldRole.LEMMA)
    roles |= dict.fromkeys(gloss_names, FieldRole.GLOSS)
    fields = summarize_fields(form_columns + gloss_columns, roles)
    return ReadResult("LIFT lexicon", document.encoding, (), fields, warnings, tuple(entries))


class _EntryParser:
    """Parses entries in the given writing systems and gloss languages, best first."""

    def __init__(
        self, elements: Sequence[Element], form_languages: list[str], gloss_languages: list[str]
    ) -> None:
        self._form_ranks = {language: rank for rank, language in enumerate(form_languages)}
        self._gloss_ranks = {language: rank for rank, language in enumerate(gloss_languages)}
        # FLEx exports a suppletive stem as an entry of its own, which refers to an entry or sense.
        self._variants_by_target: dict[str, list[Element]] = defaultdict(list)
        for element in elements:
            for relation in element.iterchildren("relation"):
                variant_type, target = _get_trait(relation, "variant-type"), relation.get("ref")
                is_inflectional = not _NON_INFLECTIONAL_VARIANT_PATTERN.search(variant_type)
                if variant_type and target and is_inflectional:
                    self._variants_by_target[target].append(element)

    def parse_entry(self, element: Element) -> LexiconEntry:
        """Parse `element`. The headword is empty if it has no form."""
        form = self._get_form(element, "lexical-unit/form")
        citation = self._get_form(element, "citation/form")
        morph_type = _get_trait(element, "morph-type")
        senses = list(self._iter_senses(element, LexiconSense()))
        if _AFFIX_TYPE_PATTERN.search(morph_type):
            # The category of an affix is that of its host, so a verbal suffix has "Verb".
            senses = [sense._replace(category=morph_type) for sense in senses or [LexiconSense()]]
        is_stem = _STEM_TYPE_PATTERN.fullmatch(morph_type)
        stems = [form, *self._iter_allomorphs(element)] if is_stem else []
        return build_entry(form or citation, senses, stems, citation, element.get("order", ""))

    def _iter_allomorphs(self, element: Element) -> Iterator[str]:
        for variant in element.iterchildren("variant"):
            if _STEM_TYPE_PATTERN.fullmatch(_get_trait(variant, "morph-type")):
                yield self._get_form(variant, "form")
        for target in element.iter("entry", "sense", "subsense"):
            for variant in self._variants_by_target.get(target.get("id", ""), ()):
                yield self._get_form(variant, "lexical-unit/form")

    def _iter_senses(self, parent: Element, inherited: LexiconSense) -> Iterator[LexiconSense]:
        """Yield the senses under `parent`. One with no grammatical info has that of `inherited`."""
        for element in parent.iterchildren("sense", "subsense"):
            glosses = _read_multitext(element, "gloss", "definition/form")
            sense = inherited._replace(glosses=_sort_by_language(glosses, self._gloss_ranks))
            if (info := element.find("grammatical-info")) is not None:
                inflection_class = _get_trait(info, "-infl-class")
                sense = LexiconSense(sense.glosses, info.get("value", ""), inflection_class)
            yield sense
            yield from self._iter_senses(element, sense)

    def _get_form(self, element: Element, path: str) -> str:
        return next(iter(_sort_by_language(_read_multitext(element, path), self._form_ranks)), "")


def _read_multitext(element: Element, *paths: str) -> dict[str, str]:
    """Return the text at `paths` by language. A later path only supplies missing languages."""
    texts_by_language: dict[str, str] = {}
    for path in paths:
        texts: dict[str, list[str]] = defaultdict(list)
        for form in element.iterfind(path):
            language, text_element = form.get("lang", ""), form.find("text")
            # The value in an audio writing system is the name of a recording.
            if text_element is not None and not language.endswith("-audio"):
                texts[language] += filter(
                    None, ["".join(map(str, text_element.itertext())).strip()]
                )
        joined = {language: "; ".join(values) for language, values in texts.items() if values}
        texts_by_language = joined | texts_by_language
    return texts_by_language


def _sort_by_language(texts: Mapping[str, str], ranks: Mapping[str, int]) -> tuple[str, ...]:
    """Return the values of `texts` whose language is in `ranks`, lowest rank first."""
    languages = sorted((language for language in texts if language in ranks), key=ranks.__getitem__)
    return tuple(texts[language] for language in languages)


def _get_trait(element: Element, name_suffix: str) -> str:
    values = (
        trait.get("value", "")
        for trait in element.iterchildren("trait")
        if trait.get("name", "").endswith(name_suffix)
    )
    return next(values, "")


def _rank_field_names(
    columns: list[SourceColumn], role: FieldRole, overrides: Mapping[str, FieldRole]
) -> list[str]:
    """Return the names of the `columns` that can have `role`, those in `overrides` first."""
    names = [column.name for column in rank_columns(columns)]
    return sorted(
        (name for name in names if overrides.get(name, role) is role),
        key=lambda name: name not in overrides,
    )
