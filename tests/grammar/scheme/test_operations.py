from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.corpus.models import Morph, Word
from app.errors import UserError
from app.grammar.analysis.analyzer import analyze_words
from app.grammar.scheme.cells import format_cell
from app.grammar.scheme.operations.dimension_merge import MergeDimensionsOperation
from app.grammar.scheme.operations.dimensions import (
    AddValueOperation,
    DimensionValueRow,
    EditDimensionOperation,
    RemoveDimensionOperation,
)
from app.grammar.scheme.operations.lists import (
    EditListsOperation,
    build_add_operation,
    build_list_edit,
    build_remove_operation,
)
from app.grammar.scheme.operations.registry import apply_scheme_operation
from app.grammar.scheme.operations.verb_classes import (
    AllowRegionOperation,
    EditClassOperation,
    RemoveClassOperation,
    SetDefaultValueOperation,
)
from app.grammar.scheme.serialization import parse_scheme

# main: 3 persons in PST, 2 in FUT and 1 in IMP, times 2 polarities, plus INF: 13 cells.
SCHEME = parse_scheme("""
words: {categories: [v]}
dimensions:
  subject: {values: [1SG, 2SG, 3SG], roles: [S]}
  tam: {values: [PST, FUT, IMP, OLD, INF]}
  polarity: {values: [positive, NEG]}
classes:
  main:
    dimensions: [subject, tam, polarity]
    absent: {polarity: positive}
    joins: [{dimension: subject, values: [2SG, 3SG], name: 2|3SG, when: {tam: [FUT]}}]
    parts: [{when: {tam: [INF]}}]
    exclude: [{tam: [IMP], subject: [1SG, 3SG]}]
    doubtful: [{tam: [OLD]}]
  bare: {dimensions: [tam], values: {tam: [PST]}, closed: true}
rules: [{labels: [SOON], gives: {tam: FUT}}]
labels: {outer: [VEN]}
""")


def resolve_cell(scheme, labels):
    word = Word(
        "kinra", (Morph("kin", "go", "v"), *(Morph("-ra", label) for label in labels.split()))
    )
    return analyze_words({word: 1}, scheme).placements[word].cell


def count_cells_by_class(scheme):
    return [len(space.cells) for space in scheme.cell_spaces.values()]


def build_rename_operation(dimension, name=None, **changes):
    old_dimension = SCHEME.dimensions[dimension]
    rows = [
        DimensionValueRow(was=value, name=changes.get(value, value))
        for value in old_dimension.values
    ]
    return EditDimensionOperation(
        was=dimension, name=name or dimension, values=rows, roles=old_dimension.roles
    )


def test_rename_preserves_cells_and_matches_old_labels():
    scheme = apply_scheme_operation(SCHEME, build_rename_operation("tam", "tense", FUT="LATER"))
    assert count_cells_by_class(scheme) == count_cells_by_class(SCHEME) == [13, 1]
    for label in "FUT", "SOON", "LATER":
        assert resolve_cell(scheme, f"3SG {label}") == "subject=2|3SG;tense=LATER;polarity=positive"


def test_argument_renamed_to_non_label_matches_old_label():
    scheme = apply_scheme_operation(SCHEME, build_rename_operation("subject", **{"1SG": "speaker"}))
    assert resolve_cell(scheme, "1SG PST NEG") == "subject=speaker;tam=PST;polarity=NEG"


def test_merging_doubtful_value_does_not_make_target_doubtful():
    scheme = apply_scheme_operation(SCHEME, build_rename_operation("tam", OLD="PST"))
    assert (count_cells_by_class(scheme), scheme.cell_spaces["main"].doubtful) == ([13, 1], ())
    assert resolve_cell(scheme, "1SG OLD") == resolve_cell(scheme, "1SG PST") != ""


def test_removing_value_removes_its_joins_and_rules():
    scheme = apply_scheme_operation(SCHEME, build_rename_operation("tam", FUT=""))
    assert (count_cells_by_class(scheme), scheme.classes["main"].joins, scheme.rules) == (
        [9, 1],
        (),
        (),
    )


def test_edit_sets_order_of_values_and_dimensions():
    rows = [
        DimensionValueRow(was="NEG", name="NEG", long_name="not"),
        DimensionValueRow(was="positive", name="positive"),
    ]
    scheme = apply_scheme_operation(
        SCHEME, EditDimensionOperation(was="polarity", name="polarity", values=rows, place=0)
    )
    assert scheme.cell_spaces["main"].cells[0] == "polarity=NEG;subject=1SG;tam=PST"
    assert scheme.cell_spaces["main"].axes[0].long_names["NEG"] == "not"


def test_outer_label_becomes_value_of_new_dimension():
    rows = [DimensionValueRow(name="neutral"), DimensionValueRow(name="VEN")]
    operation = EditDimensionOperation(name="way", values=rows, classes=["main"], absent="neutral")
    scheme = apply_scheme_operation(SCHEME, operation)
    assert (count_cells_by_class(scheme), scheme.labels.outer) == ([25, 1], ())
    assert resolve_cell(scheme, "1SG PST VEN").endswith("way=VEN")
    assert resolve_cell(scheme, "1SG PST").endswith("way=neutral")


def test_removing_dimension_removes_its_exclusions():
    assert count_cells_by_class(
        apply_scheme_operation(SCHEME, RemoveDimensionOperation(name="subject"))
    ) == [7, 1]


@pytest.mark.parametrize(
    ("first", "second", "value"),
    [("tam", "polarity", "tam=FUT.NEG"), ("polarity", "tam", "polarity=NEG.FUT")],
)
def test_merging_dimensions_preserves_cells_under_new_names(first, second, value):
    merge = MergeDimensionsOperation(first=first, second=second)
    scheme = apply_scheme_operation(SCHEME, merge)
    assert count_cells_by_class(scheme) == [13, 1]
    assert resolve_cell(scheme, "3SG SOON NEG") == f"subject=2|3SG;{value}"
    for labels in "1SG PST", "2SG IMP NEG", "3SG SOON", "INF":
        assert (
            resolve_cell(scheme, labels)
            == merge.build_rename_map(SCHEME).map_cell(resolve_cell(SCHEME, labels))
            != ""
        )


@pytest.mark.parametrize("features", ["", "noun;sg", "polarity=NEG", "tam=PST;"])
def test_map_cell_leaves_unaffected_text_unchanged(features):
    assert (
        build_rename_operation("tam", "tense").build_rename_map(SCHEME).map_cell(features)
        == features
    )


def test_add_value_affects_only_listed_classes():
    operation = AddValueOperation(dimension="tam", value="HAB", classes=["bare"])
    assert count_cells_by_class(apply_scheme_operation(SCHEME, operation)) == [13, 2]


def test_set_default_value_adds_new_value():
    scheme = apply_scheme_operation(
        SCHEME, SetDefaultValueOperation(verb_class="main", dimension="tam", value="unmarked")
    )
    assert resolve_cell(scheme, "1SG") == "subject=1SG;tam=unmarked;polarity=positive"


def test_removing_class_values_preserves_remaining_exclusions():
    values = {"subject": ["1SG", "2SG"], "tam": ["PST", "FUT", "IMP"]}
    scheme = apply_scheme_operation(
        SCHEME, EditClassOperation(was="main", name="local", values=values)
    )
    assert {name: len(space.cells) for name, space in scheme.cell_spaces.items()} == {
        "local": 5,
        "bare": 1,
    }


def test_removing_join_creates_one_cell_per_value():
    operation = build_remove_operation(
        ("classes", "main", "joins"), SCHEME.classes["main"].joins[0]
    )
    assert count_cells_by_class(apply_scheme_operation(SCHEME, operation)) == [15, 1]


VALUES = {"a": ["1", "2", "3"], "b": ["x", "y"], "c": ["p", "q"]}
REGIONS = st.fixed_dictionaries(
    {},
    optional={
        name: st.lists(st.sampled_from(values), min_size=1, unique=True)
        for name, values in VALUES.items()
    },
).filter(bool)


@given(REGIONS, REGIONS)
def test_allow_region_subtracts_only_from_matching_exclusions(excluded, allowed):
    dimensions = {name: {"values": values} for name, values in VALUES.items()}
    classes = {"v": {"dimensions": list(VALUES), "exclude": [excluded]}}
    scheme = SCHEME.model_validate({"dimensions": dimensions, "classes": classes})

    def enumerate_cells(region):
        combinations = product(*(region.get(name, values) for name, values in VALUES.items()))
        return {format_cell(dict(zip(VALUES, values, strict=True))) for values in combinations}

    operation = AllowRegionOperation(verb_class="v", region=allowed)
    actual_cells = apply_scheme_operation(scheme, operation).cell_spaces["v"].cells
    restored_cells = enumerate_cells(allowed) if excluded.keys() <= allowed.keys() else set()
    assert set(actual_cells) == enumerate_cells({}) - enumerate_cells(excluded) | restored_cells


@pytest.mark.parametrize(
    ("operation", "expected_message"),
    [
        (build_rename_operation("tam", "polarity"), "is taken"),
        (build_rename_operation("tam", PST="a=b"), "cannot be a name"),
        (build_rename_operation("polarity", positive="", NEG=""), "at least one value"),
        (MergeDimensionsOperation(first="tam", second="subject"), "it is an argument"),
        (RemoveClassOperation(name="gone"), "no class called"),
        (build_add_operation(("classes", "gone", "exclude"), {"tam": ("PST",)}), "no list at"),
        (
            build_add_operation(("classes", "bare", "exclude"), {"subject": ("1SG",)}),
            "not a dimension here",
        ),
        (
            EditListsOperation(edits=[build_list_edit("add", ("dimensions",), "x")], note=""),
            "no list at",
        ),
    ],
)
def test_invalid_operation_raises_user_error_with_cause(operation, expected_message):
    with pytest.raises(UserError, match=expected_message):
        apply_scheme_operation(SCHEME, operation)
