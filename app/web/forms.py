"""Request body types shared by the routes."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated

from fastapi import Body, Form, UploadFile
from pydantic import BaseModel, ValidationError

from app.corpus.normalization import normalize_text
from app.errors import UserError
from app.grammar.scheme.operations.registry import format_validation_error

MAX_FORM_FIELD_COUNT = 20_000
"""The `max_fields` of a route that takes a `SubmittedForm`. FastAPI's default is 1,000."""

FormString = Annotated[str, Form()]
BodyString = Annotated[str, Body(embed=True)]


class FormFields(BaseModel, frozen=True, extra="allow"):
    """A form whose field names depend on the scheme, and so cannot be declared as parameters."""

    @property
    def _values_by_name(self) -> dict[str, object]:
        return self.model_extra or {}

    def get_all(self, name: str) -> tuple[str, ...]:
        """Return the unnormalized text values of the field `name`, ignoring files."""
        # FastAPI gives a list only for a field that is repeated.
        submitted = self._values_by_name.get(name)
        values = submitted if isinstance(submitted, list) else [submitted]
        return tuple(value for value in values if isinstance(value, str))

    def get_first(self, name: str) -> str:
        return next(iter(self.get_all(name)), "")

    def get_normalized_text(self, name: str) -> str:
        return normalize_text(self.get_first(name))

    def parse_list(self, name: str) -> tuple[str, ...]:
        """Split the normalized field `name` at commas, omitting empty items."""
        return tuple(filter(None, re.split(" ?, ?", self.get_normalized_text(name))))

    def parse_region(self, prefix: str) -> dict[str, tuple[str, ...]]:
        """Return the non-empty values of the fields `prefix.dimension`, keyed by dimension."""
        names = [name for name in self._values_by_name if name.startswith(f"{prefix}.")]
        selected_values = {
            name[len(prefix) + 1 :]: tuple(filter(None, self.get_all(name))) for name in names
        }
        return {name: values for name, values in selected_values.items() if values}

    def parse_dimension_values(self, prefix: str) -> dict[str, str]:
        """Return the first value for each dimension of `parse_region(prefix)`."""
        return {name: values[0] for name, values in self.parse_region(prefix).items()}


SubmittedForm = Annotated[FormFields, Form(default_factory=FormFields)]


def get_upload_name(file: UploadFile) -> str:
    """Return the name by which error messages refer to `file`."""
    return file.filename or "The file"


@contextmanager
def translate_validation_errors() -> Iterator[None]:
    """Convert a pydantic `ValidationError` to a `UserError` that describes the invalid input."""
    try:
        yield
    except ValidationError as error:
        raise UserError(f"Nothing was changed: {format_validation_error(error)}.") from error
