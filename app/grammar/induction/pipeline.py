"""The induction pipeline, which runs each step in order and assembles the draft scheme."""

from collections.abc import Collection, Iterable, Mapping

from app.corpus.models import Word
from app.grammar.aggregation import sum_counts
from app.grammar.analysis.lexeme_resolver import LexemeResolver
from app.grammar.analysis.verb_parser import parse_verbs
from app.grammar.analysis.verb_selection import find_verbs
from app.grammar.induction.argument_dimensions import assign_arguments
from app.grammar.induction.argument_frames import group_by_frame, reassign_undergoer_subjects
from app.grammar.induction.dimension_values import assign_dimension_values
from app.grammar.induction.doubtful_regions import add_region_questions
from app.grammar.induction.label_questions import log_labels
from app.grammar.induction.mobile_clitics import find_mobile_clitic_labels
from app.grammar.induction.models import InductionLog, SchemeDraft
from app.grammar.induction.paradigm_layout import build_paradigms
from app.grammar.induction.question_selection import select_questions
from app.grammar.induction.stem_clusters import infer_lexeme_entries, propose_merges
from app.grammar.induction.usages import UNDERGOER, collect_usages
from app.grammar.induction.verb_classes import infer_classes
from app.grammar.induction.verb_detection import (
    count_categories,
    extend_to_uncategorized,
    infer_category_filter,
    log_verb_labels,
    partition_fillers,
)
from app.grammar.labeling.declarations import DeclarationTable
from app.grammar.labeling.models import AGREEMENT, LabelDeclaration, LabelKind
from app.grammar.labeling.pipeline import LabelEvidence, classify_labels
from app.grammar.labeling.word_spelling import infer_word_spelling
from app.grammar.scheme.cells import parse_manual_placement
from app.grammar.scheme.components import Dimension, WordFilter
from app.grammar.scheme.models import Scheme


def induce_scheme(
    counts: Mapping[Word, int],
    verb_labels: Collection[str] | None = None,
    declarations: Iterable[LabelDeclaration] = (),
) -> SchemeDraft:
    """Induce a draft scheme from the token count of each word.

    `verb_labels` are the parts of speech that the user selected as verbs, or None to infer them.
    `declarations` constrain the labels, and later ones override earlier ones. Manually placed
    words are ignored. The result is independent of the order of `counts`.
    """
    induction_log = InductionLog()
    counts = {
        word: count for word, count in counts.items() if not parse_manual_placement(word.features)
    }
    category_filter = infer_category_filter(counts, verb_labels, induction_log)
    evidence = collect_label_evidence(counts, category_filter, DeclarationTable(declarations))
    labeling = classify_labels(evidence)

    # The verbs are found again, because their labels are now read as the scheme will read them.
    system = labeling.system
    reader = system.spelling.get_reader()
    word_filter = extend_to_uncategorized(category_filter, counts, reader, evidence.declarations)
    log_verb_labels(word_filter, induction_log)
    log_labels(labeling.rows, induction_log)
    set_aside, verb_counts = partition_fillers(
        find_verbs(counts, word_filter, reader), counts, reader, induction_log
    )
    system.include_tokens(
        sum_counts(
            (label, count)
            for word, count in verb_counts.items()
            for segment in reader.segment_word(word).segments
            for label in segment.labels
        )
    )
    labels_by_dimension = system.tokens_by_dimension
    label_lists = system.build_label_lists(
        find_mobile_clitic_labels(counts, verb_counts, reader, system, induction_log)
    )
    agreement_labels = system.get_tokens(AGREEMENT)
    dimension_labels = set[str]().union(*labels_by_dimension.values())
    verbs = parse_verbs(verb_counts, label_lists, reader, dimension_labels)
    traits = system.get_tokens(LabelKind.INFLECTION_CLASS)
    entries = infer_lexeme_entries(verbs, traits, induction_log)
    usages = collect_usages(verbs, LexemeResolver(entries, verbs))
    propose_merges(usages, induction_log)

    rules, long_names = assign_dimension_values(usages, system, induction_log)
    roles, gender_rules, usages = assign_arguments(usages, agreement_labels, induction_log)
    if reassign_undergoer_subjects(usages, induction_log):
        roles[UNDERGOER] += ("S",)
    frames = group_by_frame(usages, list(roles), induction_log)
    candidates = infer_classes(frames, traits, induction_log)
    dimensions, classes, doubtful_regions = build_paradigms(
        candidates, roles, list(labels_by_dimension), induction_log
    )

    values = {(name, value) for name in dimensions for value in dimensions[name].values}
    scheme = Scheme(
        words=word_filter,
        dimensions={
            name: _add_long_names(dimension, long_names) for name, dimension in dimensions.items()
        },
        classes=classes,
        rules=tuple(rule for rule in rules + gender_rules if values.issuperset(rule.gives.items())),
        labels=label_lists,
        spelling=system.spelling,
        set_aside=tuple(set_aside),
        lexemes=entries,
    )
    add_region_questions(doubtful_regions, scheme, induction_log)
    cell_count = sum(
        len(space.cells) + len(space.doubtful) for space in scheme.cell_spaces.values()
    )
    return SchemeDraft(
        scheme=scheme,
        evidence=tuple(induction_log.evidence),
        questions=select_questions(
            induction_log.question_candidates, cell_count, sum(verb_counts.values())
        ),
        categories=tuple(count_categories(counts).items()),
        labels=labeling.rows,
        template=labeling.template,
    )


def collect_label_evidence(
    counts: Mapping[Word, int], category_filter: WordFilter, declarations: DeclarationTable
) -> LabelEvidence:
    """Find the verbs before any label is classified, and return the evidence on their labels."""
    spelling = infer_word_spelling(counts, declarations)
    reader = spelling.get_reader()
    word_filter = extend_to_uncategorized(category_filter, counts, reader, declarations)
    verbs = find_verbs(counts, word_filter, reader)
    _, verb_counts = partition_fillers(verbs, counts, reader, InductionLog())
    return LabelEvidence(verb_counts, counts, declarations, spelling)


def _add_long_names(dimension: Dimension, long_names: Mapping[str, str]) -> Dimension:
    values = () if dimension.roles else dimension.values
    own_names = {value: long_names[value] for value in values if value in long_names}
    return dimension.model_copy(update={"long_names": own_names})
