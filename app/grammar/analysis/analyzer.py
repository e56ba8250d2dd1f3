"""The analysis pipeline, which assigns each distinct verb of a corpus to its cell."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from app.corpus.models import Word
from app.grammar.analysis.cell_matcher import CellMatch, MatchFailure, match_manual_cell
from app.grammar.analysis.class_matcher import ClassMatcher
from app.grammar.analysis.lexeme_resolver import (
    LexemeResolver,
    build_lexeme,
    choose_majority_classes,
    find_stem_in_form,
)
from app.grammar.analysis.models import Placement, PlacementStatus, ReasonKind, VerbAnalysis
from app.grammar.analysis.rules import ConditionContext, evaluate_condition
from app.grammar.analysis.verb_parser import ParsedVerb, parse_verbs
from app.grammar.analysis.verb_selection import find_verbs
from app.grammar.codes import format_code
from app.grammar.scheme.cells import Cell, parse_manual_placement
from app.grammar.scheme.models import Scheme

NO_GLOSS_REASON = format_code(ReasonKind.NO_GLOSS)


def analyze_words(counts: Mapping[Word, int], scheme: Scheme) -> VerbAnalysis:
    """Analyze every verb in `counts` under `scheme`, independently of the order of `counts`."""
    matcher = ClassMatcher(scheme)
    reader = scheme.spelling.get_reader()
    verb_counts = {word: counts[word] for word in find_verbs(counts, scheme.words, reader)}
    verbs = parse_verbs(verb_counts, scheme.labels, reader, matcher.rule_engine.used_labels)
    resolver = LexemeResolver(scheme.lexemes, verbs)
    placements: dict[Word, Placement] = {}
    verbs_by_lexeme: defaultdict[str, list[ParsedVerb]] = defaultdict(list)
    for verb in verbs:
        name = resolver.resolve_name(verb)
        context = ConditionContext(verb.slot_labels, verb.category, name)
        rule = next((rule for rule in scheme.set_aside if evaluate_condition(rule, context)), None)
        if not name:
            placements[verb.word] = Placement(
                PlacementStatus.UNPLACED, verb.form, reason_code=NO_GLOSS_REASON
            )
        elif rule and not parse_manual_placement(verb.word.features):
            # `rule.reason` is scheme data: rules that share it form one group.
            code = format_code(ReasonKind.SET_ASIDE_BY_RULE, rule.reason)
            placements[verb.word] = Placement(
                PlacementStatus.SET_ASIDE, verb.form, reason_code=code, labels=rule.labels
            )
        else:
            verbs_by_lexeme[name].append(verb)

    lexemes = {
        name: build_lexeme(name, verbs_by_lexeme[name], scheme) for name in sorted(verbs_by_lexeme)
    }
    candidates: dict[str, list[_PlacementCandidates]] = {name: [] for name in lexemes}
    for name, lexeme in lexemes.items():
        for verb in verbs_by_lexeme[name]:
            stem = verb.stem or find_stem_in_form(verb.form, lexeme.stems)
            outcome = _match_verb(verb, name, scheme, matcher)
            if isinstance(outcome, MatchFailure):
                placements[verb.word] = Placement(
                    PlacementStatus.UNPLACED,
                    verb.form,
                    name,
                    stem,
                    reason_code=outcome.reason_code,
                    labels=outcome.labels,
                    fault=outcome.fault,
                )
            else:
                cells_by_class = {match.verb_class: match.cell for match in outcome}
                candidates[name].append(_PlacementCandidates(verb, stem, cells_by_class))
    return VerbAnalysis(placements | dict(_resolve_candidates(candidates)), lexemes)


class _PlacementCandidates(NamedTuple):
    verb: ParsedVerb
    stem: str
    cells_by_class: dict[str, Cell]


def _resolve_candidates(
    candidates: Mapping[str, Sequence[_PlacementCandidates]],
) -> Iterator[tuple[Word, Placement]]:
    """Choose one class for each verb in `candidates`, which is keyed by lexeme.

    If a lexeme's unambiguous forms do not determine the class, the class with more lexemes wins.
    """
    class_sizes = Counter(
        verb_class
        for forms in candidates.values()
        for verb_class in {
            name for form in forms if len(form.cells_by_class) == 1 for name in form.cells_by_class
        }
    )
    for lexeme, forms in candidates.items():
        ranked_forms = [
            (stem, sorted(cells, key=lambda name: -class_sizes[name]), verb.token_count)
            for verb, stem, cells in forms
        ]
        chosen_classes = choose_majority_classes(ranked_forms)
        for (verb, stem, cells), class_name in zip(forms, chosen_classes, strict=True):
            placement = Placement(
                PlacementStatus.PLACED, verb.form, lexeme, stem, class_name, cells[class_name]
            )
            yield verb.word, placement


def _match_verb(
    verb: ParsedVerb, lexeme: str, scheme: Scheme, matcher: ClassMatcher
) -> list[CellMatch] | MatchFailure:
    if manual_placement := parse_manual_placement(verb.word.features):
        class_name, cell = manual_placement
        outcome = match_manual_cell(scheme.cell_tables.get(class_name), class_name, cell)
        return outcome if isinstance(outcome, MatchFailure) else [outcome]
    return matcher.find_matches(ConditionContext(verb.slot_labels, verb.category, lexeme))
