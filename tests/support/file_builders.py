"""Builders of small source files in an invented language, and accessors for read results."""

import io
import itertools
import zipfile
from pathlib import Path
from xml.sax.saxutils import escape

from app.formats.base import ReadOptions, SourceFile
from app.formats.registry import read_source

STORY_DIRECTORY = Path(__file__).parents[1] / "fixtures" / "story"
STORY = [
    [("mäna", "mäna", "dog"), ("takinra", "ta-kin-ra", "3SG-go-PST")],
    [("nusölme", "nu-söl=me", "1SG-see=Q"), ("ibo", "ibo", "tree")],
    [("ibo", "ibo", "tree"), ("tasöra", "ta-söl-ra", "3SG-see-PST")],
]
"""The expected words of each file in `STORY_DIRECTORY`. The last form differs from its morphs."""
TRANSLATIONS = ["The dog went.", "Do I see the tree?", "He saw the tree, at last."]


def read_content(content, name="story.txt", **options):
    content = content.encode() if isinstance(content, str) else content
    return read_source(SourceFile(name, content), ReadOptions(**options))


def list_units(read_result):
    return [unit for text in read_result.texts for unit in text.units]


def list_words(read_result):
    return [word for unit in list_units(read_result) for word in unit.words]


def list_interlinear_lines(read_result):
    """Return each unit's words as (form, morph line, gloss line) tuples."""
    return [
        [(word.form, word.morph_line, word.gloss_line) for word in unit.words]
        for unit in list_units(read_result)
    ]


def get_field_roles(read_result):
    return {field.name: field.role for field in read_result.fields}


def build_zip(files, compression=zipfile.ZIP_DEFLATED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", compression) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


class EafBuilder:
    """Builds an ELAN file tier by tier. A child tier takes one item per parent annotation.

    Annotations are written in reverse order, so that a reader cannot rely on the file order.
    """

    def __init__(self, media=""):
        self.media = media
        self.time_slots = []
        self.tiers = []
        self.annotation_ids = {}
        self.slot_bounds = {}

    def add_root_tier(self, name, values, start_times=None, speaker="", linguistic_type="speech"):
        start_times = start_times or [1000 * i for i in range(len(values))]
        bounds = [
            (self._add_time_slot(start), self._add_time_slot(start + 900)) for start in start_times
        ]
        return self._add_aligned_tier(name, None, linguistic_type, speaker, values, bounds)

    def add_association_tier(self, name, parent, values):
        """Add a symbolic association. A None in `values` leaves that parent without a child."""
        return self._add_reference_tier(
            name, parent, "association", [[] if value is None else [value] for value in values]
        )

    def add_subdivision_tier(self, name, parent, groups):
        """Add a symbolic subdivision. Each of `groups` has space-separated child values."""
        return self._add_reference_tier(
            name, parent, "subdivision", [group.split() for group in groups]
        )

    def add_time_subdivision_tier(self, name, parent, groups):
        """Add a time subdivision whose inner slots have no time value."""
        values, bounds = [], []
        for (first, last), group in zip(self.slot_bounds[parent], groups, strict=True):
            segments = group.split() if isinstance(group, str) else group
            slots = [first, *(self._add_time_slot(None) for _ in segments[1:]), last]
            values += segments
            bounds += itertools.pairwise(slots)
        return self._add_aligned_tier(name, parent, "timed", "", values, bounds)

    def _add_time_slot(self, time):
        value = "" if time is None else f'TIME_VALUE="{time}"'
        self.time_slots.append(f'<TIME_SLOT TIME_SLOT_ID="ts{len(self.time_slots)}" {value}/>')
        return f"ts{len(self.time_slots) - 1}"

    def _add_aligned_tier(self, name, parent, linguistic_type, speaker, values, bounds):
        self.slot_bounds[name] = bounds
        reference_attributes = [
            f'TIME_SLOT_REF1="{first}" TIME_SLOT_REF2="{last}"' for first, last in bounds
        ]
        return self._add_tier(
            name,
            parent,
            linguistic_type,
            speaker,
            "ALIGNABLE_ANNOTATION",
            values,
            reference_attributes,
        )

    def _add_reference_tier(self, name, parent, linguistic_type, groups):
        values, reference_attributes = [], []
        for parent_id, group in zip(self.annotation_ids[parent], groups, strict=True):
            for i, value in enumerate(group):
                previous = f'PREVIOUS_ANNOTATION="{name}.{len(values) - 1}"' if i else ""
                reference_attributes.append(f'ANNOTATION_REF="{parent_id}" {previous}')
                values.append(value)
        return self._add_tier(
            name, parent, linguistic_type, "", "REF_ANNOTATION", values, reference_attributes
        )

    def _add_tier(self, name, parent, linguistic_type, speaker, tag, values, reference_attributes):
        self.annotation_ids[name] = [f"{name}.{i}" for i in range(len(values))]
        annotations = [
            f'<ANNOTATION><{tag} ANNOTATION_ID="{annotation_id}" {attributes}>'
            f"<ANNOTATION_VALUE>{escape(value)}</ANNOTATION_VALUE></{tag}></ANNOTATION>\n"
            for annotation_id, attributes, value in zip(
                self.annotation_ids[name], reference_attributes, values, strict=True
            )
        ]
        parent_attribute = f'PARENT_REF="{parent}"' if parent else ""
        self.tiers.append(
            f'<TIER TIER_ID="{name}" LINGUISTIC_TYPE_REF="{linguistic_type}" '
            f'PARTICIPANT="{speaker}" {parent_attribute}>\n'
            f"{''.join(reversed(annotations))}</TIER>\n"
        )
        return self

    def __str__(self):
        return (
            f'<?xml version="1.0" encoding="UTF-8"?>\n<ANNOTATION_DOCUMENT>\n'
            f"<HEADER>{self.media}</HEADER>\n<TIME_ORDER>{''.join(self.time_slots)}</TIME_ORDER>\n"
            f"{''.join(self.tiers)}"
            '<LINGUISTIC_TYPE LINGUISTIC_TYPE_ID="association" '
            'CONSTRAINTS="Symbolic_Association"/>\n'
            '<LINGUISTIC_TYPE LINGUISTIC_TYPE_ID="subdivision" '
            'CONSTRAINTS="Symbolic_Subdivision"/>\n'
            '<LINGUISTIC_TYPE LINGUISTIC_TYPE_ID="timed" CONSTRAINTS="Time_Subdivision"/>\n'
            "</ANNOTATION_DOCUMENT>\n"
        )

    def build_and_read(self, **options):
        return read_content(str(self), "story.eaf", **options)
