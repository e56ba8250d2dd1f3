"""The inflectional categories of Wugish verbs. The structure is Nen's; every form is invented."""

from enum import StrEnum
from functools import cache
from itertools import product
from typing import NamedTuple


class WugishVerbClass(StrEnum):
    COPULA = "copula"
    POSITIONAL = "positional"
    MIDDLE = "middle"
    TRANSITIVE = "transitive"


class TamSpec(NamedTuple):
    prefix_series: int
    """The index of the TAM's prefix series, from 0 to 2."""
    suffix: str
    dual_suffix: str
    weight: float
    """The relative frequency in generated texts."""


TAMS = {
    "PRS.IPFV": TamSpec(0, "tA", "wA", 26),
    "RPST.IPFV": TamSpec(1, "tA", "wA", 7),
    "PST.IPFV": TamSpec(2, "tAw", "wAw", 15),
    "FUT.IPFV": TamSpec(0, "tAng", "wAng", 3),
    "PST.HAB": TamSpec(1, "mU", "mUw", 5),
    "IRR": TamSpec(2, "sU", "sUw", 2),
    "PST.PFV": TamSpec(2, "ndA", "Ay", 24),
    "PRF": TamSpec(0, "ndA", "Ay", 6),
    "FUT.PFV": TamSpec(1, "ngU", "Ang", 6),
    "IMP.IPFV": TamSpec(0, "kA", "kAw", 1.5),
    "IMP.PFV": TamSpec(1, "kA", "kAw", 3),
    "FUT.IMP": TamSpec(2, "lU", "lUw", 0.5),
}
PERFECTIVE_TAMS = ("PST.PFV", "PRF", "FUT.PFV", "IMP.PFV")
IMPERATIVE_TAMS = ("IMP.IPFV", "IMP.PFV", "FUT.IMP")
NON_SYNCRETIC_TAMS = ("PST.PFV", "PRF")
"""The only non-imperative TAMs whose suffixes distinguish second from third person actors."""
CLASS_TAMS = {
    WugishVerbClass.COPULA: tuple(TAMS)[:4],
    WugishVerbClass.POSITIONAL: tuple(TAMS)[:3],
    WugishVerbClass.MIDDLE: tuple(TAMS),
    WugishVerbClass.TRANSITIVE: tuple(TAMS),
}
PERSONS = ("1SG", "2SG", "3SG.M", "3SG.F", "1DU", "2DU", "3DU", "1PL", "2PL", "3PL")
DIRECTIONS = ("", "VEN", "AND")


class InflectionFeatures(NamedTuple):
    """One cell, expressed in gloss labels."""

    tam: str
    subject: str
    undergoer: str = ""
    direction: str = ""


def resolve_cell(
    verb_class: WugishVerbClass, features: InflectionFeatures
) -> InflectionFeatures | None:
    """Return the cell of `verb_class` that expresses `features`, or None if there is none.

    The participants in `features` are from `PERSONS`. Prefixes mark every person, but suffixes have
    no gender, and in most TAMs do not distinguish 2 from 3.

    >>> resolve_cell(WugishVerbClass.MIDDLE, InflectionFeatures("IRR", "3SG.F")).subject
    '2|3SG'
    >>> resolve_cell(WugishVerbClass.TRANSITIVE, InflectionFeatures("IRR", "1SG", "1PL")) is None
    True
    """
    person, number = features.subject[0], features.subject[1:3]
    if features.tam not in CLASS_TAMS[verb_class] or (
        features.tam in IMPERATIVE_TAMS and person != "2"
    ):
        return None
    if person != "3" and features.undergoer.startswith(person):
        return None
    if verb_class in (WugishVerbClass.COPULA, WugishVerbClass.POSITIONAL):
        return features
    if person != "1" and features.tam not in NON_SYNCRETIC_TAMS + IMPERATIVE_TAMS:
        person = "2|3"
    return features._replace(subject=person + number)


@cache
def list_class_cells(verb_class: WugishVerbClass) -> tuple[InflectionFeatures, ...]:
    undergoers = PERSONS if verb_class is WugishVerbClass.TRANSITIVE else ("",)
    combinations = map(InflectionFeatures._make, product(TAMS, PERSONS, undergoers, DIRECTIONS))
    return tuple(
        dict.fromkeys(
            cell for features in combinations if (cell := resolve_cell(verb_class, features))
        )
    )
