"""Marks of annotation schemes and tools, which are neither words nor morphs."""

import pytest

from app.formats.base import FieldRole
from app.grammar.glossing.segments import get_word_category
from tests.support.file_builders import (
    EafBuilder,
    get_field_roles,
    list_interlinear_lines,
    list_units,
    list_words,
)

VERB_ROWS = [
    ("#", "#", "#"),
    ("ZERO", "ZERO", "0.h:a"),
    ("ta-", "3SG-", "-pro_h_a"),
    ("söl", "see", "v:pred"),
    ("-ra", "-PST", "-rv"),
    ("ZERO", "ZERO", "np:p"),
]


def build_document(noun_count):
    """Build one unit. With many nouns, affixes are too rare to make the tier one of morphs."""
    forms, glosses, categories = zip(*VERB_ROWS, *[("ibo", "tree", "np")] * noun_count, strict=True)
    return (
        EafBuilder()
        .add_root_tier("utterance", ["tasölra" + " ibo" * noun_count])
        .add_subdivision_tier("grammatical_words", "utterance", [" ".join(forms)])
        .add_association_tier("gloss", "grammatical_words", glosses)
        .add_association_tier("graid", "gloss", categories)
    )


@pytest.mark.parametrize("noun_count", [1, 30])
def test_affixes_join_verb_and_zero_arguments_are_dropped(noun_count):
    result = build_document(noun_count).build_and_read()
    assert list_interlinear_lines(result) == [
        [("tasölra", "ta-söl-ra", "3SG-see-PST"), *[("ibo", "ibo", "tree")] * noun_count]
    ]
    assert get_word_category(list_words(result)[0]) == "v:pred"


def test_sparse_tier_with_hyphens_is_not_morph_tier():
    gestures = [None] * 35 + ["point-up"]
    result = build_document(30).add_association_tier("hands", "graid", gestures).build_and_read()
    assert get_field_roles(result)["hands"] is FieldRole.IGNORED
    assert list_words(result)[0].gloss_line == "3SG-see-PST"


def test_ignored_segment_is_no_unit():
    eaf = EafBuilder().add_root_tier("Transcription", ["mäna takinra", "%ignore%", "ibo %ignore%"])
    units = list_units(eaf.build_and_read())
    assert [[word.form for word in unit.words] for unit in units] == [["mäna", "takinra"], ["ibo"]]
