"""Wugish verb morphology: person prefix, direction, stem, TAM suffix and actor suffix.

In an affix, `A` and `U` harmonize with the stem: they are a and u with a back-vowel stem, and e and
i with a front-vowel stem.
"""

from dataclasses import dataclass
from functools import cache

from app.corpus.models import Morph, Word
from app.demo.paradigms import PERFECTIVE_TAMS, TAMS, InflectionFeatures, WugishVerbClass

FRONT_VOWELS, BACK_VOWELS = "eiä", "aou"
VOWELS = FRONT_VOWELS + BACK_VOWELS + "AU"
PERSON_PREFIXES = {
    "1SG": ("w", "b", "kw"),
    "2SG": ("n", "g", "gw"),
    "3SG.M": ("y", "t", "d"),
    "3SG.F": ("h", "s", "z"),
    "1DU": ("wAm", "bAm", "kwAm"),
    "2DU": ("nAm", "gAm", "gwAm"),
    "3DU": ("yAm", "tAm", "dAm"),
    "1PL": ("wAr", "bAr", "kwAr"),
    "2PL": ("nAr", "gAr", "gwAr"),
    "3PL": ("yAr", "tAr", "dAr"),
}
MIDDLE_PREFIXES = ("m", "k", "f")
DIRECTION_PREFIXES = {"VEN": "Un", "AND": "Ung"}
ACTOR_SUFFIXES = {
    **{"1SG": "n", "1DU": "m", "1PL": "mb"},
    **{"2SG": "s", "2DU": "sU", "2PL": "sAt"},
    **{"3SG": "r", "3DU": "rU", "3PL": "t"},
    **{"2|3SG": "r", "2|3DU": "rU", "2|3PL": "t"},
}
STATIVE_SUFFIX, DUAL_STATIVE_SUFFIX = "lA", "rAn"


@dataclass(frozen=True, slots=True)
class WugishVerb:
    gloss: str
    verb_class: WugishVerbClass
    stem: str
    second_stem: str
    """The perfective stem, or the copula's dual stem. Equal to `stem` in a regular verb."""


@cache
def inflect_verb(verb: WugishVerb, cell: InflectionFeatures) -> Word:
    """Return the segmented and glossed form of `verb` in `cell`.

    >>> verb = WugishVerb("see", WugishVerbClass.TRANSITIVE, "wug", "wuk")
    >>> word = inflect_verb(verb, InflectionFeatures("PST.PFV", "1SG", "3SG.F", "VEN"))
    >>> word.morph_line, word.gloss_line
    ('z-un-wuk-anda-n', '3SG.F.P-VEN-see-PST.PFV-1SG.A')
    """
    prefixes, suffixes = _list_affixes(verb.verb_class, cell)
    is_dual_copula = verb.verb_class is WugishVerbClass.COPULA and "DU" in cell.subject
    stem = verb.second_stem if is_dual_copula or cell.tam in PERFECTIVE_TAMS else verb.stem
    harmony = str.maketrans("AU", "ei" if any(vowel in stem for vowel in FRONT_VOWELS) else "au")
    form, morphs = stem, [Morph(stem, verb.gloss, "verb")]
    for underlying_form, gloss in reversed(prefixes):
        prefix = (underlying_form + _get_epenthetic_vowel(underlying_form, form)).translate(harmony)
        form, morphs = prefix + form, [Morph(f"{prefix}-", gloss), *morphs]
    for underlying_form, gloss in suffixes:
        suffix = (_get_epenthetic_vowel(form, underlying_form) + underlying_form).translate(harmony)
        form, morphs = form + suffix, [*morphs, Morph(f"-{suffix}", gloss)]
    return Word(form, tuple(morphs))


def _get_epenthetic_vowel(left: str, right: str) -> str:
    """Return the vowel to insert between `left` and `right`, or "" if none is needed.

    Two consonants are separated, unless only the first is a nasal or liquid and it is not initial.
    """
    closes_syllable = left[-1] in "mnlr" and len(left) > 1 and right[0] not in "mnlr"
    return "" if left[-1] in VOWELS or right[0] in VOWELS or closes_syllable else "A"


def _list_affixes(
    verb_class: WugishVerbClass, cell: InflectionFeatures
) -> tuple[list[tuple[str, str]], list[tuple[str, str]]]:
    """Return the prefixes and the suffixes of `cell`, as (underlying form, gloss) pairs."""
    tam = TAMS[cell.tam]
    is_dual = "DU" in cell.subject + cell.undergoer
    suffixes = [(tam.dual_suffix if is_dual else tam.suffix, cell.tam)]
    match verb_class:
        case WugishVerbClass.TRANSITIVE:
            prefixes = [(PERSON_PREFIXES[cell.undergoer][tam.prefix_series], f"{cell.undergoer}.P")]
            suffixes.append((ACTOR_SUFFIXES[cell.subject], f"{cell.subject}.A"))
        case WugishVerbClass.MIDDLE:
            prefixes = [(MIDDLE_PREFIXES[tam.prefix_series], "MID")]
            suffixes.append((ACTOR_SUFFIXES[cell.subject], f"{cell.subject}.S"))
        case _:
            prefixes = [(PERSON_PREFIXES[cell.subject][tam.prefix_series], f"{cell.subject}.S")]
    if verb_class is WugishVerbClass.POSITIONAL:
        suffixes.insert(0, (DUAL_STATIVE_SUFFIX if is_dual else STATIVE_SUFFIX, "STAT"))
    if cell.direction:
        prefixes.append((DIRECTION_PREFIXES[cell.direction], cell.direction))
    return prefixes, suffixes
