"""User-facing descriptions of scheme components."""

from app.grammar.scheme.components import (
    PartialParadigm,
    Region,
    SetAsideRule,
    ValueJoin,
    ValueRule,
    WordCondition,
)

SchemeItem = Region | ValueJoin | PartialParadigm | ValueRule | SetAsideRule | str

LABEL_KIND_DESCRIPTIONS = {
    "outer": "outer material, stripped from the form",
    "derivation": "derivation, making a verb of its own",
    "inflection_class": "an inflection class of the verb",
    "ignored": "part of the form, with no value",
}
"""The effect of each list in `LabelLists`."""


def describe_region(region: Region) -> str:
    """Describe `region` for display. `codes.format_legacy_region` is the frozen, stored form.

    >>> describe_region({"actor": ("1SG", "1PL"), "tam": ("IMP",)})
    'actor 1SG, 1PL with tam IMP'
    """
    description = " with ".join(f"{name} {', '.join(values)}" for name, values in region.items())
    return description or "every cell"


def describe_condition(condition: WordCondition) -> str:
    """Describe the words that match `condition`, as a noun phrase.

    >>> describe_condition(WordCondition(labels=["α", "IPFV"], without="NEG"))
    'a word with α and IPFV without NEG'
    """
    clauses = [
        condition.labels and f"with {' and '.join(condition.labels)}",
        condition.without and f"without {' or '.join(condition.without)}",
        condition.slot and f"in its {condition.slot}",
        condition.categories and f"labelled {' or '.join(condition.categories)}",
        condition.lexemes and f"that is a form of ‘{'’ or ‘'.join(condition.lexemes)}’",
    ]
    description = " ".join(clause for clause in clauses if clause)
    return f"a word {description}" if description else "any word"


def describe_item(item: SchemeItem) -> str:
    match item:
        case ValueJoin():
            region_clause = f", in {describe_region(item.when)}" if item.when else ""
            values = ", ".join(item.values)
            return f"{item.dimension} {values} are one cell, {item.joined_name}{region_clause}"
        case PartialParadigm():
            crossed_dimensions = ", ".join(item.crossed_with) or "no other dimension"
            return f"{describe_region(item.when)} is crossed with {crossed_dimensions}"
        case ValueRule():
            assignments = " and ".join(f"{name} {value}" for name, value in item.gives.items())
            return f"{describe_condition(item)} has {assignments}"
        case SetAsideRule():
            return f"{describe_condition(item)} is set aside: {item.reason}"
        case dict():
            return describe_region(item)
        case str():
            return item
