"""Parsers that convert the forms of the scheme editor to scheme operations."""

from collections.abc import Callable

from pydantic import TypeAdapter

from app.corpus.normalization import normalize_text
from app.errors import UserError
from app.grammar.scheme.components import (
    PartialParadigm,
    Region,
    SetAsideRule,
    ValueJoin,
    ValueRule,
    WordCondition,
)
from app.grammar.scheme.descriptions import LABEL_KIND_DESCRIPTIONS
from app.grammar.scheme.models import Scheme
from app.grammar.scheme.operations.dimension_merge import MergeDimensionsOperation
from app.grammar.scheme.operations.dimensions import EditDimensionOperation
from app.grammar.scheme.operations.labels import build_classify_operation
from app.grammar.scheme.operations.lists import build_add_operation, build_word_filter_operation
from app.grammar.scheme.operations.registry import AnySchemeOperation
from app.grammar.scheme.operations.verb_classes import EditClassOperation
from app.services.editing.abbreviations import expand_abbreviations
from app.web.forms import FormFields

_OPERATION_ADAPTER: TypeAdapter[AnySchemeOperation] = TypeAdapter(AnySchemeOperation)


def _parse_json_operation(fields: FormFields, _: Scheme) -> AnySchemeOperation:
    return _OPERATION_ADAPTER.validate_json(fields.get_first("amendment"))


def _parse_dimension_form(fields: FormFields, _: Scheme) -> AnySchemeOperation:
    columns = (fields.get_all(name) for name in ("value_was", "value", "long_name"))
    label_meanings = zip(
        fields.get_all("abbreviation"), map(normalize_text, fields.get_all("meaning")), strict=False
    )
    meanings = {label: meaning for label, meaning in label_meanings if meaning}
    rows = [
        {
            "was": old_name,
            "name": normalize_text(name),
            "long_name": expand_abbreviations(
                normalize_text(name), normalize_text(long_name), meanings
            ),
        }
        for old_name, name, long_name in zip(*columns, strict=False)
        if old_name or name.strip()
    ]
    return EditDimensionOperation.model_validate(
        _parse_name_fields(fields)
        | {"values": rows, "roles": fields.get_all("roles"), "classes": fields.get_all("classes")}
        | {"absent": rows[0]["name"] if rows and fields.get_first("first_is_default") else ""}
    )


def _parse_merge_form(fields: FormFields, _: Scheme) -> AnySchemeOperation:
    return MergeDimensionsOperation(
        first=fields.get_first("first"), second=fields.get_first("second")
    )


def _parse_class_form(fields: FormFields, _: Scheme) -> AnySchemeOperation:
    dimensions, selected_values = fields.get_all("dimensions"), fields.parse_region("values")
    return EditClassOperation.model_validate(
        _parse_name_fields(fields)
        | {
            "values": {name: selected_values.get(name, ()) for name in dimensions},
            "absent": {
                name: value
                for name, value in fields.parse_dimension_values("absent").items()
                if name in dimensions
            },
            "when": _parse_condition(fields),
            "lexemes": tuple(
                filter(None, map(normalize_text, fields.get_first("members").splitlines()))
            ),
            "closed": bool(fields.get_first("closed")),
        }
    )


def _parse_exclusion_form(fields: FormFields, _: Scheme) -> AnySchemeOperation:
    return build_add_operation(
        ("classes", fields.get_first("was"), "exclude"), _parse_required_region(fields)
    )


def _parse_join_form(fields: FormFields, _: Scheme) -> AnySchemeOperation:
    (dimension, values), *other_dimensions = _parse_required_region(fields).items()
    if other_dimensions or len(values) < 2:
        raise UserError("Tick two or more values to join, all in one dimension.")
    name, when = fields.get_normalized_text("joined") or None, fields.parse_region("when")
    join = ValueJoin(dimension=dimension, values=values, name=name, when=when)
    return build_add_operation(("classes", fields.get_first("was"), "joins"), join)


def _parse_part_form(fields: FormFields, _: Scheme) -> AnySchemeOperation:
    part = PartialParadigm(
        when=_parse_required_region(fields), crossed_with=fields.get_all("crossed_with")
    )
    return build_add_operation(("classes", fields.get_first("was"), "parts"), part)


def _parse_rule_form(fields: FormFields, _: Scheme) -> AnySchemeOperation:
    condition = _parse_condition(fields)
    assigned_values = fields.parse_dimension_values("gives")
    reason = fields.get_normalized_text("reason")
    if condition == WordCondition() or bool(assigned_values) == bool(reason):
        raise UserError("Say which words are meant, and give either a value or a reason.")
    if assigned_values:
        return build_add_operation(("rules",), ValueRule(**dict(condition), gives=assigned_values))
    return build_add_operation(("set_aside",), SetAsideRule(**dict(condition), reason=reason))


def _parse_labels_form(fields: FormFields, scheme: Scheme) -> AnySchemeOperation:
    return build_classify_operation(
        scheme, {kind: fields.parse_list(kind) for kind in LABEL_KIND_DESCRIPTIONS}
    )


def _parse_words_form(fields: FormFields, scheme: Scheme) -> AnySchemeOperation:
    list_fields = {name: fields.parse_list(name) for name in ("labels", "glosses")}
    return build_word_filter_operation(
        scheme, {"categories": fields.get_all("categories"), **list_fields}
    )


def _parse_name_fields(fields: FormFields) -> dict[str, object]:
    if not fields.get_normalized_text("name"):
        raise UserError("Give it a name.")
    return {
        "was": fields.get_first("was"),
        "name": fields.get_normalized_text("name"),
        "place": fields.get_first("place") or None,
    }


def _parse_condition(fields: FormFields) -> WordCondition:
    list_fields = {
        name: fields.parse_list(name) for name in ("labels", "without", "categories", "lexemes")
    }
    return WordCondition.model_validate({**list_fields, "slot": fields.get_first("slot") or None})


def _parse_required_region(fields: FormFields) -> Region:
    if region := fields.parse_region("region"):
        return region
    raise UserError("Tick at least one value.")


FORM_PARSERS: dict[str, Callable[[FormFields, Scheme], AnySchemeOperation]] = {
    "ready": _parse_json_operation,
    "dimension": _parse_dimension_form,
    "merge": _parse_merge_form,
    "class": _parse_class_form,
    "exclusion": _parse_exclusion_form,
    "join": _parse_join_form,
    "part": _parse_part_form,
    "rule": _parse_rule_form,
    "labels": _parse_labels_form,
    "words": _parse_words_form,
}
"""Keyed by the last segment of the form's URL, `scheme/preview/form/{form}`."""
