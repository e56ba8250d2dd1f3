"""Validation of a new scheme operation. Stored operations are replayed without it."""

from app.errors import UserError
from app.grammar.scheme.checks import check_sizes, iter_invalid_conditions
from app.grammar.scheme.models import Scheme, SchemeError, format_scheme_path
from app.grammar.scheme.operations.base import SchemeOperation
from app.grammar.scheme.operations.dimensions import EditDimensionOperation
from app.grammar.scheme.operations.registry import apply_scheme_operation


def check_new_operation(scheme: Scheme, operation: SchemeOperation) -> None:
    """Raise UserError if `operation` makes `scheme` invalid or too large, or adds a defect."""
    try:
        # Checked first, because the time to apply this operation is quadratic in its length.
        if isinstance(operation, EditDimensionOperation):
            check_sizes({"dimensions": {operation.name: {"values": operation.values}}}, scheme)
        new_scheme = apply_scheme_operation(scheme, operation)
        check_sizes(new_scheme.model_dump(), scheme)
        old_defect_count = len(list(iter_invalid_conditions(scheme)))
        for error in list(iter_invalid_conditions(new_scheme))[old_defect_count:]:
            raise error
    except SchemeError as error:
        message = f"under {format_scheme_path(error.path)}, {error}"
        raise UserError(f"The scheme was not changed: {message}.") from error
    new_scheme.cell_spaces  # noqa: B018 (raises UserError if a class has too many cells)
