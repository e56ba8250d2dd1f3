"""Conversion of a scheme to and from YAML.

Every scalar is parsed as a string, because `NO`, `1` and `1.10` are valid labels.
"""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import reduce
from itertools import chain
from operator import getitem
from typing import Any

import yaml
from pydantic import ValidationError
from pydantic_core import ErrorDetails

from app.errors import UserError
from app.grammar.scheme.checks import (
    check_sizes,
    iter_invalid_conditions,
    iter_unused_long_names,
    remove_defects,
)
from app.grammar.scheme.models import Scheme, SchemeError, SchemePath, format_scheme_path
from app.grammar.scheme.yaml_errors import (
    build_parse_error,
    convert_syntax_error,
    describe_missing_space,
)
from app.grammar.scheme.yaml_nodes import NodeConverter, needs_quotes, split_list_item

_MESSAGES_BY_ERROR_TYPE = {
    "extra_forbidden": "this is not a setting here; check its spelling and its indentation",
    "missing": "this must be given",
    "tuple_type": "this must be a list, such as [PST, FUT]",
    "string_type": "this must be a single word or phrase",
    "dict_type": "this must be lines of the form “name: value”",
    "model_type": "this must be lines of the form “name: value”",
    "literal_error": "a slot is prefix, root, suffix or clitic, and a role is S, A, P or IO",
    "too_short": "this lists too few values",
}


def parse_scheme(text: str, replaced: Scheme | None = None) -> Scheme:
    """Parse the YAML `text`. Raise UserError, with the line number, if it is not a valid scheme.

    If the result is to replace the scheme `replaced`, the limits of `check_sizes` apply too.

    >>> parse_scheme("dimensions: {polarity: {values: [YES, NO]}}").dimensions["polarity"].values
    ('YES', 'NO')
    """
    converter = NodeConverter(text)
    fields = _load_fields(text, converter)
    try:
        if replaced is not None and isinstance(fields, dict):
            check_sizes(fields, replaced)
        scheme = Scheme.model_validate(fields)
        for defect in chain(iter_unused_long_names(scheme), iter_invalid_conditions(scheme)):
            raise defect
    except ValidationError as error:
        # A misspelled setting is also a missing one, and the misspelling has the right line.
        details = min(error.errors(), key=lambda details: details["type"] == "missing")
        cause = _convert_validation_error(details)
        raise _locate_error(cause, fields, converter.line_numbers) from error
    except SchemeError as error:
        raise _locate_error(error, fields, converter.line_numbers) from error
    scheme.cell_spaces  # noqa: B018 (raises UserError if a class has too many cells)
    return scheme


def serialize_scheme(scheme: Scheme) -> str:
    """Return `scheme` as YAML that `parse_scheme` accepts, without fields that have defaults."""
    return yaml.dump(
        remove_defects(scheme).model_dump(mode="json", exclude_defaults=True),
        Dumper=_SchemeDumper,
        allow_unicode=True,
        sort_keys=False,
        default_flow_style=None,
        width=100,
    )


class _SchemeDumper(yaml.SafeDumper):
    """Quotes each string that `NodeConverter` could take for a typing error."""

    def represent_scalar(self, tag: str, value: Any, style: str | None = None) -> yaml.ScalarNode:
        return super().represent_scalar(tag, value, "'" if needs_quotes(value) else style)

    def represent_sequence(
        self, tag: str, sequence: Any, flow_style: bool | None = None
    ) -> yaml.SequenceNode:
        node = super().represent_sequence(tag, sequence, flow_style)
        for item in node.value:
            if isinstance(item, yaml.ScalarNode) and len(split_list_item(item.value)) > 1:
                item.style = "'"
        return node


def _load_fields(text: str, converter: NodeConverter) -> Any:
    try:
        root = yaml.compose(text, yaml.BaseLoader)
        return converter.convert_node(root) if root else {}
    except yaml.MarkedYAMLError as error:
        raise convert_syntax_error(text, error) from error
    except yaml.reader.ReaderError as error:
        line_number = text.count("\n", 0, error.position) + 1
        message = "there is a control character. Save the file as plain text"
        raise build_parse_error(line_number, message) from error
    except RecursionError as error:
        message = "it is nested too deeply to be a scheme"
        raise build_parse_error(max(converter.line_numbers.values()), message) from error


def _convert_validation_error(details: ErrorDetails) -> SchemeError:
    cause = details.get("ctx", {}).get("error")
    if isinstance(cause, SchemeError):
        return cause
    message = str(cause) if cause else _MESSAGES_BY_ERROR_TYPE.get(details["type"], details["msg"])
    text = details["loc"][-1] if details["type"] == "extra_forbidden" else details["input"]
    if not cause and isinstance(text, str) and ":" in text:
        return SchemeError(details["loc"], describe_missing_space(text))
    return SchemeError(details["loc"], message)


def _locate_error(
    error: SchemeError, fields: Any, line_numbers: dict[SchemePath, int]
) -> UserError:
    """Return `error` with the line of its path, or of the value that caused it."""
    path = error.path
    with suppress(LookupError, TypeError, ValueError):
        path += (list.index(reduce(getitem, path, fields), error.name),)
    line_number = next(
        line_numbers[path[:length]]
        for length in range(len(path), -1, -1)
        if path[:length] in line_numbers
    )
    for value_path, value in _iter_multiword_values(fields, line_numbers):
        if error.name in value.split():
            return build_parse_error(
                line_numbers[value_path],
                f"“{value}” is read as one value, but line {line_number} names “{error.name}”. "
                "Add the missing comma, or correct that line",
            )
    location = format_scheme_path(path)
    return build_parse_error(line_number, f"under {location}, {error}" if location else str(error))


def _iter_multiword_values(
    fields: Any, paths: Iterable[SchemePath]
) -> Iterator[tuple[SchemePath, str]]:
    for path in paths:
        match path:
            case ("dimensions", name, "values", int(index)):
                value = fields["dimensions"][name]["values"][index]
                if isinstance(value, str) and " " in value:
                    yield path, value
