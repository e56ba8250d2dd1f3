"""Generation of the sentences of one Wugish text.

Frequencies are Zipfian across the corpus and bursty between texts: each text samples its own
distribution of verbs, TAMs and participants, to simulate differences of topic.
"""

from bisect import bisect
from collections.abc import Iterable, Mapping
from functools import cache
from itertools import accumulate
from random import Random
from typing import NamedTuple

from app.corpus.models import Morph, Word
from app.demo import glosses, translation
from app.demo.lexicon import WugishLexicon
from app.demo.morphology import VOWELS, WugishVerb, inflect_verb
from app.demo.paradigms import (
    DIRECTIONS,
    IMPERATIVE_TAMS,
    PERSONS,
    TAMS,
    InflectionFeatures,
    WugishVerbClass,
    resolve_cell,
)

SUBJECT_WEIGHTS = dict(zip(PERSONS, (17, 7, 26, 14, 4, 2, 6, 9, 3, 14), strict=True))
UNDERGOER_WEIGHTS = dict(zip(PERSONS, (12, 6, 28, 18, 3, 2, 6, 6, 3, 16), strict=True))
INANIMATE_UNDERGOER_WEIGHTS = {"3SG.M": 45, "3SG.F": 20, "3DU": 5, "3PL": 30}
TAM_WEIGHTS = {label: tam.weight for label, tam in TAMS.items()}
DIRECTION_WEIGHTS = dict(zip(DIRECTIONS, (82, 11, 7), strict=True))
CASE_SUFFIXES = {"ERG": "m", "LOC": "n", "ALL": "t", "ABL": "s"}
PREPOSITIONS = {"LOC": "at", "ALL": "to", "ABL": "from"}
ZIPF_EXPONENT = 1.5
MIN_SAMPLED_WEIGHT = 1e-9
"""Added to each sampled weight, because a gamma draw with a small shape can underflow to 0."""

VERBLESS_PROBABILITY = 0.04
PARTICLE_PROBABILITY = 0.65
ADVERB_PROBABILITY = 0.35
ADJECTIVE_PROBABILITY = 0.5
DEMONSTRATIVE_PROBABILITY = 0.5
NOUN_PHRASE_PROBABILITY = 0.7
"""The probability that an animate third person is a noun phrase instead of a pronoun."""
FEMININE_PROBABILITY = 0.5
"""The probability of a feminine noun for a dual or plural participant."""
OVERT_PRONOUN_PROBABILITY = 0.85
NO_LOCATION_PROBABILITY = 0.4
"""The probability that a verb other than the copula has no location phrase."""


class TranslatedPhrase(NamedTuple):
    words: tuple[Word, ...] = ()
    english: str = ""


def compute_zipf_weights(ranked_glosses: Iterable[str], total: float = 1) -> dict[str, float]:
    """Return weights that decay with the rank in `ranked_glosses` and sum to `total`."""
    weights = {gloss: rank**-ZIPF_EXPONENT for rank, gloss in enumerate(ranked_glosses, 1)}
    scale = total / sum(weights.values())
    return {gloss: weight * scale for gloss, weight in weights.items()}


VERB_WEIGHTS = {
    "be": 33,
    **compute_zipf_weights(glosses.POSITIONAL_VERBS, 7),
    **compute_zipf_weights(glosses.MIDDLE_VERBS, 22),
    **compute_zipf_weights(glosses.ANIMATE_OBJECT_VERBS, 24),
    **compute_zipf_weights(glosses.INANIMATE_OBJECT_VERBS, 14),
}


class DirichletSampler:
    """Samples from one categorical distribution, drawn from a Dirichlet with mean `weights`.

    The lower `concentration` is, the more that distribution deviates from `weights`.
    """

    def __init__(self, rng: Random, weights: Mapping[str, float], concentration: float) -> None:
        total = sum(weights.values())
        sampled_weights = [
            rng.gammavariate(concentration * weight / total, 1) + MIN_SAMPLED_WEIGHT
            for weight in weights.values()
        ]
        self.rng = rng
        self.choices = list(weights)
        self.cumulative_weights = list(accumulate(sampled_weights))

    def __call__(self) -> str:
        threshold = self.rng.random() * self.cumulative_weights[-1]
        return self.choices[bisect(self.cumulative_weights, threshold)]


def _create_noun_sampler(rng: Random, nouns: Iterable[str]) -> DirichletSampler:
    return DirichletSampler(rng, compute_zipf_weights(nouns), concentration=4)


class SentenceGenerator:
    def __init__(self, lexicon: WugishLexicon, rng: Random) -> None:
        self.lexicon, self.rng = lexicon, rng
        # Each sampler draws from `rng` when it is constructed, so their order affects the texts.
        self.sample_verb = DirichletSampler(rng, VERB_WEIGHTS, concentration=60)
        self.sample_tam = DirichletSampler(rng, TAM_WEIGHTS, concentration=8)
        self.sample_subject = DirichletSampler(rng, SUBJECT_WEIGHTS, concentration=10)
        self.sample_undergoer = DirichletSampler(rng, UNDERGOER_WEIGHTS, concentration=15)
        self.sample_inanimate_undergoer = DirichletSampler(
            rng, INANIMATE_UNDERGOER_WEIGHTS, concentration=15
        )
        self.sample_direction = DirichletSampler(rng, DIRECTION_WEIGHTS, concentration=30)
        self.sample_masculine_noun = _create_noun_sampler(rng, glosses.MASCULINE_NOUNS)
        self.sample_feminine_noun = _create_noun_sampler(rng, glosses.FEMININE_NOUNS)
        self.sample_inanimate_noun = _create_noun_sampler(rng, glosses.INANIMATE_NOUNS)
        self.sample_location = _create_noun_sampler(rng, glosses.LOCATION_NOUNS)

    def generate_sentence(self) -> TranslatedPhrase:
        """Generate a verb-final sentence, or occasionally a lone interjection."""
        if self._sample_bernoulli(VERBLESS_PROBABILITY):
            interjection = self._generate_optional_word(1, glosses.INTERJECTIONS, "interjection")
            return TranslatedPhrase(
                interjection.words, translation.format_sentence(interjection.english)
            )
        verb = self.lexicon.verbs[self.sample_verb()]
        features, cell = self._sample_features(verb)
        is_imperative = features.tam in IMPERATIVE_TAMS
        particle = self._generate_optional_word(
            PARTICLE_PROBABILITY, glosses.DISCOURSE_PARTICLES, "particle"
        )
        subject = self._generate_participant(features.subject, "ERG" if features.undergoer else "")
        complements = [
            self._generate_undergoer(verb, features),
            self._generate_location_phrase(verb, features),
            self._generate_optional_word(ADVERB_PROBABILITY, glosses.ADVERBS, "adverb"),
        ]
        template = translation.build_predicate_template(
            verb.gloss, features.tam, features.subject, features.direction
        )
        english_text = translation.format_sentence(
            particle.english,
            f"{subject.english}," if is_imperative else subject.english,
            template.format(" ".join(phrase.english for phrase in complements)),
            punctuation="!" if is_imperative else ".",
        )
        words = [word for phrase in (particle, subject, *complements) for word in phrase.words]
        return TranslatedPhrase((*words, inflect_verb(verb, cell)), english_text)

    def _sample_features(self, verb: WugishVerb) -> tuple[InflectionFeatures, InflectionFeatures]:
        """Rejection-sample features that `verb` can express. Return them and their cell."""
        while True:
            undergoer = ""
            if verb.verb_class is WugishVerbClass.TRANSITIVE:
                has_inanimate_object = verb.gloss in glosses.INANIMATE_OBJECT_VERBS
                undergoer = (
                    self.sample_inanimate_undergoer()
                    if has_inanimate_object
                    else self.sample_undergoer()
                )
            tam = self.sample_tam()
            subject = self.sample_subject()
            if tam in IMPERATIVE_TAMS:
                subject = f"2{subject[1:3]}"
            features = InflectionFeatures(tam, subject, undergoer, self.sample_direction())
            if cell := resolve_cell(verb.verb_class, features):
                return features, cell

    def _generate_undergoer(
        self, verb: WugishVerb, features: InflectionFeatures
    ) -> TranslatedPhrase:
        if not features.undergoer:
            return TranslatedPhrase()
        if verb.gloss in glosses.INANIMATE_OBJECT_VERBS:
            return self._generate_noun_phrase(
                self.sample_inanimate_noun(), features.undergoer, glosses.FOOD_ADJECTIVES
            )
        return self._generate_participant(features.undergoer, is_object=True)

    def _generate_participant(
        self, person: str, case: str = "", is_object: bool = False
    ) -> TranslatedPhrase:
        if person.startswith("3") and self._sample_bernoulli(NOUN_PHRASE_PROBABILITY):
            is_feminine = person == "3SG.F" or (
                person != "3SG.M" and self._sample_bernoulli(FEMININE_PROBABILITY)
            )
            noun = self.sample_feminine_noun() if is_feminine else self.sample_masculine_noun()
            return self._generate_noun_phrase(noun, person, glosses.ADJECTIVES, case)
        is_overt = self._sample_bernoulli(OVERT_PRONOUN_PROBABILITY)
        words = (self._build_word(person, "pronoun", case),) if is_overt else ()
        return TranslatedPhrase(words, translation.PRONOUNS[person][is_object])

    def _generate_noun_phrase(
        self, noun: str, person: str, adjectives: tuple[str, ...], case: str = ""
    ) -> TranslatedPhrase:
        adjective = self._generate_optional_word(ADJECTIVE_PROBABILITY, adjectives, "adjective")
        words = (*adjective.words, self._build_word(noun, "noun", case))
        if "SG" in person:
            determiner = self._generate_optional_word(
                DEMONSTRATIVE_PROBABILITY, ("that",), "demonstrative"
            )
        else:
            determiner = self._generate_optional_word(
                1, ("two" if "DU" in person else "many",), "quantifier"
            )
            noun = translation.pluralize_noun(noun)
        return TranslatedPhrase(
            determiner.words + words, f"{determiner.english or 'the'} {adjective.english} {noun}"
        )

    def _generate_location_phrase(
        self, verb: WugishVerb, features: InflectionFeatures
    ) -> TranslatedPhrase:
        is_copula = verb.verb_class is WugishVerbClass.COPULA
        if not is_copula and self._sample_bernoulli(NO_LOCATION_PROBABILITY):
            return TranslatedPhrase()
        case = {"VEN": "ABL", "AND": "ALL"}.get(features.direction, "LOC") if is_copula else "LOC"
        location = self.sample_location()
        return TranslatedPhrase(
            (self._build_word(location, "noun", case),), f"{PREPOSITIONS[case]} the {location}"
        )

    def _generate_optional_word(
        self, probability: float, choices: tuple[str, ...], category: str
    ) -> TranslatedPhrase:
        if not self._sample_bernoulli(probability):
            return TranslatedPhrase()
        gloss = self.rng.choice(choices)
        return TranslatedPhrase((self._build_word(gloss, category),), gloss)

    def _build_word(self, gloss: str, category: str, case: str = "") -> Word:
        return _inflect_for_case(Morph(self.lexicon.roots[gloss], gloss, category), case)

    def _sample_bernoulli(self, probability: float) -> bool:
        return self.rng.random() < probability


@cache
def _inflect_for_case(root: Morph, case: str) -> Word:
    if not case:
        return Word(root.form, (root,))
    suffix = CASE_SUFFIXES[case] if root.form[-1] in VOWELS else f"a{CASE_SUFFIXES[case]}"
    return Word(root.form + suffix, (root, Morph(f"-{suffix}", case)))
