"""Conversion between tables and ELAN files, with a segment per row and a tier per column."""

from app.formats.base import SourceFile
from app.formats.elan.tiers import read_tiers
from app.formats.elan.time_spans import DEFAULT_DURATION_MS
from app.formats.elan.writer import ASSOCIATION, ElanDocumentBuilder
from app.formats.tabular.spreadsheet import TableRows
from app.formats.xml_parser import parse_xml


def write_elan_table(rows: TableRows, aligned_tier_name: str) -> bytes:
    """Serialize `rows`, whose first row holds the tier names, as an ELAN file.

    The tier `aligned_tier_name` is time-aligned, and is the parent of all others.
    """
    headers, *body = rows
    child_names = [header for header in headers if header != aligned_tier_name]
    parents = dict.fromkeys(child_names, (aligned_tier_name, ASSOCIATION))
    document = ElanDocumentBuilder(aligned_tier_name, parents)
    tiers = document.add_tiers()
    for row_index, row in enumerate(body):
        cells = dict(zip(headers, row, strict=True))
        start_ms = row_index * DEFAULT_DURATION_MS
        segment_id = document.add_aligned_annotation(
            tiers[aligned_tier_name],
            cells.pop(aligned_tier_name),
            start_ms,
            start_ms + DEFAULT_DURATION_MS,
        )
        for header, value in cells.items():
            document.add_child_annotations(tiers[header], segment_id, [value])
    return document.to_bytes()


def read_elan_tables(source: SourceFile) -> dict[str, TableRows]:
    """Return a table for each root tier, by tier ID. Its header holds the subtree's field names."""
    tables: dict[str, TableRows] = {}
    for root in read_tiers(parse_xml(source, None).root):
        tiers = list(root.iter_subtree())
        columns = [tier.get_aligned_values(root, ", ".join) for tier in tiers]
        tables[root.id] = [[tier.field_name for tier in tiers], *zip(*columns, strict=True)]
    return tables
