"""The part of a corpus's spelling that decides where each word's root and labels are."""

import re
from collections import Counter
from collections.abc import Collection, Mapping

from app.corpus.models import Morph, Word
from app.grammar.glossing.inventory import MeaningKind, find_label_meanings
from app.grammar.glossing.labels import get_default_kind
from app.grammar.glossing.parser import list_label_atoms
from app.grammar.glossing.respelling import LABEL_JOINER
from app.grammar.glossing.segments import get_glossed_morphs
from app.grammar.labeling.declarations import DeclarationTable
from app.grammar.labeling.lowercase_labels import find_lowercase_labels
from app.grammar.labeling.models import LabelKey
from app.grammar.scheme.components import GlossSpelling

MIN_TENSED_CLITIC_FRACTION = 0.8
"""A copula or auxiliary clitic is a verb of its own if this fraction of its tokens have TAM."""

_PLACEHOLDERS = {"s_o": "someone", "s_t": "something", "s_th": "something"}
"""Dictionary abbreviations, whose letters would be read as the roles S and O."""
_COMPOUND_PATTERN = re.compile(r"\w+(?:_\w+)+")


def infer_word_spelling(
    counts: Mapping[Word, int], declarations: DeclarationTable
) -> GlossSpelling:
    """Return the spelling under which labels are counted and classified.

    >>> words = [Word("", gloss=f"RT_EXT-{verb}-PST") for verb in ("go", "hit.s.o.")]
    >>> infer_word_spelling(dict.fromkeys(words, 1), DeclarationTable([])).read_as
    {'RT_EXT': 'RT‿EXT', 's_o': 'someone'}
    """
    gloss_counts: Counter[tuple[str, ...]] = Counter()
    clitic_counts: Counter[Morph] = Counter()
    for word, count in counts.items():
        morphs = get_glossed_morphs(word)
        gloss_counts[tuple(morph.gloss for morph in morphs)] += count
        for morph in morphs:
            if "=" in morph.form:
                clitic_counts[morph] += count
    glosses = {gloss for word_glosses in gloss_counts for gloss in word_glosses}
    all_glosses = " ".join(glosses)
    return GlossSpelling(
        read_as={
            **{word: word.upper() for word in find_lowercase_labels(gloss_counts, declarations)},
            **{
                label: label.upper().replace("_", LABEL_JOINER)
                for label in _find_compound_labels(all_glosses, declarations)
            },
            **{
                key: word
                for key, word in _PLACEHOLDERS.items()
                if re.search(rf"\b{key.replace('_', '[.]')}\b", all_glosses)
            },
        },
        clitic_verbs=tuple(
            label
            for label in _find_clitic_verbs(clitic_counts)
            if not declarations.get_applicable(LabelKey(label, "clitic")).kind
        ),
    )


def _find_compound_labels(all_glosses: str, declarations: Collection[LabelKey]) -> list[str]:
    """Return the labels such as `RT_EXT` that are declared, or whose parts occur nowhere else."""
    compounds = {atom for atom in _COMPOUND_PATTERN.findall(all_glosses) if not atom[0].islower()}
    part_counts = Counter(
        part for atom in set(re.findall(r"\w+", all_glosses)) for part in atom.split("_")
    )
    return sorted(
        atom.upper()
        for atom in compounds
        if LabelKey(atom.upper()) in declarations
        or (
            atom.isupper()
            and all(
                part_counts[part] == 1 and not get_default_kind(part) for part in atom.split("_")
            )
        )
    )


def _find_clitic_verbs(clitic_counts: Mapping[Morph, int]) -> tuple[str, ...]:
    token_counts, tensed_counts = Counter[str](), Counter[str]()
    for morph, count in clitic_counts.items():
        atoms = [atom.upper() for atom in list_label_atoms(morph.gloss, True)]
        is_tensed = any(
            meaning.kinds[0] is MeaningKind.TAM
            for atom in atoms
            for meaning in find_label_meanings(atom)[:1]
            if atom in meaning.labels
        )
        for atom in atoms:
            if get_default_kind(atom) is MeaningKind.VERB:
                token_counts[atom] += count
                tensed_counts[atom] += count * is_tensed
    return tuple(
        label
        for label in sorted(token_counts)
        if tensed_counts[label] >= MIN_TENSED_CLITIC_FRACTION * token_counts[label]
    )
