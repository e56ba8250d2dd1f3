"""An ensemble of transducers for one task, alternately left-to-right and right-to-left."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import batched, chain

import numpy as np

from app.inflection.config import INFERENCE_THREAD_COUNT, SCORING_BATCH_SIZE
from app.inflection.interface import InflectionExample, InflectionQuery
from app.inflection.neural.transducer.edit_scripts import COPY, SKIP, apply_script, split_actions
from app.inflection.neural.transducer.member import EnsembleMember, TransducerInput
from app.inflection.neural.vocabulary import END_INDEX, Vocabulary
from app.inflection.query_mixture import FormDistribution


class Ensemble:
    def __init__(
        self,
        examples: Sequence[InflectionExample],
        build_script: Callable[[str, str], str],
        member_ids: range,
        seed: int,
    ) -> None:
        """Create one member per id in `member_ids`. Members with odd ids run right to left."""
        self._examples, self._build_script = examples, build_script
        self._max_form_length = max(len(example.form) for example in examples)
        characters = "".join(query.lemma + form for query, form, _ in examples)
        vocabulary = Vocabulary([COPY, SKIP, *characters])
        self._tag_vocabulary = Vocabulary(tag for example in examples for tag in example.query.tags)
        # An embedding trained on a single form would only memorize that form.
        form_counts = Counter(example.query.lexeme for example in examples)
        embedded_lexemes = (lexeme for lexeme, form_count in form_counts.items() if form_count > 1)
        self._lexeme_indices = {
            lexeme: index
            for index, lexeme in enumerate(embedded_lexemes, len(self._tag_vocabulary))
        }
        self.members = [
            EnsembleMember(
                vocabulary,
                len(self._tag_vocabulary) + len(self._lexeme_indices),
                is_reversed=member_id % 2 == 1,
                seed=(seed, member_id),
            )
            for member_id in member_ids
        ]
        # Beam search is slow, so it runs on only one member per direction.
        self._decoding_members = self.members[:2]

    def create_training_loops(self, step_count: int) -> list[Iterator[None]]:
        """Return one iterator per member, which runs a training step each time it advances."""
        inputs = list(map(self._build_aligned_input, self._examples))
        return [member.iter_training_steps(inputs, step_count) for member in self.members]

    def generate_forms(self, queries: Sequence[InflectionQuery]) -> list[FormDistribution]:
        """Return the mean distribution of the decoding members for each query."""
        inputs = list(map(self._build_input, queries))
        distributions: list[FormDistribution] = [defaultdict(float) for _ in inputs]
        with ThreadPoolExecutor(INFERENCE_THREAD_COUNT) as pool:
            for scripts in pool.map(
                lambda member: member.generate_scripts(inputs, self._max_form_length),
                self._decoding_members,
            ):
                for index, script, score in scripts:
                    form = apply_script(inputs[index].stem, script)
                    distributions[index][form] += math.exp(score) / len(self._decoding_members)
        return distributions

    def score_examples(self, examples: Sequence[InflectionExample]) -> list[float]:
        """Return the mean log probability of each example's edit script over all members."""
        inputs = list(map(self._build_aligned_input, examples))
        order = sorted(
            range(len(inputs)), key=lambda index: len(split_actions(inputs[index].script))
        )

        def score_batch(indices: Sequence[int]) -> list[float]:
            batch_inputs = [inputs[index] for index in indices]
            batches_by_direction = {
                member.is_reversed: member.build_batch(batch_inputs)
                for member in self._decoding_members
            }
            member_scores = [
                member.score_scripts(batches_by_direction[member.is_reversed]).numpy()
                for member in self.members
            ]
            return list(map(float, np.mean(member_scores, 0)))

        with ThreadPoolExecutor(INFERENCE_THREAD_COUNT) as pool:
            batch_scores = pool.map(score_batch, batched(order, SCORING_BATCH_SIZE, strict=False))
            scores = dict(zip(order, chain.from_iterable(batch_scores), strict=True))
        return [scores[index] for index in range(len(inputs))]

    def _build_aligned_input(self, example: InflectionExample) -> TransducerInput:
        query, form, _ = example
        return self._build_input(query, self._build_script(query.lemma, form))

    def _build_input(self, query: InflectionQuery, script: str = "") -> TransducerInput:
        tag_indices = (
            self._tag_vocabulary.indices[tag]
            for tag in query.tags
            if tag in self._tag_vocabulary.indices
        )
        return TransducerInput(
            query.lemma, [self._lexeme_indices.get(query.lexeme, END_INDEX), *tag_indices], script
        )
