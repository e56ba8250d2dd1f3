"""Writes corrections into the texts of a FLEx export, whose GUIDs let FLEx merge them back."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from copy import deepcopy
from unicodedata import normalize

from app.corpus.models import Morph, Text, Unit, Word
from app.errors import UserError
from app.formats import flex
from app.formats.base import ReadOptions, SourceFile
from app.formats.flex_writer import (
    APPROVED_STATUS,
    VERNACULAR_ITEM_TYPES,
    WritingSystems,
    build_morph_element,
    build_word_element,
)
from app.formats.xml_parser import Element, parse_xml, replace_invalid_characters

_PHRASE_XPATH = "paragraphs/paragraph/phrases/*"


class FlexSource:
    """The texts of one FLEx export. Each can be extracted once, in the current flextext format."""

    def __init__(self, source: SourceFile, options: ReadOptions) -> None:
        self._name = source.name
        elements = parse_xml(source, options.encoding).root.iter("interlinear-text")
        self._texts = list(zip(flex.parse_source(source, options).texts, elements, strict=True))
        self._morph_elements: dict[Morph, Element] = {}
        self._entry_elements: dict[str, Element] = {}
        language_counts = Counter[str](), Counter[str]()
        for text, element in self._texts:
            for unit, phrase in zip(text.units, element.iterfind(_PHRASE_XPATH), strict=True):
                for word, word_elements in zip(unit.words, _align_words(unit, phrase), strict=True):
                    self._index_word(word, word_elements, *language_counts)
        self.writing_systems = WritingSystems(
            *(
                max(counts, key=counts.__getitem__, default="") or default
                for counts, default in zip(language_counts, WritingSystems(), strict=True)
            )
        )
        """Those of the forms and glosses that were read, of the several that a source may have."""

    def extract_text(self, original: Text, corrected_units: Sequence[Unit]) -> Element:
        """Return the element that `original` was read from, with the words of `corrected_units`."""
        element, phrases = self._pop_text(original)
        for phrase, unit, corrected in zip(phrases, original.units, corrected_units, strict=True):
            if unit.words != corrected.words:
                self._correct_phrase(phrase, unit, corrected)
        self._upgrade_format(element)
        return element

    def _index_word(
        self,
        word: Word,
        elements: Sequence[Element],
        form_languages: Counter[str],
        gloss_languages: Counter[str],
    ) -> None:
        morph_elements = []
        for element in elements:
            form_languages.update(_iter_languages(element, "txt", word.form))
            gloss_languages.update(_iter_languages(element, "gls", word.gloss))
            morph_elements += element.findall("morphemes/morph")
        if len(morph_elements) == len(word.morphs):
            for morph, element in zip(word.morphs, morph_elements, strict=True):
                gloss_languages.update(_iter_languages(element, "gls", morph.gloss))
                self._morph_elements.setdefault(morph, element)
                if morph.lemma:
                    self._entry_elements.setdefault(morph.lemma, element)

    def _pop_text(self, original: Text) -> tuple[Element, list[Element]]:
        """Return the text element of `original`, and the phrase of each of its units."""
        # A duplicate title has been given a number, and units that attest nothing are not stored.
        candidates = sorted(self._texts, key=lambda item: item[0].title != original.title)
        for text, element in candidates:
            remaining = zip(text.units, element.iterfind(_PHRASE_XPATH), strict=True)
            phrases = [
                phrase
                for unit in original.units
                if (phrase := _advance_to_phrase(remaining, unit)) is not None
            ]
            if len(phrases) == len(original.units):
                self._texts = [item for item in self._texts if item[1] is not element]
                return element, phrases
        raise UserError(f"{self._name} is being read again. Try the download in a moment.")

    def _correct_phrase(self, phrase: Element, unit: Unit, corrected: Unit) -> None:
        alignment = _align_words(unit, phrase)
        for old_word, word, elements in zip(unit.words, corrected.words, alignment, strict=True):
            if old_word == word:
                continue
            if not elements:
                raise UserError(
                    f'{self._name} has no word "{old_word.form}" in the sentence '
                    f'"{unit.transcription}", so its correction cannot be exported for FLEx. '
                    "Analyse the sentence in FLEx and add the file again, or undo the correction."
                )
            # The new element has no GUID: given one, FLEx keeps the analysis that it identifies.
            morphs = list(map(self._build_morph, word.morphs))
            new_element = build_word_element(word, morphs, self.writing_systems)
            spellings = elements[0].findall("item[@type='txt']")
            if word.form == old_word.form and len(elements) == 1 and spellings:
                new_element[:1] = spellings
            elif word.form != old_word.form:
                self._respell_baseline(phrase, elements[0], old_word.form, word.form)
            elements[0].addprevious(new_element)
            for element in elements:
                phrase.findall("words")[0].remove(element)

    def _build_morph(self, morph: Morph) -> Element:
        """Return an element that links `morph` to its lexical entry, if the source has it."""
        if morph in self._morph_elements:
            return deepcopy(self._morph_elements[morph])
        if (entry := self._entry_elements.get(morph.lemma)) is None:
            return build_morph_element(morph, self.writing_systems)
        element = build_morph_element(morph._replace(lemma=""), self.writing_systems)
        element[1:1] = [deepcopy(item) for item in entry if item.get("type") in ("cf", "hn")]
        return element

    def _respell_baseline(self, phrase: Element, word: Element, old_form: str, form: str) -> None:
        """Replace the occurrence of `old_form` that is `word` in the phrase's transcription."""
        key = _to_match_key(old_form)
        occurrence = sum(
            key in _list_match_keys(other) for other in word.itersiblings(preceding=True)
        )
        pattern = re.compile(rf"(?<!\w){re.escape(old_form)}(?!\w)", re.IGNORECASE)
        for item in phrase.findall("item[@type='txt']"):
            baseline = _get_item_text(item)
            for match in list(pattern.finditer(baseline))[occurrence : occurrence + 1]:
                del item[:]
                item.text = replace_invalid_characters(
                    baseline[: match.start()] + form + baseline[match.end() :]
                )

    def _upgrade_format(self, text: Element) -> None:
        """Supply what FLEx's importer requires, and its older exports lack."""
        for phrase in text.findall(_PHRASE_XPATH):
            phrase.tag = "phrase"
            if phrase.find("words") is None:
                phrase.append(phrase.makeelement("words"))
        for morphemes in text.iter("morphemes"):
            if not any(item.get("analysisStatus") for item in morphemes.iter()):
                morphemes.set("analysisStatus", APPROVED_STATUS)
        vernacular, analysis = self.writing_systems
        for item in text.iter("item"):
            if not item.get("lang"):
                is_vernacular = item.get("type") in VERNACULAR_ITEM_TYPES
                item.set("lang", vernacular if is_vernacular else analysis)


def _advance_to_phrase(phrases: Iterator[tuple[Unit, Element]], unit: Unit) -> Element | None:
    matches = (phrase for other, phrase in phrases if other.transcription == unit.transcription)
    return next(matches, None)


def _align_words(unit: Unit, phrase: Element) -> list[list[Element]]:
    """Return the elements of each word of `unit`: several if it has clitics, none if not found."""
    elements = [element for element in phrase.iterfind("words/word") if _list_match_keys(element)]
    keys = list(map(_list_match_keys, elements))
    alignment, position = [], 0
    for word in unit.words:
        word_key = _to_match_key(word.form)
        starts = (
            index
            for index in range(position, len(elements))
            if any(
                word_key.startswith(key) if word.tokens > 1 else word_key == key
                for key in keys[index]
            )
        )
        start = next(starts, None)
        position = position if start is None else start + word.tokens
        alignment.append([] if start is None else elements[start:position])
    return alignment


def _list_match_keys(word: Element) -> list[str]:
    """Return a key for each spelling of `word`, which is its morphs if it has no other."""
    forms = [_get_item_text(item) for item in word.iterfind("item[@type='txt']")]
    morph_items = word.iterfind("morphemes/morph/item[@type='txt'][1]")
    return list(
        filter(None, map(_to_match_key, forms or ["".join(map(_get_item_text, morph_items))]))
    )


def _to_match_key(form: str) -> str:
    """Remove from `form` the case, punctuation and boundaries that the reader may have removed."""
    return "".join(filter(str.isalnum, form.casefold()))


def _get_item_text(item: Element) -> str:
    return normalize("NFC", "".join(map(str, item.itertext())) if len(item) else item.text or "")


def _iter_languages(element: Element, item_type: str, value: str) -> Iterator[str]:
    """Yield the language of each item of `element` that has `item_type` and `value`."""
    for item in element.iterchildren("item"):
        if value and item.get("type") == item_type and _get_item_text(item) == value:
            yield item.get("lang", "")
