"""Reader for the interlinear examples in a Word document, aligned by tabs, spaces or tables."""

import re
from collections.abc import Iterator
from itertools import zip_longest

from app.formats.base import NoTextsError, ReadOptions, ReadResult, SourceFile
from app.formats.encoding import REPLACEMENT_CHARACTER
from app.formats.interlinear.example_blocks import DocumentLine
from app.formats.interlinear.example_layout import ExampleDocument
from app.formats.xml_parser import Element, parse_xml
from app.formats.zip_reader import (
    MAX_FILE_BYTES,
    ZIP_SIGNATURE,
    ZipMember,
    build_file_size_error,
    list_zip_members,
)

_BODY_PART_PATTERN = re.compile(r"word/(document\d?|footnotes|endnotes)\.xml")
_STYLES_PART_NAME = "word/styles.xml"
_CHARACTERS_BY_TAG = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
# Tracked deletions, the duplicate of a text box for older programs, and paragraph properties.
_OMITTED_TAGS = ("del", "moveFrom", "Fallback", "pPr")
_MAX_STYLE_DEPTH = 20
_MAX_LOCATION_LENGTH = 30
_MAX_COLUMN_SPAN = 63


def can_read_source(source: SourceFile) -> bool:
    return source.content.startswith(ZIP_SIGNATURE) and any(
        _BODY_PART_PATTERN.fullmatch(member.name) for member in list_zip_members(source)
    )


def parse_source(source: SourceFile, options: ReadOptions) -> ReadResult:
    members = {member.name: member for member in list_zip_members(source)}
    styles_member = members.get(_STYLES_PART_NAME)
    extractor = _TextExtractor(_parse_part(source, styles_member) if styles_member else None)
    lines = [
        DocumentLine(f"‘{' '.join(text.split())[:_MAX_LOCATION_LENGTH]}’", text)
        for name in sorted(filter(_BODY_PART_PATTERN.fullmatch, members))
        for text in [*extractor.iter_lines(_parse_part(source, members[name])), ""]
    ]
    document = ExampleDocument(lines)
    if not (document.has_glosses or document.has_translations):
        raise NoTextsError(
            f"{source.name} has no examples with glosses or translations. If all of it is a "
            "transcription, save it as plain text (.txt) and add that."
        )
    texts, warnings = document.build_texts(source.name)
    if locations := [line.location for line in lines if REPLACEMENT_CHARACTER in line.text]:
        warnings += (
            f"{source.name}: characters of a symbol font are marked {REPLACEMENT_CHARACTER}, "
            f"first in {locations[0]}. Retype them in a Unicode font.",
        )
    return ReadResult("Word", "unicode", texts, (), warnings)


def _parse_part(source: SourceFile, member: ZipMember) -> Element:
    if member.size_bytes > MAX_FILE_BYTES:
        raise build_file_size_error(f"{source.name}, unpacked,", member.size_bytes)
    return parse_xml(SourceFile(source.name, member.load()), None).root


def _get_tag(element: Element) -> str:
    """Return the tag without its namespace, which differs between strict and transitional files."""
    return str(element.tag).rpartition("}")[2]


def _get_attribute(element: Element | None, name: str = "val") -> str:
    attributes = () if element is None else element.attrib.items()
    return next((str(value) for key, value in attributes if str(key).endswith(f"}}{name}")), "")


def _get_properties(element: Element | None) -> dict[str, str]:
    return {} if element is None else {_get_tag(child): _get_attribute(child) for child in element}


def _iter_descendants(element: Element, *tags: str) -> Iterator[Element]:
    """Yield the outermost descendants with one of `tags`, apart from those in omitted content."""
    for child in element:
        if _get_tag(child) in tags:
            yield child
        elif _get_tag(child) not in _OMITTED_TAGS:
            yield from _iter_descendants(child, *tags)


class _TextExtractor:
    def __init__(self, styles_root: Element | None) -> None:
        styles = () if styles_root is None else styles_root.iterfind("{*}style")
        self._styles = {_get_attribute(style, "styleId"): style for style in styles}

    def iter_lines(self, container: Element) -> Iterator[str]:
        """Yield the lines of the paragraphs and tables in `container`."""
        for element in _iter_descendants(container, "p", "tbl"):
            if _get_tag(element) == "tbl":
                for row in _iter_descendants(element, "tr"):
                    yield from self._list_row_lines(row)
            else:
                yield from self._iter_paragraph_lines(element)

    def _list_row_lines(self, row: Element) -> list[str]:
        """Return the lines of a table row. A cell may hold a word above its gloss."""
        columns: list[list[str]] = []
        for cell in _iter_descendants(row, "tc"):
            columns.append(list(filter(str.strip, self.iter_lines(cell))))
            span = _get_attribute(cell.find("{*}tcPr/{*}gridSpan"))
            columns += [[]] * (
                min(int(span), _MAX_COLUMN_SPAN) - 1 if re.fullmatch(r"\d\d?", span) else 0
            )
        lines = ["\t".join(cells) for cells in zip_longest(*columns, fillvalue="")]
        starts_example = row.find("{*}tc/{*}p/{*}pPr/{*}numPr") is not None
        return ["", *lines] if starts_example or not lines else lines

    def _iter_paragraph_lines(self, paragraph: Element) -> Iterator[str]:
        style_id = _get_attribute(paragraph.find("{*}pPr/{*}pStyle"))
        properties = self._resolve_style(style_id, "pPr") | _get_properties(
            paragraph.find("{*}pPr")
        )
        run_properties = self._resolve_style(style_id, "rPr")
        runs = _iter_descendants(paragraph, "r")
        text = "".join(self._get_run_text(run, run_properties) for run in runs)
        is_heading = properties.get("outlineLvl", "9") != "9"
        # Word generates the number of a list item, so the text has none to start the example.
        if is_heading or "numPr" in properties:
            yield ""
        if not is_heading:
            yield from text.split("\n")
        for text_box in _iter_descendants(paragraph, "txbxContent"):
            yield from ["", *self.iter_lines(text_box), ""]

    def _get_run_text(self, run: Element, inherited_properties: dict[str, str]) -> str:
        own_properties = _get_properties(run.find("{*}rPr"))
        style_properties = self._resolve_style(own_properties.get("rStyle", ""), "rPr")
        properties = inherited_properties | style_properties | own_properties
        enabled = {name for name, value in properties.items() if value not in ("0", "false", "off")}
        text = "".join(map(_get_run_child_text, run))
        is_index = properties.get("vertAlign") == "subscript" and re.fullmatch("[ijk*/,]+", text)
        if is_index or "vanish" in enabled:
            return ""
        return text.upper() if enabled & {"smallCaps", "caps"} else text

    def _resolve_style(self, style_id: str, properties_tag: str) -> dict[str, str]:
        """Return a style's run or paragraph properties, with those that it inherits."""
        properties: dict[str, str] = {}
        for _ in range(_MAX_STYLE_DEPTH):
            if (style := self._styles.get(style_id)) is None:
                break
            properties = _get_properties(style.find(f"{{*}}{properties_tag}")) | properties
            style_id = _get_attribute(style.find("{*}basedOn"))
        return properties


def _get_run_child_text(element: Element) -> str:
    match tag := _get_tag(element):
        case "t":
            return element.text or ""
        case "sym":
            is_empty_set = (_get_attribute(element, "font"), _get_attribute(element, "char")) == (
                "Symbol",
                "F0C6",
            )
            return "∅" if is_empty_set else REPLACEMENT_CHARACTER
    return _CHARACTERS_BY_TAG.get(tag, "")
