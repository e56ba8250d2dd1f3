"""Inference of the level and role of each ELAN tier.

A tier's position in the tree determines its level: unit, word or morph. Its name and content then
determine its role at that level.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from enum import IntEnum

from app.formats.base import FieldRole
from app.formats.elan.tiers import ElanTier
from app.formats.field_roles import SourceColumn, assign_roles, infer_role_from_name

_UNIT_ROLES = (
    FieldRole.TRANSCRIPTION,
    FieldRole.TRANSLATION,
    FieldRole.LABEL,
    FieldRole.SPEAKER,
    FieldRole.WORD,
)
_FORM_ROLES = (FieldRole.WORD, FieldRole.MORPH)
_INTERLINEAR_LINE_ROLES = (FieldRole.MORPH, FieldRole.GLOSS, FieldRole.CATEGORY)
_SEGMENT_ROLES = (FieldRole.GLOSS, FieldRole.CATEGORY, FieldRole.LEMMA, FieldRole.FEATURES)
_DEPENDENT_ROLES = (
    FieldRole.TRANSLATION,
    FieldRole.WORD,
    FieldRole.MORPH,
    FieldRole.GLOSS,
    FieldRole.CATEGORY,
)
_MIN_MORPHS_PER_WORD = 1.02


class TierLevel(IntEnum):
    UNIT = 0
    WORD = 1
    MORPH = 2


class TierLayout:
    """The level and role of every tier. Tiers that differ only by speaker share a role."""

    def __init__(self, roots: list[ElanTier], overrides: Mapping[str, FieldRole]) -> None:
        self._overrides = overrides
        self.roots = self._attach_dependent_roots([root for root in roots if root.values])
        tiers = [tier for root in self.roots for tier in root.iter_subtree()]
        self.columns = _merge_tier_columns(tiers)
        self._levels: dict[ElanTier | None, TierLevel] = {None: TierLevel.UNIT}
        for tier in tiers:
            depth = self._levels[tier.parent] + self._is_segmentation_tier(tier)
            self._levels[tier] = TierLevel(min(depth, TierLevel.MORPH))
        self.roles: dict[str, FieldRole] = {}
        for root_group in self._group_speech_roots():
            group_tiers = [tier for root in root_group for tier in root.iter_subtree()]
            self.roles = self._infer_roles(group_tiers) | self.roles
        self.roles |= overrides

    def get_role(self, tier: ElanTier) -> FieldRole:
        return self.roles.get(tier.field_name, FieldRole.IGNORED)

    def get_level(self, tier: ElanTier) -> TierLevel:
        return self._levels[tier]

    def _get_declared_role(self, tier: ElanTier) -> FieldRole | None:
        return self._overrides.get(tier.field_name) or infer_role_from_name(tier.field_name)

    def _attach_dependent_roots(self, roots: list[ElanTier]) -> list[ElanTier]:
        """Attach root tiers with one of `_DEPENDENT_ROLES` to their speaker's tree, by time.

        Return the tiers that remain roots.
        """
        top_tiers = [
            root for root in roots if self._get_declared_role(root) not in _DEPENDENT_ROLES
        ]
        for role in _DEPENDENT_ROLES:
            for root in [root for root in roots if self._get_declared_role(root) is role]:
                candidate_parents = [
                    top_tier
                    for top_tier in top_tiers
                    if top_tier.speaker_name == root.speaker_name or len(top_tiers) == 1
                ]
                if not candidate_parents:
                    top_tiers.append(root)
                    continue
                parent_tier = max(
                    candidate_parents,
                    key=lambda top_tier: (
                        self._get_declared_role(top_tier) is not None,
                        _count_annotations(top_tier),
                    ),
                )
                segment_tiers = [
                    tier
                    for tier in parent_tier.iter_subtree()
                    if self._get_declared_role(tier) in _FORM_ROLES
                ]
                if segment_tiers and role is not FieldRole.TRANSLATION:
                    parent_tier = segment_tiers[-1]
                root.set_parent(parent_tier)
        return top_tiers

    def _is_segmentation_tier(self, tier: ElanTier) -> bool:
        """Return whether `tier` splits units into words or words into morphs.

        A tier that splits paragraphs into sentences does not.
        """
        column = self.columns[tier.field_name]
        declared_role = self._get_declared_role(tier)
        if (
            tier.parent is None
            or not tier.is_subdivision
            or declared_role in (FieldRole.TRANSLATION, FieldRole.SPEAKER)
        ):
            return False
        if self._levels[tier.parent] > TierLevel.UNIT:
            if column.role_from_name is FieldRole.MORPH:
                return True
            return len(tier.values) > _MIN_MORPHS_PER_WORD * len(set(tier.parent_indices))
        if not column.sample_values() or column.has_sentences or column.has_references:
            return False
        if declared_role in _FORM_ROLES:
            return True
        # A tier of gestures or notes has far fewer annotations than its parents have words.
        parent_values = [tier.parent.values[i] for i in set(tier.parent_indices) if i is not None]
        return 2 * len(tier.values) > len(" ".join(parent_values).split())

    def _group_speech_roots(self) -> list[list[ElanTier]]:
        """Group the root tiers of speech, not commentary, by field name, main group first."""

        def rank_root(root: ElanTier) -> tuple[bool, bool, int]:
            is_analyzed = any(
                self.get_level(tier) and tier.children for tier in root.iter_subtree()
            )
            is_transcribed = any(
                self._get_declared_role(tier) is FieldRole.TRANSCRIPTION
                for tier in root.iter_subtree()
            )
            return is_analyzed, is_transcribed, _count_annotations(root)

        ranked_roots = sorted(self.roots, key=rank_root, reverse=True)
        roots_by_name: dict[str, list[ElanTier]] = defaultdict(list)
        speakers = set()
        for root in ranked_roots:
            main_root = ranked_roots[0]
            is_analyzed, is_transcribed, _ = rank_root(root)
            # Tier IDs are often just speaker names, so compare the linguistic types.
            is_same_type = root.linguistic_type == main_root.linguistic_type and not (
                self._get_declared_role(root) or self._get_declared_role(main_root)
            )
            is_new_speaker = root.speaker_name not in speakers and (is_transcribed or is_same_type)
            if (
                root is main_root
                or is_analyzed
                or is_new_speaker
                or root.field_name in roots_by_name
            ):
                roots_by_name[root.field_name].append(root)
                speakers |= {root.speaker_name} - {""}
        return list(roots_by_name.values())

    def _infer_roles(self, tiers: list[ElanTier]) -> dict[str, FieldRole]:
        unit_tiers, word_tiers, morph_tiers = (
            [tier for tier in tiers if tier.values and self.get_level(tier) is level]
            for level in TierLevel
        )
        root_column = self.columns[tiers[0].field_name]
        is_unrecognized = (
            not (root_column.role_from_name or root_column.has_references)
            and root_column.sample_values()
        )
        has_transcription = any(
            self._get_declared_role(tier) is FieldRole.TRANSCRIPTION for tier in unit_tiers
        )
        structural_roles = {}
        if is_unrecognized and not has_transcription:
            structural_roles[root_column.name] = FieldRole.TRANSCRIPTION
        target_roles = _UNIT_ROLES if word_tiers else _UNIT_ROLES + _INTERLINEAR_LINE_ROLES
        roles = assign_roles(
            self._list_columns(unit_tiers),
            target_roles,
            self._overrides,
            (FieldRole.TRANSCRIPTION, FieldRole.TRANSLATION),
            structural_roles,
        )
        if morph_tiers:
            roles |= self._infer_segment_roles(morph_tiers, FieldRole.MORPH)
        if word_tiers:
            main_column = self.columns[max(word_tiers, key=_count_annotations).field_name]
            is_morph_tier = not morph_tiers and (
                main_column.role_from_name is FieldRole.MORPH or main_column.has_affixes
            )
            roles |= self._infer_segment_roles(
                word_tiers, FieldRole.MORPH if is_morph_tier else FieldRole.WORD
            )
        return roles

    def _infer_segment_roles(self, tiers: list[ElanTier], role: FieldRole) -> dict[str, FieldRole]:
        """Infer roles for the `tiers` of one level, whose forms have `role`.

        The subdividing tier holds the forms, unless another tier is declared to have `role`.
        """
        columns = self._list_columns(tiers)
        main_column = self.columns[max(tiers, key=_count_annotations).field_name]
        # Some projects put only the morph glosses on the tier that is meant for morph forms.
        has_gloss_tier = any(
            column.role_from_name is FieldRole.GLOSS
            for column in columns
            if column is not main_column
        )
        if (
            self.get_level(tiers[0]) is TierLevel.MORPH
            and not has_gloss_tier
            and main_column.matches_role(FieldRole.GLOSS)
        ):
            role = FieldRole.GLOSS
        is_role_declared = any(self._get_declared_role(tier) is role for tier in tiers)
        structural_roles = (
            {} if is_role_declared and role is not FieldRole.GLOSS else {main_column.name: role}
        )
        roles = assign_roles(
            columns,
            (role, FieldRole.MORPH, *_SEGMENT_ROLES),
            self._overrides,
            [FieldRole.GLOSS],
            structural_roles,
        )
        # A tier of gestures or notes may have hyphens too, but most glossed words have no value.
        gloss_count = sum(
            column.nonempty_count for column in columns if roles[column.name] is FieldRole.GLOSS
        )
        return roles | {
            column.name: FieldRole.IGNORED
            for column in columns
            if roles[column.name] is FieldRole.MORPH
            and column is not main_column
            and column.role_from_name is None
            and 2 * column.nonempty_count < gloss_count
        }

    def _list_columns(self, tiers: list[ElanTier]) -> list[SourceColumn]:
        return [self.columns[name] for name in dict.fromkeys(tier.field_name for tier in tiers)]


def _merge_tier_columns(tiers: Iterable[ElanTier]) -> dict[str, SourceColumn]:
    """Return a column for each field name, with the values of all speakers concatenated."""
    merged: dict[str, SourceColumn] = {}
    for tier in tiers:
        existing_values = merged[tier.field_name].values if tier.field_name in merged else []
        merged[tier.field_name] = SourceColumn(
            tier.field_name, [*existing_values, *tier.values], tier.linguistic_type
        )
    return merged


def _count_annotations(tier: ElanTier) -> int:
    """Count the annotations of `tier` and its descendants."""
    return sum(len(descendant.values) for descendant in tier.iter_subtree())
