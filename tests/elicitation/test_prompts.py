import pytest

from app.elicitation.prompts import build_prompt
from app.grammar.scheme.serialization import parse_scheme
from tests.elicitation.sample_schemes import GENDER_SCHEME, WUGISH_SCHEME, build_cell

ROLE_SCHEME = parse_scheme("""
dimensions:
  actor: {values: [1SG, 2SG, 3SG], roles: [A], long_names: {1SG: mi}}
  undergoer: {values: [1PL, 3PL], roles: [P]}
  recipient: {values: [1PL, 3PL], roles: [IO]}
  tam: {values: [PST, IMP], long_names: {PST: bipo}}
classes:
  stative: {dimensions: [undergoer, tam]}
  giving:
    dimensions: [actor, recipient, tam]
    joins: [{dimension: actor, name: 2|3SG, values: [2SG, 3SG]}]
    doubtful: [{tam: IMP, actor: [1SG, 3SG]}]
""")


@pytest.mark.parametrize(
    ("values", "prompt"),
    [
        (("2DU", "3SG.F", "PRF", "VEN"), "you two → her: hit; perfect, towards the speaker"),
        (("1SG", "3PL", "PRF"), "I → them: hit; perfect"),
        (("2|3PL", "2SG", "IRR"), "they → you (one): hit; irrealis"),
    ],
)
def test_prompt_describes_each_value_of_cell(values, prompt):
    assert (
        build_prompt(
            "hit", build_cell(*values), WUGISH_SCHEME.cell_spaces["transitive"], WUGISH_SCHEME
        )
        == prompt
    )


@pytest.mark.parametrize(
    ("verb_class", "values", "prompt"),
    [
        ("stative", "undergoer=1PL;tam=PST", "we: hold on; bipo"),
        ("giving", "actor=1SG;recipient=3PL;tam=PST", "mi → them (recipient): hold on; bipo"),
        (
            "giving",
            "actor=2|3SG;recipient=1PL;tam=IMP",
            "you (one) → us (recipient): hold on; imperative",
        ),
    ],
)
def test_prompt_respects_roles_long_names_and_doubtful_regions(verb_class, values, prompt):
    assert (
        build_prompt("hold_on", values, ROLE_SCHEME.cell_spaces[verb_class], ROLE_SCHEME) == prompt
    )


@pytest.mark.parametrize(
    ("values", "prompt"),
    [
        (("1SG", "M", "PST", "AFF"), "I: die; past, agreeing with masculine"),
        (("2PL", "2PL", "PST", "AFF"), "you all: die; past, agreeing with you all"),
        (("1SG", "N", "PST", "AFF"), "I: die; past, samting"),
        (("3SG", "unmarked", "unmarked", "NEG"), "he/she/it: die; negative"),
        (("3SG", "unmarked", "unmarked", "AFF"), "he/she/it: die; plain form"),
        (("3SG", "unmarked", "IMP", "AFF"), "you: die; imperative"),
        (("3SG", "unmarked", "PROH", "AFF"), "he/she/it: die; prohibitive"),
    ],
)
def test_prompt_describes_gender_as_agreement_and_handles_unmarked_values(values, prompt):
    cell = "actor={};gender={};tam={};polarity={}".format(*values)
    assert build_prompt("die", cell, GENDER_SCHEME.cell_spaces["verb"], GENDER_SCHEME) == prompt


def test_gender_without_person_is_not_described_as_subject():
    prompt = build_prompt(
        "see", "gender=F;tam=PST", GENDER_SCHEME.cell_spaces["impersonal"], GENDER_SCHEME
    )
    assert prompt == "see; past, agreeing with feminine"
