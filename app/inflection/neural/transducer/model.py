"""The transducer backend: two ensembles generate candidates, and a linear model reranks them.

One ensemble edits stems, and the other edits known forms of the same lexeme. A stem, a form of the
same tense and a form of the same person each determine a different part of the word. Their log
probabilities are therefore combined, which favors a candidate that all of them score well.
"""

import math
import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import chain
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import numpy as np
from scipy.special import softmax
from torch import nn

from app.inflection.config import (
    REINFLECTION_MIN_EXAMPLE_COUNT,
    REINFLECTION_MIN_USABLE_FRACTION,
    REINFLECTION_MIXTURE_WEIGHT,
    REINFLECTION_SKIP_PROBABILITY,
    RERANK_CANDIDATE_COUNT,
    RERANK_MIN_PROBABILITY_RATIO,
    RERANK_WEIGHTS,
    TransducerConfig,
)
from app.inflection.interface import InflectionExample, InflectionQuery
from app.inflection.neural.base import InflectionNetwork, use_torch_seed
from app.inflection.neural.transducer.alignment import StemAligner, align_form, select_gap_penalty
from app.inflection.neural.transducer.ensemble import Ensemble
from app.inflection.neural.transducer.reinflection import ReinflectionDataset
from app.inflection.neural.transducer.reranker import Reranker, RerankFeatures
from app.inflection.query_mixture import (
    FormDistribution,
    QueryMixture,
    generate_from_mixtures,
    mix_distributions,
    rank_forms,
    score_mixture_components,
)
from app.progress import ProgressCallback


class EnsembleScores(NamedTuple):
    """Log probabilities of one candidate form."""

    beam_score: float
    """From beam search, mixed over both ensembles."""
    stem_score: float
    """From all members of the stem ensemble."""
    reinflection_score: float
    """The mean over the source forms, or `stem_score` if there are none."""


_RERANK_WEIGHT_VECTOR = np.array(
    [RERANK_WEIGHTS[name] for name in (*EnsembleScores._fields, *RerankFeatures._fields)]
)


class _CellCandidates(NamedTuple):
    """The candidate forms of one cell, and the queries that generated them."""

    stem_mixture: QueryMixture
    reinflection_mixture: QueryMixture
    forms: FormDistribution


class TransducerModel(InflectionNetwork):
    def __init__(
        self, config: TransducerConfig, examples: Sequence[InflectionExample], seed: int
    ) -> None:
        super().__init__()
        self._step_count = config.step_count
        self._reinflection_dataset = ReinflectionDataset(examples)
        reinflection_examples = (
            self._reinflection_dataset.build_examples()
            if self._reinflection_dataset.usable_fraction >= REINFLECTION_MIN_USABLE_FRACTION
            else []
        )
        member_ids = range(config.member_count)
        stem_member_count = config.member_count
        if len(reinflection_examples) >= REINFLECTION_MIN_EXAMPLE_COUNT:
            stem_member_count -= config.reinflection_member_count

        aligner = StemAligner(_list_stem_form_pairs(examples))
        self._reranker = Reranker(examples, aligner.build_script)
        self._reinflection_ensemble: Ensemble | None = None
        with use_torch_seed(seed):
            self._stem_ensemble = Ensemble(
                examples, aligner.build_script, member_ids[:stem_member_count], seed
            )
            if reinflection_member_ids := member_ids[stem_member_count:]:
                gap_penalty = select_gap_penalty(_list_stem_form_pairs(reinflection_examples))
                build_script = partial(align_form, gap_penalty=gap_penalty)
                self._reinflection_ensemble = Ensemble(
                    reinflection_examples, build_script, reinflection_member_ids, seed
                )
        self._ensembles = list(filter(None, [self._stem_ensemble, self._reinflection_ensemble]))
        self.members = nn.ModuleList(
            member for ensemble in self._ensembles for member in ensemble.members
        )
        self.eval()

    def fit(self, progress: ProgressCallback, checkpoint_path: Path | None) -> None:
        training_loops = [
            loop
            for ensemble in self._ensembles
            for loop in ensemble.create_training_loops(self._step_count)
        ]
        _train_in_parallel(training_loops, self._step_count, progress)

    def generate_forms(self, queries: Sequence[InflectionQuery]) -> list[FormDistribution]:
        return self._stem_ensemble.generate_forms(queries)

    def score_examples(self, examples: Sequence[InflectionExample]) -> list[float]:
        return self._stem_ensemble.score_examples(examples)

    def predict(self, mixtures: Sequence[QueryMixture]) -> list[FormDistribution]:
        """Generate candidates for each cell, and rerank the cells that have more than one."""
        cells = self._generate_candidates(mixtures)
        ambiguous_cells = [cell for cell in cells if len(cell.forms) > 1]
        features = self._extract_rerank_features(ambiguous_cells)
        scores = iter(
            np.reshape(features, (-1, len(_RERANK_WEIGHT_VECTOR))) @ _RERANK_WEIGHT_VECTOR
        )
        for *_, forms in ambiguous_cells:
            # Do not renormalize to 1, because every candidate may be wrong.
            probabilities = softmax([next(scores) for _ in forms]) * sum(forms.values())
            forms.update(zip(forms, probabilities.tolist(), strict=True))
        return [cell.forms for cell in cells]

    def _generate_candidates(self, mixtures: Sequence[QueryMixture]) -> list[_CellCandidates]:
        distributions = generate_from_mixtures(self, mixtures)
        reinflection_mixtures: list[QueryMixture] = [{} for _ in mixtures]
        if self._reinflection_ensemble:
            reinflection_mixtures = [
                self._reinflection_dataset.build_mixture(_get_top_query(stem_mixture))
                if stem_mixture and not _is_confident(forms)
                else {}
                for stem_mixture, forms in zip(mixtures, distributions, strict=True)
            ]
            reinflected = generate_from_mixtures(self._reinflection_ensemble, reinflection_mixtures)
            distributions = list(map(_merge_candidates, distributions, reinflected, strict=True))
        top_forms = map(_select_top_forms, distributions)
        return list(map(_CellCandidates, mixtures, reinflection_mixtures, top_forms, strict=True))

    def _extract_rerank_features(self, cells: Sequence[_CellCandidates]) -> list[tuple[float, ...]]:
        """Return `EnsembleScores` followed by `RerankFeatures` for each form of each cell."""
        candidates = [(cell, form) for cell in cells for form in cell.forms]
        stem_scores = self.compute_log_likelihoods(
            [(cell.stem_mixture, form) for cell, form in candidates]
        )
        reinflection_scores = score_mixture_components(
            self._ensembles[-1], [(cell.reinflection_mixture, form) for cell, form in candidates]
        )
        return [
            EnsembleScores(
                math.log(cell.forms[form]),
                stem_score,
                fmean(source_scores) if source_scores else stem_score,
            )
            + self._reranker.extract_features(_get_top_query(cell.stem_mixture), form)
            for (cell, form), stem_score, source_scores in zip(
                candidates, stem_scores, reinflection_scores, strict=True
            )
        ]


def _list_stem_form_pairs(examples: Sequence[InflectionExample]) -> list[tuple[str, str]]:
    return [(query.lemma, form) for query, form, _ in examples]


def _get_top_query(mixture: QueryMixture) -> InflectionQuery:
    return max(mixture, key=mixture.__getitem__)


def _is_confident(forms: FormDistribution) -> bool:
    probabilities = _select_top_forms(forms).values()
    return len(probabilities) == 1 and max(probabilities) > REINFLECTION_SKIP_PROBABILITY


def _merge_candidates(
    stem_forms: FormDistribution, reinflected_forms: FormDistribution
) -> FormDistribution:
    if not reinflected_forms:
        return stem_forms
    return mix_distributions(
        (stem_forms, 1 - REINFLECTION_MIXTURE_WEIGHT),
        (reinflected_forms, REINFLECTION_MIXTURE_WEIGHT),
    )


def _select_top_forms(forms: FormDistribution) -> FormDistribution:
    min_probability = RERANK_MIN_PROBABILITY_RATIO * max(forms.values(), default=0.0)
    return {
        form: probability
        for form, probability in rank_forms(forms)[:RERANK_CANDIDATE_COUNT]
        if probability > min_probability
    }


def _train_in_parallel(
    training_loops: Sequence[Iterator[None]], step_count: int, progress: ProgressCallback
) -> None:
    """Run half of `training_loops` in this thread, and the other half in a second thread.

    Only this thread calls `progress`. If that raises, the second thread stops after its step.
    """
    foreground_loops, background_loops = training_loops[::2], training_loops[1::2]
    stop_event = threading.Event()

    def run_background_loops() -> None:
        for _ in chain.from_iterable(background_loops):
            if stop_event.is_set():
                return

    with ThreadPoolExecutor(1) as pool:
        future = pool.submit(run_background_loops)
        try:
            for completed_steps, _ in enumerate(chain.from_iterable(foreground_loops), 1):
                progress(completed_steps / (len(foreground_loops) * step_count))
            future.result()
        finally:
            stop_event.set()
