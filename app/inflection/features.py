"""Conversion of paradigm cells and UniMorph rows into queries and examples."""

import re
from difflib import SequenceMatcher
from functools import cache

from app.grammar.analysis.models import Lexeme
from app.grammar.scheme.cells import Cell, CellSpace, parse_cell
from app.inflection.interface import (
    CLASS_TAG_PREFIX,
    TRAIT_TAG_PREFIX,
    InflectionExample,
    InflectionQuery,
)


def build_query(lexeme: Lexeme, space: CellSpace, cell: Cell) -> InflectionQuery:
    """Build the query for `cell` of `lexeme`.

    Each value is also split into labels that carry its dimension as a prefix, so that `1SG` and
    `3SG` share a tag.

    >>> space = CellSpace("middle", (), ())
    >>> build_query(Lexeme("go", "go", ("kin",)), space, "actor=2|3SG;tam=PST").tags
    ('class=middle', 'actor:2|3SG', 'actor:2', 'actor:3', 'actor:SG', 'tam:PST')
    """
    trait_tags = tuple(TRAIT_TAG_PREFIX + trait for trait in lexeme.traits)
    lemma = lexeme.stems[0] if lexeme.stems else lexeme.citation
    tags = (CLASS_TAG_PREFIX + space.name, *_build_cell_tags(cell), *trait_tags)
    return InflectionQuery(lexeme.name, lemma, tags, lexeme.dictionary_stems)


def build_example(
    lexeme: Lexeme,
    space: CellSpace,
    cell: Cell,
    form: str,
    stem: str = "",
    texts: frozenset[str] = frozenset(),
) -> InflectionExample:
    """Build an example. An empty `stem` defaults to the lexeme's stem that best matches `form`."""
    query = build_query(lexeme, space, cell)
    stem = stem or max(
        lexeme.stems,
        key=lambda candidate_stem: _score_stem_match(candidate_stem, form),
        default=query.lemma,
    )
    return InflectionExample(query._replace(lemma=stem), form, texts)


def build_unimorph_query(lemma: str, features: str) -> InflectionQuery:
    """Parse UniMorph `features`, in which `+` joins labels and parentheses bind them to a role.

    >>> build_unimorph_query("kin", "V;PST+RMT;ERG(1,SG)").tags
    ('V', 'PST+RMT', 'PST', 'RMT', 'ERG', 'ERG:1', 'ERG:SG')
    """
    tags = []
    for feature, role_labels in re.findall(r"([^;(]+)(?:\(([^)]*)\)+)?", features):
        tags += [feature, *feature.split("+")]
        tags += [f"{feature}:{label}" for label in re.findall(r"[^;,(]+", role_labels)]
    return InflectionQuery(lemma, lemma, tuple(dict.fromkeys(tags)))


def build_unimorph_example(lemma: str, form: str, features: str) -> InflectionExample:
    return InflectionExample(build_unimorph_query(lemma, features), form)


@cache
def _build_cell_tags(cell: Cell) -> tuple[str, ...]:
    tags = (
        f"{dimension}:{label}"
        for dimension, value in parse_cell(cell).items()
        for label in [value, *re.findall(r"\d|[^\d.|:+]+", value)]
    )
    return tuple(dict.fromkeys(tags))


def _score_stem_match(stem: str, form: str) -> int:
    """Return the number of `stem` characters in the longest common substring, minus the rest."""
    return 2 * SequenceMatcher(None, stem, form).find_longest_match().size - len(stem)
