"""Writer for .flextext, as FLEx imports it: every item has a language, and morphs are approved."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple
from uuid import UUID, uuid5

from lxml import etree

from app.corpus.models import BOUNDARY_SYMBOLS, Morph, Text, Word
from app.formats.xml_parser import Element, replace_invalid_characters

APPROVED_STATUS = "humanApproved"
"""FLEx reads a word's morphs only under this `analysisStatus`."""
VERNACULAR_ITEM_TYPES = ("txt", "punct", "cf", "hn")
ELICITED_COMMENT = "Elicited, not natural speech."
_MORPH_TYPE_PATTERNS = {
    "infix": re.compile("<.+>"),
    "enclitic": re.compile("=.*[^=-]"),
    "proclitic": re.compile("[^=-].*="),
    "suffix": re.compile("-.*[^=-]"),
    "prefix": re.compile("[^=-].*-"),
}


class WritingSystems(NamedTuple):
    vernacular: str = "qaa"
    """The default is ISO 639's code for a language that is not listed."""
    analysis: str = "en"


def add_items(parent: Element, systems: WritingSystems, **values_by_type: str) -> None:
    """Append an item for each value that is not empty. A `txt` item is always appended."""
    for item_type, value in values_by_type.items():
        if value or item_type == "txt":
            is_vernacular = item_type in VERNACULAR_ITEM_TYPES
            language = systems.vernacular if is_vernacular else systems.analysis
            item = etree.SubElement(parent, "item", type=item_type, lang=language)
            item.text = replace_invalid_characters(value)


def build_morph_element(morph: Morph, systems: WritingSystems) -> Element:
    element, form = etree.Element("morph"), morph.form
    for morph_type, pattern in _MORPH_TYPE_PATTERNS.items():
        if pattern.fullmatch(morph.form):
            element.set("type", morph_type)
            form = f"-{form[1:-1].strip(BOUNDARY_SYMBOLS)}-" if morph_type == "infix" else form
    add_items(element, systems, txt=form, cf=morph.lemma, gls=morph.gloss, msa=morph.category)
    return element


def build_word_element(word: Word, morphs: Sequence[Element], systems: WritingSystems) -> Element:
    """Return the element of `word`, with the elements `morphs` as its approved analysis."""
    element = etree.Element("word")
    add_items(element, systems, txt=word.form)
    if morphs:
        etree.SubElement(element, "morphemes", analysisStatus=APPROVED_STATUS).extend(morphs)
    # FLEx keeps a morph's gloss only if its lexicon has that sense, but always keeps the word's.
    gloss = word.gloss or word._replace(features="").gloss_line
    add_items(
        element, systems, gls=gloss, pos=word.category, lemma=word.lemma, features=word.features
    )
    return element


def build_text_element(
    text: Text, guid: UUID, systems: WritingSystems, recording_name: str = ""
) -> Element:
    """Return a new `interlinear-text`, whose parts have GUIDs that are derived from `guid`."""
    element = etree.Element("interlinear-text", guid=str(guid))
    add_items(element, systems, title=text.title)
    paragraphs = etree.SubElement(element, "paragraphs")
    media_guid = str(uuid5(guid, "recording"))
    for number, unit in enumerate(text.units, 1):
        paragraph = etree.SubElement(paragraphs, "paragraph", guid=str(uuid5(guid, f"p{number}")))
        attributes = {
            "guid": uuid5(guid, str(number)),
            "begin-time-offset": unit.start_ms,
            "end-time-offset": unit.end_ms,
            "speaker": replace_invalid_characters(unit.speaker) or None,
            "media-file": media_guid if recording_name else None,
        }
        phrase = etree.SubElement(
            etree.SubElement(paragraph, "phrases"),
            "phrase",
            {name: str(value) for name, value in attributes.items() if value is not None},
        )
        add_items(phrase, systems, txt=unit.transcription, segnum=unit.label)
        etree.SubElement(phrase, "words").extend(
            build_word_element(
                word, [build_morph_element(morph, systems) for morph in word.morphs], systems
            )
            for word in unit.words
        )
        add_items(phrase, systems, gls=unit.translation)
    if recording_name:
        media_files = etree.SubElement(element, "media-files")
        location = replace_invalid_characters(recording_name)
        etree.SubElement(media_files, "media", guid=media_guid, location=location)
    return element


def mark_as_elicited(text: Element, systems: WritingSystems) -> None:
    """Append `ELICITED_COMMENT` to the comment of `text`, unless it is already there."""
    if text.find("item[@type='comment']") is None:
        text.insert(0, etree.Element("item", type="comment", lang=systems.analysis))
    comment = text.findall("item[@type='comment']")[0]
    content = "".join(map(str, comment.itertext()))
    if ELICITED_COMMENT not in content:
        del comment[:]
        comment.text = f"{content} {ELICITED_COMMENT}".strip()


def write_flextext(texts: Iterable[Element]) -> bytes:
    """Return a document of `texts`, to each of which its missing languages are added."""
    document = etree.Element("document", version="2")
    for text in texts:
        _declare_languages(text)
        document.append(text)
    etree.cleanup_namespaces(document)
    return etree.tostring(document, encoding="UTF-8", xml_declaration=True, pretty_print=True)


def _declare_languages(text: Element) -> None:
    languages = text.find("languages")
    if languages is None:
        languages = etree.Element("languages")
        text.insert(text.index(text.findall("paragraphs")[-1]) + 1, languages)
    declarations = {language.get("lang"): language for language in languages}
    has_vernacular = any(language.get("vernacular") == "true" for language in languages)
    usages = {(item.get("lang", ""), item.get("type") == "txt"): None for item in text.iter("item")}
    for code, is_vernacular in usages:
        if code not in declarations:
            declarations[code] = etree.SubElement(languages, "language", lang=code)
        if is_vernacular and not has_vernacular:
            declarations[code].set("vernacular", "true")
