"""Complete paradigm tables, which supply the gold forms for simulations."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from app.demo.grammar import generate_gold_form, load_wugish_scheme
from app.demo.lexicon import generate_lexicon
from app.grammar.analysis.models import Lexeme
from app.inflection.features import build_query, build_unimorph_query
from app.inflection.interface import InflectionQuery
from benchmarks.support.corpora import SHARED_DIRECTORY


def read_rows(path: Path) -> list[list[str]]:
    """Return the [lemma, form, features] rows of the tab-separated file at `path`."""
    return [
        line.split("\t")[:3] for line in path.read_text("utf-8-sig").splitlines() if line.strip()
    ]


def read_variants(path: Path) -> dict[InflectionQuery, list[str]]:
    """Return every form that the table at `path` lists for each query."""
    variants = defaultdict(list)
    for lemma, form, features in read_rows(path):
        variants[build_unimorph_query(lemma, features)].append(form)
    return dict(variants)


def generate_wugish_variants() -> dict[InflectionQuery, list[str]]:
    spaces = load_wugish_scheme().cell_spaces
    return {
        build_query(Lexeme(name, name, (verb.stem,)), space, cell): [generate_gold_form(name, cell)]
        for name, verb in generate_lexicon().verbs.items()
        for space in [spaces[verb.verb_class]]
        for cell in space.cells
    }


def load_tables(paths: Sequence[Path]) -> dict[str, dict[InflectionQuery, list[str]]]:
    """Return the tables at `paths` by file stem. With no `paths`: the shared tables and Wugish."""
    if paths:
        return {path.stem: read_variants(path) for path in paths}
    shared_paths = sorted((SHARED_DIRECTORY / "paradigms").glob("*.tsv"))
    shared_tables = {path.stem: read_variants(path) for path in shared_paths}
    return shared_tables | {"wugish": generate_wugish_variants()}


def sample_zipfian_order(
    queries: Sequence[InflectionQuery], rng: np.random.Generator
) -> list[InflectionQuery]:
    """Return `queries` in order of first occurrence in a simulated corpus.

    Lexeme and cell frequencies follow independent Zipf distributions.
    """
    inverse_frequency = np.ones(len(queries))
    for labels in (
        [query.lexeme for query in queries],
        [";".join(query.tags) for query in queries],
    ):
        unique_labels, label_indices = np.unique(labels, return_inverse=True)
        inverse_frequency *= rng.permutation(len(unique_labels))[label_indices] + 1
    return [queries[index] for index in np.argsort(rng.exponential(inverse_frequency)).tolist()]
