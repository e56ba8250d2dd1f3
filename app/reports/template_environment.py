"""The Jinja environment shared by the web pages and the study report."""

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from app.grammar.induction.usages import UNMARKED
from app.grammar.scheme.cells import parse_cell
from app.reports.cell_labels import build_cell_labels
from app.resources import get_resource_directory
from app.text_format import (
    format_count,
    format_duration,
    format_number,
    format_percent,
    format_percent_range,
    format_timestamp,
    truncate_long_lists,
)

template_environment = Environment(
    loader=FileSystemLoader(get_resource_directory("templates")),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
template_environment.filters.update(
    truncate_long_lists=truncate_long_lists,
    format_duration=format_duration,
    format_number=format_number,
    format_percent=format_percent,
    format_count=format_count,
    format_timestamp=format_timestamp,
    parse_cell=parse_cell,
    build_cell_labels=build_cell_labels,
)
template_environment.globals.update(format_percent_range=format_percent_range, UNMARKED=UNMARKED)
