"""The model-labelled expectations for drafted schemes, and the scoring of a draft against them."""

import csv
import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from app.corpus.models import Word
from app.grammar.analysis.analyzer import analyze_words
from app.grammar.analysis.models import PlacementStatus
from app.grammar.induction.models import SchemeDraft
from app.grammar.induction.pipeline import induce_scheme
from app.grammar.labeling.models import LabelDeclaration, LabelKey, LabelRow
from app.grammar.scheme.cells import parse_cell
from benchmarks.support.corpora import SHARED_DIRECTORY, count_words, iter_read_results

GOLD_DIRECTORY = Path(__file__).parents[1] / "gold"
DEVELOPMENT_CORPORA = {
    "andi": "flex/andi",
    "arapaho": "toolbox/arapaho",
    "beja": "conllu/beja",
    "chintang": "conllu/chintang",
    "chukchi": "conllu/chukchi",
    "ende": "cldf/ende",
    "gbaya": "conllu/gbaya",
    "hewrami": "cldf/hewrami",
    "jarawara": "cldf/jarawara",
    "kakabe": "toolbox/kakabe/kakabe.txt",
    "komnzo": "elan/komnzo",
    "matukar": "elan/matukar",
    "qiang": "cldf/qiang",
    "tabasaran": "elan/tabasaran",
    "ticuna": "flex/ticuna",
    "tsez": "cldf/tsez",
    "uspanteko": "toolbox/uspanteko",
    "vatlongos": "flex/vatlongos-tuwari/vatlongos.xml",
}
HELD_OUT_CORPORA = {
    "aingae": "elan/aingae",
    "daakaka": "toolbox/daakaka",
    "lezgi": "toolbox/lezgi",
    "sanzhi": "tables/sanzhi",
    "tulil": "cldf/tulil",
}
"""Nothing is fitted or chosen on these."""

_ZERO_ARGUMENT_PATTERN = re.compile(r"ZERO-|-ZERO")


@dataclass(frozen=True)
class GoldLanguage:
    name: str
    counts: Counter[Word]
    abbreviations: list[LabelDeclaration]
    """Those that the corpus carries, which apply with no settings."""
    expectations: dict[str, Any]
    table: list[LabelDeclaration]

    @cached_property
    def _declarations_by_key(self) -> dict[LabelKey, LabelDeclaration]:
        return {declaration.key: declaration for declaration in self.table}

    def find_declaration(
        self, key: LabelKey, usual_slot: str | None = None
    ) -> LabelDeclaration | None:
        """Return the table's row for the reading `key`, which is mostly found in `usual_slot`."""
        rows = self._declarations_by_key
        own_rows = [row for row in self.table if row.key.label == key.label]
        slot_row = next((row for row in own_rows if row.slot == (key.slot or usual_slot)), None)
        return slot_row or rows.get(LabelKey(key.label))


def load_language(name: str) -> GoldLanguage:
    """Read the corpus `name` and its gold. Four languages have their expectations in `shared`."""
    results = list(
        iter_read_results(
            SHARED_DIRECTORY / "corpora" / (DEVELOPMENT_CORPORA | HELD_OUT_CORPORA)[name]
        )
    )
    paths = (
        directory / f"{name}.json" for directory in (GOLD_DIRECTORY, SHARED_DIRECTORY / "gold")
    )
    with (GOLD_DIRECTORY / f"{name}.labels.csv").open(encoding="utf-8") as file:
        rows = [{key: text for key, text in row.items() if text} for row in csv.DictReader(file)]
    return GoldLanguage(
        name,
        counts=count_words(text for result in results for text in result.texts),
        abbreviations=[
            LabelDeclaration(label=label, meaning=meaning)
            for result in results
            for label, meaning in result.abbreviations.items()
        ],
        expectations=json.loads(next(filter(Path.exists, paths)).read_bytes()),
        table=list(map(LabelDeclaration.model_validate, rows)),
    )


class DraftScore:
    """Scores `draft` as `benchmarks/gold/README.md` describes."""

    def __init__(self, language: GoldLanguage, draft: SchemeDraft) -> None:
        self.language, self.draft = language, draft
        self.analysis = analyze_words(language.counts, draft.scheme)
        self.outcomes: defaultdict[str, Counter[tuple[str, frozenset[str] | None]]] = defaultdict(
            Counter
        )
        """The token counts of each gloss, by lexeme and by the values of any cell."""
        self._counted_glosses = set()
        for word, placement in self.analysis.placements.items():
            gloss = _normalize_gloss(word.gloss_line)
            is_placed = placement.status is PlacementStatus.PLACED
            values = frozenset(map("=".join, parse_cell(placement.cell).items()))
            self.outcomes[gloss][placement.lexeme, values if is_placed else None] += (
                language.counts[word]
            )
            if placement.status is not PlacementStatus.SET_ASIDE:
                self._counted_glosses.add(gloss)
        glosses = {_normalize_gloss(word.gloss_line) for word in language.counts}
        results = [
            (key, item, holds)
            for key, item, holds in self._check_expectations()
            if glosses.issuperset(map(_normalize_gloss, [item] if isinstance(item, str) else item))
        ]
        self.failures = [(key, item) for key, item, holds in results if not holds]
        self.expectation_count = len(results)

    def _check_expectations(self) -> Iterator[tuple[str, Any, bool]]:
        expectations = self.language.expectations
        for key in ("same_cell", "different_cell", "same_lexeme", "different_lexeme"):
            for pair in expectations.get(key, ()):
                first, second = (self._get_outcome(gloss)[key.endswith("cell")] for gloss in pair)
                is_known = first not in (None, "") and second not in (None, "")
                yield key, pair, is_known and (first == second) == key.startswith("same")
        for gloss in expectations.get("verb", ()):
            counts = self.outcomes[_normalize_gloss(gloss)]
            placed_count = sum(count for (_, cell), count in counts.items() if cell is not None)
            yield "verb", gloss, 2 * placed_count > counts.total()
        for gloss in expectations.get("not_verb", ()):
            yield "not_verb", gloss, _normalize_gloss(gloss) not in self._counted_glosses

    def _get_outcome(self, gloss: str) -> tuple[str, frozenset[str] | None]:
        counts = self.outcomes[_normalize_gloss(gloss)]
        return max(counts, key=lambda key: (counts[key], key[0]), default=("", None))

    @property
    def expectation_fraction(self) -> float:
        return 1 - len(self.failures) / self.expectation_count

    @property
    def largest_size(self) -> int:
        return max(
            (len(space.cells) for space in self.draft.scheme.cell_spaces.values()), default=0
        )

    @property
    def is_size_in_range(self) -> bool:
        low, high = self.language.expectations["largest_class_cells"]
        return bool(low <= self.largest_size <= high)

    @cached_property
    def judged_rows(self) -> list[tuple[LabelRow, LabelDeclaration]]:
        """The draft's rows that the gold table has too, in the draft's order."""
        return [
            (row, declaration)
            for row in self.draft.labels
            if row.tokens
            and (declaration := self.language.find_declaration(row.key, _get_side(row)))
        ]

    @property
    def kind_fraction(self) -> float:
        """The fraction of the judged labels' tokens whose kind is right."""
        right_count = sum(row.tokens for row, gold in self.judged_rows if row.kind is gold.kind)
        return right_count / max(1, sum(row.tokens for row, _ in self.judged_rows))

    def find_first_wrong_label(
        self, corrected: Sequence[LabelDeclaration]
    ) -> LabelDeclaration | None:
        """Return the gold row of the topmost label whose kind, dimension or synonym is wrong."""
        synonyms = {row.label: row.same_as or row.label for row in self.draft.labels}
        for row, gold in self.judged_rows:
            target = gold.same_as.upper() or row.label
            is_same = row.dimension == "agreement" or synonyms.get(target) in (
                None,
                synonyms[row.label],
            )
            is_right = (row.kind, row.dimension) == (gold.kind, gold.dimension) and is_same
            if not is_right and gold not in corrected:
                return gold
        return None


def score_draft(
    language: GoldLanguage, declarations: Sequence[LabelDeclaration] = ()
) -> DraftScore:
    draft = induce_scheme(language.counts, None, [*language.abbreviations, *declarations])
    return DraftScore(language, draft)


def _get_side(row: LabelRow) -> str:
    position = row.position or 0
    return "prefix" if position < 0 else "suffix" if position else "root"


def _normalize_gloss(gloss: str) -> str:
    return _ZERO_ARGUMENT_PATTERN.sub("", gloss)
