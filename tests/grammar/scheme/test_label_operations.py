import pytest

from app.errors import UserError
from app.grammar.scheme.operations.labels import (
    ClassifyLabelsOperation,
    InflectLabelOperation,
    build_classify_operation,
)
from app.grammar.scheme.operations.registry import apply_scheme_operation
from app.grammar.scheme.serialization import parse_scheme

ACTOR_YAML = "dimensions:\n  actor: {roles: [S], values: [1SG, 2SG]}\n"


def build_scheme(tam_values, class_fields="", other_sections=""):
    return parse_scheme(
        f"{ACTOR_YAML}  tam: {{values: [{tam_values}]}}\n"
        f"classes:\n  verb: {{dimensions: [actor, tam], {class_fields}}}\n{other_sections}"
    )


def classify_label(scheme, kind="derivation"):
    return apply_scheme_operation(scheme, ClassifyLabelsOperation(kinds={"hab": kind}))


@pytest.mark.parametrize("kind", ["derivation", "outer", "inflection_class", "ignored"])
def test_values_with_label_are_merged_into_those_without_it(kind):
    scheme = classify_label(build_scheme("HAB.IPFV.PST, FUT.HAB, PST.IPFV, PRS"), kind)
    assert scheme == build_scheme("FUT, PST.IPFV, PRS", other_sections=f"labels: {{{kind}: hab}}")


@pytest.mark.parametrize(
    ("values", "class_fields", "expected_values", "expected_default"),
    [
        ("PST, PRS, HAB", "absent: {tam: PRS}", ("PST", "PRS"), "PRS"),
        ("PST, HAB", "", ("PST", "unmarked"), "unmarked"),
        ("PST, HAB", "absent: {tam: HAB}", ("PST", "unmarked"), "unmarked"),
    ],
)
def test_bare_label_is_merged_into_default(values, class_fields, expected_values, expected_default):
    scheme = classify_label(build_scheme(values, class_fields))
    assert scheme.dimensions["tam"].values == expected_values
    assert scheme.classes["verb"].absent == {"tam": expected_default}


def test_retained_value_keeps_its_own_parts_and_exclusions():
    fields = "parts: [{when: {tam: INF}}], exclude: [{tam: IMP, actor: 1SG}, {tam: PST.HAB}]"
    scheme = classify_label(build_scheme("PST, PST.HAB, IMP, IMP.HAB, INF, INF.HAB", fields))
    assert scheme.cell_spaces["verb"].cells == (
        "actor=1SG;tam=PST",
        "tam=INF",
        "actor=2SG;tam=PST",
        "actor=2SG;tam=IMP",
    )


def test_rare_value_is_counted_once_counted_value_is_merged_into_it():
    fields = "doubtful: [{tam: PST}, {tam: FUT}, {tam: FUT.HAB}]"
    scheme = classify_label(build_scheme("PST, PST.HAB, FUT, FUT.HAB", fields))
    assert scheme.classes["verb"].doubtful == ({"tam": ("FUT",)},)


def test_value_that_only_a_rule_gives_is_merged_and_no_rule_captures_other_value():
    rules = (
        "rules: [{labels: PST.HAB, gives: {tam: usitative}}, "
        "{labels: [PRS, HAB], gives: {tam: FUT}}, {labels: [IRR, HAB], gives: {tam: FUT}}]"
    )
    scheme = classify_label(build_scheme("PST, usitative, PRS, FUT", other_sections=rules))
    assert scheme.dimensions["tam"].values == ("PST", "PRS", "FUT")
    assert [(rule.labels, rule.gives) for rule in scheme.rules] == [(("IRR",), {"tam": "FUT"})]


@pytest.mark.parametrize(("kind", "class_count"), [("derivation", 0), ("inflection_class", 1)])
def test_class_is_removed_if_its_condition_can_no_longer_match(kind, class_count):
    scheme = classify_label(build_scheme("PST", "when: {labels: HAB}"), kind)
    assert len(scheme.classes) == class_count


def test_form_moves_adds_and_removes_labels():
    scheme = build_scheme("PST", other_sections="labels: {outer: [FOC, TOP, Q]}")
    lists = {"outer": ["Q"], "derivation": ["FOC"], "inflection_class": [], "ignored": ["TH"]}
    scheme = apply_scheme_operation(scheme, build_classify_operation(scheme, lists))
    assert scheme.labels.model_dump(mode="json") == lists
    with pytest.raises(UserError, match="already"):
        build_classify_operation(scheme, lists)


def test_label_that_becomes_tam_leaves_its_argument_dimension():
    scheme = parse_scheme(
        "dimensions: {actor: {roles: S, values: [3SG, 3SG.I]}, tam: {values: [PST]}}\n"
        "classes: {verb: {dimensions: [actor, tam]}}"
    )
    operation = InflectLabelOperation(label="I", dimension="tam", values_by_class={"verb": "PST.I"})
    scheme = apply_scheme_operation(scheme, operation)
    assert scheme.cell_spaces["verb"].cells == ("actor=3SG;tam=PST", "actor=3SG;tam=PST.I")
    assert (scheme.spelling.not_agreement, scheme.labels.ignored) == (("I",), ())
