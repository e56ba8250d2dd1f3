"""The texts of the undo state machine. Every label is a standard one, so a draft reads them all."""

from itertools import product
from typing import NamedTuple

from app.corpus.models import Morph, Text, Unit, Word
from app.formats.elan.writer import write_elan
from tests.state.undo_machine.model import GLOSSES_BY_STEM, PERSONS, POLARITIES, TENSE_LABELS

AFFIXES = {
    "1SG": "na",
    "2SG": "ki",
    "3SG": "yo",
    "PST": "ta",
    "FUT": "mu",
    "PRS": "so",
    "NEG": "ne",
}
HOMONYM_STEMS = "kin", "pul"
REANALYZED_STEM, SHORTENED_STEM = "tesori", "ri"
"""The stem whose gloss or segmentation is corrected everywhere, and what it is shortened to."""


class Sentence(NamedTuple):
    number: int
    stem: str
    person: str = "1SG"
    tense: str = "PST"
    polarity: str = "AFF"

    @property
    def adverb(self):
        """The first word, which is unique to `number`."""
        return "wa" + "bo" * self.number


def build_initial_texts():
    """Return the sentences by text key: one of each verb, then the paradigms of both homonyms."""
    verbs = [(stem,) for stem in GLOSSES_BY_STEM]
    verbs += product(HOMONYM_STEMS, PERSONS, TENSE_LABELS, POLARITIES)
    sentences = [Sentence(number, *verb) for number, verb in enumerate(verbs)]
    return {"story.eaf": sentences[::2], "song.eaf": sentences[1::2]}


def build_verb(stem, person, tense, polarity, tense_suffix=None):
    morphs = [
        Morph(f"{AFFIXES[person]}-", person),
        Morph(stem, GLOSSES_BY_STEM[stem], "verb"),
        Morph(f"-{tense_suffix or AFFIXES[tense]}", tense),
    ]
    morphs += [Morph(f"-{AFFIXES[polarity]}", polarity)] if polarity in AFFIXES else []
    return Word("".join(morph.form.strip("-") for morph in morphs), tuple(morphs))


def reanalyze_verb(word, aspect):
    """Return `word`, a form of `REANALYZED_STEM`, with another "gloss" or "segmentation"."""
    prefix, root, suffix = word.morphs
    if aspect == "gloss":
        return word._replace(morphs=(prefix, root._replace(gloss="look"), suffix))
    prefix = prefix._replace(form=word.form.partition(SHORTENED_STEM)[0] + "-")
    return word._replace(morphs=(prefix, root._replace(form=SHORTENED_STEM), suffix))


def build_eaf(sentences):
    def build_unit(sentence):
        adverb = Word(sentence.adverb, (Morph(sentence.adverb, "today", "adverb"),))
        return Unit((adverb, build_verb(*sentence[1:])), translation=f"Sentence {sentence.number}.")

    return write_elan(Text("", tuple(map(build_unit, sentences))))
