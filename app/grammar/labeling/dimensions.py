"""Assignment of inflectional labels to dimensions. Only what is free of TAM is crossed with it."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from math import isnan

from app.grammar.glossing.inventory import MeaningKind
from app.grammar.labeling.decisions import LabelDecision
from app.grammar.labeling.models import AGREEMENT, DIRECTION, POLARITY, TAM
from app.grammar.labeling.occurrences import LabelOccurrences, LabelProfile
from app.grammar.labeling.priors import LabelClass, LabelPrior
from app.grammar.labeling.template import AffixTemplate

MIN_DIMENSION_FRACTION = 0.08
"""Unknown labels form a dimension only if they are on this fraction of the verb tokens."""
MAX_FREE_DEPENDENCE = 0.5
"""Unknown labels form a dimension only if their dependence on TAM is below this."""
MIN_BOUND_DEPENDENCE = 0.9
"""A dimension is part of TAM, whatever its meaning, if its dependence on TAM is above this."""
MAX_FUSION_RATE = 0.5
"""Unknown labels that share a morph with TAM or agreement more often than this are TAM."""

_DIMENSIONS_BY_MEANING_KIND = {
    MeaningKind.POLARITY: POLARITY,
    MeaningKind.DIRECTION: DIRECTION,
    MeaningKind.VOICE: "voice",
    MeaningKind.HONORIFIC: "addressee",
    MeaningKind.VERBAL_NUMBER: "number",
}


def get_usual_dimension(label_class: LabelClass, prior: LabelPrior) -> str:
    """Return the dimension that a label's meaning implies, if the label is of `label_class`."""
    if label_class is not LabelClass.INFLECTION:
        return AGREEMENT if label_class is LabelClass.AGREEMENT else ""
    reading = prior.choose_reading(label_class)
    return _DIMENSIONS_BY_MEANING_KIND.get(reading[1], TAM) if reading else TAM


def assign_dimensions(
    decisions: Sequence[LabelDecision], occurrences: LabelOccurrences, template: AffixTemplate
) -> None:
    """Set each `dimension`. A declared one is kept, and so is polarity."""
    groups: defaultdict[str | int, list[LabelDecision]] = defaultdict(list)
    for decision in decisions:
        decision.dimension = decision.declaration.dimension or get_usual_dimension(
            decision.label_class, decision.prior
        )
        if decision.label_class is LabelClass.INFLECTION and not decision.declaration.dimension:
            position = int(template.positions[decision.profile.index])
            groups[decision.dimension if decision.meaning_kind else position].append(decision)
    agreement = {item.profile for item in decisions if item.dimension == AGREEMENT}
    for key, group in groups.items():
        if key in (TAM, POLARITY):
            continue
        profiles = [decision.profile for decision in group]
        tam = {item.profile for item in decisions if item.dimension == TAM} - set(profiles)
        dependence = occurrences.compute_dependence(profiles, tam)
        if isinstance(key, str):
            slot = template.list_members(int(template.positions[profiles[0].index]))
            tam_count = sum(item.token_count for item in slot if item in tam)
            # With too few forms to test, a label goes with its slot.
            is_in_tam_slot = isnan(dependence) and tam_count > occurrences.token_count / 2
            if dependence > MIN_BOUND_DEPENDENCE or is_in_tam_slot:
                _set_dimension(
                    group, TAM, "It goes with only some values of TAM, so it is part of it."
                )
        elif name := _find_slot_dimension(
            [decisions[item.index] for item in template.list_members(key)], profiles
        ):
            _set_dimension(group, name, f"It takes turns with the labels of {name}.")
        elif dependence < MAX_FREE_DEPENDENCE and _is_separate_affix(
            profiles, tam | agreement, occurrences
        ):
            name = _choose_name(profiles, {decision.dimension for decision in decisions})
            _set_dimension(group, name, "It is common, and goes with any TAM.")


def _find_slot_dimension(slot: Sequence[LabelDecision], profiles: Sequence[LabelProfile]) -> str:
    """Return the one dimension, other than TAM, of the known labels that `profiles` never meet."""
    known = [
        item
        for item in slot
        if item.dimension and (item.meaning_kind or item.declaration.dimension)
    ]
    names = {item.dimension for item in known}
    layouts = {layout for profile in profiles for layout in profile.layouts}
    is_exclusive = all(layouts.isdisjoint(item.profile.layouts) for item in known)
    is_free = len(names) == 1 and names.isdisjoint([TAM, AGREEMENT, POLARITY])
    return names.pop() if is_exclusive and is_free else ""


def _set_dimension(decisions: Sequence[LabelDecision], dimension: str, reason: str) -> None:
    for decision in decisions:
        decision.dimension, decision.reason = dimension, reason


def _is_separate_affix(
    profiles: Collection[LabelProfile], inflection: set[LabelProfile], occurrences: LabelOccurrences
) -> bool:
    layouts = {layout for profile in profiles for layout in profile.layouts}
    token_count = sum(layout.token_count for layout in layouts)
    fused_count = sum(
        layout.token_count
        for layout in layouts
        if any(
            morph.slot != "root"
            and not inflection.isdisjoint(labels)
            and set(labels) & set(profiles)
            for morph, labels in zip(layout.morphs, layout.profiles, strict=True)
        )
    )
    return (
        token_count >= MIN_DIMENSION_FRACTION * occurrences.token_count
        and fused_count <= MAX_FUSION_RATE * token_count
    )


def _choose_name(profiles: Sequence[LabelProfile], used_names: Collection[str]) -> str:
    """Name a dimension after its slot, and after its first label if that is clearer."""
    slot = profiles[0].usual_slot
    is_plain = len(profiles) > 1 and slot not in used_names
    return slot if is_plain else f"{slot}_{profiles[0].key.label}"
