"""Static checks of the templates, which mypy does not read and tests render only in part.

The checks compare names and not types. They find a name that is no longer defined anywhere, but
not an attribute that is read from the wrong class.
"""

import ast
from pathlib import Path

import pytest
from jinja2 import nodes
from jinja2.runtime import LoopContext
from starlette.datastructures import URL
from starlette.requests import Request

import app
from app.reports.grid.layout import AxisPosition
from app.reports.template_environment import template_environment

LIBRARY_TYPES = (dict, list, str, Path, LoopContext, Request, URL)
GENERATED_ATTRIBUTES = {"_asdict", "model_dump_json"}
FILTERS_WITH_ATTRIBUTE_ARGUMENT = {"groupby", "rejectattr", "selectattr"}


@pytest.fixture(scope="module")
def template_trees():
    loader = template_environment.loader
    return {
        name: template_environment.parse(loader.get_source(template_environment, name)[0])
        for name in template_environment.list_templates()
    }


def iter_application_attributes():
    """Yield the name of every field and method that a class in `app` declares."""
    for path in Path(app.__file__).parent.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            for member in node.body if isinstance(node, ast.ClassDef) else ():
                match member:
                    case (
                        ast.FunctionDef(name=name)
                        | ast.AnnAssign(target=ast.Name(id=name))
                        | ast.Assign(targets=[ast.Name(id=name)])
                    ):
                        yield name
            if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store):
                yield node.attr


def iter_accessed_attributes(tree):
    """Yield the attribute names that `tree` reads, including the string arguments of filters."""
    yield from (node.attr for node in tree.find_all(nodes.Getattr))
    for node in tree.find_all(nodes.Filter):
        arguments = [keyword.value for keyword in node.kwargs if keyword.key == "attribute"]
        if node.name in FILTERS_WITH_ATTRIBUTE_ARGUMENT:
            arguments += node.args[:1]
        for argument in arguments:
            if isinstance(argument, nodes.Const):
                yield from (name for name in argument.value.split(".") if not name.isdigit())


def test_templates_read_only_defined_attributes(template_trees):
    defined_names = {
        *iter_application_attributes(),
        *(name for library_type in LIBRARY_TYPES for name in dir(library_type)),
        *(macro.name for tree in template_trees.values() for macro in tree.find_all(nodes.Macro)),
        *GENERATED_ATTRIBUTES,
        # The keys of `ParadigmGrid.axes`, which a template reads as attributes.
        *AxisPosition,
    }
    undefined_attributes = {
        (template_name, attribute)
        for template_name, tree in template_trees.items()
        for attribute in iter_accessed_attributes(tree)
        if attribute not in defined_names
    }
    assert undefined_attributes == set()


def test_templates_use_only_registered_filters(template_trees):
    """Inside a conditional, Jinja reports an unknown filter only when the branch is rendered."""
    filter_names = {
        node.name for tree in template_trees.values() for node in tree.find_all(nodes.Filter)
    }
    assert filter_names - template_environment.filters.keys() == set()
