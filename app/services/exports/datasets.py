"""Exports a project's verb tokens, paradigms and texts in each `ExportFormat`."""

from collections import Counter
from collections.abc import Callable, Iterator
from enum import StrEnum

from app.corpus.models import Text
from app.coverage.attestation import FormStatus
from app.coverage.cell_states import build_cell_content
from app.coverage.tokens import TokenTable
from app.formats.tabular.writer import write_csv, write_xlsx
from app.grammar.analysis.models import PlacementStatus
from app.reports.cldf import write_cldf
from app.reports.paradigm_forms import ParadigmForm, assign_lemmas
from app.reports.paradigm_workbook import write_paradigm_workbook
from app.reports.paralex import write_paralex
from app.reports.unimorph import UnimorphTagger, write_unimorph, write_unimorph_key
from app.services.exports.flextext import export_flextext
from app.services.models.predictions import get_active_model, load_predictions
from app.state.snapshot import Snapshot
from app.store.database import create_temp_directory

VERB_COLUMNS = (
    "text",
    "unit",
    "form",
    "gloss",
    "lexeme",
    "class",
    "cell",
    "status",
    "reason",
    "evidence",
)
XLSX_COLUMN_WIDTH = 20
XLSX_MEDIA_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
PROBABILITY_DECIMAL_PLACES = 4


class ExportFormat(StrEnum):
    VERBS = "verbs"
    XLSX = "xlsx"
    UNIMORPH = "unimorph"
    UNIMORPH_KEY = "unimorph-key"
    CLDF = "cldf"
    PARADIGMS = "paradigms"
    PARALEX = "paralex"
    FLEXTEXT = "flextext"


EXPORT_FILE_TYPES = {
    ExportFormat.VERBS: ("verbs.tsv", "text/tab-separated-values"),
    ExportFormat.XLSX: ("verbs.xlsx", XLSX_MEDIA_TYPE),
    ExportFormat.UNIMORPH: ("unimorph.tsv", "text/tab-separated-values"),
    ExportFormat.UNIMORPH_KEY: ("unimorph.key.tsv", "text/tab-separated-values"),
    ExportFormat.CLDF: ("cldf.zip", "application/zip"),
    ExportFormat.PARADIGMS: ("paradigms.xlsx", XLSX_MEDIA_TYPE),
    ExportFormat.PARALEX: ("paralex.zip", "application/zip"),
    ExportFormat.FLEXTEXT: ("texts.flextext", "application/xml"),
}
"""The file name suffix and the media type of each format."""


def export_dataset(
    snapshot: Snapshot, export_format: ExportFormat, *, include_predictions: bool = False
) -> bytes:
    """Return the contents of the export file.

    `include_predictions` affects only the formats that have paradigms.
    """
    match export_format:
        case ExportFormat.VERBS:
            return _write_verbs_tsv(snapshot.analysis.verb_tokens)
        case ExportFormat.XLSX:
            rows = [list(map(str, row)) for row in (VERB_COLUMNS, *iter_verb_rows(snapshot))]
            return write_xlsx(rows, [XLSX_COLUMN_WIDTH] * len(VERB_COLUMNS), hint="")
        case ExportFormat.UNIMORPH:
            return write_unimorph(
                _build_tagger(snapshot),
                _iter_paradigm_forms(snapshot, include_predictions),
                include_predictions=include_predictions,
            )
        case ExportFormat.UNIMORPH_KEY:
            return write_unimorph_key(_build_tagger(snapshot))
        case ExportFormat.PARADIGMS:
            forms = list(_iter_paradigm_forms(snapshot, include_predictions))
            return write_paradigm_workbook(snapshot.analysis.scheme, forms)
        case ExportFormat.PARALEX:
            forms = list(_iter_paradigm_forms(snapshot, include_predictions))
            return write_paralex(
                snapshot.project.name, snapshot.analysis.scheme, _build_tagger(snapshot), forms
            )
        case ExportFormat.FLEXTEXT:
            return export_flextext(snapshot)
        case ExportFormat.CLDF:
            forms = list(_iter_paradigm_forms(snapshot, include_predictions))
            with create_temp_directory(snapshot.project.store.directory) as output_directory:
                return write_cldf(
                    snapshot.project.name,
                    list(_iter_counted_texts(snapshot)),
                    forms,
                    output_directory,
                )


def _build_tagger(snapshot: Snapshot) -> UnimorphTagger:
    # Of a label's readings in different slots, the most frequent one gives the meaning.
    rows = sorted(snapshot.analysis.scheme_draft.labels, key=lambda row: row.tokens)
    meanings = {row.label.upper(): row.meaning for row in rows if row.meaning}
    return UnimorphTagger(snapshot.analysis.scheme, meanings)


def iter_verb_rows(snapshot: Snapshot) -> Iterator[tuple[object, ...]]:
    """Yield a row with the columns `VERB_COLUMNS` for each verb token."""
    tokens = snapshot.analysis.verb_tokens
    columns_by_text = _map_word_columns(tokens, lambda *columns: columns)
    titles = _list_unique_titles(tokens)
    for text_index, unit_number, word_id in _iter_token_indices(tokens):
        yield titles[text_index], unit_number, *columns_by_text[text_index][word_id]


def _write_verbs_tsv(tokens: TokenTable) -> bytes:
    """Return the rows of `iter_verb_rows` as TSV, after a header.

    Quoting dominates the run time, so each title and distinct word is quoted only once.
    """

    def format_line(*values: str) -> bytes:
        return write_csv([values], delimiter="\t")

    titles = [format_line(title).removesuffix(b"\n") for title in _list_unique_titles(tokens)]
    line_suffixes = _map_word_columns(tokens, format_line)
    rows = (
        b"%b\t%d\t%b" % (titles[text_index], unit_number, line_suffixes[text_index][word_id])
        for text_index, unit_number, word_id in _iter_token_indices(tokens)
    )
    return format_line(*VERB_COLUMNS) + b"".join(rows)


def _list_unique_titles(tokens: TokenTable) -> list[str]:
    """Return the title of each text, or its key if another text has the same title."""
    texts = tokens.corpus.texts
    title_counts = Counter(text.title for text in texts)
    return [text.key if title_counts[text.title] > 1 else text.title for text in texts]


def _iter_token_indices(tokens: TokenTable) -> Iterator[tuple[int, int, int]]:
    """Yield each token's text index, 1-based unit number and word id."""
    return zip(
        tokens.text_indices.tolist(),
        (tokens.unit_indices + 1).tolist(),
        tokens.word_ids.tolist(),
        strict=True,
    )


def _map_word_columns[T](tokens: TokenTable, convert: Callable[..., T]) -> list[dict[int, T]]:
    """Return `convert(*columns)` by text index and word id, for the columns after `unit`."""
    words = tokens.corpus.vocabulary
    statuses = [
        FormStatus.ELICITED if text.is_elicited else FormStatus.ATTESTED
        for text in tokens.corpus.texts
    ]
    converted_by_status = {
        status: {
            word_id: convert(
                placement.form,
                words[word_id].gloss_line,
                placement.lexeme,
                placement.verb_class,
                placement.cell,
                placement.status,
                placement.reason,
                status if placement.status is PlacementStatus.PLACED else "",
            )
            for word_id, placement in tokens.placements.items()
        }
        for status in set(statuses)
    }
    return [converted_by_status[status] for status in statuses]


def _iter_paradigm_forms(snapshot: Snapshot, include_predictions: bool) -> Iterator[ParadigmForm]:
    """Yield each known or rejected form of each paradigm.

    If `include_predictions` is true, also yield the best stored prediction for each empty cell.
    """
    active_model = get_active_model(snapshot.project) if include_predictions else None
    lemmas = assign_lemmas({snapshot.lexemes[key.lexeme] for key in snapshot.known_paradigms})
    for key, paradigm in snapshot.known_paradigms.items():
        stored = load_predictions(snapshot, key, active_model).by_cell
        possible_cells = snapshot.get_possible_cells(key) if stored else ()
        ranked_by_cell = {cell: stored.get(cell, []) for cell in possible_cells}
        evidence_cells = sorted({*paradigm.forms, *paradigm.rejected_forms})
        for cell in dict.fromkeys([*evidence_cells, *ranked_by_cell]):
            content = build_cell_content(paradigm, cell, ranked_by_cell.get(cell, ()))
            for entry in content.list_forms():
                if entry.form.strip() or entry.status is FormStatus.REJECTED:
                    yield ParadigmForm(
                        snapshot.lexemes[key.lexeme],
                        lemmas[key.lexeme],
                        key.verb_class,
                        cell,
                        entry.form,
                        entry.status,
                        entry.tokens,
                        entry.probability and round(entry.probability, PROBABILITY_DECIMAL_PLACES),
                    )


def _iter_counted_texts(snapshot: Snapshot) -> Iterator[tuple[Text, str]]:
    """Yield each counted text, with the user's corrections applied, and its use."""
    corpus = snapshot.analysis.counted_corpus
    for text in corpus.texts:
        units = snapshot.analysis.imported_corpus.load_units(text, corpus.vocabulary)
        yield Text(text.title, tuple(units)), str(snapshot.analysis.text_uses[text.key])
