from contextlib import suppress
from math import prod

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import ValidationError

from app.grammar.induction.pipeline import induce_scheme
from app.grammar.scheme.class_size import ReductionKind, list_size_reductions
from app.grammar.scheme.models import Scheme
from app.grammar.scheme.serialization import parse_scheme
from benchmarks.support.corpora import count_words, iter_texts
from tests.grammar.scheme.sample_scheme import SCHEME_YAML

DIMENSIONS = {
    "actor": {"roles": ["A", "S"], "values": ["1SG", "2SG", "3SG", "1PL", "2PL", "3PL"]},
    "undergoer": {"roles": ["P"], "values": ["1SG", "2SG", "2PL", "3SG.F", "unmarked"]},
    "tam": {
        "values": ["PRS", "RPST", "FUT", "IMP", "INF"],
        "long_names": {"RPST": "recent past"},
    },
    "direction": {"values": ["neutral", "VENT"]},
}


def build_scheme(**fields):
    return Scheme(dimensions=DIMENSIONS, classes={"verb": {"dimensions": [*DIMENSIONS]} | fields})


def assert_reductions_add_up(scheme):
    for name, space in scheme.cell_spaces.items():
        remaining = prod(len(axis.values) for axis in space.axes)
        reductions = list_size_reductions(scheme, name)
        for reduction in reductions:
            remaining -= reduction.cells
            assert reduction.remaining == remaining
        assert remaining == len(space.cells)
        doubts = [item.cells for item in reductions if item.kind is ReductionKind.DOUBT]
        assert sum(doubts) == len(space.doubtful)


def generate_subsets(items, min_size=1):
    return (
        st.lists(st.sampled_from(items), min_size=min_size, unique=True) if items else st.just([])
    )


@st.composite
def generate_schemes(draw):
    names = draw(generate_subsets([*DIMENSIONS], min_size=0))

    def draw_region(min_size):
        selected_names = draw(generate_subsets(names, min_size))[:2]
        return {name: draw(generate_subsets(DIMENSIONS[name]["values"])) for name in selected_names}

    fields = {"dimensions": names, "values": draw_region(0)}
    scheme = build_scheme(**fields)
    for key in draw(st.lists(st.sampled_from(["parts", "joins", "exclude", "doubtful"]))):
        item = draw_region(int(key != "joins"))
        if key == "parts":
            item = {"when": item, "crossed_with": draw(generate_subsets(names, min_size=0))}
        elif key == "joins" and names:
            dimension = draw(st.sampled_from(names))
            values = draw(generate_subsets(DIMENSIONS[dimension]["values"], min_size=2))
            name = draw(st.sampled_from([None, values[0]]))
            item = {"dimension": dimension, "values": values, "when": item, "name": name}
        new_fields = fields | {key: [*fields.get(key, ()), item]}
        with suppress(ValidationError):  # Overlapping joins are invalid.
            scheme, fields = build_scheme(**new_fields), new_fields
    return scheme


@settings(max_examples=300)
@given(generate_schemes())
def test_reductions_add_up_for_random_schemes(scheme):
    assert_reductions_add_up(scheme)


def test_each_reduction_counts_only_cells_that_earlier_ones_leave():
    reductions = list_size_reductions(parse_scheme(SCHEME_YAML), "transitive")
    # Of 24 combinations, INF has 6. The join SG saves 2 more, and rescues 1SG>1SG in PST.
    assert [(item.kind, item.cells, item.remaining) for item in reductions] == [
        ("part", 5, 19),
        ("join", 4, 15),
        ("join", 2, 13),
        ("exclusion", 2, 11),
        ("doubt", 3, 8),
    ]


def test_region_inside_earlier_exclusion_is_omitted():
    scheme = build_scheme(exclude=[{"tam": "IMP"}], doubtful=[{"tam": "IMP", "actor": "1SG"}])
    (reduction,) = list_size_reductions(scheme, "verb")
    assert (reduction.kind, reduction.cells) == ("exclusion", 6 * 5 * 2)


@pytest.mark.parametrize(
    ("fields", "expected_reason"),
    [
        (
            {"exclude": [{"undergoer": ["2SG", "2PL"], "tam": "RPST"}]},
            "No form has the recent past with a second-person object.",
        ),
        (
            {"exclude": [{"actor": ["1PL", "2PL", "3PL"], "undergoer": "unmarked"}]},
            "No form has a plural subject with an unmarked object.",
        ),
        (
            {"doubtful": [{"tam": ["PRS", "RPST", "FUT", "INF"], "undergoer": "3SG.F"}]},
            "Perhaps no form has any tense, aspect or mood but the imperative "
            "with a third-person feminine singular object.",
        ),
        (
            {"parts": [{"when": {"tam": "INF"}, "crossed_with": "direction"}]},
            "Forms with the infinitive do not vary for subject or object.",
        ),
        (
            {"joins": [{"dimension": "actor", "values": ["2SG", "3SG"], "when": {"tam": "FUT"}}]},
            "Forms with the future are the same for "
            "a second-person singular and a third-person singular subject.",
        ),
    ],
)
def test_reason_uses_grammatical_terms(fields, expected_reason):
    (reduction,) = list_size_reductions(build_scheme(**fields), "verb")
    assert reduction.reason == expected_reason


@pytest.mark.parametrize(
    "path",
    ["elan/komnzo", "cldf/tsez", "flex/ticuna", "conllu/beja", "conllu/chukchi", "elan/tabasaran"],
)
def test_reductions_add_up_for_drafts_of_shared_corpora(shared_directory, path):
    scheme = induce_scheme(count_words(iter_texts(shared_directory / "corpora" / path))).scheme
    assert any(list_size_reductions(scheme, name) for name in scheme.classes)
    assert_reductions_add_up(scheme)
