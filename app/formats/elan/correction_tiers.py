"""Reading of the tiers that `correction_export` adds, and their application to the words.

The tiers are identified by linguistic type, so users may rename them. They record a unit's original
word forms, and a correction applies only if its word is still in the unit.
"""

from collections.abc import Sequence
from dataclasses import replace
from difflib import SequenceMatcher

from app.corpus.models import Morph, Unit, Word
from app.corpus.normalization import normalize_text
from app.formats.elan.tiers import ElanTier
from app.formats.elan.writer import MORPH_TIER_FIELDS, WORD_TIER_FIELDS
from app.formats.interlinear.tokenization import AMBIGUOUS_PUNCTUATION, strip_punctuation

CORRECTION_TIER_PREFIX = "paraquest-"
"""The prefix of the ID and the linguistic type of each correction tier."""
WORD_TIER, CORRECTED_FORM_TIER = "wd", "corrected"


def detach_correction_tiers(roots: list[ElanTier]) -> list[ElanTier]:
    """Remove and return the correction word tiers, so that they do not affect role inference."""
    correction_tiers = []
    for tier in (tier for root in roots for tier in list(root.iter_subtree())):
        if tier.linguistic_type == CORRECTION_TIER_PREFIX + WORD_TIER and tier.parent:
            tier.parent.children.remove(tier)
            correction_tiers.append(tier)
    return correction_tiers


def apply_correction_tiers(
    units: list[Unit], unit_tier: ElanTier, correction_tiers: Sequence[ElanTier]
) -> list[Unit]:
    """Apply `correction_tiers` to the `units` of `unit_tier`. The latest export wins."""
    for tier in correction_tiers:
        if tier.get_path_to_root()[-1] is unit_tier.get_path_to_root()[-1]:
            corrections_by_unit = tier.group_items(
                zip(tier.values, _read_analyses(tier), strict=True), by=unit_tier
            )
            units = list(map(_apply_unit_corrections, units, corrections_by_unit, strict=False))
    return units


def _read_analyses(word_tier: ElanTier) -> list[Word | None]:
    """Return the corrected word for each annotation of `word_tier`, or None if it is unchanged."""
    morphs: list[tuple[Morph, ...]] = [()] * len(word_tier.values)
    if tier := _find_child_tier(word_tier, "mb"):
        rows = (_read_child_values(tier, name) for name in MORPH_TIER_FIELDS)
        morphs = tier.group_items(
            map(Morph, map(normalize_text, tier.values), *rows, strict=False), by=word_tier
        )
    rows = (_read_child_values(word_tier, name) for name in WORD_TIER_FIELDS)
    analyses = map(
        Word, _read_child_values(word_tier, CORRECTED_FORM_TIER), morphs, *rows, strict=False
    )
    return [word if word != Word("") else None for word in analyses]


def _find_child_tier(parent: ElanTier, name: str) -> ElanTier | None:
    return next(
        (tier for tier in parent.children if tier.linguistic_type == CORRECTION_TIER_PREFIX + name),
        None,
    )


def _read_child_values(parent: ElanTier, name: str) -> list[str]:
    if tier := _find_child_tier(parent, name):
        return list(map(normalize_text, tier.get_aligned_values(parent, " ".join)))
    return [""] * len(parent.values)


def _apply_unit_corrections(unit: Unit, corrections: Sequence[tuple[str, Word | None]]) -> Unit:
    if not corrections:
        return unit
    words = list(unit.words)
    recorded_forms = [_normalize_form(form) for form, _ in corrections]
    current_forms = [_normalize_form(word.form) for word in words]
    matcher = SequenceMatcher(None, recorded_forms, current_forms, autojunk=False)
    for recorded_start, current_start, size in matcher.get_matching_blocks():
        matched_corrections = corrections[recorded_start : recorded_start + size]
        for position, (_, corrected_word) in enumerate(matched_corrections, current_start):
            if corrected_word:
                original_word = words[position]
                words[position] = corrected_word._replace(
                    form=corrected_word.form or original_word.form, tokens=original_word.tokens
                )
    return replace(unit, words=tuple(words))


def _normalize_form(form: str) -> str:
    """Return `form` for comparison, without the marks that `validation` may strip later."""
    return strip_punctuation(normalize_text(form).strip(AMBIGUOUS_PUNCTUATION))
