"""Builds small corpora from gloss strings. Forms are generated from the glosses."""

import re
from collections import Counter
from itertools import product
from zlib import crc32

from app.corpus.models import Morph, Word
from app.grammar.analysis.analyzer import analyze_words
from app.grammar.induction.pipeline import induce_scheme

VERBS = ["go", "see", "eat", "sit", "cry", "dig"]
PERSONS = ["1SG", "2SG", "3SG", "1PL", "2PL", "3PL"]


def generate_form(gloss):
    """Return a two-syllable form that is determined by `gloss`."""
    checksum = crc32(gloss.encode())
    return "".join(
        "ptkmnslrwb"[checksum // 50**k % 10] + "aeiou"[checksum // 50**k // 10 % 5] for k in (0, 1)
    )


def build_glossed_word(gloss, morphs=None, category="v", form=None):
    """Build a word from a gloss such as "1SG-go-PST=FOC", and optionally its segmented `morphs`.

    The root is the first morph whose gloss contains a lowercase word.
    """
    glosses, separators = re.split("[-=]", gloss), re.findall("[-=]", gloss)
    root_index = next(
        (
            index
            for index, morph_gloss in enumerate(glosses)
            if re.search(r"(?<![\w|])[a-z]{2}", morph_gloss)
        ),
        0,
    )
    forms = (
        re.split("[-=]", morphs)
        if morphs
        else [generate_form(morph_gloss) for morph_gloss in glosses]
    )
    if not morphs and (lexical_match := re.search(r"[a-z]\w+", glosses[root_index])):
        forms[root_index] = generate_form(lexical_match[0])
    word_morphs = [
        Morph(morph_form + separators[index], morph_gloss)
        if index < root_index
        else Morph(separators[index - 1] + morph_form, morph_gloss)
        for index, (morph_form, morph_gloss) in enumerate(zip(forms, glosses, strict=True))
        if index != root_index
    ]
    word_morphs.insert(root_index, Morph(forms[root_index], glosses[root_index], category))
    return Word(form or "".join(forms), tuple(word_morphs))


def expand_template(template, *choices, token_count=1, **options):
    """Return a counter of the words from filling `template` with each combination of `choices`.

    For example, `expand_template("{}-go-{}", PERSONS, ["PST", "FUT"])` has twelve words.
    """
    return Counter(
        {
            build_glossed_word(template.format(*row), **options): token_count
            for row in product(*choices)
        }
    )


def build_regular_corpus():
    """Return the word counts of six verbs in six persons and two tenses."""
    return expand_template("{}-{}-{}", PERSONS, VERBS, ["PST", "FUT"])


class DraftedCorpus:
    """Word `counts` analyzed under the scheme that is drafted from them."""

    def __init__(self, counts, verb_labels=None, declarations=()):
        self.counts = counts
        self.draft = induce_scheme(counts, verb_labels, declarations)
        self.rows = {row.label if row.slot is None else row.key: row for row in self.draft.labels}
        self.scheme = self.draft.scheme
        self.analysis = analyze_words(counts, self.scheme)

    def __getitem__(self, gloss):
        """Return the placement of the word whose gloss line is `gloss`."""
        return next(
            placement
            for word, placement in self.analysis.placements.items()
            if word.gloss_line == gloss
        )

    def get_dimension_values(self, dimension):
        return set(self.scheme.dimensions[dimension].values)

    def get_cell_space(self, gloss):
        return self.scheme.cell_spaces[self[gloss].verb_class]

    def find_question(self, *substrings):
        return next(
            question
            for question in self.draft.questions
            if all(substring in question.text for substring in substrings)
        )

    def count_tokens(self, predicate):
        placements = self.analysis.placements
        return sum(self.counts[word] for word in placements if predicate(word, placements[word]))
