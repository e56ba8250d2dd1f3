"""Clustering of the stems of one gloss into lexemes, and proposals to merge lexemes."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping
from fractions import Fraction

from app.grammar.aggregation import sort_by_frequency
from app.grammar.analysis.lexeme_resolver import are_stem_variants
from app.grammar.analysis.verb_parser import ParsedVerb, VerbRoot
from app.grammar.codes import format_code
from app.grammar.induction.models import (
    AnswerKind,
    DraftAnswer,
    DraftQuestion,
    InductionLog,
    QuestionGroup,
    QuestionKind,
)
from app.grammar.induction.usages import MIN_TOKEN_COUNT, VerbUsage, count_tokens, group_usages
from app.grammar.scheme.components import LexemeEntry
from app.grammar.scheme.list_edits import ListEdit
from app.text_format import format_count, format_truncated_list

InflectionCounts = Counter[frozenset[str]]
"""A root's token counts, by label set."""

MAX_COMPLEMENTARY_OVERLAP = Fraction(1, 5)
"""Two roots are complementary if at most this fraction of the rarer one's tokens overlap."""
MAX_CONTRAST_FRACTION = Fraction(1, 10)
"""A lexeme lacks a label if less than this fraction of its tokens have it."""
MAX_MERGES_PER_STEM = 3

# The group omits the merge answer, because it is unlikely to be correct for every pair.
_RARE_MERGE_GROUP = QuestionGroup(
    format_code(QuestionKind.MERGE_GROUP),
    "rare merges",
    "Some of these {} pairs of rare verbs may be one verb. You can merge them on a verb's page.",
    ("", "Leave them apart"),
    (format_code(AnswerKind.MERGE), format_code(AnswerKind.KEEP_SEPARATE)),
)


def infer_lexeme_entries(
    verbs: Iterable[ParsedVerb], traits: Collection[str], induction_log: InductionLog
) -> dict[str, LexemeEntry]:
    """Cluster the roots of each gloss into lexemes, separating roots that occur in the same cells.

    `traits` are the inflection class labels, which do not distinguish cells.
    """
    counts_by_root: defaultdict[VerbRoot, InflectionCounts] = defaultdict(Counter)
    for verb in verbs:
        if verb.root.identifier:
            inflection_labels = (label for label, _ in verb.slot_labels if label not in traits)
            labels = frozenset([*verb.derivation_affixes, *inflection_labels])
            counts_by_root[verb.root][labels] += verb.token_count
    roots_by_gloss: defaultdict[str, list[VerbRoot]] = defaultdict(list)
    root_totals = {root: counts.total() for root, counts in counts_by_root.items()}
    for root in sort_by_frequency(root_totals):
        roots_by_gloss[root.gloss].append(root)
    entries = {}
    for gloss, roots in roots_by_gloss.items():
        groups = _cluster_complementary_roots(roots, counts_by_root)
        clusters = [
            (gloss if index == 0 else group[0].scheme_key, group)
            for index, group in enumerate(groups)
        ]
        if len(clusters) > 1:
            for name, group in clusters:
                entries[name] = LexemeEntry(roots=tuple(root.scheme_key for root in group))
        elif len(roots) > 1:
            entries[gloss] = LexemeEntry(roots=(gloss,))
        _log_root_clusters(gloss, clusters, counts_by_root, induction_log)
    return dict(sorted(entries.items()))


def _cluster_complementary_roots(
    roots: list[VerbRoot], counts_by_root: Mapping[VerbRoot, InflectionCounts]
) -> list[list[VerbRoot]]:
    """Add each root to the first cluster that it does not overlap, or that has a variant of it."""
    groups: list[list[VerbRoot]] = []
    for root in roots:
        for group in groups:
            overlapping_roots = [
                other
                for other in group
                if _has_cell_overlap(counts_by_root[root], counts_by_root[other])
            ]
            if not overlapping_roots or any(
                are_stem_variants(root.identifier, other.identifier) for other in group
            ):
                group.append(root)
                break
        else:
            groups.append([root])
    return groups


def _has_cell_overlap(first: InflectionCounts, second: InflectionCounts) -> bool:
    """Return whether two roots share cells more often than glossing errors would explain."""
    overlap_count = (first & second).total()
    return overlap_count > MAX_COMPLEMENTARY_OVERLAP * min(first.total(), second.total())


def _log_root_clusters(
    gloss: str,
    clusters: Iterable[tuple[str, list[VerbRoot]]],
    counts_by_root: Mapping[VerbRoot, InflectionCounts],
    induction_log: InductionLog,
) -> None:
    for name, group in clusters:
        if len(group) > 1:
            stems = format_truncated_list([root.identifier for root in group])
            reason = "They are spelt alike, or are hardly ever in the same cells."
            induction_log.add_evidence("lexemes", f"‘{name}’ has the stems {stems}.", reason)
        if name != gloss:
            reason = "They have one gloss, but both stems are found in the same cells."
            token_count = sum(counts_by_root[root].total() for root in group)
            _add_merge_question(gloss, name, reason, token_count, induction_log)


def propose_merges(usages: list[VerbUsage], induction_log: InductionLog) -> None:
    """Log merge questions for lexemes that share a stem, which may be one verb with two glosses."""
    lexemes = group_usages(usages, lambda usage: usage.lexeme)
    token_counts = {name: count_tokens(group) for name, group in lexemes.items()}
    proposed_pairs = set()
    for stem, group in group_usages(usages, lambda usage: usage.stem).items():
        if not stem:
            continue
        target, *sources = sort_by_frequency(
            {usage.lexeme: token_counts[usage.lexeme] for usage in group}
        )
        for source in sources[:MAX_MERGES_PER_STEM]:
            if (target, source) not in proposed_pairs:
                proposed_pairs.add((target, source))
                contrast = _describe_contrast(lexemes[source], lexemes[target])
                reason = f"Both have the stem {stem}.{contrast}"
                _add_merge_question(target, source, reason, token_counts[source], induction_log)


def _describe_contrast(usages: list[VerbUsage], other_usages: list[VerbUsage]) -> str:
    """Describe a label that all `usages` have and few `other_usages` do, or return ""."""
    constant_labels = set.intersection(*(set(usage.slot_labels) for usage in usages))
    for label, slot in sorted(constant_labels):
        other_count = count_tokens(
            other for other in other_usages if (label, slot) in other.slot_labels
        )
        if other_count < MAX_CONTRAST_FRACTION * count_tokens(other_usages):
            token_total = format_count(count_tokens(usages), "token")
            return f" ‘{usages[0].lexeme}’ has {label} in all of its {token_total}."
    return ""


def _add_merge_question(
    target: str, source: str, reason: str, token_count: int, induction_log: InductionLog
) -> None:
    if token_count < MIN_TOKEN_COUNT:
        return
    merge = ListEdit(action="add", path=("lexemes", target, "roots"), item=source)
    answers = (
        DraftAnswer(code=format_code(AnswerKind.MERGE), text="They are one verb", edits=(merge,)),
        DraftAnswer(code=format_code(AnswerKind.KEEP_SEPARATE), text="They are two"),
    )
    question = DraftQuestion(
        code=format_code(QuestionKind.MERGE, *sorted([target, source])),
        key=f"merge {' '.join(sorted([target, source]))}",
        topic="lexemes",
        text=f"Are ‘{target}’ and ‘{source}’ one verb?",
        reason=reason,
        answers=answers,
        tokens=token_count,
    )
    induction_log.add_question(question, f"‘{target}’ and ‘{source}’", _RARE_MERGE_GROUP)
