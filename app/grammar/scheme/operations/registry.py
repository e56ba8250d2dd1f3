"""The union of all scheme operations, and their application with user-facing errors."""

from typing import Annotated

from pydantic import Field, ValidationError

from app.errors import UserError
from app.grammar.scheme.models import Scheme
from app.grammar.scheme.operations.base import SchemeOperation
from app.grammar.scheme.operations.deltas import ClassDelta, DimensionDelta
from app.grammar.scheme.operations.dimension_merge import MergeDimensionsOperation
from app.grammar.scheme.operations.dimensions import (
    AddValueOperation,
    EditDimensionOperation,
    RemoveDimensionOperation,
)
from app.grammar.scheme.operations.labels import ClassifyLabelsOperation, InflectLabelOperation
from app.grammar.scheme.operations.lists import EditListsOperation
from app.grammar.scheme.operations.verb_classes import (
    AllowRegionOperation,
    EditClassOperation,
    RemoveClassOperation,
    SetDefaultValueOperation,
)

AnySchemeOperation = Annotated[
    EditDimensionOperation
    | RemoveDimensionOperation
    | MergeDimensionsOperation
    | AddValueOperation
    | EditClassOperation
    | RemoveClassOperation
    | SetDefaultValueOperation
    | AllowRegionOperation
    | EditListsOperation
    | ClassifyLabelsOperation
    | InflectLabelOperation,
    Field(discriminator="action"),
]


StoredSchemeOperation = Annotated[
    AnySchemeOperation | DimensionDelta | ClassDelta, Field(discriminator="action")
]
"""What an event holds. A user submits a whole form, which `reduce_operation` makes a delta."""


def reduce_operation(scheme: Scheme, operation: StoredSchemeOperation) -> StoredSchemeOperation:
    """Return `operation` without what merely repeats `scheme`."""
    match operation:
        case EditDimensionOperation() if operation.was:
            return DimensionDelta.from_form(scheme, operation)
        case EditClassOperation() if operation.was:
            return ClassDelta.from_form(scheme, operation)
    return operation


def apply_scheme_operation(scheme: Scheme, operation: SchemeOperation) -> Scheme:
    """Apply `operation` to `scheme`. Raise UserError, with the cause, if the result is invalid."""
    try:
        return operation.apply_to_scheme(scheme)
    except (ValidationError, UserError) as error:
        validation_error = error if isinstance(error, ValidationError) else error.__cause__
        if not isinstance(validation_error, ValidationError):
            raise
        cause = format_validation_error(validation_error)
        raise UserError(f"The scheme was not changed: {cause}.") from error


def format_validation_error(error: ValidationError) -> str:
    """Return the first failure in `error` as a clause for a user-facing message."""
    first_error = error.errors()[0]
    cause = first_error.get("ctx", {}).get("error")
    return str(cause or ": ".join([*map(str, first_error["loc"][-1:]), first_error["msg"].lower()]))
