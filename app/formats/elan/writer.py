"""ELAN file writer. Each speaker has the tiers tx > wd > mb > gl and pos, and tx > ft."""

from collections.abc import Mapping, Sequence
from itertools import count
from mimetypes import MimeTypes

from lxml import etree

from app.corpus.models import Text, Unit, Word
from app.formats.elan.time_spans import assign_time_spans
from app.formats.xml_parser import Element, replace_invalid_characters

SUBDIVISION, ASSOCIATION = "Symbolic_Subdivision", "Symbolic_Association"
MORPH_TIER_FIELDS = {"gl": "gloss", "pos": "category", "cf": "lemma"}
WORD_TIER_FIELDS = {
    "word-gl": "gloss",
    "word-pos": "category",
    "lexeme": "lemma",
    "features": "features",
}
"""The `Morph` or `Word` field of each tier, in field order, which `correction_tiers` relies on."""
ANALYSIS_TIER_PARENTS = {
    "mb": ("wd", SUBDIVISION),
    **dict.fromkeys(MORPH_TIER_FIELDS, ("mb", ASSOCIATION)),
    **dict.fromkeys(WORD_TIER_FIELDS, ("wd", ASSOCIATION)),
}
TIER_PARENTS = {"wd": ("tx", SUBDIVISION), **ANALYSIS_TIER_PARENTS, "ft": ("tx", ASSOCIATION)}
OPTIONAL_TIERS = ("cf", *WORD_TIER_FIELDS)
"""The tiers that are omitted if they are empty."""
_SCHEMA_LOCATION = "{http://www.w3.org/2001/XMLSchema-instance}noNamespaceSchemaLocation"
_MEDIA_TYPE_ALIASES = {"audio/vnd.wave": "audio/x-wav"}
"""ELAN shows a waveform only for its own name of the type."""


def build_constraint(stereotype: str) -> Element:
    return etree.Element("CONSTRAINT", STEREOTYPE=stereotype, DESCRIPTION="")


class AnnotationWriter:
    """Appends annotations to tiers. Their IDs are `prefix` and a sequence number."""

    def __init__(self, prefix: str) -> None:
        self._ids = (f"{prefix}{number}" for number in count(1))

    def add_child_annotations(
        self, tier: Element, parent_id: str, values: Sequence[str]
    ) -> list[str]:
        """Add a chain of annotations under `parent_id`, and return their IDs."""
        ids: list[str] = []
        for value in values:
            previous = {"PREVIOUS_ANNOTATION": ids[-1]} if ids else {}
            attributes = {"ANNOTATION_REF": parent_id, **previous}
            ids.append(self._add_annotation(tier, "REF_ANNOTATION", value, attributes))
        return ids

    def add_association(self, tier: Element, parent_id: str, value: str) -> None:
        """Add one annotation under `parent_id`, unless `value` is empty."""
        self.add_child_annotations(tier, parent_id, [value] if value else [])

    def add_word_analysis(self, tiers: Mapping[str, Element], word_id: str, word: Word) -> None:
        """Write the analysis of `word` under `word_id`, on the tiers in `ANALYSIS_TIER_PARENTS`."""
        morph_ids = self.add_child_annotations(
            tiers["mb"], word_id, [morph.form for morph in word.morphs]
        )
        for morph, morph_id in zip(word.morphs, morph_ids, strict=True):
            for name, field in MORPH_TIER_FIELDS.items():
                self.add_association(tiers[name], morph_id, getattr(morph, field))
        for name, field in WORD_TIER_FIELDS.items():
            self.add_association(tiers[name], word_id, getattr(word, field))

    def _add_annotation(
        self, tier: Element, tag: str, value: str, attributes: dict[str, str]
    ) -> str:
        annotation_id = next(self._ids)
        annotation = etree.SubElement(
            etree.SubElement(tier, "ANNOTATION"),
            tag,
            {"ANNOTATION_ID": annotation_id, **attributes},
        )
        etree.SubElement(annotation, "ANNOTATION_VALUE").text = replace_invalid_characters(value)
        return annotation_id


class ElanDocumentBuilder(AnnotationWriter):
    """Builds an EAF 3.0 document with deterministic bytes.

    `root_tier_type` is the time-aligned linguistic type. `parents` maps each other type to its
    parent type and constraint.
    """

    def __init__(self, root_tier_type: str, parents: Mapping[str, tuple[str, str]]) -> None:
        super().__init__("a")
        self._root = etree.Element(
            "ANNOTATION_DOCUMENT",
            AUTHOR="",
            DATE="2000-01-01T00:00:00Z",
            FORMAT="3.0",
            VERSION="3.0",
        )
        self._root.set(_SCHEMA_LOCATION, "http://www.mpi.nl/tools/elan/EAFv3.0.xsd")
        self._header = etree.SubElement(self._root, "HEADER", TIME_UNITS="milliseconds")
        self._time_order = etree.SubElement(self._root, "TIME_ORDER")
        self._root_tier_type, self._parents = root_tier_type, parents
        self._slot_ids = (f"ts{number}" for number in count(1))

    def add_tiers(self, speaker: str = "") -> dict[str, Element]:
        """Add one tier of each linguistic type for `speaker`, and return the tiers by type."""
        speaker = replace_invalid_characters(speaker)
        suffix = f"@{speaker}" if speaker else ""
        tiers = {
            name: etree.SubElement(
                self._root, "TIER", TIER_ID=name + suffix, LINGUISTIC_TYPE_REF=name
            )
            for name in (self._root_tier_type, *self._parents)
        }
        for name, tier in tiers.items():
            if speaker:
                tier.set("PARTICIPANT", speaker)
            if name in self._parents:
                tier.set("PARENT_REF", self._parents[name][0] + suffix)
        return tiers

    def add_aligned_annotation(self, tier: Element, value: str, start_ms: int, end_ms: int) -> str:
        """Add a time-aligned annotation, and return its ID."""
        slots = {"TIME_SLOT_REF1": next(self._slot_ids), "TIME_SLOT_REF2": next(self._slot_ids)}
        for slot, time in zip(slots.values(), (start_ms, end_ms), strict=True):
            etree.SubElement(self._time_order, "TIME_SLOT", TIME_SLOT_ID=slot, TIME_VALUE=str(time))
        return self._add_annotation(tier, "ALIGNABLE_ANNOTATION", value, slots)

    def add_recording(self, file_name: str) -> None:
        """Link the recording `file_name`, which ELAN looks for beside the document."""
        file_name = replace_invalid_characters(file_name)
        media_type = MimeTypes().guess_file_type(file_name)[0] or "audio/*"
        etree.SubElement(
            self._header,
            "MEDIA_DESCRIPTOR",
            MEDIA_URL=f"file:///{file_name}",
            RELATIVE_MEDIA_URL=f"./{file_name}",
            MIME_TYPE=_MEDIA_TYPE_ALIASES.get(media_type, media_type),
        )

    def remove_tier(self, tier: Element) -> None:
        self._root.remove(tier)

    def to_bytes(self) -> bytes:
        """Append the closing declarations and serialize the document. Call this only once."""
        root, last_id = self._root, next(self._ids)[1:]
        etree.SubElement(self._header, "PROPERTY", NAME="lastUsedAnnotationId").text = last_id
        etree.SubElement(
            root, "LINGUISTIC_TYPE", LINGUISTIC_TYPE_ID=self._root_tier_type, TIME_ALIGNABLE="true"
        )
        for name, (_, constraint) in self._parents.items():
            attributes = {"LINGUISTIC_TYPE_ID": name, "TIME_ALIGNABLE": "false"}
            etree.SubElement(root, "LINGUISTIC_TYPE", attributes | {"CONSTRAINTS": constraint})
        for constraint in (SUBDIVISION, ASSOCIATION):
            root.append(build_constraint(constraint))
        return etree.tostring(root, encoding="UTF-8", xml_declaration=True, pretty_print=True)


def write_elan(text: Text, recording_name: str = "") -> bytes:
    document = ElanDocumentBuilder("tx", TIER_PARENTS)
    if recording_name:
        document.add_recording(recording_name)
    speakers = dict.fromkeys(unit.speaker for unit in text.units) or [""]
    tiers = {speaker: document.add_tiers(speaker) for speaker in speakers}
    for unit, span in zip(text.units, assign_time_spans(text.units), strict=True):
        _add_unit(document, tiers[unit.speaker], unit, *span)
    for speaker_tiers in tiers.values():
        for name in OPTIONAL_TIERS:
            if not len(speaker_tiers[name]):
                document.remove_tier(speaker_tiers[name])
    return document.to_bytes()


def _add_unit(
    document: ElanDocumentBuilder,
    tiers: Mapping[str, Element],
    unit: Unit,
    start_ms: int,
    end_ms: int,
) -> None:
    forms = [word.form for word in unit.words]
    unit_id = document.add_aligned_annotation(
        tiers["tx"], unit.transcription or " ".join(forms), start_ms, end_ms
    )
    document.add_association(tiers["ft"], unit_id, unit.translation)
    word_ids = document.add_child_annotations(tiers["wd"], unit_id, forms)
    for word, word_id in zip(unit.words, word_ids, strict=True):
        document.add_word_analysis(tiers, word_id, word)
