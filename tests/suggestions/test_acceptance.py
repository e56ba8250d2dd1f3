"""An accepted suggestion is glossed as the corpus would gloss it, and can be imported again."""

import random
from collections import Counter
from itertools import product

import pytest

from app.corpus.models import Morph, Word
from app.formats.base import FieldRole
from app.formats.interlinear.alignment import parse_interlinear_lines
from app.grammar.analysis.analyzer import analyze_words
from app.grammar.scheme.serialization import parse_scheme
from app.services.queries.examples import TokenPosition
from app.services.suggestions.review import accept_suggestion
from app.state.snapshot import get_snapshot
from app.suggestions.acceptance import build_glossed_word
from app.suggestions.training_data import TrainingData, VerbParse
from benchmarks.support.corpora import count_words, iter_texts
from tests.support import toy
from tests.support.synthetic_corpora import VERBS, DraftedCorpus, expand_template

SAMPLE_SIZE = 60
MIN_ROUND_TRIP_RATE = 0.95
FUSED_SCHEME = parse_scheme("""
words: {categories: [v]}
dimensions:
  actor: {roles: [A, S], values: [1SG, 2SG, 3SG, 1PL, 2PL, 3PL]}
  undergoer: {roles: [P], values: [3SG.M, 3SG.F, 3PL]}
  tam: {values: [NPST.IPFV, PST.PFV, IRR.PFV]}
  direction: {values: [neutral, VENT]}
classes:
  transitive:
    dimensions: [actor, undergoer, tam, direction]
    absent: {direction: neutral}
    joins: [{dimension: actor, name: 2|3PL, values: [2PL, 3PL]}]
""")
FUSED_COUNTS = Counter(
    Word(form.replace("\\", "").replace("/", ""), (Morph(form, gloss),), category="v")
    for form, gloss in [
        (r"yo\mak/a", r"1SG>3SG.M:NPST:IPFV\make"),
        (r"we\sil/um", r"2|3PL>3SG.F:PST:PFV\put.down"),
        (r"wen\sil/o", r"3SG>3SG.F:PST:PFV:VENT\put.down"),
    ]
)


def gloss_form(counts, scheme, parse, spelling=None, analysis=None):
    analysis = analysis or analyze_words(counts, scheme)
    data = TrainingData(scheme.cell_spaces, analysis.lexemes, analysis.placements, counts, {})
    return build_glossed_word(data, scheme, spelling or parse.form, parse)


def reimport_word(word):
    """Return `word` as it is parsed from its interlinear lines, with its part of speech."""
    lines = {FieldRole.MORPH: word.morph_line, FieldRole.GLOSS: word.gloss_line}
    (parsed_word,) = parse_interlinear_lines(lines)
    return parsed_word._replace(category=word.category)


def list_round_trip_failures(counts, scheme, parses):
    analysis = analyze_words(counts, scheme)
    words = [reimport_word(gloss_form(counts, scheme, item, analysis=analysis)) for item in parses]
    placements = analyze_words(counts + Counter(words), scheme).placements
    return [
        (word.gloss_line, parse)
        for word, parse in zip(words, parses, strict=True)
        if word not in placements
        or (placements[word].lexeme, placements[word].cell) != (parse.lexeme, parse.cell)
    ]


@pytest.mark.parametrize(
    ("lexeme", "values", "expected"),
    [
        ("make", "2|3PL 3SG.M NPST.IPFV neutral", r"2|3PL>3SG.M:NPST:IPFV\make"),
        ("make", "1SG 3SG.F NPST.IPFV VENT", r"1SG>3SG.F:NPST:IPFV:VENT\make"),
        ("put_down", "3SG 3SG.M PST.PFV neutral", r"3SG>3SG.M:PST:PFV\put.down"),
        ("put_down", "1PL 3PL PST.PFV VENT", r"1PL>3PL:PST:PFV:VENT\put.down"),
    ],
)
def test_fused_gloss_has_order_and_separators_of_corpus(lexeme, values, expected):
    cell = ";".join(map("{}={}".format, FUSED_SCHEME.dimensions, values.split(), strict=True))
    word = gloss_form(FUSED_COUNTS, FUSED_SCHEME, VerbParse(lexeme, "transitive", cell, "yomakum"))
    assert word.gloss_line == expected
    assert word.morph_line == (r"yo\mak/um" if lexeme == "make" else "yomakum")


def test_every_cell_round_trips_even_with_values_that_corpus_lacks():
    cells = FUSED_SCHEME.cell_spaces["transitive"].cells
    parses = [
        VerbParse(lexeme, "transitive", cell, "tamu")
        for lexeme, cell in product(["make", "put_down"], cells)
    ]
    assert list_round_trip_failures(FUSED_COUNTS, FUSED_SCHEME, parses) == []


@pytest.mark.parametrize(
    ("template", "expected"),
    [
        ("{0}-{1}-{2}-{3}", "3PL-sit-1SG-FUT"),
        ("{3}-{1}={2}.OBJ={0}.SBJ", "FUT-sit=1SG.OBJ=3PL.SBJ"),
        ("{1}-CAUS-{3}-{0}>{2}", "sit-CAUS-FUT-3PL>1SG"),
        ("{2}O-{0}A-{1}.{3}", "1SGO-3PLA-sit.FUT"),
    ],
)
def test_affixed_gloss_has_slots_and_role_marks_of_corpus(template, expected):
    counts = expand_template(template, ["2SG", "3SG", "3PL"], VERBS, ["1SG", "1PL"], ["PST", "FUT"])
    drafted = DraftedCorpus(counts)
    placement = drafted[expected]
    parse = VerbParse(placement.lexeme, placement.verb_class, placement.cell, "tamu")
    other_counts = Counter(
        {word: 1 for word in counts if drafted.analysis.placements[word].cell != parse.cell}
    )
    assert gloss_form(other_counts, drafted.scheme, parse).gloss_line == expected
    assert list_round_trip_failures(other_counts, drafted.scheme, [parse]) == []


def test_clitic_has_its_gloss_from_corpus():
    counts = expand_template("{}-{}-{}", ["1SG", "3SG"], VERBS, ["PST", "FUT"])
    counts += expand_template("1SG-go-PST=FOC", morphs="na-kin-ta=do")
    drafted = DraftedCorpus(counts)
    placement = drafted["3SG-sit-FUT"]
    parse = VerbParse("sit", placement.verb_class, placement.cell, "tamu")
    word = gloss_form(counts, drafted.scheme, parse, spelling="tamudo")
    assert (word.morph_line, word.gloss_line) == ("tamu=do", "3SG-sit-FUT=FOC")


def test_accepted_word_is_segmented_into_morphs_of_corpus(project):
    toy.upload_files(project, {"new.txt": b"Yotepmu wabo.\n"})
    snapshot = get_snapshot(project)
    position = TokenPosition(snapshot.analysis.full_corpus.texts[-1].key, 0, 0)
    parse = VerbParse("see", "plain", "subject=3SG;tam=FUT", "yotepmu")
    accept_suggestion(snapshot, position, "yotepmu", parse, everywhere=False)
    words = get_snapshot(project).analysis.counted_corpus.word_frequencies
    assert [(word.morph_line, word.gloss_line) for word in words if word.form == "Yotepmu"] == [
        ("yo-tep-mu", "3SG-see-FUT")
    ]


@pytest.mark.parametrize("name", ["elan/komnzo", "cldf/tsez", "conllu/beja", "conllu/chukchi"])
def test_cells_of_real_corpus_round_trip(shared_directory, name):
    """Only verbs with no homonym are sampled, because a gloss does not distinguish homonyms."""
    drafted = DraftedCorpus(count_words(iter_texts(shared_directory / "corpora" / name)))
    paradigms = sorted(
        {
            (placement.lexeme, placement.verb_class)
            for placement in drafted.analysis.placements.values()
            if placement.cell and " (" not in placement.lexeme
        }
    )
    generator = random.Random(1)
    parses = [
        VerbParse(*key, generator.choice(drafted.scheme.cell_spaces[key[1]].cells), "tamu")
        for key in generator.choices(paradigms, k=SAMPLE_SIZE)
    ]
    failures = list_round_trip_failures(drafted.counts, drafted.scheme, parses)
    assert len(failures) <= (1 - MIN_ROUND_TRIP_RATE) * SAMPLE_SIZE, failures
