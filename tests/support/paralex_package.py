"""Reads an exported Paralex package, and checks the rules that `paralex validate` calls MUSTs.

The validator itself needs pandas, matplotlib and frictionless, which are too heavy for the suite.
"""

import csv
import io
import json
import re
from zipfile import ZipFile


def read_zipped_tables(content):
    """Return the rows of each table by name, after asserting that the package is valid."""
    archive = ZipFile(io.BytesIO(content))
    package = json.loads(archive.read("paralex.package.json"))
    assert re.fullmatch(r"[-a-z0-9._]+", package["name"])
    assert [len(code) for code in package["languages_iso639"]] == [3]
    resources = {resource["name"]: resource for resource in package["resources"]}
    assert archive.read(resources.pop("readme")["path"])
    tables = {}
    for name, resource in resources.items():
        reader = csv.DictReader(io.StringIO(archive.read(resource["path"]).decode()))
        tables[name] = list(reader)
        assert reader.fieldnames == [field["name"] for field in resource["schema"]["fields"]]
        ids = [row[resource["schema"]["primaryKey"][0]] for row in tables[name]]
        assert all(ids)
        assert len(set(ids)) == len(ids)

    def collect_values(table, column):
        return {row[column] for row in tables[table]}

    assert collect_values("forms", "cell") <= collect_values("cells", "cell_id")
    assert collect_values("forms", "lexeme") <= collect_values("lexemes", "lexeme_id")
    assert collect_values("forms", "epistemic_tag") <= collect_values("tags", "tag_id")
    assert "" not in collect_values("forms", "orth_form")
    for cell_id in collect_values("cells", "cell_id"):
        assert re.fullmatch(r"[\da-z][\da-z.]*[\da-z]", cell_id)
        assert set(cell_id.split(".")) <= collect_values("features-values", "value_id")
    return tables
