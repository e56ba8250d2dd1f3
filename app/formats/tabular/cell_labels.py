"""The name of a paradigm cell in a table: UniMorph or UD features, a gloss, or plain words."""

import re
from functools import lru_cache

from app.corpus.normalization import normalize_text

_MAX_LABEL_LENGTH = 200
_SEPARATOR_PATTERN = re.compile(r"[\s.;:_,/()>|+-]+")
_UD_FEATURE_PATTERN = re.compile(r"([A-Za-z]{3,}(?:\[\w+\])?) ?= ?(\w+(?:,\w+\b(?![ \[]?[=\w]))*)")
_UD_FEATURES_PATTERN = re.compile(rf"(?:{_UD_FEATURE_PATTERN.pattern}(?:[|;, ]+|$))++")
_PERSON_NUMBER_PATTERN = re.compile(r"(?i)[1-4](sg|pl|du|[spd](?![a-z]{3}))[a-z]{0,4}")
_PERSON_PATTERN = re.compile(r"[1-4]")
_NUMBER_LABELS = {"SG", "DU", "PL"}
_ABBREVIATIONS = {
    **dict.fromkeys(("1st", "first"), "1"),
    **dict.fromkeys(("2nd", "second"), "2"),
    **dict.fromkeys(("3rd", "third"), "3"),
    **dict.fromkeys(("singular", "sing"), "SG"),
    **dict.fromkeys(("plural", "plur"), "PL"),
    **dict.fromkeys(("person", "pers", "tense", "form", "forms"), ""),
    **{"dual": "DU", "inclusive": "INCL", "exclusive": "EXCL"},
    **{"masculine": "M", "feminine": "F", "neuter": "N", "negative": "NEG"},
    **{"past": "PST", "present": "PRS", "future": "FUT", "nonpast": "NPST", "nonfuture": "NFUT"},
    **{"perfective": "PFV", "imperfective": "IPFV", "perfect": "PRF", "imperfect": "IMPF"},
    **{"aorist": "AOR", "preterite": "PRET", "progressive": "PROG", "habitual": "HAB"},
    **{"indicative": "IND", "subjunctive": "SBJV", "imperative": "IMP", "conditional": "COND"},
    **{"realis": "REAL", "irrealis": "IRR", "optative": "OPT"},
    **{"infinitive": "INF", "participle": "PTCP", "converb": "CVB"},
}
_PRONOUN_LABELS = {
    re.compile(rf"(?i)(?:{pronouns})( ?[/,] ?(?:{pronouns}))*"): label
    for pronouns, label in {
        "I": "1SG",
        r"you( \(?(sg|singular)\.?\)?)?": "2SG",
        "s?/?he|it": "3SG",
        "we": "1PL",
        r"you \(?(pl|plural|all)\.?\)?": "2PL",
        "they": "3PL",
    }.items()
}
_TAM_LABELS = {
    *("PST", "PRS", "PRES", "FUT", "NPST", "NFUT", "PFV", "IPFV", "PRF", "PERF", "IMPF", "AOR"),
    *("PRET", "PROG", "HAB", "IND", "SBJV", "IMP", "COND", "REAL", "IRR", "OPT", "PTCP", "CVB"),
}
"""Only the commonest, which show that a row or column holds labels. Others are read beside them."""
_KNOWN_LABELS = {*_ABBREVIATIONS.values(), *_TAM_LABELS, "V", "SBJ", "OBJ", "4"}


def _split_tokens(label: str) -> list[str]:
    tokens = _SEPARATOR_PATTERN.split(re.sub(r"(?i)\bnon[- ]", "non", label))
    return list(filter(None, tokens))


def _abbreviate(token: str) -> str:
    return _ABBREVIATIONS.get(token.casefold(), token.upper())


def convert_pronoun(label: str) -> str:
    """Return the person and number of an English pronoun. Return any other `label` unchanged.

    >>> [convert_pronoun(label) for label in ("he/she", "you (pl)", "past")]
    ['3SG', '2PL', 'past']
    """
    return next(
        (name for pattern, name in _PRONOUN_LABELS.items() if pattern.fullmatch(label)), label
    )


def names_person(label: str) -> bool:
    """Return whether `label` has a person and a number, as `3sg` and `first plural` do."""
    tokens = list(map(_abbreviate, _split_tokens(convert_pronoun(label))))
    return any(map(_PERSON_NUMBER_PATTERN.fullmatch, tokens)) or (
        any(map(_PERSON_PATTERN.fullmatch, tokens)) and not _NUMBER_LABELS.isdisjoint(tokens)
    )


def names_tam(label: str) -> bool:
    return not _TAM_LABELS.isdisjoint(map(_abbreviate, _split_tokens(label)))


def has_ud_features(label: str) -> bool:
    """Return whether `label` is a list of `Name=Value`, and no glossed clitic such as `go=PST`."""
    return (
        len(label) <= _MAX_LABEL_LENGTH
        and _UD_FEATURES_PATTERN.fullmatch(label) is not None
        and (
            label.count("=") > 1 or re.match(r"(?i)(tense|mood|aspect|verbform)", label) is not None
        )
    )


@lru_cache(maxsize=1 << 14)
def names_cell(label: str) -> bool:
    """Return whether `label` mentions a person and number, or a common tense, aspect or mood.

    >>> [names_cell(label) for label in ("1SG.PST", "remote past", "Tense=Fut", "NAME", "plural")]
    [True, True, True, False, False]
    """
    return len(label) <= _MAX_LABEL_LENGTH and (
        names_person(label) or names_tam(label) or has_ud_features(label)
    )


@lru_cache(maxsize=1 << 14)
def is_grammatical(label: str) -> bool:
    """Return whether `label` consists of grammatical labels, with no lexical gloss.

    >>> [is_grammatical(label) for label in ("3sg.pst", "1st person", "DIST", "go.PST", "17")]
    [True, True, True, False, False]
    """
    tokens = _split_tokens(label)
    return has_ud_features(label) or (
        any(map(_abbreviate, tokens))
        and all(
            token.isupper()
            or _abbreviate(token) in _KNOWN_LABELS
            or _PERSON_NUMBER_PATTERN.fullmatch(token)
            for token in tokens
        )
    )


@lru_cache(maxsize=1 << 14)
def normalize_features(label: str) -> str:
    """Convert `label` to the UniMorph or CoNLL-U syntax of `Word.features`.

    >>> [normalize_features(label) for label in ("pst.3.sg", "3rd person plural past", "1pl.incl")]
    ['V;PST;3;SG', 'V;3;PL;PST', 'V;1PL.INCL']
    >>> normalize_features("Tense=Past; person=1"), normalize_features("V;PST")
    ('Tense=Past|Person=1', 'V;PST')
    """
    label = normalize_text(label)
    if "=" in label and _UD_FEATURES_PATTERN.fullmatch(label):
        return "|".join(
            f"{name[0].upper()}{name[1:]}={value[0].upper()}{value[1:]}"
            for name, value in _UD_FEATURE_PATTERN.findall(label)
        )
    if ";" in label or label in ("", "V"):
        return _simplify_unimorph(label.upper() if label.islower() else label)
    tokens = re.split(r"[\s._,:()-]+", re.sub(r"(?i)\bnon[- ]", "non", label))
    tags = [
        tag
        for token in tokens
        if (tag := token if re.search(r"\d[a-z]+[A-Z]", token) else _abbreviate(token))
        not in ("", "V")
    ]
    # UniMorph tags are unordered, so they cannot keep a label with the argument that it follows.
    persons = [tag for tag in tags if _PERSON_PATTERN.match(tag)]
    is_ordered = len(persons) > 1 or any(len(person) > 1 for person in persons)
    return "V;" + ("." if is_ordered else ";").join(tags) if tags else ""


def _simplify_unimorph(features: str) -> str:
    """Rewrite the schema's conjunctions and negations as glosses write them.

    >>> _simplify_unimorph("V; 1+INCL;PL;non{PST}"), _simplify_unimorph("V;NOM(1+EXCL,PL);PST+RCT")
    ('V;1;INCL;PL;NPST', 'V;NOM(1,EXCL,PL);PST.RCT')
    """
    features = re.sub(r"(?i)non\{(\w+)\}", r"N\1", re.sub(" ?; ?", ";", features))
    features = re.sub(r"(?<=\(1)\+(?=[A-Z])", ",", features)
    features = re.sub(r"(?<=;1)\+(?=[A-Z])", ";", features)
    return re.sub(r"(?<=[A-Z])\+(?=[A-Z])", ".", features)
