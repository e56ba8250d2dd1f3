"""Conversion between a `Word` and the interlinear lines that a user edits."""

import re
from dataclasses import astuple, dataclass

from app.corpus.models import MAX_WORD_LENGTH, Morph, Word
from app.corpus.normalization import normalize_text
from app.errors import UserError
from app.formats.interlinear.segmentation import split_morphs, split_segments
from app.grammar.glossing.parser import parse_gloss
from app.grammar.glossing.segments import get_word_category
from app.grammar.scheme.cells import parse_manual_placement

_GLOSS_ELEMENT_PATTERN = re.compile(r"[\w|]+")


@dataclass(frozen=True, slots=True)
class InterlinearLines:
    """The editable lines of one word of interlinear text."""

    form: str
    segmented: str = ""
    gloss: str = ""
    category: str = ""
    lemma: str = ""
    features: str = ""


def build_interlinear_lines(word: Word) -> InterlinearLines:
    """Return the lines of `word`. A manual placement is omitted, so saving the lines clears it."""
    if parse_manual_placement(word.features):
        word = word._replace(lemma="", features="")
    gloss = word._replace(features="").gloss_line
    return InterlinearLines(
        word.form, word.morph_line, gloss, get_word_category(word), word.lemma, word.features
    )


def apply_interlinear_lines(word: Word, input_lines: InterlinearLines) -> Word:
    """Return `word` updated from `input_lines`.

    Information that the lines omit, such as which morphs are prefixes, is preserved if possible.

    >>> word = Word("takin", (Morph("ta-", "PST"), Morph("kin", "go", "v")))
    >>> lines = InterlinearLines("takin", "ta-kin", "FUT-go", "v")
    >>> [morph[:3] for morph in apply_interlinear_lines(word, lines).morphs]
    [('ta-', 'FUT', ''), ('kin', 'go', 'v')]
    """
    new_lines = InterlinearLines(*map(normalize_text, astuple(input_lines)))
    if not new_lines.form or max(map(len, astuple(new_lines))) > MAX_WORD_LENGTH:
        raise UserError(f"The word must be given, and no line can be over {MAX_WORD_LENGTH} long.")
    old_lines = build_interlinear_lines(word)
    if (new_lines.segmented, new_lines.gloss) != (old_lines.segmented, old_lines.gloss):
        word = word._replace(morphs=_build_morphs(word, old_lines, new_lines), gloss="")
    if new_lines.category != get_word_category(word):
        morphs = tuple(morph._replace(category="") for morph in word.morphs)
        word = word._replace(morphs=morphs, category=new_lines.category)
    return word._replace(form=new_lines.form, lemma=new_lines.lemma, features=new_lines.features)


def _build_morphs(
    word: Word, old_lines: InterlinearLines, new_lines: InterlinearLines
) -> tuple[Morph, ...]:
    glosses = split_segments(new_lines.gloss)
    if new_lines.segmented == old_lines.segmented and len(glosses) == len(word.morphs):
        return tuple(map(_replace_morph_gloss, word.morphs, glosses, strict=True))
    segmented = new_lines.segmented or new_lines.form
    morph_count = len(split_segments(segmented))
    if new_lines.gloss and min(morph_count, len(glosses)) > 1 and morph_count != len(glosses):
        raise UserError(
            f"{segmented} has {morph_count} morphs, "
            f"but {new_lines.gloss} has {len(glosses)} glosses. "
            "Join the labels of one morph with a full stop."
        )
    return tuple(split_morphs(segmented, new_lines.gloss))


def _replace_morph_gloss(morph: Morph, gloss: str) -> Morph:
    """Set the gloss of `morph`. If its lexical part changes, clear the stale lemma."""
    is_same_entry = parse_gloss(gloss).words == parse_gloss(morph.gloss).words
    return morph._replace(gloss=gloss, lemma=morph.lemma if is_same_entry else "")


def list_gloss_elements(word: Word) -> list[str]:
    """Return the labels and lexical words in the gloss of `word`.

    >>> list_gloss_elements(Word("takin", gloss="2|3SG>1PL:PST-go"))
    ['2|3SG', '1PL', 'PST', 'go']
    """
    return _GLOSS_ELEMENT_PATTERN.findall(word.gloss_line)


def replace_gloss_element(word: Word, old_element: str, new_element: str) -> Word:
    """Replace each whole occurrence of `old_element` in the glosses and features of `word`.

    >>> replace_gloss_element(Word("takin", gloss="SG>3SG.go"), "SG", "1SG").gloss
    '1SG>3SG.go'
    """

    def replace_element(gloss: str) -> str:
        return _GLOSS_ELEMENT_PATTERN.sub(
            lambda match: new_element if match[0] == old_element else match[0], gloss
        )

    morphs = tuple(
        _replace_morph_gloss(morph, replace_element(morph.gloss)) for morph in word.morphs
    )
    features = (
        word.features if parse_manual_placement(word.features) else replace_element(word.features)
    )
    return word._replace(morphs=morphs, gloss=replace_element(word.gloss), features=features)
