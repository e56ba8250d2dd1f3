"""User-facing explanations of why an item was selected."""

from app.elicitation.selection.ranking import RankedSelection
from app.inflection.interface import CLASS_TAG_PREFIX
from app.text_format import format_count, format_percent

MAX_DESCRIBED_TAG_COUNT = 2
"""A feature with more tags is described as "this cell"."""
_GROUP_DESCRIPTIONS = {
    "all": "",
    "lexeme": " of this verb",
    "initial": " of a stem that starts like this",
    "final": " of a stem that ends like this",
}


def describe_selection(selection: RankedSelection) -> str:
    """Describe the top feature of `selection`, and how many known forms have it.

    >>> from app.elicitation.selection.features import SelectionFeature
    >>> feature = SelectionFeature("lexeme", ("actor:DU", "tam:FUT"))
    >>> describe_selection(RankedSelection(0, feature, known_form_count=0))
    'No known form of this verb has actor DU with tam FUT'
    >>> feature = SelectionFeature("all", ("class=middle", "actor:DU"))
    >>> describe_selection(RankedSelection(0, feature, known_form_count=2))
    '2 known forms in this class have actor DU'
    """
    group, tags = selection.top_feature
    form_count = selection.known_form_count
    count_phrase = format_count(form_count, "known form") if form_count else "No known form"
    if not tags:
        return f"This verb has {count_phrase.lower()}"
    subject = count_phrase + _GROUP_DESCRIPTIONS[group]
    verb, copula = ("have", "are") if form_count > 1 else ("has", "is")
    if len(tags) > MAX_DESCRIBED_TAG_COUNT:
        return f"{subject} {verb} this cell"
    values = [tag.replace(":", " ") for tag in tags if not tag.startswith(CLASS_TAG_PREFIX)]
    if not values:
        return f"{subject} {copula} in this class"
    class_phrase = " in this class" if len(values) < len(tags) else ""
    return f"{subject}{class_phrase} {verb} {' with '.join(values)}"


def describe_unseen_probability(unseen_probability: float) -> str:
    """Describe how likely further recording is to attest a cell.

    >>> describe_unseen_probability(0.75)
    'As much speech again is 25% likely to show it'
    """
    return f"As much speech again is {format_percent(1 - unseen_probability)} likely to show it"
