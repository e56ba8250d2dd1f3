"""Export as a CLDF TextCorpus, with the paradigms in its FormTable."""

import io
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

lazy import pycldf

from app.corpus.models import Text
from app.coverage.attestation import FormStatus
from app.grammar.analysis.models import Lexeme
from app.reports.paradigm_forms import STATUS_DESCRIPTIONS, ParadigmForm

LANGUAGE_ID = "language"
MISSING_VALUE = "…"
"""CLDF's placeholder for a missing item in an aligned line."""
REJECTIONS_TABLE = "rejected.csv"
"""Separate from the FormTable, where software that ignores `State` would read them as forms."""
STATUS_COMMENTS = STATUS_DESCRIPTIONS | {FormStatus.ATTESTED: ""}
CldfRow = dict[str, Any]


def write_cldf(
    language: str,
    texts: Sequence[tuple[Text, str]],
    forms: Sequence[ParadigmForm],
    output_directory: Path,
) -> bytes:
    """Write the dataset to `output_directory`, and return it as a zip.

    Each item of `texts` is a text and its use, "natural" or "elicited".
    """
    lemmas = {form.lexeme: form.lemma for form in forms}
    lexeme_ids = {lexeme: number for number, lexeme in enumerate(lemmas, 1)}
    rejections = [form for form in forms if form.status is FormStatus.REJECTED]
    other_forms = [form for form in forms if form.status is not FormStatus.REJECTED]
    tables: dict[str, Iterable[CldfRow]] = {
        "LanguageTable": [{"ID": LANGUAGE_ID, "Name": language}],
        "ContributionTable": (
            {"ID": number, "Name": text.title, "Use": use}
            for number, (text, use) in enumerate(texts, 1)
        ),
        "ExampleTable": _iter_example_rows(text for text, _ in texts),
        "ParameterTable": (
            {
                "ID": number,
                "Name": lexeme.name,
                "Description": lexeme.gloss,
                "Citation": lexeme.citation,
                "Lemma": lemmas[lexeme],
            }
            for lexeme, number in lexeme_ids.items()
        ),
        "FormTable": _iter_form_rows(other_forms, lexeme_ids),
        REJECTIONS_TABLE: _iter_form_rows(rejections, lexeme_ids),
    }
    _create_dataset(output_directory).write(**{name: list(rows) for name, rows in tables.items()})
    buffer = io.BytesIO()
    with ZipFile(buffer, "w", ZIP_DEFLATED) as archive:
        for file in sorted(output_directory.iterdir()):
            archive.write(file, file.name)
    return buffer.getvalue()


def _create_dataset(directory: Path) -> Any:
    dataset = pycldf.TextCorpus.in_dir(directory)
    dataset.add_component("LanguageTable")
    dataset.add_component("ContributionTable", "Use")
    dataset.add_component("ParameterTable", "Citation", "Lemma")
    dataset.add_component(
        "FormTable",
        "Class",
        "Cell",
        {
            "name": "State",
            "dc:description": "attested, elicited, accepted when offered, or predicted",
        },
        {"name": "Tokens", "datatype": "integer"},
        {"name": "Probability", "datatype": "decimal"},
    )
    dataset.add_table(
        REJECTIONS_TABLE,
        {"name": "ID", "propertyUrl": pycldf.term_uri("id")},
        {"name": "Parameter_ID", "propertyUrl": pycldf.term_uri("parameterReference")},
        {"name": "Form", "dc:description": "Empty if a speaker rejected the whole cell"},
        "Class",
        "Cell",
        "State",
    )
    dataset.add_columns(
        "ExampleTable",
        {"name": "Text_ID", "propertyUrl": pycldf.term_uri("contributionReference")},
        "Speaker",
        {"name": "Start_ms", "datatype": "integer"},
        {"name": "End_ms", "datatype": "integer"},
    )
    return dataset


def _iter_example_rows(texts: Iterable[Text]) -> Iterator[CldfRow]:
    for text_number, text in enumerate(texts, 1):
        for unit_number, unit in enumerate(text.units, 1):
            words = _format_aligned_items(word.morph_line for word in unit.words)
            glosses = [word.gloss_line for word in unit.words]
            yield {
                "ID": f"{text_number}-{unit_number}",
                "Language_ID": LANGUAGE_ID,
                "Text_ID": text_number,
                "Position": unit_number,
                "Primary_Text": unit.transcription.strip() or " ".join(words) or MISSING_VALUE,
                "Analyzed_Word": words,
                "Gloss": _format_aligned_items(glosses) if any(glosses) else [],
                "Translated_Text": unit.translation,
                "Speaker": unit.speaker,
                "Start_ms": unit.start_ms,
                "End_ms": unit.end_ms,
            }


def _iter_form_rows(
    forms: Sequence[ParadigmForm], lexeme_ids: Mapping[Lexeme, int]
) -> Iterator[CldfRow]:
    for form_id, form in enumerate(forms, 1):
        yield {
            "ID": form_id,
            "Language_ID": LANGUAGE_ID,
            "Parameter_ID": lexeme_ids[form.lexeme],
            "Form": form.form,
            # Comment is a standard column, so software that ignores State still displays it.
            "Comment": STATUS_COMMENTS[form.status],
            "Class": form.verb_class,
            "Cell": form.cell,
            "State": str(form.status),
            "Tokens": form.token_count,
            "Probability": form.probability,
        }


def _format_aligned_items(items: Iterable[str]) -> list[str]:
    """Return `items` for a tab-separated field, in which none may be empty or contain a tab."""
    return [" ".join(item.split()) or MISSING_VALUE for item in items]
