"""Reranking features, from corpus statistics that the small networks do not capture."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import NamedTuple

from app.inflection.config import LEXEME_NGRAM_CONFIG
from app.inflection.interface import InflectionExample, InflectionQuery
from app.inflection.neural.transducer.edit_scripts import extract_affix_pattern
from app.inflection.ngram import CharacterNgramModel

_LEXEME_MODEL_CACHE_SIZE = 1000


class RerankFeatures(NamedTuple):
    """Features of one candidate form. `config.RERANK_WEIGHTS` has their weights."""

    language_log_probability: float
    """Under an n-gram model of all stems and forms."""
    length: float
    lexeme_log_ratio: float
    """The gain in log probability under an n-gram model of the lexeme's own forms."""
    affix_log_probability: float
    """Of the affix pattern. Its weight is negative: the networks overpredict frequent affixes."""
    is_form_of_other_cell: float
    """The lexeme has this form in training, but only in other cells."""
    has_affixes_of_other_cell: float
    """The affix pattern occurs in training, but only in other cells."""


class Reranker:
    """Computes `RerankFeatures`. `build_script` aligns a stem and a form to find the affixes."""

    def __init__(
        self, examples: Sequence[InflectionExample], build_script: Callable[[str, str], str]
    ) -> None:
        self._build_script = build_script
        self._cells_by_form: dict[str, dict[str, set[frozenset[str]]]] = defaultdict(dict)
        self._cells_by_affixes: dict[str, set[frozenset[str]]] = defaultdict(set)
        for query, form, _ in examples:
            self._cells_by_form[query.lexeme].setdefault(form, set()).add(query.cell_tags)
            affix_pattern = extract_affix_pattern(build_script(query.lemma, form))
            self._cells_by_affixes[affix_pattern].add(query.cell_tags)
        self._language_model = CharacterNgramModel(
            {word for query, form, _ in examples for word in (query.lemma, form)}
        )
        self._affix_model = CharacterNgramModel(self._cells_by_affixes)
        self._get_lexeme_model = lru_cache(_LEXEME_MODEL_CACHE_SIZE)(self._build_lexeme_model)

    def extract_features(self, query: InflectionQuery, form: str) -> RerankFeatures:
        cell = query.cell_tags
        affix_pattern = extract_affix_pattern(self._build_script(query.lemma, form))
        log_probability = self._language_model.compute_log_probability(form)
        lexeme_log_probability = self._get_lexeme_model(query.lexeme).compute_log_probability(form)
        form_cells = self._cells_by_form.get(query.lexeme, {}).get(form, {cell})
        return RerankFeatures(
            language_log_probability=log_probability,
            length=len(form),
            lexeme_log_ratio=lexeme_log_probability - log_probability,
            affix_log_probability=self._affix_model.compute_log_probability(affix_pattern),
            is_form_of_other_cell=cell not in form_cells,
            has_affixes_of_other_cell=cell not in self._cells_by_affixes.get(affix_pattern, {cell}),
        )

    def _build_lexeme_model(self, lexeme: str) -> CharacterNgramModel:
        if forms := self._cells_by_form.get(lexeme):
            return CharacterNgramModel(forms, LEXEME_NGRAM_CONFIG, self._language_model)
        return self._language_model
