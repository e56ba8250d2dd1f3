"""Natural-language prompts that describe a paradigm cell to a speaker."""

import re
from collections.abc import Mapping
from itertools import product

from app.grammar.glossing.arguments import parse_argument
from app.grammar.glossing.display_names import format_long_name
from app.grammar.glossing.inventory import MeaningKind
from app.grammar.glossing.labels import get_default_kind, get_label_meaning, is_imperative
from app.grammar.scheme.cells import (
    Cell,
    CellSpace,
    ParadigmAxis,
    list_participant_axes,
    parse_cell,
)
from app.grammar.scheme.components import Region
from app.grammar.scheme.models import Scheme

ADDRESSEE_PRONOUN = "you"
UNMARKED_FORM_LABEL = "plain form"


def build_prompt(gloss: str, cell: Cell, space: CellSpace, scheme: Scheme) -> str:
    """Describe `cell` of the verb with `gloss`, using the long names of `scheme`.

    An example is “you two → her: hit; remote past, towards the speaker”.
    """
    values = _resolve_syncretic_values(cell, space, scheme)
    unmarked_values = scheme.classes[space.name].absent
    axes = [axis for axis in space.axes if axis.name in values]
    arguments = [
        axis.name
        for axis in list_participant_axes(space.axes)
        if axis in axes and not axis.is_gender
    ]
    phrases = {
        axis.name: _describe_value(
            axis, values[axis.name], scheme, is_sole_argument=arguments == [axis.name]
        )
        for axis in axes
    }
    for name, value in values.items():
        if unmarked_values.get(name) != value or value in scheme.dimensions[name].long_names:
            continue
        # Omit an unmarked value, such as the affirmative, unless it is a person. The unmarked
        # subject of an imperative is the addressee.
        if not parse_argument(value):
            del phrases[name]
        elif [name] == arguments[:1] and _is_imperative_cell(cell, space):
            phrases[name] = ADDRESSEE_PRONOUN
    participant_phrases = [phrases.pop(name) for name in arguments if name in phrases]
    feature_axes = [
        axis for axis in sorted(axes, key=lambda axis: axis.is_gender) if axis.name in phrases
    ]
    marked_flags = [axis.name in phrases for axis in axes if not axis.is_argument]
    is_unmarked = bool(marked_flags) and not any(marked_flags)
    clause = ": ".join(filter(None, [" → ".join(participant_phrases), _format_verb_gloss(gloss)]))
    details = [UNMARKED_FORM_LABEL] * is_unmarked + [phrases[axis.name] for axis in feature_axes]
    return "; ".join(filter(None, [clause, ", ".join(details)]))


def _describe_value(
    axis: ParadigmAxis, value: str, scheme: Scheme, *, is_sole_argument: bool
) -> str:
    """Return the phrase for `value`. A sole argument is “we”, never “us”, whatever its role."""
    dimension = scheme.dimensions[axis.name]
    default_phrase = format_long_name(value, ["S"] if is_sole_argument else dimension.roles)
    if axis.is_gender:
        default_phrase = f"agreeing with {format_long_name(value, ['P'])}"
    phrase = dimension.long_names.get(value) or default_phrase
    return f"{phrase} ({axis.name})" if "IO" in dimension.roles else phrase


def _is_imperative_cell(cell: Cell, space: CellSpace) -> bool:
    """Return whether `cell` is imperative. A doubtful cell is not, since it is asked literally."""
    return any(map(is_imperative, parse_cell(cell).values())) and cell not in space.doubtful


def _format_verb_gloss(gloss: str) -> str:
    """Spell out `gloss`, with any derivational labels in parentheses.

    >>> _format_verb_gloss("fall_asleep+CAUS+back"), _format_verb_gloss("COP+up")
    ('fall asleep + back (causative)', 'copula + up')
    """
    components = gloss.split("+")
    roots = [
        component
        for component in components
        if not component.isupper() or get_default_kind(component) is MeaningKind.VERB
    ] or components[:1]
    words = " + ".join(re.sub(r"(?<=\w)[._](?=\w)", " ", get_label_meaning(root)) for root in roots)
    derivation = [format_long_name(component) for component in components if component not in roots]
    return f"{words} ({', '.join(derivation)})" if derivation else words


def _resolve_syncretic_values(cell: Cell, space: CellSpace, scheme: Scheme) -> Mapping[str, str]:
    """Replace each joined value of `cell` with one of its members, so that the prompt is specific.

    The result is the last combination that is not excluded and, if possible, not doubtful. Thus
    2|3SG becomes 3SG, or 2SG in an imperative.
    """
    values = parse_cell(cell)
    verb_class = scheme.classes[space.name]
    members = {
        axis.name: axis.expand_value(values[axis.name])
        for axis in space.axes
        if axis.name in values
    }
    combinations = [
        dict(zip(members, member_values, strict=True))
        for member_values in product(*members.values())
    ]
    return min(
        reversed(combinations),
        key=lambda combination: [
            any(_is_in_region(combination, region) for region in regions)
            for regions in (verb_class.exclude, verb_class.doubtful)
        ],
    )


def _is_in_region(values: Mapping[str, str], region: Region) -> bool:
    return all(values.get(name) in region_values for name, region_values in region.items())
