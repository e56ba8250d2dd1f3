"""Detects the format of a source from its content, and dispatches to that format's reader.

To add a format, write a module that implements `FormatReader`, and list it in `FORMAT_READERS`.
"""

from typing import Protocol

from app.formats import (
    cldf,
    conllu,
    docx,
    elan,
    flex,
    interlinear_text,
    latex,
    lift,
    pangloss,
    paradigm_workbook,
    paralex,
    plain_text,
    scription,
    tabular,
    toolbox,
)
from app.formats.base import NoTextsError, ReadOptions, ReadResult, SourceFile
from app.formats.validation import validate_read_result


class FormatReader(Protocol):
    """The functions that the module or package of a format provides."""

    def can_read_source(self, source: SourceFile) -> bool:
        """Return whether `source` appears to be in this format."""

    def parse_source(self, source: SourceFile, options: ReadOptions) -> ReadResult:
        """Parse `source`. Raise `UserError` if it is too corrupt to read in part."""


FORMAT_READERS: tuple[FormatReader, ...] = (
    elan,
    flex,
    lift,
    pangloss,
    cldf,
    paralex,
    docx,
    latex,
    scription,
    toolbox,
    conllu,
    interlinear_text,
    paradigm_workbook,
    tabular,
    plain_text,
)
"""The first reader that accepts a source is used, so the least distinctive formats are last."""


def read_source(source: SourceFile, options: ReadOptions | None = None) -> ReadResult:
    """Parse and validate `source`. Raise `UserError` with the cause if it cannot be read."""
    for reader in FORMAT_READERS:
        if reader.can_read_source(source):
            result = reader.parse_source(source, options or ReadOptions())
            return validate_read_result(source, result)
    cause = "is in no format that Paraquest reads" if source.leading_bytes else "is empty"
    raise NoTextsError(
        f"{source.name} {cause}. Add ELAN, FLEx (.flextext), LIFT, Toolbox, CLDF, CoNLL-U or "
        "Pangloss files, spreadsheets, LaTeX, Word (.docx) or plain text (.txt)."
    )
