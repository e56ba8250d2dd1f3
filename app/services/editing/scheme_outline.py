"""The summary of a project's scheme that the Scheme page shows."""

from collections import Counter
from dataclasses import dataclass
from math import prod

from app.grammar.aggregation import sum_counts
from app.grammar.induction.models import DraftEvidence
from app.grammar.induction.verb_detection import count_categories
from app.grammar.scheme.cells import parse_cell
from app.grammar.scheme.class_size import SizeReduction, list_size_reductions
from app.grammar.scheme.models import Scheme
from app.services.editing.scheme_changes import get_scheme_version
from app.state.draft import DraftSizeChange, load_draft_size_change
from app.state.snapshot import Snapshot


@dataclass(frozen=True, slots=True)
class VerbClassSize:
    name: str
    values: dict[str, int]
    """The number of values in each dimension of the class."""
    cells: int
    doubtful: int
    verbs: int
    tokens: int
    combinations: int
    """The product of `values`."""
    reductions: list[SizeReduction]
    """Their `cells` add up to the difference between `combinations` and `cells`."""


@dataclass(frozen=True, slots=True)
class SchemeOutline:
    scheme: Scheme
    version: str
    """The scheme version, which a client sends as `seen` with a change."""
    is_drafted: bool
    classes: list[VerbClassSize]
    categories: dict[str, int]
    """Token counts by part of speech."""
    evidence: tuple[DraftEvidence, ...]
    """Empty unless the scheme is a draft."""
    growth: DraftSizeChange | None
    """The draft's latest change in size. None if it has had none, or the scheme is not a draft."""


def count_tokens_by_value(snapshot: Snapshot, dimension: str) -> Counter[str]:
    """Count tokens by value of `dimension`. A joined value counts towards each of its members."""
    axes = {
        class_name: axis
        for class_name, space in snapshot.cell_spaces.items()
        for axis in space.axes
        if axis.name == dimension
    }
    return sum_counts(
        (value, snapshot.analysis.counted_corpus.word_frequencies[word])
        for word, placement in snapshot.analysis.verb_analysis.placements.items()
        if dimension in parse_cell(placement.cell)
        for value in axes[placement.verb_class].expand_value(parse_cell(placement.cell)[dimension])
    )


def get_scheme_outline(snapshot: Snapshot) -> SchemeOutline:
    analysis = snapshot.analysis
    classes = [
        VerbClassSize(
            name,
            values={axis.name: len(axis.values) for axis in space.axes},
            cells=len(space.cells),
            doubtful=len(space.doubtful),
            verbs=len(snapshot.paradigm_keys_by_class[name]),
            tokens=snapshot.pooled_paradigms[name].token_count,
            combinations=prod(len(axis.values) for axis in space.axes),
            reductions=list_size_reductions(analysis.scheme, name),
        )
        for name, space in snapshot.cell_spaces.items()
    ]
    size_change = load_draft_size_change(snapshot.project) if analysis.is_drafted else None
    return SchemeOutline(
        analysis.scheme,
        version=get_scheme_version(snapshot),
        is_drafted=analysis.is_drafted,
        classes=classes,
        categories=_count_parts_of_speech(snapshot),
        evidence=analysis.scheme_draft.evidence if analysis.is_drafted else (),
        growth=size_change if size_change and size_change.before else None,
    )


def _count_parts_of_speech(snapshot: Snapshot) -> dict[str, int]:
    """Count tokens by part of speech, most frequent first. Append any that only the scheme has."""
    category_counts = count_categories(snapshot.analysis.counted_corpus.word_frequencies)
    return category_counts | {
        name: 0 for name in snapshot.analysis.scheme.words.categories if name not in category_counts
    }
