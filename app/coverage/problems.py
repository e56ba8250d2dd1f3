"""Finds the reasons to doubt a project's figures. `docs/coverage.md` lists them by code."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from enum import StrEnum
from functools import lru_cache

from app.corpus.models import BOUNDARY_SYMBOLS, Word
from app.coverage.independence import IndependenceModel
from app.grammar.aggregation import get_most_frequent, remove_duplicates
from app.grammar.analysis.models import PlacementStatus, VerbAnalysis
from app.grammar.induction.models import SchemeDraft
from app.grammar.scheme.cells import Cell, CellSpace
from app.grammar.scheme.models import Scheme
from app.text_format import format_count, format_number, format_truncated_list

MIN_GLOSSED_TOKEN_COUNT = 50
"""A smaller sample can have few verbs by chance."""
MIN_VERB_FRACTION = 0.05
"""Of glossed tokens. Running text has 15 to 40% verbs."""
MIN_AFFECTED_TOKEN_COUNT = 10
"""Fewer tokens are slips, whatever their fraction."""
MAX_UNPLACED_FRACTION = 0.2
MAX_UNPAIRED_FRACTION = 0.2
MAX_UNSEGMENTED_FRACTION = 0.1
"""These three are fractions of the verb tokens."""
MIN_CLASS_TOKEN_FRACTION = 0.1
"""Of placed tokens. A draft's class of one cell with fewer is probably a few invariable verbs."""
MIN_ACCEPTED_CLASS_TOKEN_FRACTION = 0.5
"""Replaces `MIN_CLASS_TOKEN_FRACTION` in a scheme that the user has accepted or written."""
MIN_SIZED_TOKEN_COUNT = 100
"""With fewer placed tokens, even a small paradigm has more cells than the corpus has tokens."""
MIN_TESTED_TOKEN_COUNT = 50
"""A class with fewer tokens is not tested for independence."""
MIN_ATTESTED_RATIO = 0.6
"""Of attested to expected cells. Speech favours some combinations, so 0.8 is normal."""
MAX_DEPENDENCE = 0.6
"""See `DimensionDependence.strength`."""
MIN_LABEL_CONFIDENCE = 0.7
MIN_LABEL_TOKEN_FRACTION = 0.03
"""Of verb tokens. Little depends on a rarer label."""

_CROSSING_FIX = "Check that each of its dimensions is inflection, and combines with the others."
_BOUNDARY_PATTERN = re.compile(rf"\w[{re.escape(BOUNDARY_SYMBOLS)}]\w")
_UNSEGMENTED_GLOSS_PATTERN = re.compile(r"[A-Z]{2}\d?[a-z]{3}|(?<![\da-z])[a-z]{3,}[A-Z]{2}")
"""Matches a label joined to a lexical gloss, as in `APPL1cook` or `goPST`, but not `3nsgACC`."""


class ProblemCode(StrEnum):
    """Events store these values and API clients read them, so they must never change."""

    FEW_VERBS = "few_verbs"
    UNPAIRED_MORPHS = "unpaired_morphs"
    UNSEGMENTED_GLOSSES = "unsegmented_glosses"
    MANY_UNPLACED = "many_unplaced"
    UNSURE_LABELS = "unsure_labels"
    SINGLE_CELL_CLASS = "single_cell_class"
    OVERSIZED_CLASS = "oversized_class"
    DEPENDENT_DIMENSIONS = "dependent_dimensions"
    SPARSE_CLASS = "sparse_class"


@dataclass(frozen=True, slots=True)
class Problem:
    code: ProblemCode
    message: str
    """The finding, with its figures."""
    fix: str
    """What the user should check or change."""
    verb_class: str | None = None
    """The class whose figures are in doubt. None for every class."""
    labels: tuple[str, ...] = ()
    """The gloss labels that are in doubt."""
    dismissible: bool = False
    """Whether the finding may be a fact of the language or the corpus, which the user can judge."""

    def affects_class(self, verb_class: str | None) -> bool:
        """Return whether the figures of `verb_class` are in doubt. None stands for any class."""
        return None in (verb_class, self.verb_class) or verb_class == self.verb_class


def find_problems(
    counts: Mapping[Word, int],
    scheme: Scheme,
    analysis: VerbAnalysis,
    draft: SchemeDraft | None = None,
) -> list[Problem]:
    """Return the problems of `analysis`, causes before their possible effects.

    `counts` has the token count of every word, verb or not. `draft` is the draft that `scheme`
    comes from, or None if the user has accepted or written `scheme`.
    """
    verb_counts = Counter({word: counts[word] for word in analysis.placements})
    cell_counts_by_class: defaultdict[str, Counter[Cell]] = defaultdict(Counter)
    for word, placement in analysis.placements.items():
        if placement.status is PlacementStatus.PLACED:
            cell_counts_by_class[placement.verb_class][placement.cell] += counts[word]
    problems = [
        *_check_verb_count(counts, verb_counts.total()),
        *_check_segmentation(verb_counts),
        *_check_unplaced_count(verb_counts, analysis),
        *(_check_labels(draft, verb_counts.total()) if draft else ()),
    ]
    placed_count = sum(cell_counts.total() for cell_counts in cell_counts_by_class.values())
    min_fraction = MIN_CLASS_TOKEN_FRACTION if draft else MIN_ACCEPTED_CLASS_TOKEN_FRACTION
    for name, space in scheme.cell_spaces.items():
        cell_counts = cell_counts_by_class[name]
        if draft and MIN_SIZED_TOKEN_COUNT <= placed_count < len(space.cells):
            problems.append(_build_oversized_problem(space, cell_counts, placed_count))
        elif len(space.cells) > 1:
            problems += _check_crossing(space, cell_counts)
        elif cell_counts.total() > min_fraction * placed_count:
            problems.append(_build_single_cell_problem(space, cell_counts.total()))
    return problems


def _is_frequent(token_count: int, fraction: float, total_count: int) -> bool:
    return token_count >= MIN_AFFECTED_TOKEN_COUNT and token_count > fraction * total_count


def _check_verb_count(counts: Mapping[Word, int], verb_count: int) -> Iterator[Problem]:
    glossed_count = sum(
        count
        for word, count in counts.items()
        if word.gloss or word.features or any(morph.gloss for morph in word.morphs)
    )
    is_sample_large = glossed_count >= (MIN_GLOSSED_TOKEN_COUNT if verb_count else 1)
    if is_sample_large and verb_count < MIN_VERB_FRACTION * glossed_count:
        finding = f"only {format_count(verb_count, 'verb')}" if verb_count else "no verb"
        yield Problem(
            ProblemCode.FEW_VERBS,
            f"Paraquest finds {finding} among {format_count(glossed_count, 'glossed word')}. "
            "In running text, about one word in four is a verb.",
            "Check which parts of speech or labels mark a verb.",
            dismissible=verb_count > 0,
        )


def _check_segmentation(verb_counts: Counter[Word]) -> Iterator[Problem]:
    total_count = verb_counts.total()
    unpaired = Counter({word: count for word, count in verb_counts.items() if _is_unpaired(word)})
    if _is_frequent(unpaired.total(), MAX_UNPAIRED_FRACTION, total_count):
        word = _choose_example(unpaired)
        yield Problem(
            ProblemCode.UNPAIRED_MORPHS,
            f"In {_format_share(unpaired.total(), total_count)}, the morphs do not line up with "
            f"their glosses: {word.morph_line} is glossed {word.gloss_line}.",
            "Check which tiers are read as morphs and glosses, and that each morph has one gloss.",
        )
    unsegmented = Counter(
        {word: count for word, count in verb_counts.items() if _is_unsegmented(word)}
    )
    if _is_frequent(unsegmented.total(), MAX_UNSEGMENTED_FRACTION, total_count):
        yield Problem(
            ProblemCode.UNSEGMENTED_GLOSSES,
            f"In {_format_share(unsegmented.total(), total_count)}, the gloss has no boundary "
            f"between a label and the verb’s meaning, as in "
            f"{_choose_example(unsegmented).gloss_line}, so the label is missed.",
            "Check which tier is read as glosses, or put a hyphen or full stop between their parts "
            "and add the files again.",
        )


def _is_unpaired(word: Word) -> bool:
    """Return whether `word` has several morphs that do not each have a gloss of their own."""
    glosses = [morph.gloss for morph in word.morphs]
    if len(glosses) == 1:
        return bool(glosses[0] and _BOUNDARY_PATTERN.search(word.morphs[0].form))
    return any(glosses) and not all(glosses)


def _is_unsegmented(word: Word) -> bool:
    glosses = [morph.gloss for morph in word.morphs if morph.gloss] or [word.gloss]
    return any(map(_lacks_boundary, glosses))


@lru_cache(maxsize=1 << 16)
def _lacks_boundary(gloss: str) -> bool:
    return bool(_UNSEGMENTED_GLOSS_PATTERN.search(gloss))


def _choose_example(counts: Counter[Word]) -> Word:
    """Return the most frequent word, whatever the order of `counts`."""
    return min(counts, key=lambda word: (-counts[word], word))


def _format_share(token_count: int, verb_count: int) -> str:
    return f"{format_number(token_count)} of {format_count(verb_count, 'verb token')}"


def _check_unplaced_count(verb_counts: Counter[Word], analysis: VerbAnalysis) -> Iterator[Problem]:
    reason_counts: Counter[str] = Counter()
    for word, placement in analysis.placements.items():
        if placement.status is PlacementStatus.UNPLACED:
            reason_counts[placement.reason] += verb_counts[word]
    if _is_frequent(reason_counts.total(), MAX_UNPLACED_FRACTION, verb_counts.total()):
        reason = get_most_frequent(reason_counts)
        yield Problem(
            ProblemCode.MANY_UNPLACED,
            f"{_format_share(reason_counts.total(), verb_counts.total())} are in no cell. The "
            f"commonest reason, for {format_number(reason_counts[reason])} of them: {reason}",
            "Place them, or set them aside.",
        )


def _check_labels(draft: SchemeDraft, verb_count: int) -> Iterator[Problem]:
    rows = [
        row
        for row in draft.labels
        if row.confidence < MIN_LABEL_CONFIDENCE
        and _is_frequent(row.tokens, MIN_LABEL_TOKEN_FRACTION, verb_count)
    ]
    if rows:
        descriptions = [f"{row.label} ({format_count(row.tokens, 'token')})" for row in rows]
        subject = "this label" if len(rows) == 1 else "these labels"
        yield Problem(
            ProblemCode.UNSURE_LABELS,
            f"The draft had to guess at {subject}, and the size of the paradigms depends on the "
            f"guess: {format_truncated_list(descriptions)}.",
            f"Confirm or correct {subject}.",
            labels=remove_duplicates(row.label for row in rows),
            dismissible=True,
        )


def _build_single_cell_problem(space: CellSpace, token_count: int) -> Problem:
    return Problem(
        ProblemCode.SINGLE_CELL_CLASS,
        f"The class “{space.name}” has {format_count(token_count, 'token')} but "
        f"{'only one cell' if space.cells else 'no cell'}, as if its verbs did not inflect.",
        "Check whether their inflection was taken for something else.",
        space.name,
        dismissible=True,
    )


def _build_oversized_problem(
    space: CellSpace, cell_counts: Counter[Cell], placed_count: int
) -> Problem:
    attested_count = len(cell_counts.keys() & space.cells)
    return Problem(
        ProblemCode.OVERSIZED_CLASS,
        f"The draft gives the class “{space.name}” {format_count(len(space.cells), 'cell')}, of "
        f"which the texts show {format_number(attested_count)}. That is more cells than the "
        f"{format_count(placed_count, 'verb token')} that it was worked out from.",
        _CROSSING_FIX,
        space.name,
        dismissible=True,
    )


def _check_crossing(space: CellSpace, cell_counts: Counter[Cell]) -> Iterator[Problem]:
    """Yield at most one problem, since dependence is the more precise cause of a sparse class."""
    if sum(cell_counts[cell] for cell in space.cells) < MIN_TESTED_TOKEN_COUNT:
        return
    model = IndependenceModel(space, cell_counts)
    dependence = model.find_strongest_dependence()
    expected_count = model.estimate_attested_count(model.token_count)
    comparison = (
        f"{format_count(model.token_count, 'token')} fill {format_number(model.attested_count)} of "
        f"its {format_count(len(space.cells), 'cell')}, where free combination would fill about "
        f"{format_number(expected_count)}"
    )
    if dependence and dependence.strength > MAX_DEPENDENCE:
        yield Problem(
            ProblemCode.DEPENDENT_DIMENSIONS,
            f"In the class “{space.name}”, {dependence.dimension} largely follows from "
            f"{dependence.predictor}, yet the class crosses the two. {comparison}.",
            "Check whether the two are really one dimension.",
            space.name,
            dismissible=True,
        )
    elif model.attested_count < MIN_ATTESTED_RATIO * expected_count:
        yield Problem(
            ProblemCode.SPARSE_CLASS,
            f"The class “{space.name}” may count forms that do not exist: {comparison}.",
            _CROSSING_FIX,
            space.name,
            dismissible=True,
        )
