"""Detection of person clitics that attach to any word, and so are no part of the verb."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping

from app.corpus.models import Word
from app.grammar.glossing.arguments import has_person, parse_argument
from app.grammar.glossing.respelling import GlossReader, mark_slot
from app.grammar.glossing.segments import MorphSegment
from app.grammar.induction.models import InductionLog
from app.grammar.induction.usages import STRONG_EVIDENCE_COUNT
from app.grammar.labeling.label_system import LabelSystem
from app.text_format import format_truncated_list

MIN_NON_VERB_HOST_FRACTION = 1 / 3
"""A series of person clitics is mobile if this fraction of its tokens are on other words."""


def find_mobile_clitic_labels(
    counts: Mapping[Word, int],
    verbs: Collection[Word],
    reader: GlossReader,
    label_system: LabelSystem,
    induction_log: InductionLog,
) -> set[str]:
    """Return the labels of the mobile clitics, as entries of `LabelLists.outer`.

    A clitic that also marks TAM, or whose reading as a clitic is declared, is never mobile.
    A possessor is outer material already.
    """
    fixed_labels = set[str]().union({"POSS"}, *label_system.tokens_by_dimension.values())
    host_counts: defaultdict[str, Counter[bool]] = defaultdict(Counter)
    verb_labels: defaultdict[str, set[str]] = defaultdict(set)
    for word, count in counts.items():
        if not any("=" in morph.form for morph in word.morphs) and "=" not in word.gloss:
            continue
        for segment in filter(_is_person_clitic, reader.segment_word(word).segments):
            if fixed_labels.isdisjoint(segment.labels) and not label_system.is_declared_clitic(
                segment.gloss
            ):
                series = _get_series(segment)
                host_counts[series][word in verbs] += count
                verb_labels[series].update(segment.labels if word in verbs else ())
    total_counts = sum(host_counts.values(), Counter[bool]())
    mobile_series = [
        series
        for series, hosts in host_counts.items()
        if _is_mobile(total_counts) or _is_mobile(hosts)
    ]
    labels = {label for series in mobile_series for label in verb_labels[series]}
    if labels:
        mobile_counts = sum(map(host_counts.__getitem__, mobile_series), Counter[bool]())
        persons = format_truncated_list(sorted(filter(has_person, labels)))
        induction_log.add_evidence(
            "labels",
            f"The clitics {persons} are outer material.",
            f"Of {mobile_counts.total():,} tokens, {mobile_counts[False]:,} are on other words.",
        )
    return {mark_slot(reader.format_label(label), "clitic") for label in labels}


def _is_mobile(host_counts: Counter[bool]) -> bool:
    """`host_counts` is by whether the host is a verb."""
    return host_counts[False] >= max(
        STRONG_EVIDENCE_COUNT, MIN_NON_VERB_HOST_FRACTION * host_counts.total()
    )


def _is_person_clitic(segment: MorphSegment) -> bool:
    return segment.slot == "clitic" and any(map(has_person, segment.labels))


def _get_series(segment: MorphSegment) -> str:
    """Return what the clitic's labels say besides person, number and gender."""
    parts = (
        "/".join(sorted(argument.roles)) if (argument := parse_argument(label)) else label
        for label in segment.labels
    )
    return ".".join(filter(None, parts))
