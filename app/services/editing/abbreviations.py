"""Expansion of a gloss abbreviation in the long name of every value that contains it."""

import re
from collections.abc import Mapping

from app.grammar.glossing.display_names import format_long_name
from app.grammar.glossing.labels import get_label_meaning
from app.grammar.scheme.components import Dimension


def list_abbreviations(dimension: Dimension) -> dict[str, str]:
    """Map each label whose default meaning is still in a long name to that meaning.

    Unknown labels come first. The result is empty for an argument, and for a dimension that has no
    compound values.

    >>> list_abbreviations(Dimension(values=("PST", "PST.EYE"), long_names={"PST": "yesterday"}))
    {'EYE': 'EYE', 'PST': 'past'}
    """
    if dimension.roles or not any("." in value for value in dimension.values):
        return {}
    meanings = {
        label: get_label_meaning(label)
        for value in dimension.values
        for label in value.split(".")
        if not label.islower()
        and re.search(
            _build_whole_word_pattern(get_label_meaning(label)),
            dimension.long_names.get(value) or format_long_name(value),
        )
    }
    return dict(sorted(meanings.items(), key=lambda pair: (pair[0] != pair[1], pair[0])))


def expand_abbreviations(value: str, long_name: str, meanings: Mapping[str, str]) -> str:
    """Return `long_name` with the default meanings of the labels of `value` replaced by `meanings`.

    An empty `long_name` denotes the default, both as an argument and as a result.

    >>> expand_abbreviations("FP.NEG", "", {"FP": "far past"})
    'far past negative'
    >>> expand_abbreviations("NEG", "", {"FP": "far past"})
    ''
    """
    replacements = {
        get_label_meaning(label): meanings[label] for label in value.split(".") if label in meanings
    }
    if not replacements:
        return long_name
    pattern = "|".join(map(_build_whole_word_pattern, sorted(replacements, key=len, reverse=True)))
    return re.sub(
        pattern, lambda match: replacements[match[0]], long_name or format_long_name(value)
    )


def _build_whole_word_pattern(phrase: str) -> str:
    return rf"(?<![\w-]){re.escape(phrase)}(?![\w-])"
