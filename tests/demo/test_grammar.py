from app.corpus.index import index_texts
from app.demo.corpus import generate_wugish_files, generate_wugish_texts
from app.demo.grammar import build_reference_tables, generate_gold_form, load_wugish_scheme
from app.formats.discovery import discover_uploaded_sources
from app.formats.registry import read_source
from app.grammar.analysis.analyzer import analyze_words
from app.grammar.analysis.models import PlacementStatus


def import_file(name, content):
    (candidate,) = discover_uploaded_sources([(name, content)])
    return read_source(candidate.source)


def test_cell_counts_match_independent_calculation():
    # Actor by undergoer: 51 pairs in the 7 syncretic TAMs, 72 in 2 others and 21 in 3 imperatives.
    assert {name: len(space.cells) for name, space in load_wugish_scheme().cell_spaces.items()} == {
        "transitive": 3 * (7 * 51 + 2 * 72 + 3 * 21),
        "middle": 3 * (7 * 6 + 2 * 9 + 3 * 3),
        "positional": 3 * 3 * 10,
        "copula": 3 * 4 * 10,
    }


def test_every_verb_is_placed_in_cell_that_generates_its_form():
    counts = index_texts(generate_wugish_texts(seed=3, scale=0.3)).word_frequencies
    placements = analyze_words(counts, load_wugish_scheme()).placements
    verbs = {word for word in counts if any(morph.category == "verb" for morph in word.morphs)}
    assert set(placements) == verbs
    for word, verb in placements.items():
        assert verb.status is PlacementStatus.PLACED
        assert generate_gold_form(verb.lexeme, verb.cell, seed=3) == word.form


def test_reference_tables_fill_every_cell_once():
    scheme = load_wugish_scheme()
    rows = import_file("tables.tsv", build_reference_tables()).paradigm_forms
    verbs = analyze_words(dict.fromkeys(rows, 1), scheme).placements.values()
    cells = [(name, cell) for name, space in scheme.cell_spaces.items() for cell in space.cells]
    assert sorted((verb.verb_class, verb.cell) for verb in verbs) == sorted(cells)


def test_elan_files_round_trip_to_generated_texts():
    def summarize_units(text):
        return [
            (
                unit.speaker,
                unit.start_ms,
                unit.translation,
                [word.gloss_line for word in unit.words],
            )
            for unit in text.units
        ]

    for text, file in zip(
        generate_wugish_texts(scale=0.05), generate_wugish_files(scale=0.05), strict=True
    ):
        (imported_text,) = import_file(*file).texts
        assert summarize_units(imported_text) == summarize_units(text)
