"""The abbreviations that a project's sources define, as declarations of labels."""

import json
from collections.abc import Iterable
from functools import partial

from app.errors import UserError
from app.formats import cldf
from app.formats.base import SourceFile
from app.grammar.labeling.models import LabelDeclaration
from app.project import Project
from app.state.cache import project_cache
from app.state.imported_corpus import ImportedCorpus
from app.store import sources
from app.store.sources import SourceRow


def load_corpus_declarations(
    corpus: ImportedCorpus, text_keys: Iterable[str]
) -> list[LabelDeclaration]:
    """Return a meaning for each label that a source of the texts `text_keys` defines.

    The newest source comes last, so that its meanings override the others'.
    """
    abbreviations_by_source = project_cache.get_or_build(
        corpus.project,
        "abbreviations",
        corpus.revision,
        partial(_load_abbreviations_by_source, corpus),
    )
    return [
        LabelDeclaration(label=label, meaning=meaning)
        for source_id in sorted({corpus.texts[key].source_id for key in text_keys})
        for label, meaning in abbreviations_by_source.get(source_id, {}).items()
    ]


def _load_abbreviations_by_source(corpus: ImportedCorpus) -> dict[int, dict[str, str]]:
    source_ids = {text.source_id for text in corpus.texts.values()}
    with corpus.project.store.begin_read() as db:
        rows = sources.list_source_rows(db, corpus.project.id)
    return {
        row.id: _load_source_abbreviations(corpus.project, row)
        for row in rows
        if row.id in source_ids
    }


def _load_source_abbreviations(project: Project, row: SourceRow) -> dict[str, str]:
    """Return the abbreviations in the report of `row`, or parse them if 0.4.0 wrote the report."""
    report = json.loads(row.report)
    abbreviations: dict[str, str] | None = report.get("abbreviations")
    if abbreviations is not None or report.get("format") != cldf.FORMAT_NAME:
        return abbreviations or {}
    try:
        with project.store.begin_read() as db:
            source = SourceFile(row.name, sources.load_intact_content(db, row))
        return cldf.parse_abbreviations(source, row.encoding)
    except UserError:
        return {}  # The content is damaged or redacted, which the Texts page reports.
