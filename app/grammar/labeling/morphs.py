"""The atomic labels of each morph of a word."""

from functools import lru_cache
from typing import NamedTuple

from app.grammar.glossing.arguments import has_person, parse_atom
from app.grammar.glossing.labels import Slot
from app.grammar.glossing.parser import list_label_atoms, normalize_label, parse_gloss
from app.grammar.glossing.segments import MorphSegment, WordSegmentation
from app.grammar.labeling.models import normalize_atom


class LabeledMorph(NamedTuple):
    slot: Slot
    labels: tuple[str, ...]
    """Distinct, and spelled as in the table of labels."""
    spellings: tuple[str, ...]
    """Each of `labels` as the gloss spells it."""
    is_lexical: bool
    merged_labels: tuple[str, ...]
    """Those that the parser joins to a person, as it does the F and A of `3SG.F.A`."""


MorphLayout = tuple[LabeledMorph, ...]
"""The morphs of a word, in order. Exactly one is the root."""


def get_morph_layout(segmentation: WordSegmentation) -> MorphLayout:
    return tuple(map(_label_morph, segmentation.segments))


@lru_cache(maxsize=1 << 17)
def _label_morph(segment: MorphSegment) -> LabeledMorph:
    atoms = [segment.gloss] if segment.is_lexical else _list_atoms(segment)
    spellings = {normalize_atom(atom): atom for atom in atoms}
    has_person_label = any(map(has_person, segment.labels))
    separate_atoms = {
        atom for label in segment.labels if not has_person(label) for atom in label.split(".")
    }
    merged_labels = (
        label
        for label in spellings
        if has_person_label
        and parse_atom(label)
        and separate_atoms.isdisjoint(normalize_label(label).split("."))
    )
    return LabeledMorph(
        segment.slot,
        tuple(spellings),
        tuple(spellings.values()),
        segment.is_lexical,
        tuple(merged_labels),
    )


def _list_atoms(segment: MorphSegment) -> list[str]:
    if segment.slot != "root":
        return list(list_label_atoms(segment.gloss, True))
    # A label may have become the root's name, and the word's own gloss may have added labels.
    own_labels = parse_gloss(segment.gloss).labels
    name_labels = (
        set(own_labels) - set(segment.labels) if not parse_gloss(segment.gloss).words else ()
    )
    added_labels = [label for label in segment.labels if label not in own_labels]
    return [
        *(atom for atom in list_label_atoms(segment.gloss) if atom.upper() not in name_labels),
        *(atom for label in added_labels for atom in label.split(".")),
    ]
