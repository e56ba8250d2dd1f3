"""XML parsing with an encoding fallback, and without entity expansion or network access."""

import re
from typing import NamedTuple

from lxml import etree

from app.errors import UserError
from app.formats.base import SourceFile
from app.formats.encoding import decode_source

Element = etree._Element
_INVALID_CHARACTER_PATTERN = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


class XmlDocument(NamedTuple):
    root: Element
    encoding: str
    warnings: tuple[str, ...]


def replace_invalid_characters(text: str) -> str:
    """Replace with a space each character of `text` that XML cannot represent."""
    return _INVALID_CHARACTER_PATTERN.sub(" ", text)


def parse_xml(
    source: SourceFile, encoding: str | None, *, preserve_formatting: bool = False
) -> XmlDocument:
    """Parse `source` in its declared encoding or, if that fails, in `encoding` or a detected one.

    `preserve_formatting` retains comments and whitespace, for a document that will be written out
    again.
    """
    try:
        root = _parse_xml_bytes(source, source.content, None, preserve_formatting)
        return XmlDocument(root, str(root.getroottree().docinfo.encoding).lower(), ())
    except etree.XMLSyntaxError:
        text, encoding, warnings = decode_source(source, encoding)
    try:
        root = _parse_xml_bytes(source, text.lstrip().encode(), "utf-8", preserve_formatting)
    except etree.XMLSyntaxError as error:
        raise UserError(
            f"{source.name} is damaged or cut short at line {error.lineno} ({error.msg}). "
            "Save or export it again, or use a backup."
        ) from None
    return XmlDocument(root, encoding, warnings)


def _parse_xml_bytes(
    source: SourceFile, content: bytes, encoding: str | None, preserve_formatting: bool
) -> Element:
    if b"<!ENTITY" in source.leading_bytes:
        raise UserError(
            f"{source.name} defines XML entities, which are never expanded. "
            "Save or export it again from ELAN or FLEx."
        )
    parser = etree.XMLParser(
        encoding=encoding,
        resolve_entities=False,
        no_network=True,
        remove_blank_text=not preserve_formatting,
        remove_comments=not preserve_formatting,
        collect_ids=False,
    )
    return etree.fromstring(content, parser)
