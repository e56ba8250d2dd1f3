"""Generation of the Wugish lexicon from a seed."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from random import Random

from app.demo import glosses
from app.demo.morphology import BACK_VOWELS, FRONT_VOWELS, WugishVerb
from app.demo.paradigms import PERSONS, WugishVerbClass

ONSETS = "ptkbdgmnswyrlfz"
CODAS = "ptkbgmnsrl"
CODA_MUTATIONS = dict(zip(CODAS, "fsgmkbdzlr", strict=True))
"""The perfective replacement of the final consonant of an alternating stem."""
STEM_ALTERNATION_PROBABILITY = 0.2
SUPPLETIVE_VERBS = ("be", "walk", "hit", "take")


@dataclass(frozen=True, slots=True)
class WugishLexicon:
    verbs: Mapping[str, WugishVerb]
    """By gloss, including the reference verbs."""
    roots: Mapping[str, str]
    """The forms of all other words, by gloss."""


@cache
def generate_lexicon(seed: int = 0) -> WugishLexicon:
    generator = _RootGenerator(Random(f"lexicon {seed}"))
    glosses_by_class = {
        WugishVerbClass.COPULA: ("be",),
        WugishVerbClass.POSITIONAL: glosses.POSITIONAL_VERBS,
        WugishVerbClass.MIDDLE: glosses.MIDDLE_VERBS,
        WugishVerbClass.TRANSITIVE: glosses.ANIMATE_OBJECT_VERBS + glosses.INANIMATE_OBJECT_VERBS,
    }
    verbs = [
        generator.generate_verb(gloss, verb_class)
        for verb_class, class_glosses in glosses_by_class.items()
        for gloss in class_glosses
    ]
    verbs += [
        generator.generate_verb(gloss, WugishVerbClass(verb_class))
        for verb_class, gloss in glosses.REFERENCE_VERBS.items()
    ]
    short_root_glosses = (
        *PERSONS,
        *glosses.DISCOURSE_PARTICLES,
        *glosses.INTERJECTIONS,
        "two",
        "many",
        "that",
    )
    long_root_glosses = (
        glosses.MASCULINE_NOUNS
        + glosses.FEMININE_NOUNS
        + glosses.INANIMATE_NOUNS
        + glosses.LOCATION_NOUNS
    )
    long_root_glosses += glosses.ADJECTIVES + glosses.FOOD_ADJECTIVES + glosses.ADVERBS
    roots = {
        gloss: generator.generate_root("CV" if gloss in PERSONS else "CVK")
        for gloss in short_root_glosses
    }
    roots |= {
        gloss: generator.generate_root("CVCV", "CVCVK", "VCVK", "CVKCV")
        for gloss in long_root_glosses
    }
    return WugishLexicon({verb.gloss: verb for verb in verbs}, roots)


class _RootGenerator:
    """Generates unique random roots."""

    def __init__(self, rng: Random) -> None:
        self.rng = rng
        self.used_roots: set[str] = set()

    def generate_root(self, *templates: str) -> str:
        """Generate an unused root from one of `templates`: C is an onset, V a vowel, K a coda."""
        while True:
            phonemes = {
                "C": ONSETS,
                "K": CODAS,
                "V": self.rng.choice((FRONT_VOWELS, BACK_VOWELS, BACK_VOWELS)),
            }
            root = "".join(self.rng.choice(phonemes[slot]) for slot in self.rng.choice(templates))
            if root not in self.used_roots:
                self.used_roots.add(root)
                return root

    def generate_verb(self, gloss: str, verb_class: WugishVerbClass) -> WugishVerb:
        if gloss in SUPPLETIVE_VERBS:
            return WugishVerb(
                gloss, verb_class, self.generate_root("VK"), self.generate_root("VCVK")
            )
        templates = (
            ("VCVK", "VKCVK") if verb_class is WugishVerbClass.MIDDLE else ("CVK", "VCVK", "CVCVK")
        )
        stem = self.generate_root(*templates)
        second_stem = stem[:-1] + CODA_MUTATIONS[stem[-1]]
        is_regular = gloss in glosses.REFERENCE_VERBS.values() or second_stem in self.used_roots
        if is_regular or self.rng.random() > STEM_ALTERNATION_PROBABILITY:
            second_stem = stem
        self.used_roots.add(second_stem)
        return WugishVerb(gloss, verb_class, stem, second_stem)
