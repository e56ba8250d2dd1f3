"""Reader for CLDF text corpora and dictionaries.

A dataset consists of several files, so `bundle_dataset` zips its metadata and tables into one
source. pycldf only maps CLDF terms to tables and columns. The rows are parsed like any other
table's, so that one invalid row or a file saved again by Excel does not fail the dataset, and no
URL in it is fetched.
"""

import io
import json
import zipfile
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import PurePosixPath
from typing import Any

lazy import csvw
lazy import pycldf

from app.corpus.models import LexiconEntry, Text
from app.corpus.normalization import normalize_text
from app.errors import UserError
from app.formats.base import FieldRole, ReadOptions, ReadResult, SourceFile
from app.formats.cldf_examples import (
    EXAMPLE_TERMS,
    Example,
    order_example_rows,
    select_examples,
    select_main_language,
)
from app.formats.encoding import decode_source
from app.formats.field_roles import SourceColumn, assign_roles, summarize_fields
from app.formats.lexicon import build_entries
from app.formats.tabular.column_roles import RowByRole, map_rows_by_role
from app.formats.tabular.reader import build_texts
from app.formats.tabular.spreadsheet import Worksheet, build_worksheet, parse_delimited_rows
from app.formats.zip_reader import (
    MAX_FILE_BYTES,
    ZIP_SIGNATURE,
    build_file_size_error,
    list_zip_members,
)

FORMAT_NAME = "CLDF"
METADATA_FILENAME = "cldf-metadata.json"

_BUNDLE_SUFFIX = ".cldf.zip"
_EXAMPLE_ROLES = {
    "id": FieldRole.LABEL,
    "contributionReference": FieldRole.TITLE,
    "primaryText": FieldRole.TRANSCRIPTION,
    "analyzedWord": FieldRole.MORPH,
    "gloss": FieldRole.GLOSS,
    "translatedText": FieldRole.TRANSLATION,
}
_CATEGORY_COLUMN = "part_of_speech"
_ZIPPED_TABLE_SUFFIX = ".zip"
# CLDF has no term for abbreviations, so these names are conventions of published datasets.
_ABBREVIATIONS_COLUMN = "Abbreviations"
"""A column of the examples, with a JSON object from label to meaning in each row."""
_ABBREVIATIONS_TABLE_SUFFIX = "abbreviations.csv"
"""Also matches `glossabbreviations.csv`."""


def list_table_urls(content: bytes) -> list[str]:
    """Return the relative table URLs in CLDF metadata, or [] if `content` is not CLDF metadata.

    Each is also listed as a zipped table. URLs outside the metadata's directory are omitted.
    """
    if b"{" not in content[:20] or b"cldf.clld.org" not in content.replace(b"\0", b""):
        return []
    try:
        urls = [PurePosixPath(table["url"]) for table in json.loads(content)["tables"]]
    except ValueError, LookupError, TypeError, RecursionError:
        return []
    return [
        f"{url}{suffix}"
        for url in urls
        if not url.is_absolute() and ".." not in url.parts
        for suffix in ("", _ZIPPED_TABLE_SUFFIX)
    ]


def bundle_dataset(path: PurePosixPath, metadata: bytes, tables: Mapping[str, bytes]) -> SourceFile:
    """Zip `metadata` and `tables` into one source, named after the directory of `path`.

    The bytes are deterministic: they depend on neither the date nor the operating system.
    """
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in [(METADATA_FILENAME, metadata), *sorted(tables.items())]:
            info = zipfile.ZipInfo(name)
            info.create_system = 0
            archive.writestr(info, content)
    parsed_metadata = json.loads(metadata)
    directory_names = [name for name in path.parent.parts if name.lower() not in ("cldf", "/")]
    if directory_names:
        title = directory_names[-1]
    else:
        title = str(parsed_metadata.get("rdf:ID") or parsed_metadata.get("dc:title") or path.stem)
    return SourceFile(title.replace("/", " ") + _BUNDLE_SUFFIX, buffer.getvalue())


def can_read_source(source: SourceFile) -> bool:
    # The metadata is a bundle's first member, so its name is in the first local file header.
    header = source.content[:100]
    return header.startswith(ZIP_SIGNATURE) and METADATA_FILENAME.encode() in header


def parse_source(source: SourceFile, options: ReadOptions) -> ReadResult:
    dataset = _CldfDataset(source, options.encoding)
    examples = dataset.get_table("ExampleTable")
    structural_roles = {
        dataset.get_column_name("ExampleTable", term): role for term, role in _EXAMPLE_ROLES.items()
    }
    structural_roles.pop("", None)
    # A conversion from FLEx also keeps its raw lines, such as `msa_en`, which would otherwise win.
    for column in examples.columns:
        if column.name.casefold() == _CATEGORY_COLUMN and column.sample_values():
            structural_roles[column.name] = FieldRole.CATEGORY
    target_roles = (*_EXAMPLE_ROLES.values(), FieldRole.CATEGORY, FieldRole.SPEAKER)
    roles = assign_roles(
        examples.columns, target_roles, options.roles, structural_roles=structural_roles
    )
    titles = dict(dataset.list_rows("ContributionTable", "id", "name"))
    rows = _read_example_rows(dataset, roles)
    texts = tuple(
        Text(titles.get(text.title) or text.title, text.units)
        for text in build_texts(rows, title="")
    )
    entries = _read_entries(dataset)
    fields = summarize_fields(examples.columns, roles)
    encoding = dataset.encoding
    abbreviations = _read_abbreviations(dataset)
    warnings = tuple(dataset.warnings)
    return ReadResult(
        FORMAT_NAME, encoding, texts, fields, warnings, entries, abbreviations=abbreviations
    )


def parse_abbreviations(source: SourceFile, encoding: str | None) -> dict[str, str]:
    """Return only the `ReadResult.abbreviations` of `source`, without parsing its glosses."""
    return _read_abbreviations(_CldfDataset(source, encoding))


class _CldfDataset:
    """Access to tables by CLDF component, and to columns by CLDF term."""

    def __init__(self, source: SourceFile, encoding: str | None) -> None:
        self._source, self._requested_encoding = source, encoding
        self._member_loaders = {member.name: member.load for member in list_zip_members(source)}
        self._schema = _parse_schema(source, self._member_loaders[METADATA_FILENAME]())
        self._worksheets: dict[str, Worksheet] = {}
        self.title = source.name.removesuffix(_BUNDLE_SUFFIX)
        self.encoding = "utf-8"
        self.warnings: list[str] = []

    @property
    def table_urls(self) -> list[str]:
        return [str(table.url) for table in self._schema.tables]

    def get_column_name(self, component: str, term: str) -> str:
        column = self._schema.get((component, term))
        return str(column.header) if column else ""

    def list_rows(self, component: str, *terms: str) -> list[Any]:
        """Return the columns `terms` of a table as row tuples. A missing column gives ""."""
        sheet = self.get_table(component)
        values_by_name = {column.name: column.values for column in sheet.columns}
        empty_column = [""] * len(sheet.row_numbers)
        names = [self.get_column_name(component, term) for term in terms]
        return list(zip(*(values_by_name.get(name, empty_column) for name in names), strict=True))

    def get_table(self, component: str) -> Worksheet:
        if component not in self._worksheets:
            self._worksheets[component] = self._read_table(component)
        return self._worksheets[component]

    def _load_table(self, url: str) -> bytes | None:
        """Return the content of the table at `url`, which may be zipped, or None if absent."""
        if url in self._member_loaders:
            return self._member_loaders[url]()
        if (zip_url := url + _ZIPPED_TABLE_SUFFIX) not in self._member_loaders:
            return None
        archive = SourceFile(f"{self.title}/{zip_url}", self._member_loaders[zip_url]())
        for member in list_zip_members(archive):
            if PurePosixPath(member.name).name == PurePosixPath(url).name:
                if member.size_bytes > MAX_FILE_BYTES:
                    raise build_file_size_error(f"{self.title}/{url}", member.size_bytes)
                return member.load()
        return None

    def _read_table(self, component: str) -> Worksheet:
        table = self._schema.get(component)
        url = str(table.url).removeprefix("./") if table is not None else ""
        if (content := self._load_table(url)) is None:
            if url and component in ("ExampleTable", "EntryTable"):
                raise UserError(
                    f"The CLDF dataset {self.title} lacks its table {url}. "
                    "Add the dataset's whole folder, or a zip of it."
                )
            return build_worksheet("", [])
        table_file = SourceFile(f"{self.title}/{url}", content)
        text, self.encoding, warnings = decode_source(table_file, self._requested_encoding)
        separators = {
            column.header: column.inherit("separator") for column in table.tableSchema.columns
        }
        sheet = build_worksheet(
            table_file.name, parse_delimited_rows(text, table_file.name), separators.keys()
        )
        self.warnings += [*warnings, *sheet.warnings]
        columns = [
            _normalize_separators(column, separators.get(column.name)) for column in sheet.columns
        ]
        return sheet._replace(columns=columns)


def _read_example_rows(dataset: _CldfDataset, roles: Mapping[str, FieldRole]) -> list[RowByRole]:
    """Return the examples to read, in order. All languages are read if they are the titles."""
    rows = map_rows_by_role(dataset.get_table("ExampleTable"), roles)
    term_rows = dataset.list_rows("ExampleTable", *EXAMPLE_TERMS)
    examples, warnings = select_examples(
        dataset.title, [Example(row, *terms) for row, terms in zip(rows, term_rows, strict=False)]
    )
    language_column = dataset.get_column_name("ExampleTable", "languageReference")
    has_several_languages = len({example.language_id for example in examples}) > 1
    if has_several_languages and roles.get(language_column) is not FieldRole.TITLE:
        glottocodes = dict(dataset.list_rows("LanguageTable", "id", "glottocode"))
        examples, language_warnings = select_main_language(
            dataset.title, examples, glottocodes, language_column
        )
        dataset.warnings += language_warnings
    dataset.warnings += warnings
    return order_example_rows(examples, dataset.title)


def _read_entries(dataset: _CldfDataset) -> tuple[LexiconEntry, ...]:
    senses = defaultdict(list)
    for entry_id, sense in dataset.list_rows("SenseTable", "entryReference", "description"):
        senses[entry_id].append(sense)
    entry_rows = dataset.list_rows("EntryTable", "id", "headword", "partOfSpeech")
    return build_entries(
        {
            FieldRole.LEMMA: headword,
            FieldRole.GLOSS: "; ".join(senses[entry_id]),
            FieldRole.CATEGORY: category,
        }
        for entry_id, headword, category in entry_rows
    )


def _read_abbreviations(dataset: _CldfDataset) -> dict[str, str]:
    """Return each label's meaning in a table of abbreviations, else its commonest in examples."""
    meaning_counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
    if dataset.get_column_name("ExampleTable", _ABBREVIATIONS_COLUMN):
        for (cell,) in dataset.list_rows("ExampleTable", _ABBREVIATIONS_COLUMN):
            for label, meaning in _parse_abbreviations_cell(cell).items():
                meaning_counts[label][meaning] += 1
    definitions = [
        *((label, counts.most_common(1)[0][0]) for label, counts in meaning_counts.items()),
        *_iter_table_abbreviations(dataset),
    ]
    pairs = ((normalize_text(label), normalize_text(meaning)) for label, meaning in definitions)
    # A JSON escape can give an unpaired surrogate, which cannot be stored.
    return {
        label: meaning
        for label, meaning in pairs
        if label and meaning and (label + meaning).isprintable()
    }


def _parse_abbreviations_cell(cell: str) -> dict[str, str]:
    """Return the entries of the JSON object `cell` whose values are non-empty strings."""
    with suppress(ValueError, RecursionError, AttributeError):
        entries = json.loads(cell).items()
        return {label: meaning for label, meaning in entries if meaning and type(meaning) is str}
    return {}


def _iter_table_abbreviations(dataset: _CldfDataset) -> Iterator[tuple[str, str]]:
    for url in dataset.table_urls:
        if not url.lower().endswith(_ABBREVIATIONS_TABLE_SUFFIX):
            continue
        try:
            rows = dataset.list_rows(url, "ID", "Name", "Description")
        except UserError as error:
            dataset.warnings.append(f"{error} Its abbreviations were left out.")
            continue
        for row_id, name, description in rows:
            # With both columns, `Name` is the label, which may not be a valid `ID`.
            yield (name, description) if name and description else (row_id, description or name)


def _normalize_separators(column: SourceColumn, separator: str | None) -> SourceColumn:
    """Replace the `separator` of list-valued cells with tabs."""
    if not separator:
        return column
    return column._replace(values=[value.replace(separator, "\t") for value in column.values])


def _parse_schema(source: SourceFile, metadata: bytes) -> Any:
    try:
        # A schema or dialect may be a URL that pycldf would fetch, so pass it only the columns.
        tables = [
            {**table, "dialect": {}, "tableSchema": {"columns": table["tableSchema"]["columns"]}}
            for table in json.loads(metadata)["tables"]
        ]
        return pycldf.Dataset(csvw.TableGroup.fromvalue({"tables": tables}))
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise UserError(
            f"The metadata of {source.name} does not describe its tables as CLDF requires "
            f"({error}). Check it with `cldf validate`, or add the tables without it."
        ) from None
