"""Inference of which words are verbs."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from functools import partial

from app.corpus.models import Word
from app.grammar.aggregation import sort_by_frequency, sum_counts
from app.grammar.analysis.verb_selection import (
    ANY_CATEGORY,
    has_lexical_root,
    list_diagnostic_labels,
    match_category,
)
from app.grammar.glossing.arguments import has_person, parse_argument
from app.grammar.glossing.inventory import MeaningKind
from app.grammar.glossing.labels import get_default_kind
from app.grammar.glossing.respelling import SLOT_MARK, GlossReader
from app.grammar.glossing.segments import (
    WordSegmentation,
    get_word_category,
    is_verbal,
    segment_word,
)
from app.grammar.induction.models import InductionLog
from app.grammar.induction.verb_probabilities import WordType, estimate_verbs
from app.grammar.labeling.declarations import DeclarationTable
from app.grammar.labeling.models import AGREEMENT, LabelKey
from app.grammar.labeling.priors import build_prior
from app.grammar.scheme.components import SetAsideRule, WordFilter
from app.text_format import format_count, format_truncated_list

MAX_IGNORED_UNCATEGORIZED_FRACTION = 0.05
"""If at most this fraction of the words lack a part of speech, only that identifies verbs."""
MAX_CONCATENATED_FRACTION = 0.03
"""If more of the words than this have several parts of speech, the tier is misaligned."""
MAX_OMITTED_AUXILIARY_RATIO = 0.25
"""Above this ratio to the verbs, inflected auxiliaries are verbs too."""
MIN_VERB_PROBABILITY = 0.5
MIN_MARKED_RATIO = 0.2
"""A root's unmarked words are verbs only above this ratio of its marked tokens to theirs."""
MIN_UNMARKED_VERB_RATIO = 0.02
"""Above this ratio of unmarked to marked tokens of verb roots, verbs may be unmarked."""
NEUTRAL_PRIOR = 0.5
BARE_WORD_PRIOR = 0.3

_VERB_PRIORS = {
    **dict.fromkeys([MeaningKind.TAM, MeaningKind.NON_FINITE, MeaningKind.VERB], 0.97),
    **dict.fromkeys([MeaningKind.DIRECTION, MeaningKind.VOICE, MeaningKind.POLARITY], 0.8),
    **dict.fromkeys([MeaningKind.NOMINAL, MeaningKind.WORD], 0.05),
}
"""The probability that a word is a verb, given a label of each kind."""
_PLACEHOLDER_PATTERN = re.compile(r"[\W_]+|(?i:unknown|unk|x{2,})")
_AUXILIARY_PATTERN = re.compile(r"(?i:aux|cop|auxiliary|copula)\.?")
_CONCATENATED_CATEGORY_PATTERN = re.compile(r"(?:[^\s.]+\.\s+){2}[^\s(]")
"""Three abbreviations in a row, as in `n. n. cl.`."""


def count_categories(counts: Mapping[Word, int]) -> dict[str, int]:
    """Return the token count of each part of speech, most frequent first."""
    category_counts = sum_counts((get_word_category(word), count) for word, count in counts.items())
    return {
        category: category_counts[category]
        for category in sort_by_frequency(category_counts)
        if category
    }


def infer_category_filter(
    counts: Mapping[Word, int],
    selected_categories: Collection[str] | None,
    induction_log: InductionLog,
) -> WordFilter:
    """Return the filter by part of speech. If `selected_categories` is None, go by their names."""
    category_counts = count_categories(counts)
    concatenated_count = sum(
        count
        for name, count in category_counts.items()
        if _CONCATENATED_CATEGORY_PATTERN.match(name)
    )
    total = sum(category_counts.values())
    if selected_categories is None and concatenated_count > MAX_CONCATENATED_FRACTION * total:
        induction_log.add_evidence(
            "words",
            "The parts of speech are disregarded.",
            f"{format_count(concatenated_count, 'word')} have several, so they do not line up.",
        )
        return WordFilter(unreliable_categories=(ANY_CATEGORY,))
    categories = sorted(
        filter(is_verbal, category_counts) if selected_categories is None else selected_categories
    )
    verb_count = sum(category_counts.get(category, 0) for category in categories)
    if categories:
        reason = (
            "These labels usually mean a verb"
            if selected_categories is None
            else "You chose these labels"
        )
        induction_log.add_evidence(
            "words",
            f"Words labelled {format_truncated_list(categories)} are verbs.",
            f"{reason}: {format_count(verb_count, 'token')}.",
        )
    elif category_counts and selected_categories is None:
        # No name is known as a verb's, as in an unfamiliar tag set, so the labels decide.
        return WordFilter(unreliable_categories=(ANY_CATEGORY,))
    unreliable_categories = set(filter(_PLACEHOLDER_PATTERN.fullmatch, category_counts))
    auxiliaries = set(filter(_AUXILIARY_PATTERN.fullmatch, category_counts))
    auxiliary_count = sum(
        count
        for word, count in counts.items()
        if get_word_category(word) in auxiliaries and _is_inflected(segment_word(word))
    )
    if selected_categories is None and auxiliary_count > MAX_OMITTED_AUXILIARY_RATIO * verb_count:
        unreliable_categories |= auxiliaries
    return WordFilter(
        categories=tuple(categories),
        unreliable_categories=tuple(sorted(unreliable_categories - set(categories))),
    )


def _is_inflected(segmentation: WordSegmentation) -> bool:
    labels = (label for segment in segmentation.segments for label in segment.labels)
    return has_lexical_root(segmentation) and any(
        has_person(label) or get_default_kind(label) is MeaningKind.TAM for label in labels
    )


def extend_to_uncategorized(
    category_filter: WordFilter,
    counts: Mapping[Word, int],
    reader: GlossReader,
    declarations: DeclarationTable,
) -> WordFilter:
    """Add the labels and roots that tell verbs among the words with no usable part of speech."""
    verb_flags = {word: match_category(word, category_filter) for word in counts}
    uncategorized_count = sum(
        counts[word]
        for word, flag in verb_flags.items()
        if flag is None and segment_word(word).gloss
    )
    if uncategorized_count <= MAX_IGNORED_UNCATEGORIZED_FRACTION * sum(counts.values()):
        return category_filter.model_copy(update={"unreliable_categories": ()})
    type_counts = sum_counts(
        (_build_word_type(segmentation, flag), counts[word])
        for word, flag in verb_flags.items()
        if (segmentation := reader.segment_word(word)).gloss
        and (flag is not None or has_lexical_root(segmentation))
    )
    words = sorted(type_counts, key=str)
    if not words:
        return category_filter
    probabilities, labels, non_verb_labels = estimate_verbs(
        words, partial(_get_verb_prior, declarations)
    )
    roots = _select_verb_roots(
        type_counts, dict(zip(words, probabilities, strict=True)), labels, non_verb_labels
    )
    root_labels = {label for word in words if word.root in roots for label in word.labels}
    return category_filter.model_copy(
        update={
            "labels": sorted(map(reader.format_label, labels)),
            "glosses": sorted(root for root in roots if "+" not in root),
            "without": sorted(map(reader.format_label, non_verb_labels & root_labels)),
        }
    )


def _select_verb_roots(
    counts: Mapping[WordType, int],
    probabilities: Mapping[WordType, float],
    verb_labels: set[str],
    non_verb_labels: set[str],
) -> set[str]:
    """Return the roots whose words are verbs even if no label or part of speech says so."""
    marked_counts = sum_counts(
        (word.root, count)
        for word, count in counts.items()
        if word.is_verb or not verb_labels.isdisjoint(word.labels)
    )
    unmarked_words = [
        word
        for word in probabilities
        if word.is_verb is None and (verb_labels | non_verb_labels).isdisjoint(word.labels)
    ]
    unmarked_counts = sum_counts((word.root, counts[word]) for word in unmarked_words)
    votes: defaultdict[str, float] = defaultdict(float)
    for word in unmarked_words:
        votes[word.root] += counts[word] * (probabilities[word] - MIN_VERB_PROBABILITY)
    roots = {root for root, vote in votes.items() if vote > 0}
    tagged_roots = roots & {word.root for word in counts if word.is_verb}
    roots = {
        root for root in roots if marked_counts[root] >= MIN_MARKED_RATIO * unmarked_counts[root]
    }
    # If verbs are rarely unmarked, an unmarked word with a verb's gloss is more probably a noun.
    unmarked_count = sum(unmarked_counts[root] for root in roots)
    are_often_unmarked = unmarked_count > MIN_UNMARKED_VERB_RATIO * marked_counts.total()
    return tagged_roots | roots if are_often_unmarked else tagged_roots


def _build_word_type(segmentation: WordSegmentation, is_verb: bool | None) -> WordType:
    """A compound has a root of its own, since any of its parts may be the verb.

    A number or gender with no person is omitted, since nouns have the same.
    """
    parts = [segment.gloss for segment in segmentation.segments if segment.may_be_root]
    labels = (
        label
        for label in list_diagnostic_labels(segmentation)
        if not (argument := parse_argument(label.partition(SLOT_MARK)[0])) or argument.persons
    )
    return WordType("+".join([segmentation.gloss, *parts]), tuple(sorted(labels)), is_verb)


def _get_verb_prior(declarations: DeclarationTable, token: str) -> float:
    """Return the probability that a word with the label `token` is a verb, by its meaning."""
    label = token.partition(SLOT_MARK)[0]
    declaration = declarations.resolve(LabelKey(label))
    if not label:
        return BARE_WORD_PRIOR
    if parse_argument(label) and declaration.dimension in ("", AGREEMENT):
        return NEUTRAL_PRIOR
    prior = build_prior(label, declaration, is_agreement=False)
    if declaration.dimension not in ("", AGREEMENT) and not prior.weights:
        return _VERB_PRIORS[MeaningKind.TAM]
    return NEUTRAL_PRIOR + sum(
        prior.get_probability(kind) * (probability - NEUTRAL_PRIOR)
        for kind, probability in _VERB_PRIORS.items()
    )


def log_verb_labels(word_filter: WordFilter, induction_log: InductionLog) -> None:
    if word_filter.labels:
        induction_log.add_evidence(
            "words",
            "A word with no usable part of speech is a verb if it is glossed "
            f"{format_truncated_list([*word_filter.labels])}, or has the root of such a verb.",
            "These labels keep to the roots that take tense, aspect or mood.",
        )


def partition_fillers(
    verbs: Collection[Word],
    counts: Mapping[Word, int],
    reader: GlossReader,
    induction_log: InductionLog,
) -> tuple[list[SetAsideRule], dict[Word, int]]:
    """Return the rules that set fillers aside, and the counts of the remaining glossed verbs.

    A hesitation filler may be tagged as a verb and may inflect, but has no paradigm to elicit.
    """
    fillers: Counter[str] = Counter()
    remaining_verbs = {}
    for word in verbs:
        segmentation = reader.segment_word(word)
        if get_default_kind(segmentation.gloss) is MeaningKind.FILLER:
            fillers[segmentation.gloss] += counts[word]
        elif segmentation.gloss:
            remaining_verbs[word] = counts[word]
    for label in sorted(fillers):
        induction_log.add_evidence(
            "words",
            f"{label} is set aside.",
            f"It glosses a filler, in {format_count(fillers[label], 'token')}.",
        )
    reason = "It is a filler, and no dictionary verb."
    rules = [SetAsideRule(labels=(label,), reason=reason) for label in sorted(fillers)]
    return rules, remaining_verbs
