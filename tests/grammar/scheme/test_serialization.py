import re

import pytest
from hypothesis import given, seed
from hypothesis import strategies as st

from app.errors import UserError
from app.grammar.scheme.models import Scheme
from app.grammar.scheme.serialization import parse_scheme, serialize_scheme
from tests.grammar.scheme.sample_scheme import SCHEME_YAML


def test_scheme_round_trips_through_yaml_and_json():
    scheme = parse_scheme(SCHEME_YAML)
    assert parse_scheme(serialize_scheme(scheme)) == scheme
    assert Scheme.model_validate_json(scheme.model_dump_json()) == scheme
    assert parse_scheme("") == parse_scheme(serialize_scheme(Scheme())) == Scheme()


def test_numeric_and_boolean_scalars_remain_strings():
    scheme = parse_scheme("dimensions: {x: {values: [NO, 1, 1.10, null, 0x1]}}")
    reparsed = parse_scheme(serialize_scheme(scheme))
    assert reparsed.dimensions["x"].values == ("NO", "1", "1.10", "null", "0x1")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (
            "exclude: [{actor: 1SG",
            "exclude: [{actor: 4SG",
            "line 13.*“4SG” is not a value of actor",
        ),
        ("    parts:", "    prats:", "line 12.*prats.*not a setting"),
        ("[actor, undergoer, tam]", "[actor, undergoer, tense]", "line 8.*“tense”"),
        ("[1SG, 3SG]}\n  tam", "[1SG, 1SG]}\n  tam", "line 4.*twice"),
        ("  undergoer:", "  actor:", "line 4.*given twice"),
        ("[PRS, PST, IMP", "[PRS, a=b, IMP", "line 5.*a=b"),
        ("[1SG, 2SG, 3SG], when", "[1SG, 2SG], when", "line 11.*overlaps"),
        ("    joins:", "\tjoins:", "line 9"),
        ("long ago", "long\0ago", "line 5.*control character"),
    ],
)
def test_invalid_scheme_error_reports_line_number(old, new, message):
    with pytest.raises(UserError, match=message):
        parse_scheme(SCHEME_YAML.replace(old, new))


@pytest.mark.parametrize("text", ["a: &a [*a]", "[" * 2000, "just words", "[1]: 2"])
def test_malformed_document_raises_user_error(text):
    with pytest.raises(UserError, match="line 1"):
        parse_scheme(text)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("{actor: 1SG, undergoer: 1SG}", "{actor:1SG, undergoer:1SG}", "line 13.*space.*“actor:”"),
        ("{tam: PST}}", "{tam:PST}}", "line 11.*space.*“tam:”"),
        ("    dimensions: [", "    dimensions:[", "line 8.*space.*“dimensions:”"),
        ("{actor: 1SG, undergoer: 1SG}", "{actor: , undergoer: 1SG}", "line 13.*has no value"),
        ("{actor: 1SG, undergoer: 1SG}", "{actor: null}", "line 13.*has no value"),
        ("{actor: 1SG, undergoer: 1SG}", "{}", "line 13.*every cell"),
        ("{actor: 1SG, undergoer: 1SG}", "actor: 1SG, undergoer: 1SG", "line 13.*braces"),
        ("when: {tam: PST}", "when: ~", "line 11.*“when” has no value"),
        ("{PST: long ago}", "{FUT: later}", "line 5.*“FUT” is not a value of tam"),
        ("{PST: long ago}", "{PST: long ago, before}", "line 5.*“before” has no value"),
        ("{PST: long ago}", "{PST: 'long ago}", "line 5.*quote is not closed"),
        ("[PRS, PST, IMP", "[PRS, PST IMP", "line 5.*comma is missing in “PST IMP”"),
        ("classes:", "labels:\n  outer: FOC, TOP\nclasses:", "line 7.*list needs brackets"),
        ("classes:", "labels:\n  outer:\n  -\nclasses:", "line 8.*item is empty"),
        ("classes:", "set_aside: [{labels: , reason: x}]\nclasses:", "line 6.*has no value"),
        ("classes:", "rules: [{labels: X, gives: {actor: 1PL}}]\nclasses:", "line 6.*“1PL”"),
        ("classes:", "  mood:\nclasses:", "line 6.*“mood” has no value"),
    ],
)
def test_typing_error_is_reported_with_line_and_cause(old, new, message):
    assert old in SCHEME_YAML
    with pytest.raises(UserError, match=message):
        parse_scheme(SCHEME_YAML.replace(old, new))


def test_missing_comma_is_reported_at_definition_and_not_at_distant_reference():
    text = "dimensions:\n  way: {values: [up down]}\n" + "#\n" * 150
    text += "classes: {verb: {dimensions: way, absent: {way: up}}}"
    with pytest.raises(UserError, match=r"line 2: “up down”.*line 153.*missing comma"):
        parse_scheme(text)


@pytest.mark.parametrize("text", [SCHEME_YAML, serialize_scheme(parse_scheme(SCHEME_YAML))])
def test_each_omitted_space_comma_or_bracket_is_harmless_or_reported_at_its_line(text):
    expected = parse_scheme(text)
    for match in re.finditer(r"(?<=:) |[,\[\]{}]", text):
        line_number = text.count("\n", 0, match.start()) + 1
        try:
            outcome = parse_scheme(text[: match.start()] + text[match.end() :])
        except UserError as error:
            outcome = str(error)
        assert outcome == expected or f"at line {line_number}:" in outcome, match


def test_empty_sections_equal_omitted_sections():
    text = SCHEME_YAML + "    lexemes: null\n    absent:\nrules:\nlabels:\n  outer: ~\n"
    assert parse_scheme(text) == parse_scheme(SCHEME_YAML)


def test_joined_value_may_have_long_name_and_rule_may_give_part_of_argument():
    text = SCHEME_YAML.replace("3SG]}\n  under", "3SG], long_names: {2|3SG: other}}\n  under")
    scheme = parse_scheme(text + "rules: [{labels: ONE, gives: {actor: SG}}]")
    assert scheme.dimensions["actor"].long_names == {"2|3SG": "other"}


def test_stored_scheme_with_defects_loads_and_prints_yaml_with_same_cells():
    fields = parse_scheme(SCHEME_YAML).model_dump()
    fields["dimensions"]["tam"]["long_names"]["FUT"] = "later"
    fields["classes"]["emptied"] = {"dimensions": ["tam"], "exclude": [{}]}
    fields["rules"] = [{"labels": ["X"], "gives": {"actor": "nobody", "tam": "PST"}}]
    stored = Scheme.model_validate(fields)
    assert parse_scheme(serialize_scheme(stored)).cell_spaces == stored.cell_spaces


NAMES = st.sampled_from(["null", "~", "A B", "a]", "a:b", "v vt"]) | st.text(
    "Av :,[]{}()'#-\n\xa0", min_size=1, max_size=6
).filter(str.strip)


@seed(1)
@given(st.lists(NAMES, min_size=3, max_size=3, unique=True))
def test_any_stored_names_round_trip(names):
    first, second, third = names
    condition = {"labels": names, "categories": names, "lexemes": names}
    scheme = Scheme(
        words={"categories": names, "glosses": names},
        dimensions={first: {"values": names, "long_names": {second: third}}},
        classes={second: {"dimensions": first, "absent": {first: third}, "when": condition}},
        rules=[condition | {"gives": {first: second}}],
        labels={"outer": [*names, ""]},
        set_aside=[{"reason": first}],
        lexemes={third: {"roots": names, "citation": first}, first: {}},
    )
    assert parse_scheme(serialize_scheme(scheme)) == scheme
