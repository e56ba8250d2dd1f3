"""Export of an imported ELAN file with corrections on added tiers, and no other changes."""

from collections.abc import Sequence
from itertools import count

from lxml import etree

from app.corpus.models import Word
from app.errors import UserError
from app.formats.base import ReadOptions, SourceFile
from app.formats.elan.correction_tiers import CORRECTED_FORM_TIER, CORRECTION_TIER_PREFIX, WORD_TIER
from app.formats.elan.reader import read_unit_annotations
from app.formats.elan.tiers import ElanTier
from app.formats.elan.writer import (
    ANALYSIS_TIER_PARENTS,
    ASSOCIATION,
    SUBDIVISION,
    AnnotationWriter,
    build_constraint,
)
from app.formats.xml_parser import Element, parse_xml

_WORD_CHILD_TIERS = {CORRECTED_FORM_TIER: (WORD_TIER, ASSOCIATION), **ANALYSIS_TIER_PARENTS}
_ELEMENT_ORDER = ("TIER", "LINGUISTIC_TYPE", "LOCALE", "LANGUAGE", "CONSTRAINT")
"""The element order that the EAF schema requires."""


def add_correction_tiers(
    source: SourceFile, options: ReadOptions, units: Sequence[Sequence[tuple[Word, Word]]]
) -> bytes:
    """Return the content of `source` with correction tiers added.

    `units` has an (original, corrected) pair for each word of each unit of `source`.
    """
    if all(original == corrected for words in units for original, corrected in words):
        return source.content
    _, unit_annotations = read_unit_annotations(
        parse_xml(source, options.encoding).root, options, all_ids=True
    )
    if len(unit_annotations) != len(units):
        raise UserError(f"{source.name} is being read again. Try the download in a moment.")
    document = parse_xml(source, options.encoding, preserve_formatting=True).root
    generation = _find_unused_generation(document)
    annotation_writer = AnnotationWriter(f"{CORRECTION_TIER_PREFIX}{generation}-")
    added_tiers: dict[ElanTier, dict[str, Element]] = {}
    for (_, tier, annotation_index), words in zip(unit_annotations, units, strict=True):
        if any(original != corrected for original, corrected in words):
            if tier not in added_tiers:
                added_tiers[tier] = _create_correction_tiers(tier, generation)
            unit_id = tier.annotation_ids[annotation_index] or ""
            _write_corrections(annotation_writer, added_tiers[tier], unit_id, words)
    for tiers in added_tiers.values():
        for element in tiers.values():
            if len(element):
                _insert_element(document, element)
    _declare_linguistic_types(document)
    return etree.tostring(document.getroottree(), encoding="UTF-8", xml_declaration=True)


def _write_corrections(
    annotation_writer: AnnotationWriter,
    tiers: dict[str, Element],
    unit_id: str,
    words: Sequence[tuple[Word, Word]],
) -> None:
    word_ids = annotation_writer.add_child_annotations(
        tiers[WORD_TIER], unit_id, [original.form for original, _ in words]
    )
    for word_id, (original, corrected) in zip(word_ids, words, strict=True):
        if original != corrected:
            # If the analysis was removed, only the form tier can record that the word changed.
            if original.form != corrected.form or not corrected.gloss_line:
                annotation_writer.add_association(
                    tiers[CORRECTED_FORM_TIER], word_id, corrected.form
                )
            annotation_writer.add_word_analysis(tiers, word_id, corrected)


def _find_unused_generation(document: Element) -> int:
    """Return the first number not used by the correction tiers of an earlier export."""
    ids = (element.get("ANNOTATION_ID", "") for element in document.iter("REF_ANNOTATION"))
    used_prefixes = {annotation_id.rpartition("-")[0] for annotation_id in ids}
    return next(n for n in count(1) if f"{CORRECTION_TIER_PREFIX}{n}" not in used_prefixes)


def _create_correction_tiers(unit_tier: ElanTier, generation: int) -> dict[str, Element]:
    def build_tier_id(tier_type: str) -> str:
        suffix = generation if generation > 1 else ""
        return f"{CORRECTION_TIER_PREFIX}{tier_type}{suffix} ({unit_tier.id})"

    parents = {WORD_TIER: unit_tier.id} | {
        tier_type: build_tier_id(parent_type)
        for tier_type, (parent_type, _) in _WORD_CHILD_TIERS.items()
    }
    speaker = {"PARTICIPANT": unit_tier.speaker_name} if unit_tier.speaker_name else {}
    return {
        tier_type: etree.Element(
            "TIER",
            speaker,
            TIER_ID=build_tier_id(tier_type),
            LINGUISTIC_TYPE_REF=CORRECTION_TIER_PREFIX + tier_type,
            PARENT_REF=parent,
        )
        for tier_type, parent in parents.items()
    }


def _declare_linguistic_types(document: Element) -> None:
    constraints = {WORD_TIER: SUBDIVISION} | {
        tier_type: constraint for tier_type, (_, constraint) in _WORD_CHILD_TIERS.items()
    }
    for tier_type, constraint in constraints.items():
        type_id = CORRECTION_TIER_PREFIX + tier_type
        if document.find(f"LINGUISTIC_TYPE[@LINGUISTIC_TYPE_ID='{type_id}']") is None:
            attributes = {"LINGUISTIC_TYPE_ID": type_id, "TIME_ALIGNABLE": "false"}
            declaration = etree.Element("LINGUISTIC_TYPE", attributes, CONSTRAINTS=constraint)
            _insert_element(document, declaration)
        if document.find(f"CONSTRAINT[@STEREOTYPE='{constraint}']") is None:
            _insert_element(document, build_constraint(constraint))


def _insert_element(document: Element, element: Element) -> None:
    *_, last = document.iterchildren(*_ELEMENT_ORDER[: _ELEMENT_ORDER.index(element.tag) + 1])
    etree.indent(element, "    ", level=1)
    element.tail = last.tail
    document.insert(document.index(last) + 1, element)
