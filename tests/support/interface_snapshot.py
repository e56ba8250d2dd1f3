"""Describes the HTTP and command-line interfaces as sorted lines, one fact each.

No line depends on the name of a Python class or function. At a release, once
tests/integration/test_interface_snapshot.py passes, run
`python -m tests.support.interface_snapshot` to add the new facts to the stored snapshots.
"""

import json
from pathlib import Path
from tempfile import TemporaryDirectory

from pydantic import TypeAdapter
from typer.main import get_command

from app.cli.application import create_cli
from app.services.projects import open_store
from app.web.application import create_app
from benchmarks.support.openapi import build_full_openapi_schema

SNAPSHOT_DIRECTORY = Path(__file__).parents[1] / "fixtures" / "interfaces"
REQUIRED_SUFFIX = " required"


def describe_http_interface(store):
    """Return the facts of every page and API route of the application on `store`."""
    openapi = build_full_openapi_schema(create_app(store, lambda project, key: None))
    definitions = openapi["components"]["schemas"]
    facts = set()
    for path, operations in openapi["paths"].items():
        for method, operation in operations.items():
            route = f"{method.upper()} {path}"
            facts.add(route)
            facts.update(f"{route} {fact}" for fact in _describe_operation(operation, definitions))
    return sorted(facts)


def describe_cli_interface():
    """Return the facts of every command, argument and option."""
    return sorted(set(_describe_command("paraquest", get_command(create_cli()))))


def find_incompatibilities(expected_facts, actual_facts):
    """List each of `expected_facts` that is gone, and each required input that is new.

    An input may become optional. A new input may be required only inside a new route, command or
    object, since no existing client sends those.
    """
    expected, actual = set(expected_facts), set(actual_facts)
    removed = [fact for fact in expected - actual if not fact.endswith(REQUIRED_SUFFIX)]
    newly_required = [
        fact
        for fact in actual - expected
        if fact.endswith(REQUIRED_SUFFIX) and _get_parent_fact(fact) in expected
    ]
    return sorted([*(f"removed: {f}" for f in removed), *(f"added: {f}" for f in newly_required)])


def _get_parent_fact(required_fact):
    """Return the fact that declares the object, route or command that holds a required input."""
    *prefix, name = required_fact.removesuffix(REQUIRED_SUFFIX).split(" ")
    if name.startswith("$."):
        return " ".join([*prefix, name.rpartition(".")[0], "object"])
    return " ".join(prefix[:-1])


def _describe_operation(operation, definitions):
    for parameter in operation.get("parameters", ()):
        name = f"{parameter['in']} {parameter['name']}"
        yield from _describe_schema(name, parameter["schema"], definitions, is_input=True)
        if parameter.get("required"):
            yield name + REQUIRED_SUFFIX
    request_body = operation.get("requestBody", {})
    for media_type, content in request_body.get("content", {}).items():
        name = f"request {media_type}"
        yield from _describe_schema(f"{name} $", content["schema"], definitions, is_input=True)
        if request_body.get("required"):
            yield name + REQUIRED_SUFFIX
    # The application replaces FastAPI's 422 body, so that schema describes nothing it sends.
    for status in operation["responses"].keys() - {"422"}:
        yield f"response {status}"
        for media_type, content in operation["responses"][status].get("content", {}).items():
            path = f"response {status} {media_type} $"
            yield from _describe_schema(path, content["schema"], definitions, is_input=False)


def _describe_schema(path, schema, definitions, *, is_input, ancestors=()):
    """Yield the facts of the JSON `schema` at `path`. `ancestors` are the references followed."""
    if reference := schema.get("$ref"):
        if reference in ancestors:
            yield f"{path} recursive"
            return
        ancestors = (*ancestors, reference)
        schema = definitions[reference.rpartition("/")[2]] | schema
    if "type" in schema:
        yield f"{path} {schema['type']}"
    for value in schema.get("enum", [schema["const"]] if "const" in schema else ()):
        yield f"{path} = {json.dumps(value, ensure_ascii=False)}"
    if is_input:
        yield from (f"{path}.{name}{REQUIRED_SUFFIX}" for name in schema.get("required", ()))
        if schema.get("default") is not None and not isinstance(schema["default"], dict):
            yield f"{path} default {json.dumps(schema['default'], ensure_ascii=False)}"
    children = list(_list_child_schemas(schema))
    if not children and "type" not in schema:
        yield f"{path} any"
    for suffix, child in children:
        yield from _describe_schema(
            path + suffix, child, definitions, is_input=is_input, ancestors=ancestors
        )


def _list_child_schemas(schema):
    """Yield each schema nested in `schema`, after the suffix that it adds to the JSON path."""
    tags = {ref: tag for tag, ref in schema.get("discriminator", {}).get("mapping", {}).items()}
    for variant in (*schema.get("anyOf", ()), *schema.get("oneOf", ())):
        yield (f"<{tags[variant['$ref']]}>" if tags else ""), variant
    for name, child in schema.get("properties", {}).items():
        yield f".{name}", child
    for index, child in enumerate(schema.get("prefixItems", ())):
        yield f"[{index}]", child
    for keyword, suffix in (
        ("items", "[]"),
        ("additionalProperties", "{}"),
        ("propertyNames", "{key}"),
    ):
        if isinstance(schema.get(keyword), dict):
            yield suffix, schema[keyword]


def _describe_command(path, command):
    yield path
    arguments = [p for p in command.params if p.param_type_name == "argument"]
    for parameter in command.params:
        if parameter in arguments:
            names = [f"argument {arguments.index(parameter) + 1}"]
        else:
            names = [f"option {flag}" for flag in (*parameter.opts, *parameter.secondary_opts)]
        for name in names:
            yield from (f"{path} {name} {fact}" for fact in _describe_parameter(parameter))
    for name, subcommand in getattr(command, "commands", {}).items():
        yield from _describe_command(f"{path} {name}", subcommand)


def _describe_parameter(parameter):
    schema = TypeAdapter(parameter.type_descriptor.annotation).json_schema()
    yield from _describe_schema("value", schema, schema.get("$defs", {}), is_input=False)
    if parameter.required:
        yield "required"
    elif parameter.default is not None:
        yield f"default {json.dumps(parameter.default, default=str)}"


def write_snapshots():
    with TemporaryDirectory() as data_directory:
        store = open_store(Path(data_directory))
        snapshots = {"http": describe_http_interface(store), "cli": describe_cli_interface()}
        store.close()
    SNAPSHOT_DIRECTORY.mkdir(exist_ok=True)
    for name, facts in snapshots.items():
        (SNAPSHOT_DIRECTORY / f"{name}.txt").write_text("\n".join(facts) + "\n", encoding="utf-8")


if __name__ == "__main__":
    write_snapshots()
