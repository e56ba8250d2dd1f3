from collections import Counter
from importlib.resources import files

import pytest

from app.corpus.models import Morph, Word
from app.grammar.analysis.analyzer import analyze_words
from app.grammar.analysis.models import PlacementFault, PlacementStatus
from app.grammar.scheme.models import Scheme
from app.grammar.scheme.serialization import parse_scheme
from tests.support.synthetic_corpora import build_glossed_word

SCHEME = parse_scheme("""
words: {categories: [v, V]}
dimensions:
  actor: {roles: [A, S], values: [1SG, 2SG, 3SG, 1PL, 3DU, 3PL]}
  undergoer: {roles: [P], values: [1SG, 1PL, 3SG, 3PL]}
  tam: {values: [PRS, PST, PST.PFV, remote, aorist, IMP, INF]}
  direction: {values: [neutral, VENT]}
classes:
  intransitive:
    dimensions: [actor, tam, direction]
    absent: {direction: neutral}
    joins: [{dimension: actor, name: 2|3SG, values: [2SG, 3SG], when: {tam: PST}}]
    parts: [{when: {tam: INF}}]
    doubtful: [{tam: IMP, actor: [1SG, 3SG]}]
  transitive:
    dimensions: [actor, undergoer, tam]
    parts: [{when: {tam: INF}}]
    exclude: [{actor: [1SG, 1PL], undergoer: [1SG, 1PL]}]
rules:
  - {labels: [β, PST], gives: {tam: remote}}
  - {labels: [β], without: [PRS], gives: {tam: aorist}}
  - {labels: [X], slot: prefix, gives: {direction: VENT}}
labels: {derivation: [CAUS], outer: [FOC, LOC], inflection_class: [K], ignored: [TH]}
set_aside: [{lexemes: [um], reason: It is a filler.}]
lexemes:
  hit: {roots: [hit, strike], citation: komi}
""")


def get_placement(verb, *other_words, scheme=SCHEME):
    return analyze_words(Counter([verb, *other_words]), scheme).placements[verb]


@pytest.mark.parametrize(
    ("gloss", "cell"),
    [
        ("1SG-go-PST.PFV", "actor=1SG;tam=PST.PFV;direction=neutral"),
        ("1sg-VENT-go-pfv-TH-pst", "actor=1SG;tam=PST.PFV;direction=VENT"),
        ("2|3SG-go-PST", "actor=2|3SG;tam=PST;direction=neutral"),
        ("3SG.F-go-PST", "actor=2|3SG;tam=PST;direction=neutral"),
        ("3NSG-go-PRS-DU", "actor=3DU;tam=PRS;direction=neutral"),
        ("1PL.S/A-go-PRS-1PL.S/O", "actor=1PL;tam=PRS;direction=neutral"),
        ("3SG.S/A-see-PRS-1PL.S/O", "actor=3SG;undergoer=1PL;tam=PRS"),
        ("1SG.A-see-PRS-3SG.O-PL", "actor=1SG;undergoer=3PL;tam=PRS"),
        ("3SG-3SG-see-PRS", "actor=3SG;undergoer=3SG;tam=PRS"),
        ("go-IMP.SG", "actor=2SG;tam=IMP;direction=neutral"),
        ("1SG-go-IMP", "actor=1SG;tam=IMP;direction=neutral"),
        ("go-INF-LOC.PL", "tam=INF"),
        ("1SG.β-go-PST", "actor=1SG;tam=remote;direction=neutral"),
        ("1SG.β-go", "actor=1SG;tam=aorist;direction=neutral"),
        ("1SG-X-go-PRS", "actor=1SG;tam=PRS;direction=VENT"),
    ],
)
def test_gloss_resolves_to_one_cell(gloss, cell):
    assert get_placement(build_glossed_word(gloss)).cell == cell


@pytest.mark.parametrize(
    ("gloss", "reason"),
    [
        ("1SG-go-PRS-XYZ", "The scheme does not know the label XYZ."),
        ("1SG-go-PRS.PFV", "No value is glossed PRS.PFV."),
        ("1SG-go-PRS-X", "No value is glossed PRS.X."),
        ("1SG-go", "Its gloss gives no tam."),
        ("2|3SG-go-PRS", "The actor 2|3SG is too vague: in intransitive PRS it is 2SG or 3SG."),
        ("1SG>1PL-see-PRS", "The class transitive excludes actor 1SG with undergoer 1PL."),
        ("1SG-go-PRS-3SG", "No class has a place for the agreement 1SG with 3SG."),
        ("1SG-go-INF", "In intransitive INF there is no actor."),
    ],
)
def test_verb_without_unique_cell_is_unplaced_with_reason(gloss, reason):
    placement = get_placement(build_glossed_word(gloss))
    assert (placement.status, placement.reason) == (PlacementStatus.UNPLACED, reason)


def test_unplaced_verb_has_structured_fault():
    cells = tuple(f"actor={value};tam=PRS;direction=neutral" for value in ("2SG", "3SG"))
    expected_fault = PlacementFault(
        "vague", "intransitive", (("actor", "2SG"), ("actor", "3SG")), cells
    )
    assert get_placement(build_glossed_word("2|3SG-go-PRS")).fault == expected_fault
    assert get_placement(build_glossed_word("1SG-go")).fault == PlacementFault(
        "absence", "intransitive", (("tam", ""),)
    )


def test_analysis_includes_all_verbs_and_no_other_words():
    words = [
        build_glossed_word("1SG-go-PRS"),
        build_glossed_word("um"),
        Word("so", category="v", lemma="s"),
        build_glossed_word("dog", category="n"),
    ]
    analysis = analyze_words(Counter(words), SCHEME)
    statuses = [analysis.placements[verb].status for verb in words[:3]]
    assert statuses == [PlacementStatus.PLACED, PlacementStatus.SET_ASIDE, PlacementStatus.UNPLACED]
    assert (len(analysis.placements), list(analysis.lexemes)) == (3, ["go"])
    assert analyze_words({}, Scheme()).placements == {}


@pytest.mark.parametrize(
    ("verb", "form", "stem"),
    [
        (build_glossed_word("1SG-go-PRS=FOC", "ta-kim-u=me", form="Takimume,"), "takimu", "kim"),
        (build_glossed_word("FOC=1SG-go-PRS", "b=a-kim-u", form="bekimo"), "ekimo", "kim"),
        (build_glossed_word("1SG-go-PRS-FOC", "ta-kim-u-n", form="takimuno"), "takimu", "kim"),
        (build_glossed_word("1SG-go-PRS", "Ta-kim-∅", form="Ta-kim-∅"), "takim", "kim"),
        (build_glossed_word("1SG-go-PRS", "ta-kim-?", form="takim?"), "takim?", "kim"),
        (build_glossed_word("1SG-go-CAUS-PRS", "ta-kim-is-u"), "takimisu", "kimis"),
        (build_glossed_word("go-INF-LOC-PST", "kim-i-n-a"), "kimi", "kim"),
        (build_glossed_word("=go-INF", "z=kim-i"), "kimi", "kim"),
        (Word("tekim", (Morph(r"ta\kim/", r"1SG:PRS\go", "v"),)), "tekim", "kim"),
    ],
)
def test_surface_form_omits_notation_and_outer_morphs(verb, form, stem):
    placement = get_placement(verb)
    assert (placement.status, placement.form, placement.stem) == (
        PlacementStatus.PLACED,
        form,
        stem,
    )


def test_contrastive_capital_is_preserved():
    other_words = [
        build_glossed_word("1SG-go-PRS", "ta-kEm-u"),
        build_glossed_word("1SG-go-PST", "ta-kEm-a"),
    ]
    assert get_placement(build_glossed_word("3SG-sit-PRS", "E-so-u"), *other_words).form == "Esou"
    assert get_placement(build_glossed_word("3SG-sit-PRS", "E-so-u")).form == "esou"


def test_unsegmented_forms_get_common_stem():
    glosses = {"takimu": "1SG-go-PRS", "nokima": "3SG-go-PST", "kimis": "go-INF"}
    words = [Word(form, gloss=gloss, category="v") for form, gloss in glosses.items()]
    assert analyze_words(Counter(words), SCHEME).lexemes["go"].stems == ("kim",)


def test_lexeme_names_reflect_aliases_derivation_and_homonyms():
    words = {
        build_glossed_word("1SG-hit-PRS", "ta-kom-u"): 3,
        build_glossed_word("1SG.K-hit-PST", "ta-pa-a"): 1,
        build_glossed_word("1SG-strike-PRS", "ta-lu-u"): 2,
        build_glossed_word("1SG-hit-CAUS-PRS", "ta-kom-is-u"): 1,
        build_glossed_word("1SG-fall.asleep-PRS", "ta-so-u"): 2,
        build_glossed_word("1SG-fall_asleep-PRS", "ta-ne-u"): 1,
    }
    lexemes = analyze_words(words, SCHEME).lexemes
    assert set(lexemes) == {"hit", "hit+CAUS", "fall_asleep", "fall_asleep (ne)"}
    hit = lexemes["hit"]
    assert (hit.stems, hit.citation, hit.traits) == (("kom", "lu", "pa"), "komi", ("K",))


def test_source_identifier_overrides_gloss_and_form():
    def build_infinitive(form, gloss):
        return Word(form, (Morph(form, gloss, "v", "so1"), Morph("-i", "INF")))

    lexemes = analyze_words(
        {build_infinitive("so", "look"): 2, build_infinitive("su", "seek"): 1}, SCHEME
    ).lexemes
    assert [(name, lexeme.stems) for name, lexeme in lexemes.items()] == [("look", ("so", "su"))]


def test_ambiguous_infinitive_gets_majority_class_of_lexeme():
    assert (
        get_placement(
            build_glossed_word("see-INF"), build_glossed_word("1SG>3SG-see-PRS")
        ).verb_class
        == "transitive"
    )
    assert (
        get_placement(build_glossed_word("see-INF"), build_glossed_word("1SG-see-PRS")).verb_class
        == "intransitive"
    )


@pytest.mark.parametrize(
    ("features", "cell"),
    [
        ("class=transitive;actor=1SG;undergoer=3SG;tam=PST", "actor=1SG;undergoer=3SG;tam=PST"),
        ("class=intransitive;tam=INF", "tam=INF"),
        (
            "class=intransitive;actor=3SG;tam=PST;direction=VENT",
            "actor=2|3SG;tam=PST;direction=VENT",
        ),
        ("class=transitive;actor=1SG;undergoer=1SG;tam=PST", ""),
        ("class=transitive;actor=1SG;tam=PST", ""),
        ("class=middle;tam=INF", ""),
        ("class=transitive;nonsense", ""),
    ],
)
def test_manual_placement_applies_only_if_cell_exists(features, cell):
    placement = get_placement(
        Word("tekomu", lemma="strike", features=features), build_glossed_word("hit-INF", "kom-i")
    )
    assert (placement.lexeme, placement.stem, placement.cell) == ("hit", "kom", cell)
    assert bool(placement.reason) == (placement.status is PlacementStatus.UNPLACED) == (not cell)


@pytest.mark.parametrize("features", ["V;PST;1;SG", "Number=Sing|Person=1|Tense=Past"])
def test_unimorph_and_ud_features_resolve_to_cell(features):
    placement = get_placement(Word("takima", category="V", lemma="kimi", features=features))
    assert (placement.lexeme, placement.stem) == ("kimi", "kimi")
    assert placement.cell == "actor=1SG;tam=PST;direction=neutral"


def test_noun_scheme_assigns_cells_to_nouns():
    scheme = parse_scheme("""
        words: {categories: n}
        dimensions: {case: {values: [NOM, ERG]}, number: {values: [SG, PL]}}
        classes: {noun: {dimensions: [case, number], absent: {case: NOM, number: SG}}}
    """)
    assert (
        get_placement(build_glossed_word("dog-ERG.PL", category="n"), scheme=scheme).cell
        == "case=ERG;number=PL"
    )
    assert (
        get_placement(build_glossed_word("dog", category="n"), scheme=scheme).cell
        == "case=NOM;number=SG"
    )


NEN_SCHEME = parse_scheme(files("app.grammar").joinpath("starters/nen.yaml").read_text("utf-8"))


def test_nen_starter_has_published_classes_and_value_counts():
    assert set(NEN_SCHEME.classes) == {"copula", "positional", "middle", "transitive"}
    assert [len(NEN_SCHEME.dimensions[name].values) for name in ("tam", "direction")] == [12, 3]


@pytest.mark.parametrize(
    ("features", "verb_class", "cell"),
    [
        ("V;IPFV.NPHD;1SGA;M;α", "middle", "actor=1SG;tam=IPFV.NPHD"),
        ("V;NEUT.PRET;2|3SGA;1DUU;β", "transitive", "actor=2|3SG;undergoer=1DU;tam=NEUT.PRET"),
        ("V;IPFV.NPHD;3SGU;α", "positional", "undergoer=3SG;tam=IPFV.NPHD"),
    ],
)
def test_nen_starter_resolves_published_tags(features, verb_class, cell):
    placement = get_placement(Word("takimu", lemma="kimi", features=features), scheme=NEN_SCHEME)
    assert (placement.verb_class, placement.cell) == (verb_class, f"{cell};direction=neutral")


def build_table_row(lemma, features):
    return Word(f"ta{lemma}", category="V", lemma=lemma, features=features)


def build_scheme_for_categories(*categories):
    return SCHEME.model_copy(update={"words": {"categories": categories}})


def test_table_row_matches_any_categories_except_nominal():
    verb = build_table_row("pul", "V;1;SG;PST")
    assert (
        get_placement(verb, scheme=build_scheme_for_categories("Tu")).cell
        == "actor=1SG;tam=PST;direction=neutral"
    )
    assert not analyze_words({verb: 1}, build_scheme_for_categories("n")).placements


def test_table_lemma_resolves_to_unique_lexeme_by_stem_or_citation():
    go, walk = (build_glossed_word(f"1SG-{gloss}-PRS", "na-kin-u") for gloss in ("go", "walk"))
    verb = build_table_row("kin", "V;3;SG;PRS")
    assert (get_placement(verb, go).lexeme, get_placement(verb, go, walk).lexeme) == ("go", "kin")
    assert get_placement(build_table_row("komi", "V;3;SG;PRS")).lexeme == "hit"


@pytest.mark.parametrize(
    ("features", "cell"),
    [
        ("V;3;SG;MASC;PRES;VEN", "actor=3SG;tam=PRS;direction=VENT"),
        ("V;ARGNO1S;ARGAC3S;PAST;PFV", "actor=1SG;undergoer=3SG;tam=PST.PFV"),
    ],
)
def test_label_synonyms_resolve_to_scheme_values(features, cell):
    assert get_placement(build_table_row("pul", features)).cell == cell


def test_table_rows_do_not_rename_glossed_lexeme():
    go = build_glossed_word("1SG-go-PRS")._replace(lemma="kin")
    rows = [build_table_row("kin", f"V;{person};SG;PRS") for person in "123"]
    assert list(analyze_words(Counter([go, *rows]), SCHEME).lexemes) == ["go"]
