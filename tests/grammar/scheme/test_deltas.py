from hypothesis import given
from hypothesis import strategies as st

from app.grammar.scheme.operations.dimensions import DimensionValueRow, EditDimensionOperation
from app.grammar.scheme.operations.registry import reduce_operation
from app.grammar.scheme.operations.verb_classes import EditClassOperation
from app.grammar.scheme.serialization import parse_scheme

VALUES = ("PST", "FUT", "IMP", "HAB")
SCHEME = parse_scheme("""
dimensions:
  subject: {values: [1SG, 2SG], roles: [S]}
  tam: {values: [PST, FUT, IMP, HAB], long_names: {PST: past, IMP: command}}
classes:
  plain:
    dimensions: [subject, tam]
    values: {tam: [PST, FUT, IMP]}
    absent: {tam: PST}
    lexemes: [go]
    exclude: [{tam: [IMP], subject: [1SG]}]
""")


@given(st.data(), st.permutations([*VALUES, "", ""]), st.sampled_from([None, 0, 1]))
def test_dimension_delta_has_same_effect_as_its_form(data, old_values, index):
    names, long_names = st.sampled_from([*VALUES, "NEW", ""]), st.sampled_from(["", "past", "soon"])
    rows = [
        DimensionValueRow(was=value, name=data.draw(names), long_name=data.draw(long_names))
        for value in old_values
    ]
    rows.append(DimensionValueRow(name="LAST"))
    form = EditDimensionOperation(was="tam", name="tense", values=rows, place=index)
    expected, actual = (
        operation.apply_to_scheme(SCHEME) for operation in (form, reduce_operation(SCHEME, form))
    )
    assert list(actual.dimensions.items()) == list(expected.dimensions.items())
    assert actual.cell_spaces == expected.cell_spaces
    assert sorted(map(str, actual.rules)) == sorted(map(str, expected.rules))


@given(st.sets(st.sampled_from(VALUES), min_size=1), st.booleans(), st.booleans())
def test_class_delta_has_same_effect_as_its_form(tenses, has_subject, has_default):
    values = {"subject": ("1SG", "2SG")} if has_subject else {}
    values["tam"] = tuple(value for value in VALUES if value in tenses)
    form = EditClassOperation(
        was="plain",
        name="regular",
        values=values,
        absent={"tam": values["tam"][-1]} if has_default else {},
        lexemes=("go", "eat") if has_subject else (),
        closed=has_default,
    )
    assert reduce_operation(SCHEME, form).apply_to_scheme(SCHEME) == form.apply_to_scheme(SCHEME)
