import re

import pytest

from app.grammar.scheme.serialization import parse_scheme
from app.reports.unimorph import UnimorphTagger
from app.reports.unimorph_tags import CATEGORY_INDICES

SCHEME = parse_scheme("""
dimensions:
  actor: {values: [1SG, 1PL.INCL, 2SG, 3SG, 3NSG], roles: [A, S]}
  undergoer: {values: [1PL, 3SG.F, 3SG.N], roles: [P]}
  tam: {values: [PST.PFV, PST2.PFV, PST.IPFV, IMPF, IPFV.ITER, RMPST, NEUT, NMLZ, ŋa3, RP]}
  direction: {values: [neutral, VENT]}
  polarity: {values: [AFF, NEG]}
classes:
  transitive: {dimensions: [actor, undergoer, tam]}
  motion:
    dimensions: [actor, tam, direction, polarity]
    absent: {direction: neutral, polarity: AFF}
    joins: [{dimension: actor, values: [2SG, 3SG], when: {tam: [RMPST]}}]
  middle: {dimensions: [actor, tam], values: {actor: [1SG], tam: [IMPF]}}
  stative: {dimensions: [actor, tam], values: {actor: [1SG], tam: [IMPF]}}
""")
TAGGER = UnimorphTagger(SCHEME, {"RP": "remote future"})


def list_expanded_bundles(verb_class, cell):
    """Return the bundles of `cell`, with each numbered tag replaced by its label in the key."""
    labels = {tag: f"<{label}>" for tag, _, label, _ in TAGGER.list_key_rows()}
    return [
        ";".join(labels.get(tag, tag) for tag in bundle.split(";"))
        for bundle in TAGGER.list_bundles(verb_class, cell)
    ]


@pytest.mark.parametrize(
    ("actor", "tam", "direction", "expected_bundles"),
    [
        ("1SG", "PST.PFV", "neutral", ["V;PFV;SG;1;POS;PST"]),
        ("1SG", "PST2.PFV", "VENT", ["V;PFV;SG;1;POS;PST;<VENT>;<PST2>"]),
        ("1PL.INCL", "RP", "neutral", ["V;PL;1+INCL;POS;FUT+RMT"]),
        ("3NSG", "IPFV.ITER", "neutral", ["V;IPFV;3;POS;<NSG>;<ITER>"]),
        ("2|3SG", "RMPST", "neutral", ["V;SG;2;POS;PST+RMT", "V;SG;3;POS;PST+RMT"]),
        ("1SG", "NEUT", "neutral", ["V;SG;1;POS;<NEUT>"]),
        ("1SG", "NMLZ", "neutral", ["V.MSDR;SG;1;POS"]),
    ],
)
def test_labels_become_tags_in_canonical_order(actor, tam, direction, expected_bundles):
    cell = f"actor={actor};tam={tam};direction={direction};polarity=AFF"
    assert list_expanded_bundles("motion", cell) == expected_bundles


def test_two_participants_are_named_by_case():
    assert list_expanded_bundles("transitive", "actor=1SG;undergoer=3SG.N;tam=PST.PFV") == [
        "V;NOM(1,SG);ACC(3,SG,NEUT);PFV;PST"
    ]


def test_classes_with_same_features_have_own_tags():
    assert list_expanded_bundles("middle", "actor=1SG;tam=IMPF") == ["V;IPFV;SG;1;PST;<middle>"]


def test_every_bundle_is_valid_and_distinct():
    bundles = [
        bundle
        for name, space in SCHEME.cell_spaces.items()
        for cell in space.cells
        for bundle in TAGGER.list_bundles(name, cell)
    ]
    assert len(set(bundles)) == len(bundles) == 5 * 3 * 10 + 5 * 10 * 2 * 2 + 2
    key_tags = [row[0] for row in TAGGER.list_key_rows()]
    for bundle in bundles:
        positions = [
            (1, key_tags.index(tag)) if tag in key_tags else (0, CATEGORY_INDICES[tag])
            for tag in re.sub(r";(NOM|ACC)\([^;]+\)", "", bundle).split(";")
        ]
        assert positions == sorted(set(positions))
        assert positions[0] == (0, CATEGORY_INDICES["V"])
