from functools import cache
from itertools import permutations, product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.inflection.config import GAP_PENALTIES
from app.inflection.neural.transducer.alignment import StemAligner, align_form, select_gap_penalty
from app.inflection.neural.transducer.edit_scripts import (
    COPY,
    SKIP,
    apply_script,
    extract_affix_pattern,
    reverse_script,
)

words = st.text("akmi", max_size=8)


@given(words, words, st.sampled_from(GAP_PENALTIES))
def test_script_produces_form_in_both_directions(stem, form, gap_penalty):
    script = align_form(stem, form, gap_penalty)
    assert apply_script(stem, script) == form
    assert apply_script(stem[::-1], reverse_script(script)) == form[::-1]
    assert script.count(COPY) + script.count(SKIP) == len(stem)


@given(words, words, st.sampled_from(GAP_PENALTIES))
def test_alignment_score_equals_exhaustive_maximum(stem, form, gap_penalty):
    @cache
    def compute_max_score(stem, form):
        if not stem or not form:
            return 0
        run_lengths = (
            length for length in range(1, len(stem) + 1) if form.startswith(stem[:length])
        )
        copy_scores = (
            length - gap_penalty + compute_max_score(stem[length:], form[length:])
            for length in run_lengths
        )
        return max(
            compute_max_score(stem[1:], form), compute_max_score(stem, form[1:]), *copy_scores
        )

    script = align_form(stem, form, gap_penalty)
    score = script.count(COPY) - gap_penalty * extract_affix_pattern(script).count(COPY)
    assert score == pytest.approx(compute_max_score(stem, form))


def test_stem_is_copied_as_one_run_despite_earlier_partial_match():
    assert align_form("kin", "kikin") == "ki" + COPY * 3


def test_consonants_are_copied_around_changed_vowel():
    assert extract_affix_pattern(align_form("kin", "kun")) == f"{COPY}u{COPY}"


def test_citation_suffix_is_not_copied():
    stems = ["kin", "pol", "dar", "tuk", "ris"]
    aligner = StemAligner(
        [(f"{stem}ma", stem + suffix) for stem in stems for suffix in ("o", "ul", "mi")]
    )
    assert aligner.build_script("kinma", "kinmi") == COPY * 3 + SKIP * 2 + "mi"


def test_coincidental_match_with_affix_is_not_copied():
    roots = map("".join, product("kpdl", "ou", "rsmb"))
    pairs = [
        (vowel + root, prefix + root)
        for root, vowel in zip(roots, "ae" * 16, strict=True)
        for prefix in ("zan", "gen", "hit")
    ]
    assert StemAligner(pairs).build_script("akor", "zankor") == SKIP + "zan" + COPY * 3


def test_discontinuous_root_consonants_are_copied_separately():
    roots = permutations("bdfghklmnprstvwz", 3)
    pairs = [("a".join(root), f"yi{'u'.join(root)}") for root in roots]
    assert (
        extract_affix_pattern(align_form("kataba", "yikutub", select_gap_penalty(pairs)))
        == f"yi{COPY}u{COPY}u{COPY}"
    )
