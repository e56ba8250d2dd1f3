"""Trains and runs an inflection model on TSV files of lemma, form and features, with no project."""

from pathlib import Path
from typing import NamedTuple

from app.errors import UserError
from app.formats.base import SourceFile
from app.formats.encoding import decode_source
from app.formats.tabular.paradigm_table import strip_status_tag
from app.inflection import registry
from app.inflection.features import build_unimorph_example, build_unimorph_query
from app.inflection.interface import TrainingEffort
from app.progress import ProgressCallback

HEADER_ROWS = {("lemma", "form", "features"), ("lemma", "features")}


class InflectionRow(NamedTuple):
    lemma: str
    form: str
    features: str
    probability: float


def inflect_table(
    training_path: Path,
    queries_path: Path,
    model_name: str | None,
    seed: int,
    progress: ProgressCallback,
) -> list[InflectionRow]:
    """Train on `training_path`, and return the best prediction for each row of `queries_path`."""
    examples = [
        build_unimorph_example(lemma, form, features)
        for lemma, form, tagged_features in _read_rows(training_path, with_forms=True)
        if (features := strip_status_tag(tagged_features))
    ]
    query_rows = [(row[0], row[-1]) for row in _read_rows(queries_path, with_forms=False)]
    model = registry.train_model(
        examples,
        model_name=model_name or registry.DEFAULT_MODEL_NAME,
        effort=TrainingEffort.FULL,
        seed=seed,
        progress=progress,
    )
    queries = [
        build_unimorph_query(lemma, strip_status_tag(features) or features)
        for lemma, features in query_rows
    ]
    predictions = model.predict(queries, top_k=1)
    return [
        InflectionRow(lemma, best.form, features, best.probability)
        for (lemma, features), (best, *_) in zip(query_rows, predictions, strict=True)
    ]


def _read_rows(path: Path, with_forms: bool) -> list[list[str]]:
    """Parse the TSV file `path`, skipping blank and header rows.

    The form column is optional unless `with_forms` is true.
    """
    text = decode_source(SourceFile(path.name, path.read_bytes()), None).text
    rows = []
    for line_number, line in enumerate(text.split("\n"), 1):
        row = [_unquote_column(column.strip()) for column in line.rstrip().split("\t")]
        if not any(row) or tuple(column.lower() for column in row) in HEADER_ROWS:
            continue
        is_valid = (len(row) == 3 and all(row)) if with_forms else (len(row) in (2, 3) and row[0])
        if not is_valid:
            expected = "a lemma, a form and features" if with_forms else "a lemma and features"
            raise UserError(
                f"{path.name}, line {line_number}: expected {expected}, with tabs between."
            )
        rows.append(row)
    return rows


def _unquote_column(column: str) -> str:
    """Remove the quotes that a spreadsheet may put around `column`.

    An unpaired quotation mark is kept, since it can be a letter, as in Hebrew.

    >>> _unquote_column('"V;PST"'), _unquote_column('"kin')
    ('V;PST', '"kin')
    """
    is_quoted = len(column) > 1 and column[0] == column[-1] == '"'
    return column[1:-1].replace('""', '"') if is_quoted else column
