"""Reader for the workbook of paradigms that Paraquest exports.

The general table reader would count each form twice, and take predictions for evidence.
"""

from collections import Counter
from io import BytesIO
from zipfile import ZipFile

from app.corpus.models import MAX_WORD_LENGTH, Word
from app.corpus.normalization import normalize_text
from app.errors import UserError
from app.formats.base import ReadOptions, ReadResult, SourceFile
from app.formats.tabular.spreadsheet import read_workbook_rows
from app.formats.tabular.writer import unescape_formula
from app.formats.zip_reader import CORRUPT_ZIP_ERRORS

FORMS_SHEET_NAME = "Forms and evidence"
FORM_COLUMNS = (
    *("lemma", "form", "features", "status"),
    *("lexeme", "class", "cell", "tokens", "probability"),
)
_READ_COLUMNS = FORM_COLUMNS[:4]
_EVIDENCE_STATUSES = ("attested", "elicited", "")
"""A row that the user adds may have no status."""
_SHEET_LIST_BYTE_COUNT = 1 << 16


def can_read_source(source: SourceFile) -> bool:
    if source.file_suffix != ".xlsx":
        return False
    try:
        with ZipFile(BytesIO(source.content)).open("xl/workbook.xml") as file:
            return f'name="{FORMS_SHEET_NAME}"'.encode() in file.read(_SHEET_LIST_BYTE_COUNT)
    except (KeyError, *CORRUPT_ZIP_ERRORS):
        return False


def parse_source(source: SourceFile, options: ReadOptions) -> ReadResult:
    location = f"{source.name}, sheet {FORMS_SHEET_NAME}"
    header, *rows = read_workbook_rows(source).get(FORMS_SHEET_NAME) or [[]]
    if missing_columns := [name for name in _READ_COLUMNS if name not in header]:
        raise UserError(
            f"{location} has no column {', '.join(missing_columns)} in its first row. "
            "Restore the headings, or export the paradigms again."
        )
    words, skipped_counts = [], Counter[str]()
    warnings = [f"{location} was read. The other sheets repeat it, so changes to them are not."]
    for row_number, row in enumerate(rows, 2):
        values = dict(zip(header, row, strict=False))
        lemma, form, features, status = (
            normalize_text(unescape_formula(values.get(name, ""))) for name in _READ_COLUMNS
        )
        if status.casefold() not in _EVIDENCE_STATUSES:
            skipped_counts[status] += 1
        elif lemma and features and 0 < len(form) <= MAX_WORD_LENGTH:
            words.append(Word(form, category="V", lemma=lemma, features=features))
        elif any(row):
            warnings.append(
                f"{location}, row {row_number} was left out: it needs a lemma, features and a "
                f"form of at most {MAX_WORD_LENGTH} characters."
            )
    warnings[1:1] = (
        f'{location}: rows with the status "{status}" were left out: {count:,}.'
        for status, count in skipped_counts.items()
    )
    return ReadResult("Workbook", "unicode", warnings=tuple(warnings), paradigm_forms=tuple(words))
