"""The rows of the table of labels, in the order in which the user should check them."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from heapq import nsmallest

from app.corpus.models import Word
from app.grammar.aggregation import sort_by_frequency
from app.grammar.glossing.respelling import GlossReader
from app.grammar.labeling.agreement_notation import describe_reading
from app.grammar.labeling.decisions import LabelDecision
from app.grammar.labeling.declarations import DeclarationTable
from app.grammar.labeling.dimensions import get_usual_dimension
from app.grammar.labeling.models import (
    LabelExample,
    LabelKey,
    LabelOption,
    LabelRow,
    normalize_atom,
)
from app.grammar.labeling.priors import LabelClass, build_prior
from app.grammar.labeling.template import AffixTemplate

MAX_EXAMPLE_COUNT = 3
MAX_MORPH_COUNT = 4
MIN_DOUBT = 0.01
"""The doubt that remains about any undeclared label, so that frequent ones precede rare ones."""
SAMPLE_LAYOUT_COUNT = 30
"""A row's morphs and examples come from this many of its most frequent layouts."""


class RowBuilder:
    def __init__(
        self,
        counts: Mapping[Word, int],
        reader: GlossReader,
        declarations: DeclarationTable,
        template: AffixTemplate,
    ) -> None:
        self._counts, self._reader = counts, reader
        self._declarations, self._template = declarations, template

    def build_rows(
        self, decisions: Sequence[LabelDecision], readings: Mapping[str, str]
    ) -> tuple[LabelRow, ...]:
        """Return a row for each reading that differs from its label's others, or is declared."""
        groups: dict[LabelKey, list[LabelDecision]] = {}
        outcomes = {decision.profile.key: decision.outcome for decision in decisions}
        for decision in decisions:
            key = decision.profile.key
            is_apart = key in self._declarations or (
                outcomes.get(LabelKey(key.label), decision.outcome) != decision.outcome
            )
            groups.setdefault(key if is_apart else LabelKey(key.label), []).append(decision)
        rows = [
            self._build_row(key, group, readings.get(key.label, ""))
            for key, group in groups.items()
        ]
        rows.sort(key=lambda row: (-_compute_priority(row), -row.tokens, str(row.key)))
        unused_keys = sorted(set(self._declarations) - groups.keys(), key=str)
        return (*rows, *map(self._build_unused_row, unused_keys))

    def _build_row(self, key: LabelKey, group: Sequence[LabelDecision], reading: str) -> LabelRow:
        decision = group[0]
        layouts = {layout for item in group for layout in item.profile.layouts}
        sample = nsmallest(
            SAMPLE_LAYOUT_COUNT, layouts, key=lambda layout: (-layout.token_count, layout.morphs)
        )
        words = [
            min(layout.words, key=lambda word: (-self._counts[word], word)) for layout in sample
        ]
        profiles = {item.profile for item in group}
        form_counts: Counter[str] = Counter()
        for layout, word in zip(sample, words, strict=True):
            segments = self._reader.segment_word(word).segments
            for segment, labels in zip(segments, layout.profiles, strict=True):
                if segment.form.strip("=") and not profiles.isdisjoint(labels):
                    form_counts[segment.form] += layout.token_count
        return LabelRow(
            label=key.label,
            slot=key.slot,
            tokens=sum(layout.token_count for layout in layouts),
            position=int(self._template.positions[decision.profile.index]),
            morphs=tuple(sort_by_frequency(form_counts)[:MAX_MORPH_COUNT]),
            examples=tuple(
                LabelExample(form=word.form, morph_line=word.morph_line, gloss_line=word.gloss_line)
                for word in words[:MAX_EXAMPLE_COUNT]
            ),
            kind=decision.label_class.kind,
            dimension=decision.dimension,
            meaning=decision.declaration.meaning or describe_reading(reading)
            if decision.label_class is LabelClass.AGREEMENT
            else decision.meaning_text,
            same_as=decision.same_as,
            confidence=round(decision.probabilities[decision.label_class], 4),
            reason=decision.reason,
            options=tuple(_iter_options(decision)),
        )

    def _build_unused_row(self, key: LabelKey) -> LabelRow:
        declaration = self._declarations.resolve(key)
        prior = build_prior(key.label, declaration, is_agreement=True)
        label_class = max(prior.allowed_classes, key=prior.class_probabilities.__getitem__)
        same_as = normalize_atom(declaration.same_as)
        is_settled = len(prior.allowed_classes) < len(LabelClass)
        return LabelRow(
            label=key.label,
            slot=key.slot,
            kind=label_class.kind if is_settled else None,
            dimension=declaration.dimension or get_usual_dimension(label_class, prior) * is_settled,
            meaning=declaration.meaning,
            same_as="" if same_as == key.label else same_as,
            reason="No verb has it.",
        )


def _iter_options(decision: LabelDecision) -> Iterator[LabelOption]:
    for label_class in sorted(LabelClass, key=lambda item: -decision.probabilities[item]):
        if label_class in decision.prior.allowed_classes:
            is_chosen = label_class is decision.label_class
            yield LabelOption(
                kind=label_class.kind,
                dimension=decision.dimension
                if is_chosen
                else get_usual_dimension(label_class, decision.prior),
                probability=round(decision.probabilities[label_class], 4),
            )


def _compute_priority(row: LabelRow) -> float:
    """Return the expected number of tokens that are misread because of `row`."""
    is_settled = len(row.options) == 1
    return 0 if is_settled else row.tokens * (1 - row.confidence + MIN_DOUBT)
