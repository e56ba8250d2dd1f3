"""Reads a project's state through the HTTP API, for comparison with a fixture's stored copy."""

import io
import re
import zipfile

JSON_ROUTES = ("review/questions", "review/leftovers", "review/set-aside", "sheets", "verbs")
VERB_COLUMN_COUNT = 9
"""The leading columns of the verbs export, which every released version has."""
UNIMORPH_ANNOTATION_PATTERN = re.compile(r"^([^\t]*?) \([^\t]*\)(?=\t)|(?:;LGSPEC99|;ACCEPTED)?\t$")
"""A homonym's name after its lemma, or a status tag and the empty probability column."""


def fetch_project_state(client, project_name):
    """Return the responses by route, without event ids, which differ between databases.

    The "study" key is present only if the project has a finished study.
    """

    def fetch_route(route):
        return client.get(f"/api/projects/{project_name}/{route}").raise_for_status()

    state = {route: fetch_route(route).json() for route in JSON_ROUTES}
    state["scheme/yaml"] = fetch_route("scheme/yaml").text.splitlines()
    state["export?format=verbs"] = trim_verb_rows(fetch_route("export?format=verbs").text)
    # Version 0.4.0 exported accepted forms by default, and marked neither statuses nor homonyms.
    unimorph_lines = fetch_route("export?format=unimorph&predictions=true").text.splitlines()
    key_lines = fetch_route("export?format=unimorph-key").text.splitlines()
    state["export?format=unimorph"] = list(
        dict.fromkeys(
            restore_unimorph_labels(UNIMORPH_ANNOTATION_PATTERN.sub(r"\1", line), key_lines)
            for line in unimorph_lines
            if ";PREDICTED\t" not in line
        )
    )
    state["history"] = fetch_route("history").json()
    for entry in (*state["history"]["items"], *state["review/leftovers"]):
        del entry["id"]
    for sheet in state["sheets"]:
        route = f"sheet/file?sheet={sheet['number']}&format=csv"
        state[route] = fetch_route(route).text.splitlines()
    if report := fetch_route("study").json()["report"]:
        archive = zipfile.ZipFile(io.BytesIO(fetch_route("study/files.zip").content))
        names = [name for name in archive.namelist() if name.endswith(".csv")]
        tables = {name: archive.read(name).decode().splitlines() for name in names}
        state["study"] = {"report": report, "tables": tables}
    return state


def restore_unimorph_labels(line, key_lines):
    """Return `line` as 0.4.0 wrote it: with the key's labels, in the order of the dimensions."""
    labels = {tag: label for tag, _, label, _ in (row.split("\t") for row in key_lines)}
    columns, _, features = line.rpartition("\t")
    tags = [labels.get(tag, tag) for tag in features.split(";")]
    ranks = {"V": 0, "1": 1, "2": 1, "3": 1, "SG": 2, "PL": 2, "POS": 4, "NEG": 4}
    tags.sort(key=lambda tag: ranks.get(tag, 3))
    return f"{columns}\t{';'.join(tags)}"


def trim_verb_rows(export_text):
    """Return the lines of a verbs export, with only the first VERB_COLUMN_COUNT columns."""
    return ["\t".join(line.split("\t")[:VERB_COLUMN_COUNT]) for line in export_text.splitlines()]


def drop_added_keys(actual, expected):
    """Return the JSON value `actual` without the object keys, at any depth, not in `expected`.

    A later version may add a field, but may not change or remove one.

    >>> drop_added_keys([{"a": 1, "b": 2}, {"a": 3}], [{"a": 0}])
    [{'a': 1}, {'a': 3}]
    """
    match actual, expected:
        case dict(), dict():
            return {k: drop_added_keys(v, expected[k]) for k, v in actual.items() if k in expected}
        case list(), list():
            paired_items = map(drop_added_keys, actual, expected, strict=False)
            return [*paired_items, *actual[len(expected) :]]
    return actual
