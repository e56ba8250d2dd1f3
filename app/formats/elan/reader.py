"""Reader for ELAN annotation files (.eaf). A file is one text, with its speakers interleaved."""

from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from app.corpus.models import Morph, Text, Unit, Word
from app.formats.base import FieldRole, ReadOptions, ReadResult, SourceFile
from app.formats.elan.correction_tiers import apply_correction_tiers, detach_correction_tiers
from app.formats.elan.tier_roles import TierLayout, TierLevel
from app.formats.elan.tiers import ElanTier, read_tiers
from app.formats.field_roles import summarize_fields
from app.formats.interlinear.alignment import build_unit, build_words_from_morphs, realign_morphs
from app.formats.interlinear.segmentation import join_segments
from app.formats.interlinear.tokenization import TOOL_MARK_PATTERN, normalize_words
from app.formats.xml_parser import Element, parse_xml

_FORM_ROLES = (FieldRole.WORD, FieldRole.MORPH)
_SPEECH_ROLES = (FieldRole.TRANSCRIPTION, *_FORM_ROLES)
_MORPH_ROLES = (FieldRole.MORPH, FieldRole.GLOSS, FieldRole.CATEGORY, FieldRole.LEMMA)
_WORD_ROLES = (FieldRole.GLOSS, FieldRole.CATEGORY, FieldRole.LEMMA, FieldRole.FEATURES)
_MAX_QUOTED_LENGTH = 40
# Most morphs and words recur, and a cache lookup is faster than constructing them.
_intern_morph, _intern_word = lru_cache(1 << 16)(Morph), lru_cache(1 << 16)(Word)


class UnitAnnotation(NamedTuple):
    """A unit, and the annotation that it was read from."""

    unit: Unit
    tier: ElanTier
    annotation_index: int


def can_read_source(source: SourceFile) -> bool:
    return source.leading_bytes.startswith(b"<") and b"<ANNOTATION_DOCUMENT" in source.leading_bytes


def parse_source(source: SourceFile, options: ReadOptions) -> ReadResult:
    document = parse_xml(source, options.encoding)
    layout, unit_annotations = read_unit_annotations(document.root, options)
    text = Text(source.file_stem, tuple(annotation.unit for annotation in unit_annotations))
    fields = summarize_fields(layout.columns.values(), layout.roles)
    warnings = (*document.warnings, *_iter_orphan_warnings(source, layout))
    return ReadResult("ELAN", document.encoding, (text,), fields, warnings)


def read_unit_annotations(
    document: Element, options: ReadOptions, *, all_ids: bool = False
) -> tuple[TierLayout, list[UnitAnnotation]]:
    """Return the tier layout of `document` and its units, sorted by time if all have timestamps.

    `all_ids` is passed to `read_tiers`.
    """
    roots = read_tiers(document, all_ids=all_ids)
    correction_tiers = detach_correction_tiers(roots)
    layout = TierLayout(roots, options.roles)
    unit_annotations = [
        annotation
        for root in layout.roots
        for annotation in _read_units(root, layout, correction_tiers)
    ]
    if all(annotation.unit.start_ms is not None for annotation in unit_annotations):
        unit_annotations.sort(key=lambda annotation: annotation.unit.start_ms or 0)
    return layout, unit_annotations


def _iter_orphan_warnings(source: SourceFile, layout: TierLayout) -> Iterator[str]:
    for tier in (tier for root in layout.roots for tier in root.iter_subtree()):
        if (
            tier.parent
            and layout.get_role(tier) is not FieldRole.IGNORED
            and None in tier.parent_indices
        ):
            orphan_count = tier.parent_indices.count(None)
            first_orphan = tier.values[tier.parent_indices.index(None)][:_MAX_QUOTED_LENGTH]
            yield (
                f"{source.name}, tier {tier.id}: annotations that belong to nothing on "
                f'{tier.parent.id} were left out: {orphan_count}, from "{first_orphan}".'
            )


def _read_units(
    root: ElanTier, layout: TierLayout, correction_tiers: list[ElanTier]
) -> Iterator[UnitAnnotation]:
    tiers = [
        tier
        for tier in root.iter_subtree()
        if tier.values and layout.get_role(tier) is not FieldRole.IGNORED
    ]
    form_tiers = [
        tier
        for tier in tiers
        if layout.get_role(tier) in _FORM_ROLES and layout.get_level(tier) > TierLevel.UNIT
    ]
    speech_tiers = form_tiers or [tier for tier in tiers if layout.get_role(tier) in _SPEECH_ROLES]
    if not speech_tiers:
        return
    unit_tier = next(
        tier
        for tier in speech_tiers[0].get_path_to_root()
        if layout.get_level(tier) is TierLevel.UNIT
    )
    segment_tiers = _select_segment_tiers(form_tiers[0], tiers, layout) if form_tiers else []
    # A gloss tier that is not a descendant of the word tier can only be parsed as a whole line.
    if any(
        layout.get_role(tier) is FieldRole.GLOSS and tier not in segment_tiers for tier in tiers
    ):
        segment_tiers = []
    line_tiers = [tier for tier in tiers if tier not in segment_tiers]
    lines = _get_values_by_role(unit_tier, line_tiers, layout, " ".join)
    unit_count = len(unit_tier.values)
    words_by_unit: list[tuple[Word, ...]] = [()] * unit_count
    if segment_tiers:
        transcriptions = (
            lines.get(FieldRole.TRANSCRIPTION) or lines.get(FieldRole.WORD) or [""] * unit_count
        )
        words_by_unit = _read_words(unit_tier, transcriptions, segment_tiers, layout)
    lines.setdefault(FieldRole.SPEAKER, [unit_tier.speaker_name] * unit_count)
    units = [
        build_unit(dict(zip(lines, values, strict=True)), unit_words or None, span)
        for unit_words, span, *values in zip(
            words_by_unit, unit_tier.time_spans, *lines.values(), strict=True
        )
    ]
    for index, unit in enumerate(apply_correction_tiers(units, unit_tier, correction_tiers)):
        if not TOOL_MARK_PATTERN.fullmatch(unit.transcription):
            yield UnitAnnotation(unit, unit_tier, index)


def _select_segment_tiers(
    tier: ElanTier, tiers: list[ElanTier], layout: TierLayout
) -> list[ElanTier]:
    """Return the `tiers` that share or further subdivide the segmentation of `tier`."""
    segmentation_tier = [
        ancestor
        for ancestor in tier.get_path_to_root()
        if layout.get_level(ancestor) is layout.get_level(tier)
    ][-1]
    return [other for other in tiers if segmentation_tier in other.get_path_to_root()]


def _get_first_tiers(tiers: list[ElanTier], layout: TierLayout) -> dict[FieldRole, ElanTier]:
    return {layout.get_role(tier): tier for tier in reversed(tiers)}


def _get_values_by_role(
    anchor: ElanTier,
    tiers: list[ElanTier],
    layout: TierLayout,
    join: Callable[[Iterable[str]], str],
) -> dict[FieldRole, list[str]]:
    """Return the values of the first tier of each role, aligned to the annotations of `anchor`."""
    tiers_by_role = _get_first_tiers(tiers, layout)
    return {role: tier.get_aligned_values(anchor, join) for role, tier in tiers_by_role.items()}


def _get_role_rows(
    anchor: ElanTier, tiers: list[ElanTier], layout: TierLayout, roles: Iterable[FieldRole]
) -> list[list[str]]:
    values = _get_values_by_role(anchor, tiers, layout, join_segments)
    return [values.get(role) or [""] * len(anchor.values) for role in roles]


def _read_words(
    unit_tier: ElanTier, transcriptions: list[str], tiers: list[ElanTier], layout: TierLayout
) -> list[tuple[Word, ...]]:
    """Return the words of each annotation of `unit_tier`."""
    tiers_by_role = _get_first_tiers(tiers, layout)
    word_tier = tiers_by_role.get(FieldRole.WORD)
    if morph_tier := tiers_by_role.get(FieldRole.MORPH):
        morph_level_tiers = _select_segment_tiers(morph_tier, tiers, layout)
        morph_rows = _get_role_rows(morph_tier, morph_level_tiers, layout, _MORPH_ROLES)
        morphs = map(_intern_morph, *morph_rows, strict=False)
        analyses = morph_tier.group_items(morphs, by=word_tier or unit_tier)
        tiers = [tier for tier in tiers if tier not in morph_level_tiers]
    if word_tier is None:
        return list(map(build_words_from_morphs, analyses, transcriptions, strict=False))
    if morph_tier is None:
        analyses = [()] * len(word_tier.values)
    word_rows = _get_role_rows(word_tier, tiers, layout, _WORD_ROLES)
    raw_words = map(_intern_word, word_tier.values, analyses, *word_rows, strict=False)
    words_by_unit = map(normalize_words, word_tier.group_items(raw_words, by=unit_tier))
    return list(map(realign_morphs, words_by_unit, transcriptions, strict=False))
