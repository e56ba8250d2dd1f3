"""ELAN annotation files (.eaf). The package implements `registry.FormatReader`."""

from app.formats.elan.reader import can_read_source, parse_source

__all__ = ["can_read_source", "parse_source"]
