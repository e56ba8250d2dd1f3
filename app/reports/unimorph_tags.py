"""UniMorph's closed list of tags for verbs, and the tags that each meaning of a label has.

The categories and their order are those of `um-canonicalize`, UniMorph's validator, which allows
one tag of each category in a bundle.
"""

from app.grammar.glossing.inventory import find_label_meanings, find_meaning

_TAGS_BY_CATEGORY = {
    "part of speech": "V V.PTCP V.MSDR V.CVB",
    "aktionsart": "STAT DYN TEL ATEL PCT DUR ACH ACCMP SEMEL ACTY",
    "animacy": "ANIM INAN HUM NHUM",
    "argument marking": "",
    "aspect": "IPFV PFV PRF PROG PROSP ITER HAB",
    "evidentiality": "FH DRCT SEN VISU NVSEN AUD NFH QUOT RPHT HRSY INFER ASSUM",
    "finiteness": "FIN NFIN",
    "gender": "MASC FEM NEUT",
    "interrogativity": "DECL INT",
    "mood": "IND SBJV REAL IRR AUPRP AUNPRP IMP COND PURP INTEN POT"
    " LKLY ADM OBLIG DEB PERM DED OPT",
    "number": "SG PL GRPL DU TRI PAUC GPAUC INVN",
    "person": "1 2 3 4 INCL EXCL 1+INCL 1+EXCL",
    "polarity": "POS NEG",
    "politeness": "INFM FORM ELEV HUMB POL AVOID LOW HIGH STSUPR",
    "switch reference": "SS DS OR SIMMA SEQMA LOG",
    "tense": "PRS PST non{PST} FUT NFUT IMMED HOD 1DAY RCT RMT"
    " PST+RMT PST+RCT PST+IMMED FUT+RMT FUT+IMMED",
    "valency": "IMPRS INTR TR DITR REFL RECP CAUS APPL",
    "voice": "ACT MID PASS ANTIP DIR INV AGFOC PFOC LFOC BFOC ACFOC IFOC CFOC",
}
CATEGORY_INDICES = {
    tag: index for index, tags in enumerate(_TAGS_BY_CATEGORY.values()) for tag in tags.split()
}
"""The position in a bundle of each tag's category."""
ARGUMENT_CATEGORY_INDEX = list(_TAGS_BY_CATEGORY).index("argument marking")
TAGS_BY_AGREEMENT_VALUE = {
    **{"M": "MASC", "F": "FEM", "N": "NEUT", "H": "HUM", "NH": "NHUM", "AN": "ANIM", "PC": "PAUC"},
    **{tag: tag for tag in ("1", "2", "3", "4", "SG", "DU", "TRI", "PL", "INCL", "EXCL", "INAN")},
}
"""Keyed by the values of a `VerbArgument`."""

_NEAREST_TAGS_BY_MEANING = {
    **dict.fromkeys(["today past", "near past", "yesterday past", "narrative past"], "PST"),
    **dict.fromkeys(["intermediate past", "distant past", "preterite"], "PST"),
    **dict.fromkeys(["near future", "today future", "tomorrow future", "distant future"], "FUT"),
    **dict.fromkeys(["definite future", "indefinite future"], "FUT"),
    **dict.fromkeys(["immediate imperative", "polite imperative", "mediated imperative"], "IMP"),
    **dict.fromkeys(["active participle", "adnominal"], "V.PTCP"),
    **dict.fromkeys(["conjunctive participle", "anterior converb", "posterior converb"], "V.CVB"),
    **dict.fromkeys(["simultaneous converb", "limitative converb", "locative converb"], "V.CVB"),
    "aorist": "PST PFV",
    "supine": "NFIN",
}
"""The meanings that are narrower than their tags, and so also need a language-specific tag."""
_TAGS_BY_MEANING = {
    **{"present": "PRS", "past": "PST", "future": "FUT", "non-past": "non{PST}"},
    **{"non-future": "NFUT", "hodiernal": "HOD", "within one day": "1DAY", "recent": "RCT"},
    **{"immediate": "IMMED", "remote": "RMT", "remote past": "PST+RMT", "recent past": "PST+RCT"},
    **{"immediate past": "PST+IMMED", "remote future": "FUT+RMT", "immediate future": "FUT+IMMED"},
    **{"imperfect": "PST IPFV", "perfective past": "PST PFV", "habitual past": "PST HAB"},
    **{"pluperfect": "PST PRF", "future perfect": "FUT PRF", "future imperative": "FUT IMP"},
    **{"witnessed past": "PST FH", "unwitnessed past": "PST NFH", "prohibitive": "IMP NEG"},
    **{"imperfective": "IPFV", "perfective": "PFV", "perfect": "PRF", "progressive": "PROG"},
    **{"prospective": "PROSP", "iterative": "ITER", "habitual": "HAB", "durative": "DUR"},
    **{"stative": "STAT", "dynamic": "DYN", "punctual": "PCT", "semelfactive": "SEMEL"},
    **{"telic": "TEL", "atelic": "ATEL", "achievement": "ACH", "accomplishment": "ACCMP"},
    **{"indicative": "IND", "subjunctive": "SBJV", "realis": "REAL", "irrealis": "IRR"},
    **{"imperative": "IMP", "conditional": "COND", "purposive": "PURP", "intentional": "INTEN"},
    **{"potential": "POT", "probabilitive": "LKLY", "admirative": "ADM", "obligative": "OBLIG"},
    **{"debitive": "DEB", "permissive": "PERM", "deductive": "DED", "optative": "OPT"},
    **{"general purposive mood": "AUPRP", "non-purposive": "AUNPRP", "activity": "ACTY"},
    **{"declarative": "DECL", "interrogative mood": "INT", "witnessed": "FH", "unwitnessed": "NFH"},
    **{"direct evidential": "DRCT", "sensory evidential": "SEN", "visual evidential": "VISU"},
    **{"non-visual evidential": "NVSEN", "auditory evidential": "AUD", "hearsay": "HRSY"},
    **{"quotative": "QUOT", "reportative": "RPHT", "inferred": "INFER", "assumed": "ASSUM"},
    **{"same subject": "SS", "different subject": "DS", "open reference": "OR"},
    **{"simultaneous": "SIMMA", "sequential": "SEQMA", "logophoric": "LOG"},
    **{"infinitive": "NFIN", "non-finite": "NFIN", "finite": "FIN", "converb": "V.CVB"},
    **dict.fromkeys(["verbal noun", "action nominal", "masdar"], "V.MSDR"),
    **{"participle": "V.PTCP", "passive participle": "V.PTCP PASS"},
    **{"present participle": "V.PTCP PRS", "past participle": "V.PTCP PST"},
    **{"future participle": "V.PTCP FUT", "perfective participle": "V.PTCP PFV"},
    **{"imperfective participle": "V.PTCP IPFV", "perfective converb": "V.CVB PFV"},
    **{"imperfective converb": "V.CVB IPFV", "conditional converb": "V.CVB COND"},
    **{"negative converb": "V.CVB NEG", "past negative": "PST NEG", "future negative": "FUT NEG"},
    **{"negative": "NEG", "affirmative": "POS", "positive": "POS"},
    **{"singular": "SG", "dual": "DU", "trial": "TRI", "paucal": "PAUC", "plural": "PL"},
    **{"greater paucal": "GPAUC", "greater plural": "GRPL", "inverse number": "INVN"},
    **{"polite": "POL", "informal addressee": "INFM", "formal addressee": "FORM", "humble": "HUMB"},
    **{"referent elevating": "ELEV", "supreme status": "STSUPR", "avoidance style": "AVOID"},
    **{"high status": "HIGH", "low status": "LOW", "impersonal": "IMPRS", "transitive": "TR"},
    **{"intransitive": "INTR", "ditransitive": "DITR", "reflexive": "REFL", "reciprocal": "RECP"},
    **{"causative": "CAUS", "applicative": "APPL", "active": "ACT", "middle": "MID"},
    **{"passive": "PASS", "antipassive": "ANTIP", "direct voice": "DIR", "inverse voice": "INV"},
    **{"actor voice": "AGFOC", "patient voice": "PFOC", "locative voice": "LFOC"},
    **{"benefactive voice": "BFOC", "accompanier voice": "ACFOC", "instrument voice": "IFOC"},
    "conveyance voice": "CFOC",
}


def find_universal_tags(label: str, meaning: str) -> tuple[list[str], bool]:
    """Return the tags of the atomic `label`, and whether they express all of its meaning.

    `meaning` is the project's definition. If it is empty, the label has its usual meaning.

    >>> find_universal_tags("RP", "remote past"), find_universal_tags("YPST", "")
    ((['PST+RMT'], True), (['PST'], False))
    """
    if meaning:
        known_meaning = find_meaning(meaning)
    else:
        known_meaning = next(iter(find_label_meanings(label.upper())), None)
    name = known_meaning.name if known_meaning else meaning.casefold()
    if name in _TAGS_BY_MEANING:
        # In PST2, the number distinguishes two tenses that share a meaning.
        return _TAGS_BY_MEANING[name].split(), not label[-1].isdigit()
    return _NEAREST_TAGS_BY_MEANING.get(name, "").split(), False
