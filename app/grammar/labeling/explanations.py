"""The reason for a classification, in a linguist's words."""

from collections.abc import Mapping

from app.grammar.labeling.features import Array
from app.grammar.labeling.priors import LabelClass

MIN_CITED_CONTRIBUTION = 0.5
"""A feature is cited only if it adds this much to the log odds of the chosen class."""
MIN_CITED_VALUE = 0.5
"""A feature is cited only if it is at least this true of the label, from 0 to 1."""
MAX_CITED_FEATURE_COUNT = 2

_CLASS_NAMES = {
    LabelClass.AGREEMENT: "agreement",
    LabelClass.INFLECTION: "inflection",
    LabelClass.DERIVATION: "derivation",
    LabelClass.OUTER: "outer material",
    LabelClass.INFLECTION_CLASS: "conjugation marks",
    LabelClass.IGNORED: "empty marks",
}
_CLAUSES_BY_FEATURE = {
    "prior": "that is its usual meaning",
    "slot_beliefs": "the other labels of its slot are {}",
    "fused_beliefs": "it shares its morph with {}",
    "prefix": "it is a prefix",
    "in_root": "it is in the root's own gloss",
    "clitic": "it is a clitic",
    "word": "it is glossed with an ordinary word",
    "frequent": "it is common",
    "many_roots": "it goes with many verbs",
    "constant_per_verb": "a verb has it nearly always or never",
    "constant_in_slot": "each verb keeps to one label of its slot",
    "on_non_verbs": "it is also on other kinds of word",
    "at_edge": "it stands at the edge of the word",
    "beside_root": "it stands next to the root",
    "completes_person": "it says more of a person",
    "clashes": "its morph already has a gender or role",
    "contrasts": "it contrasts with other numbers or genders",
    "person_fused": "it shares its morph with a person",
    "replaces_tam": "it takes the place of tense and aspect",
    "non_finite_inside": "it follows a non-finite form",
    "agreement_inside": "it stands outside agreement",
    "agreement_outside": "it stands inside agreement",
    "tam_inside": "it stands outside tense and aspect",
    "tam_outside": "it stands inside tense and aspect",
    "derivation_outside": "it stands inside derivation",
    "outer_inside": "it stands outside other outer material",
}


def explain_class(
    index: int,
    label_class: LabelClass,
    features: Mapping[str, Array],
    contributions: Mapping[str, Array],
) -> str:
    """Return a sentence on the features that most favor `label_class` for the label at `index`."""
    margins = {}
    for name, clause in _CLAUSES_BY_FEATURE.items():
        values, scores = features[name][index], contributions[name][index]
        if (values[label_class] if values.ndim else values) >= MIN_CITED_VALUE:
            margins[clause] = scores[label_class] - scores.mean()
    clauses = sorted(margins, key=margins.__getitem__, reverse=True)[:MAX_CITED_FEATURE_COUNT]
    cited = [clause for clause in clauses if margins[clause] >= MIN_CITED_CONTRIBUTION]
    sentence = ", and ".join(cited) or "little evidence points either way"
    sentence = sentence.replace("{}", _CLASS_NAMES[label_class])
    return f"{sentence[0].upper()}{sentence[1:]}."
