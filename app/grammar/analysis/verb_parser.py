"""Parsing of verbs into root, derivation, inflection and outer morphs."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from app.corpus.models import Word
from app.grammar.aggregation import get_most_frequent, remove_duplicates
from app.grammar.glossing.arguments import has_person, parse_argument
from app.grammar.glossing.features import is_table_row
from app.grammar.glossing.inventory import MeaningKind
from app.grammar.glossing.labels import Slot, get_default_kind
from app.grammar.glossing.parser import normalize_label
from app.grammar.glossing.respelling import GlossReader, mark_slot
from app.grammar.glossing.segments import (
    MorphSegment,
    WordSegmentation,
    find_second_root_labels,
    get_word_category,
)
from app.grammar.glossing.surface_forms import (
    extract_surface_form,
    find_contrastive_capitals,
    lowercase_initial,
    strip_notation,
)
from app.grammar.scheme.cells import parse_manual_placement
from app.grammar.scheme.components import LabelLists

SlotLabel = tuple[str, Slot]
"""A label and the slot of its morph."""


class VerbRoot(NamedTuple):
    gloss: str
    identifier: str
    """The source's lemma if there is one, else the root's form if that is known."""

    @property
    def scheme_key(self) -> str:
        """The string that identifies this root in `LexemeEntry.roots`."""
        return f"{self.gloss} ({self.identifier})" if self.identifier else self.gloss


class ParsedVerb(NamedTuple):
    word: Word
    token_count: int
    root: VerbRoot
    derivation_affixes: tuple[str, str]
    """The prefix and suffix that derivation adds to the lexeme name: `('tea+', '+CAUS')`."""
    stem: str
    form: str
    slot_labels: tuple[SlotLabel, ...]
    """The labels of all morphs except outer ones, without derivation labels."""
    category: str


def parse_verbs(
    counts: Mapping[Word, int],
    label_lists: LabelLists,
    reader: GlossReader,
    scheme_labels: Collection[str] = (),
) -> list[ParsedVerb]:
    """Parse each word in `counts`.

    A non-root morph with a lexical gloss counts as derivation, unless its label is in
    `scheme_labels` or is listed otherwise in `label_lists`. A second root is never outer.
    """
    segmentations = {word: reader.segment_word(word) for word in counts}
    capitals = find_contrastive_capitals(word.form for word in segmentations)
    outer_labels = set(map(normalize_label, label_lists.outer))
    outer_labels -= find_second_root_labels(segmentations.values())
    derivation_labels = set(map(normalize_label, label_lists.derivation))
    listed_labels = {
        *scheme_labels,
        *outer_labels,
        *map(normalize_label, label_lists.ignored + label_lists.inflection_class),
    }

    @cache
    def classify_segment(segment: MorphSegment) -> _MorphContribution:
        if segment.slot != "root" and _is_outer_segment(segment, outer_labels):
            return _MorphContribution(is_outer=True)
        derivations = [
            label
            for label in segment.labels
            if label in derivation_labels or (segment.is_lexical and label not in listed_labels)
        ]
        slot_labels = tuple(
            (label, segment.slot) for label in segment.labels if label not in derivations
        )
        is_in_stem = derivations and not slot_labels and segment.slot != "root"
        stem = strip_notation(segment.form) if is_in_stem else ""
        if segment.is_lexical and segment.slot == "prefix" and derivations:
            return _MorphContribution(slot_labels, stem, name_prefix=f"{segment.gloss}+")
        derivation_name = (
            segment.gloss if segment.is_lexical else ".".join(map(reader.name_label, derivations))
        )
        return _MorphContribution(
            slot_labels, stem, name_suffix=f"+{derivation_name}" if derivations else ""
        )

    glosses_by_identifier = _find_most_frequent_senses(segmentations, counts)
    verbs = []
    for word, segmentation in segmentations.items():
        segments = segmentation.segments
        structure = _build_structure(segments, tuple(map(classify_segment, segments)))
        root_form = lowercase_initial(strip_notation(segmentation.stem), capitals)
        gloss = segmentation.gloss
        if gloss:
            gloss = glosses_by_identifier.get(segmentation.identifier, gloss)
        is_manual = bool(parse_manual_placement(word.features))
        verbs.append(
            ParsedVerb(
                word,
                token_count=counts[word],
                root=_build_root(word, gloss, segmentation.identifier or root_form),
                derivation_affixes=("", "") if is_manual else structure.derivation_affixes,
                stem=root_form and root_form.join(structure.stem_affixes),
                form=extract_surface_form(
                    word.form, structure.morph_forms, structure.outer_mask, capitals
                ),
                slot_labels=structure.slot_labels,
                category=get_word_category(word),
            )
        )
    return verbs


class _MorphContribution(NamedTuple):
    """The contribution of one morph to a `ParsedVerb`."""

    slot_labels: tuple[SlotLabel, ...] = ()
    stem: str = ""
    """What the morph adds to the root's stem."""
    name_prefix: str = ""
    name_suffix: str = ""
    is_outer: bool = False


class _VerbStructure(NamedTuple):
    """What the morphs of a verb contribute together."""

    slot_labels: tuple[SlotLabel, ...]
    derivation_affixes: tuple[str, str]
    stem_affixes: tuple[str, str]
    """The parts of the stem before and after the root."""
    morph_forms: tuple[str, ...]
    outer_mask: tuple[bool, ...]


@lru_cache(maxsize=1 << 17)
def _build_structure(
    segments: tuple[MorphSegment, ...], own_contributions: tuple[_MorphContribution, ...]
) -> _VerbStructure:
    """It is cached, because a change to one label leaves most verbs as they were."""
    root_indices = _find_root_indices(segments, own_contributions)
    contributions = _join_compound_stem(segments, list(own_contributions), root_indices)
    contributions = _strip_morphs_after_case(segments, contributions, root_indices[-1])
    stems = [part.stem for part in contributions]
    root_index = next(index for index, segment in enumerate(segments) if segment.slot == "root")
    return _VerbStructure(
        slot_labels=remove_duplicates(
            label for part in contributions for label in part.slot_labels
        ),
        derivation_affixes=_join_derivation_affixes(contributions),
        stem_affixes=("".join(stems[:root_index]), "".join(stems[root_index + 1 :])),
        morph_forms=tuple(segment.form for segment in segments),
        outer_mask=tuple(part.is_outer for part in contributions),
    )


def _is_outer_segment(segment: MorphSegment, outer_labels: set[str]) -> bool:
    """Return whether `segment` has only `outer_labels` and their agreement, or is a bare clitic.

    Number and gender belong to a case or article in the same morph. A person does so only with a
    possessive, because `3SG.DEF` can be the verb's own ending.
    """
    if segment.labels and outer_labels.issuperset(
        mark_slot(label, segment.slot) for label in segment.labels
    ):
        return True
    other_arguments = [
        parse_argument(label) for label in segment.labels if label not in outer_labels
    ]
    is_outer_agreement = all(
        argument and (not argument.persons or "POSS" in segment.labels)
        for argument in other_arguments
    )
    is_listed = len(other_arguments) < len(segment.labels) and is_outer_agreement
    return is_listed or (segment.slot == "clitic" and not segment.gloss)


def _find_root_indices(
    segments: Sequence[MorphSegment], contributions: Sequence[_MorphContribution]
) -> list[int]:
    """Return the indices of the root and of each other root that forms a compound with it."""
    return [
        index
        for index, (segment, part) in enumerate(zip(segments, contributions, strict=True))
        if segment.slot == "root"
        or (segment.may_be_root and (part.name_prefix or part.name_suffix))
    ]


def _join_compound_stem(
    segments: Sequence[MorphSegment],
    contributions: list[_MorphContribution],
    root_indices: Sequence[int],
) -> list[_MorphContribution]:
    """Make a non-finite affix between two roots part of the stem, if the word has a finite TAM.

    In `FUT-3SG-fish-NMLZ-pick.up`, NMLZ forms the incorporated noun, and the verb is a future.
    """
    indices = [
        index
        for index in range(root_indices[0] + 1, root_indices[-1])
        if {get_default_kind(label) for label in segments[index].labels} == {MeaningKind.NON_FINITE}
        and index not in root_indices
    ]
    if not indices or not _has_label_of_kind(contributions, MeaningKind.TAM):
        return contributions
    return [
        _MorphContribution(stem=strip_notation(segments[index].form)) if index in indices else part
        for index, part in enumerate(contributions)
    ]


def _has_label_of_kind(contributions: Sequence[_MorphContribution], kind: MeaningKind) -> bool:
    return any(
        get_default_kind(label) is kind for part in contributions for label, _ in part.slot_labels
    )


def _strip_morphs_after_case(
    segments: Sequence[MorphSegment], contributions: list[_MorphContribution], last_root_index: int
) -> list[_MorphContribution]:
    """In a non-finite form, mark every morph after an outer suffix as outer, except persons.

    Only a suffix after `last_root_index` counts, so that no root is marked.
    """
    outer_suffix_indices = (
        index
        for index, contribution in enumerate(contributions)
        if contribution.is_outer and segments[index].slot == "suffix" and index > last_root_index
    )
    first_outer_index = next(outer_suffix_indices, 0)
    if not _has_label_of_kind(contributions[:first_outer_index], MeaningKind.NON_FINITE):
        return contributions
    return contributions[:first_outer_index] + [
        contribution if any(map(has_person, segment.labels)) else _MorphContribution(is_outer=True)
        for segment, contribution in zip(
            segments[first_outer_index:], contributions[first_outer_index:], strict=True
        )
    ]


def _build_root(word: Word, gloss: str, identifier: str) -> VerbRoot:
    """Build the root of `word`. A manually placed word names its lexeme in its `lemma`."""
    if parse_manual_placement(word.features):
        return VerbRoot(word.lemma, "")
    return VerbRoot(gloss, "" if identifier == gloss or not gloss else identifier)


def _join_derivation_affixes(contributions: list[_MorphContribution]) -> tuple[str, str]:
    """Return the lexeme name's prefix and suffix. A circumfix, glossed twice, appears once."""
    prefix = "".join(contribution.name_prefix for contribution in contributions)
    suffixes = remove_duplicates(contribution.name_suffix for contribution in contributions)
    return prefix, "".join(suffixes)


def _find_most_frequent_senses(
    segmentations: Mapping[Word, WordSegmentation], counts: Mapping[Word, int]
) -> dict[str, str]:
    """Map each root identifier to its most frequent gloss, so that its senses form one root."""
    senses: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for word, segmentation in segmentations.items():
        is_glossed = segmentation.gloss and not (
            parse_manual_placement(word.features) or is_table_row(word)
        )
        if segmentation.identifier and is_glossed:
            senses[segmentation.identifier][segmentation.gloss] += counts[word]
    return {identifier: get_most_frequent(glosses) for identifier, glosses in senses.items()}
