"""Recognizes, by its content, an earlier export that is not in a project's ledger.

Such a file was written by 0.4.0, downloaded or moved. Any doubt means that it is not replaced.
"""

import csv
import io
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import UTC
from pathlib import Path
from zipfile import ZipFile

from app.errors import UserError
from app.formats import project_archive
from app.formats.base import SourceFile
from app.formats.tabular.spreadsheet import read_workbook_rows
from app.formats.tabular.writer import unescape_formula
from app.formats.zip_reader import CORRUPT_ZIP_ERRORS, MAX_FILE_BYTES
from app.project import Project
from app.reports.unimorph_tags import CATEGORY_INDICES
from app.services.exports.datasets import VERB_COLUMNS
from app.state.imported_corpus import get_imported_corpus
from app.store import events, sources
from app.store.output_files import is_written_together

_VERB_HEADERS = (VERB_COLUMNS, VERB_COLUMNS[: VERB_COLUMNS.index("reason") + 1])
"""Today's, and that of 0.4.0."""
_CLDF_METADATA_NAME = "TextCorpus-metadata.json"
_CLDF_SIGNATURE = b'"dc:description": "attested, elicited'
_XLSX_SIGNATURE = b"<cp:lastModifiedBy></cp:lastModifiedBy>"
"""XlsxWriter's, with the application version. A spreadsheet changes them when it saves."""
_XLSX_APPLICATION = b"<AppVersion>12.0000</AppVersion>"
_PARSE_ERRORS = (UserError, LookupError, ValueError, csv.Error, *CORRUPT_ZIP_ERRORS)


def is_earlier_archive(project: Project, path: Path) -> bool:
    """Return whether `path` is an archive whose every source and event `project` has too."""
    try:
        with path.open("rb") as file:
            archive = project_archive.ArchiveReader(path.name, file)
            history = archive.parse_member(
                project_archive.HISTORY_FILENAME, project_archive.ArchivedEventLog
            )
    except UserError:
        return False
    archived_times = {source.added_at for source in archive.manifest.sources}
    archived_times |= {event.made_at for event in history.decisions}
    with project.store.begin_read() as db:
        times = [row.added_at for row in sources.list_source_rows(db, project.id)]
        times += [row.made_at for row in events.list_events(db, project.id)]
    return archived_times <= {time.replace(tzinfo=UTC) for time in times}


def is_earlier_dataset(project: Project, new_content: bytes, path: Path) -> bool:
    """Return whether the file `path` is a dataset of `project` that `new_content` supersedes."""
    if path.stat().st_size > max(MAX_FILE_BYTES, len(new_content)):
        return False
    content = path.read_bytes()
    if content == new_content:
        return True
    with project.store.begin_read() as db:
        digests = {row.sha256 for row in sources.list_source_rows(db, project.id)}
    if sources.compute_sha256(content) in digests:
        return False
    try:
        if content.startswith(b"PK"):
            return _is_earlier_zip(project, content, new_content)
        rows = _parse_rows(content, "\t")
        return _is_verb_table(project, rows) or _is_unimorph_subset(rows, new_content)
    except _PARSE_ERRORS:
        return False


def is_earlier_cldf_file(project: Project, file_names: Iterable[str], path: Path) -> bool:
    """Return whether `path` is one of `file_names`, in an unedited CLDF directory of `project`."""
    paths = [path.parent / name for name in file_names if (path.parent / name).exists()]
    try:
        return is_written_together(paths) and _is_own_cldf(
            project, lambda name: (path.parent / name).read_bytes()
        )
    except _PARSE_ERRORS:
        return False


def is_earlier_paralex_file(project: Project, contents: Mapping[str, bytes], path: Path) -> bool:
    """Return whether `path` already has the content that `contents` gives for its name."""
    return path.read_bytes() == contents[path.name]


def _is_earlier_zip(project: Project, content: bytes, new_content: bytes) -> bool:
    archive = ZipFile(io.BytesIO(content))
    if sum(member.file_size for member in archive.infolist()) > MAX_FILE_BYTES:
        return False
    if _CLDF_METADATA_NAME in archive.namelist():
        new_names = ZipFile(io.BytesIO(new_content)).namelist()
        return {*archive.namelist()} <= {*new_names} and _is_own_cldf(project, archive.read)
    if not (
        _XLSX_SIGNATURE in archive.read("docProps/core.xml")
        and _XLSX_APPLICATION in archive.read("docProps/app.xml")
    ):
        return False
    (rows,) = read_workbook_rows(SourceFile("export.xlsx", content)).values()
    return _is_verb_table(project, rows)


def _is_own_cldf(project: Project, read_file: Callable[[str], bytes]) -> bool:
    header, language = _parse_rows(read_file("languages.csv"), ",")
    return (
        _CLDF_SIGNATURE in read_file(_CLDF_METADATA_NAME)
        and unescape_formula(language[header.index("Name")]) == project.name
    )


def _is_verb_table(project: Project, rows: Sequence[Sequence[str]]) -> bool:
    """Return whether `rows` has exactly the export's columns, and only texts of `project`."""
    stored_texts = get_imported_corpus(project).texts
    names = {*stored_texts, *(text.indexed_text.title for text in stored_texts.values())}
    return tuple(rows[0]) in _VERB_HEADERS and all(
        len(row) == len(rows[0]) and unescape_formula(row[0]) in names for row in rows[1:]
    )


def _is_unimorph_subset(rows: Sequence[Sequence[str]], new_content: bytes) -> bool:
    """Return whether `new_content` has every form in `rows` that is not a prediction.

    UniMorph has no header, so a table that the user typed looks like an export.
    """
    new_rows_by_form = defaultdict(list)
    for lemma, form, features, *_ in _parse_rows(new_content, "\t"):
        new_rows_by_form[form].append((lemma, _split_tags(features)))

    def is_superseded(lemma: str, form: str, features: str, *probability: str) -> bool:
        if "".join(probability).strip("0123456789.e-"):
            return False
        return features.endswith(";PREDICTED") or any(
            lemma in new_lemma and _has_all_tags(new_tags, _split_tags(features))
            for new_lemma, new_tags in new_rows_by_form[form]
        )

    return all(len(row) in (3, 4) and is_superseded(*map(unescape_formula, row)) for row in rows)


def _split_tags(features: str) -> set[str]:
    return set(re.findall(r"[^;(),+]+", features))


def _has_all_tags(new_tags: set[str], old_tags: set[str]) -> bool:
    """Return whether `new_tags` has `old_tags`, of which 0.4.0 left the labels unconverted."""
    missing_tags = old_tags - new_tags
    return missing_tags.isdisjoint(CATEGORY_INDICES) or any("LGSPEC" in tag for tag in new_tags)


def _parse_rows(content: bytes, delimiter: str) -> list[list[str]]:
    return list(csv.reader(io.StringIO(content.decode(), newline=""), delimiter=delimiter))
