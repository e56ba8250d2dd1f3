"""CSV, TSV and workbook files. The package implements `registry.FormatReader`."""

from app.formats.tabular.reader import can_read_source, parse_source

__all__ = ["can_read_source", "parse_source"]
