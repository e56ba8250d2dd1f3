"""Generation of the English free translations of Wugish sentences."""

from functools import cache

from app.demo.glosses import CONSONANT_DOUBLING_VERBS, IRREGULAR_ENGLISH_VERBS

PRONOUNS = {
    "1SG": ("I", "me"),
    "2SG": ("you", "you"),
    "3SG.M": ("he", "him"),
    "3SG.F": ("she", "her"),
    "1DU": ("we two", "us two"),
    "2DU": ("you two", "you two"),
    "3DU": ("the two of them", "the two of them"),
    "1PL": ("we", "us"),
    "2PL": ("you all", "you all"),
    "3PL": ("they", "them"),
}
"""The subject and object forms, by person."""
TAM_TEMPLATES = {
    "PRS.IPFV": "{is} {ing} {rest}",
    "RPST.IPFV": "{was} {ing} {rest} yesterday",
    "PST.IPFV": "{was} {ing} {rest}",
    "FUT.IPFV": "will be {ing} {rest}",
    "PST.HAB": "used to {base} {rest}",
    "IRR": "might {base} {rest}",
    "PST.PFV": "{past} {rest}",
    "PRF": "{has} {participle} {rest}",
    "FUT.PFV": "will {base} {rest}",
    "IMP.IPFV": "keep {ing} {rest}",
    "IMP.PFV": "{base} {rest}",
    "FUT.IMP": "{base} {rest} later",
}
DIRECTION_PHRASES = {"": "", "VEN": "over here", "AND": "over there"}
COPULA_MOTION_VERBS = {"": "", "VEN": "coming", "AND": "going"}


def pluralize_noun(noun: str) -> str:
    return noun.replace("man", "men") if noun.endswith("man") else f"{noun}s"


@cache
def build_predicate_template(verb: str, tam: str, subject: str, direction: str) -> str:
    """Return an English verb phrase, with a `{}` placeholder for its object and adverbs.

    >>> build_predicate_template("carry", "PRF", "3SG.F", "")
    'has carried {}'
    >>> build_predicate_template("be", "PST.IPFV", "1DU", "VEN")
    'were coming {}'
    """
    is_third_singular = subject.startswith("3SG")
    past, participle = IRREGULAR_ENGLISH_VERBS.get(verb) or (_add_suffix(verb, "ed"),) * 2
    forms = {
        "is": "am" if subject == "1SG" else "is" if is_third_singular else "are",
        "was": "was" if is_third_singular or subject == "1SG" else "were",
        "has": "has" if is_third_singular else "have",
        "base": verb,
        "past": past,
        "participle": participle,
        "ing": COPULA_MOTION_VERBS[direction] if verb == "be" else _add_suffix(verb, "ing"),
        "rest": "{}" if verb == "be" else "{} " + DIRECTION_PHRASES[direction],
    }
    return TAM_TEMPLATES[tam].format_map(forms).strip()


def _add_suffix(verb: str, suffix: str) -> str:
    if verb in CONSONANT_DOUBLING_VERBS:
        return verb + verb[-1] + suffix
    if suffix == "ed":
        ends_in_y = verb[-1] == "y" and verb[-2] not in "aeiou"
        return (verb[:-1] + "i" if ends_in_y else verb.removesuffix("e")) + suffix
    if verb.endswith("ie"):
        return verb[:-2] + "ying"
    return (verb if verb.endswith("ee") else verb.removesuffix("e")) + suffix


def format_sentence(*phrases: str, punctuation: str = ".") -> str:
    """Join `phrases` with single spaces, capitalize the result, and append `punctuation`.

    >>> format_sentence("then", "", "she slept ")
    'Then she slept.'
    """
    line = " ".join(" ".join(phrases).split())
    return line[0].upper() + line[1:] + punctuation
