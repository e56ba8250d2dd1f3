"""Applies what the user says of a label: as a declaration to a draft, and else as an operation."""

from collections.abc import Iterable
from functools import partial

from app.corpus.models import Word
from app.grammar.glossing.inventory import MeaningKind
from app.grammar.glossing.labels import get_default_kind, get_label_sort_key
from app.grammar.glossing.parser import normalize_label
from app.grammar.glossing.respelling import SLOT_MARK
from app.grammar.labeling.models import TAM, LabelDeclaration, LabelKey
from app.grammar.scheme.models import Scheme
from app.grammar.scheme.operations.labels import (
    ClassifyLabelsOperation,
    InflectLabelOperation,
    find_dimensions_with_label,
)
from app.services.editing.labels import declare_labels, preview_declarations
from app.services.editing.proposed_changes import ProposedChange, propose_operation
from app.state.snapshot import Snapshot


def can_apply_declaration(snapshot: Snapshot, declaration: LabelDeclaration) -> bool:
    """Return False if `declaration` needs a dimension or a slot that an accepted scheme lacks."""
    if snapshot.analysis.is_drafted:
        return True
    scheme = snapshot.analysis.scheme
    has_slot = not declaration.slot or any(
        key.upper().startswith(f"{declaration.label}{SLOT_MARK}") for key in scheme.spelling.read_as
    )
    return has_slot and (
        not declaration.dimension or _find_dimension(scheme, declaration.dimension) is not None
    )


def matches_draft(snapshot: Snapshot, declaration: LabelDeclaration) -> bool:
    """Return whether the draft already gives the label the kind and dimension of `declaration`."""
    return any(
        (row.key, row.kind, row.dimension)
        == (declaration.key, declaration.kind, declaration.dimension)
        for row in snapshot.analysis.scheme_draft.labels
    )


def is_label_settled(snapshot: Snapshot, key: LabelKey) -> bool:
    """Return whether the label is declared, or the scheme uses it otherwise than the draft."""
    analysis = snapshot.analysis
    declarations = map(analysis.user_declarations.get, (key, LabelKey(key.label)))
    if any(item and (item.kind or item.dimension or item.same_as) for item in declarations):
        return True
    return not analysis.is_drafted and (
        _get_label_usage(analysis.scheme, key)
        != _get_label_usage(analysis.scheme_draft.scheme, key)
    )


def propose_declaration(
    snapshot: Snapshot, declaration: LabelDeclaration, question_code: str = ""
) -> ProposedChange:
    """Propose `declaration`, for which `can_apply_declaration` must hold.

    Unless the scheme is a draft, only its kind and dimension are used, and the change resolves the
    draft question `question_code`, if given.
    """
    if snapshot.analysis.is_drafted:
        return ProposedChange(
            apply=partial(declare_labels, snapshot, [declaration]),
            preview=partial(preview_declarations, snapshot, [declaration]),
        )

    def build_change() -> ProposedChange:
        return propose_operation(snapshot, _build_operation(snapshot, declaration), question_code)

    return ProposedChange(lambda: build_change().apply(), lambda: build_change().preview())


def find_words_with_label(snapshot: Snapshot, key: LabelKey) -> list[Word]:
    """Return the verbs that have the label of `key` in a morph's gloss."""
    scheme = snapshot.analysis.scheme
    atoms = set(_respell_label(scheme, key).split("."))
    return [
        word
        for word in snapshot.analysis.verb_analysis.placements
        if atoms <= _parse_atomic_labels(scheme, word)
    ]


def find_classes_for_words(
    snapshot: Snapshot, words: Iterable[Word], dimension: str
) -> tuple[str, ...]:
    """Return the class of each of `words`, or its lexeme's most frequent, if it has `dimension`.

    If there are none, return all classes with `dimension`.
    """
    class_names = [
        name
        for name, verb_class in snapshot.analysis.scheme.classes.items()
        if dimension in verb_class.dimensions
    ]
    most_frequent_classes = {
        key.lexeme: key.verb_class for key in reversed(list(snapshot.known_paradigms))
    }
    placements = (snapshot.analysis.verb_analysis.placements[word] for word in words)
    word_classes = {
        item.verb_class or most_frequent_classes.get(item.lexeme) for item in placements
    }
    return tuple([name for name in class_names if name in word_classes] or class_names)


def _respell_label(scheme: Scheme, key: LabelKey) -> str:
    """Return the label of `key` as `scheme` names it."""
    replacements = (
        replacement
        for spelling, replacement in scheme.spelling.read_as.items()
        for atom, _, slot in [spelling.partition(SLOT_MARK)]
        if atom.upper() == key.label.upper() and (not slot or key.slot in (None, slot))
    )
    return normalize_label(next(replacements, key.label))


def _get_label_usage(scheme: Scheme, key: LabelKey) -> set[str]:
    """Return the label lists that have the label, and the types of dimension that have it."""
    label = _respell_label(scheme, key)
    return {kind for kind, labels in scheme.labels if label in map(normalize_label, labels)} | {
        "argument" if scheme.dimensions[name].roles else "value"
        for name in find_dimensions_with_label(scheme, label)
    }


def _build_operation(
    snapshot: Snapshot, declaration: LabelDeclaration
) -> InflectLabelOperation | ClassifyLabelsOperation:
    scheme = snapshot.analysis.scheme
    if dimension := declaration.dimension and _find_dimension(scheme, declaration.dimension):
        return _build_inflect_operation(snapshot, declaration.key, dimension)
    kinds = {_respell_label(scheme, declaration.key): declaration.kind}
    return ClassifyLabelsOperation.model_validate({"kinds": kinds})


def _find_dimension(scheme: Scheme, name: str) -> str | None:
    """Return the non-argument dimension `name`. TAM is also recognized by its labels."""
    dimensions = {key: item for key, item in scheme.dimensions.items() if not item.roles}
    if name in dimensions:
        return name
    tam_counts = {
        key: sum(
            get_default_kind(label) is MeaningKind.TAM
            for value in dimension.values
            for label in value.split(".")
        )
        for key, dimension in dimensions.items()
    }
    has_tam = name == TAM and any(tam_counts.values())
    return max(tam_counts, key=tam_counts.__getitem__) if has_tam else None


def _build_inflect_operation(
    snapshot: Snapshot, key: LabelKey, dimension: str
) -> InflectLabelOperation:
    """Build the operation that adds each attested combination of the label with the others."""
    scheme = snapshot.analysis.scheme
    label, values = _respell_label(scheme, key), scheme.dimensions[dimension].values
    rule_entries = (
        entry for rule in scheme.rules if dimension in rule.gives for entry in rule.labels
    )
    own_labels = {label}.union(*(entry.split(".") for entry in (*values, *rule_entries)))
    values_by_labels = {frozenset(value.split(".")): value for value in values}
    words_by_value: dict[str, list[Word]] = {}
    for word in find_words_with_label(snapshot, key):
        labels = frozenset(own_labels & _parse_atomic_labels(scheme, word))
        value = values_by_labels.get(labels) or ".".join(sorted(labels, key=get_label_sort_key))
        words_by_value.setdefault(value, []).append(word)
    values_by_class: dict[str, tuple[str, ...]] = {}
    for value in sorted(words_by_value):
        for name in find_classes_for_words(snapshot, words_by_value[value], dimension):
            values_by_class[name] = (*values_by_class.get(name, ()), value)
    return InflectLabelOperation(label=label, dimension=dimension, values_by_class=values_by_class)


def _parse_atomic_labels(scheme: Scheme, word: Word) -> set[str]:
    segments = scheme.spelling.get_reader().segment_word(word).segments
    return {atom for segment in segments for label in segment.labels for atom in label.split(".")}
