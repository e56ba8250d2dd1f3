from collections import Counter

from hypothesis import given, settings
from hypothesis import strategies as st

from app.demo.corpus import generate_wugish_texts
from app.demo.grammar import load_wugish_scheme
from app.grammar.analysis.analyzer import analyze_words
from app.grammar.induction.models import SchemeDraft
from app.grammar.induction.pipeline import induce_scheme
from app.grammar.scheme.list_edits import apply_list_edits
from app.grammar.scheme.models import Scheme
from app.grammar.scheme.serialization import parse_scheme, serialize_scheme
from benchmarks.accuracy.scheme_induction import compute_class_size_errors
from benchmarks.support.corpora import count_words
from tests.support.synthetic_corpora import VERBS, DraftedCorpus, build_glossed_word


def test_empty_corpus_yields_empty_scheme():
    assert induce_scheme({}) == SchemeDraft(scheme=Scheme())


def test_wugish_class_sizes_are_within_tolerance():
    errors = compute_class_size_errors(
        count_words(generate_wugish_texts(seed=7, scale=0.5)), load_wugish_scheme()
    )
    assert len(errors) == 4
    assert max(errors.values()) <= 0.2


LABELS = "1SG 2|3SG 3SG.F SG PL 3 1NSG DU II I.PL 1SG>3PL 3SG.O 1PL.S/A 2SG.IO M PST PST.PFV IMP"
LABELS += " INF CVB NEG VENT CAUS QUOT LOC.SG STAT TH ZZ YY.PST α Hesit again 7 ∅"
AFFIXES = st.lists(st.sampled_from(LABELS.split()), max_size=3)
WORDS = st.builds(
    lambda prefixes, root, suffixes, separator, category: build_glossed_word(
        separator.join(["-".join([*prefixes, root, *suffixes[:2]]), *suffixes[2:]]),
        category=category,
    ),
    AFFIXES,
    st.sampled_from([*VERBS[:3], "be", "be.NPRS", "go.3SG"]),
    AFFIXES,
    st.sampled_from("-="),
    st.sampled_from(["v", "vt", ""]),
)


@settings(max_examples=100)
@given(st.dictionaries(WORDS, st.integers(1, 30), max_size=40))
def test_arbitrary_glosses_yield_valid_order_independent_scheme(counts):
    drafted = DraftedCorpus(counts)
    reversed_counts = dict(reversed(counts.items()))
    assert (
        SchemeDraft.model_validate_json(induce_scheme(reversed_counts).model_dump_json())
        == drafted.draft
    )
    assert (
        analyze_words(reversed_counts, parse_scheme(serialize_scheme(drafted.scheme)))
        == drafted.analysis
    )
    for placement in drafted.analysis.placements.values():
        space = drafted.scheme.cell_spaces.get(placement.verb_class)
        assert placement.reason or placement.cell in (*space.cells, *space.doubtful)
    for question in drafted.draft.questions[:3]:
        for answer in question.answers:
            is_changed = apply_list_edits(drafted.scheme, answer.edits) != drafted.scheme
            assert is_changed == bool(answer.edits)


def test_class_over_cell_limit_is_omitted_with_evidence():
    values = [f"{person}{number}" for person in "1234" for number in ("SG", "DU", "PC", "PL")]
    glosses = [
        f"{values[n % 16]}.A-{values[n // 2 % 16]}.O-{values[n // 3 % 16]}.IO-{verb}-PST{n % 31}"
        for n in range(100)
        for verb in VERBS[:3]
    ]
    draft = induce_scheme(Counter(map(build_glossed_word, glosses)))
    assert draft.scheme.classes == {}
    assert any("left out" in evidence.decision for evidence in draft.evidence)
