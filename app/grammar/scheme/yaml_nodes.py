"""Conversion of YAML nodes to a scheme's fields. It refuses typing errors that are valid YAML."""

import re
from typing import Any

import yaml

from app.grammar.glossing.segments import is_verbal
from app.grammar.scheme.components import GlossSpelling, LabelLists, VerbClass, WordFilter
from app.grammar.scheme.models import Scheme, SchemePath
from app.grammar.scheme.yaml_errors import build_parse_error, describe_missing_space

MAX_ENTRY_COUNT = 200_000
"""Counted after alias expansion, because a few lines of aliases can expand to billions of nodes."""

_NULL_SCALARS = ("", "~", "null")
_NAME_LIST_KEYS = {
    *LabelLists.model_fields,
    *["labels", "without", "glosses", "lexemes", "roots", "not_agreement", "clitic_verbs"],
}
"""The settings whose items have no spaces, unless they are quoted."""
_UNSPACED_BRACKET_PATTERN = re.compile(r":[\[{]")
_PARENTHESIZED_PATTERN = re.compile(r"\s+\(.*?\)")


def split_list_item(item: str) -> list[str]:
    """Return the names that `item` would be if each of its spaces were a comma.

    >>> split_list_item("PST FUT"), split_list_item("hit (pa)")
    (['PST', 'FUT'], ['hit'])
    """
    return _PARENTHESIZED_PATTERN.sub("", item).split()


def needs_quotes(text: str) -> bool:
    """Return whether the unquoted `text` would be refused for its brackets, wherever it stood."""
    return _has_unopened_bracket(text) or bool(_UNSPACED_BRACKET_PATTERN.search(text))


def _has_unopened_bracket(text: str) -> bool:
    return any(text.endswith(closing) and opening not in text for opening, closing in ("[]", "{}"))


class NodeConverter:
    """Converts the nodes of `text` to lists, dicts and strings."""

    def __init__(self, text: str) -> None:
        self._text = text
        self.line_numbers: dict[SchemePath, int] = {(): 1}
        """The line of each path that has been converted."""

    def convert_node(self, node: yaml.Node, path: SchemePath = ()) -> Any:
        line_number = node.start_mark.line + 1
        self.line_numbers.setdefault(path, line_number)
        if len(self.line_numbers) > MAX_ENTRY_COUNT:
            raise build_parse_error(
                line_number, f"a scheme can have at most {MAX_ENTRY_COUNT:,} entries"
            )
        if isinstance(node, yaml.SequenceNode):
            return self._convert_sequence(node, path)
        if isinstance(node, yaml.MappingNode):
            return self._convert_mapping(node, path)
        self.line_numbers[path] = line_number
        if _is_plain_scalar(node) and (message := _check_plain_scalar(node.value, path)):
            raise build_parse_error(line_number, message)
        return node.value

    def _convert_sequence(self, node: yaml.SequenceNode, path: SchemePath) -> list[Any]:
        for item in node.value:
            line_number = item.start_mark.line + 1
            if _is_plain_scalar(item) and item.value in ("", "~"):
                raise build_parse_error(line_number, "an item is empty. Fill it in or remove it")
            # YAML reads `[tam: PST, actor: 1SG]` as two mappings, which would be two exclusions.
            is_unbraced = isinstance(item, yaml.MappingNode) and (
                self._text[item.end_mark.index - 1] != "}"
                or self._text[item.start_mark.index] not in "{&"
            )
            if node.flow_style and len(node.value) > 1 and is_unbraced:
                message = "braces are missing. Write each entry in “[ ]” as {name: value, …}"
                raise build_parse_error(line_number, message)
        return [self.convert_node(item, (*path, index)) for index, item in enumerate(node.value)]

    def _convert_mapping(self, node: yaml.MappingNode, path: SchemePath) -> dict[str, Any]:
        entries = {}
        for key, value in node.value:
            line_number = key.start_mark.line + 1
            if not isinstance(key, yaml.ScalarNode):
                raise build_parse_error(line_number, "a name is expected before the colon")
            if _is_plain_scalar(key) and _UNSPACED_BRACKET_PATTERN.search(key.value):
                raise build_parse_error(line_number, describe_missing_space(key.value))
            key_path = (*path, key.value)
            if key_path in self.line_numbers:
                message = f"“{key.value}” is given twice. Keep one of them"
                raise build_parse_error(line_number, message)
            self.line_numbers[key_path] = line_number
            if not (_is_plain_scalar(value) and value.value in _NULL_SCALARS):
                entries[key.value] = self.convert_node(value, key_path)
            elif _is_plain_scalar(key) and ":" in key.value:
                raise build_parse_error(line_number, describe_missing_space(key.value))
            elif not _is_optional_section(key_path):
                raise build_parse_error(
                    line_number,
                    f"“{key.value}” has no value. Give it one or remove it, and check the "
                    "indentation. A value called null, or one with a comma, needs quotes",
                )
        return entries


def _is_plain_scalar(node: yaml.Node) -> bool:
    return isinstance(node, yaml.ScalarNode) and node.style is None


def _is_optional_section(path: SchemePath) -> bool:
    """Return whether an empty value at `path` clearly means that nothing is listed there."""
    match path:
        case (key,):
            return key in Scheme.model_fields
        case ("spelling", key):
            return key in GlossSpelling.model_fields
        case ("words", key):
            return key in WordFilter.model_fields
        case ("labels", key):
            return key in LabelLists.model_fields
        case ("dimensions", _, "roles" | "long_names") | ("lexemes", _, "roots" | "citation"):
            return True
        case ("classes", _, key):
            return key != "dimensions" and key in VerbClass.model_fields
    return False


def _check_plain_scalar(text: str, path: SchemePath) -> str:
    """Return the typing error in the unquoted `text` at `path`, or "" if there is none."""
    if _has_unopened_bracket(text):
        return f"“{text}” ends with a bracket that was not opened. Add its partner"
    is_item = bool(path) and isinstance(path[-1], int)
    parts = split_list_item(text)
    match path[:-1] if is_item else path:
        case ("dimensions", _, "values"):
            is_several = any(part.isupper() and len(part) > 1 for part in parts)
        case ("dimensions", _, "roles"):
            is_several = True
        case ("words", "categories") | (_, _, "categories") | ("classes", _, "when", "categories"):
            is_several = all(map(is_verbal, parts))
        case (
            ("labels" | "words" | "spelling", key)
            | ("rules" | "set_aside" | "classes" | "lexemes", _, key)
            | ("classes", _, "when", key)
        ) if key in _NAME_LIST_KEYS:
            is_several = True
        case _:
            return ""
    if not is_item and "," in text:
        return f"“{text}” is read as one name. A list needs brackets, as in [PST, FUT]"
    if is_several and len(parts) > 1:
        return f"a comma is missing in “{text}”. If that is one name, put quotes round it"
    return ""
