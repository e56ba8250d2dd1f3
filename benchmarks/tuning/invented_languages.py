"""Random invented languages whose labels only their distribution can classify.

The real corpora have few labels of some kinds, such as conjugations, and few that are unknown.
"""

from collections import Counter
from dataclasses import dataclass
from itertools import count, product
from random import Random

from app.corpus.models import Morph, Word
from app.grammar.labeling.models import AGREEMENT, TAM, LabelDeclaration, LabelKind
from benchmarks.support.gold import GoldLanguage

_PERSONS = ["3SG", "1SG", "3PL", "2SG", "1PL", "2PL"]
_STANDARD_LABELS = {
    LabelKind.INFLECTION: ["PST", "FUT", "PRS", "IPFV", "IRR", "HAB", "COND", "OPT", "PRF"],
    LabelKind.DERIVATION: ["CAUS", "APPL", "PASS", "RECP", "ITER", "INCH"],
    LabelKind.OUTER: ["FOC", "QUOT", "TOP", "EMPH", "ADD"],
}
_CONJUGATION_SERIES = [["I", "II", "III", "IV"], ["A", "I", "R"], ["A", "E", "O"], ["CJA", "CJB"]]


@dataclass
class _Slot:
    labels: list[str]
    rate: float
    """The fraction of the verbs that fill it."""
    is_prefix: bool
    boundary: str = "-"
    is_lexical: bool = False
    """Whether the root chooses the label."""


class _Generator:
    def __init__(self, seed: int) -> None:
        self.random = Random(seed)
        self.table: list[LabelDeclaration] = []
        self._names = (f"Z{chr(65 + index // 26)}{chr(65 + index % 26)}" for index in count())

    def add_labels(self, kind: LabelKind, label_count: int, known_rate: float) -> list[str]:
        standard_labels = iter(self.random.sample(_STANDARD_LABELS[kind], 5))
        labels = [
            next(standard_labels, None) if self.random.random() < known_rate else None
            for _ in range(label_count)
        ]
        return self.declare_labels([label or next(self._names) for label in labels], kind)

    def declare_labels(self, labels: list[str], kind: LabelKind, dimension: str = TAM) -> list[str]:
        dimension *= kind is LabelKind.INFLECTION
        self.table += [LabelDeclaration(label=x, kind=kind, dimension=dimension) for x in labels]
        return labels

    def build_slots(self) -> list[_Slot]:
        """Return the slots from the root outward."""
        random = self.random

        def flip_coin(probability: float = 0.5) -> bool:
            return random.random() < probability

        tenses = self.add_labels(LabelKind.INFLECTION, random.randint(3, 6), random.random())
        if flip_coin(0.3):
            first, second = self.add_labels(LabelKind.INFLECTION, 2, known_rate=0)
            tenses = [f"{tense}.{random.choice([first, second])}" for tense in tenses]
        persons = self.declare_labels(_PERSONS, LabelKind.INFLECTION, AGREEMENT)
        inflection = [
            _Slot(tenses, random.choice([1, 1, 0.8]), flip_coin(0.2)),
            _Slot(persons, 1, flip_coin()),
        ]
        if flip_coin(0.4):
            free_labels = self.add_labels(LabelKind.INFLECTION, random.randint(1, 3), known_rate=0)
            inflection.append(_Slot(free_labels, random.uniform(0.3, 0.7), flip_coin()))
        random.shuffle(inflection)
        if flip_coin(0.3):
            # An inner tense of two unknown labels, which an outer mood then follows.
            tenses = self.add_labels(LabelKind.INFLECTION, 2, known_rate=0)
            evidentials = self.add_labels(LabelKind.INFLECTION, 2, known_rate=0)
            genders = (
                self.declare_labels(["M", "F"], LabelKind.INFLECTION, AGREEMENT)
                if flip_coin()
                else [""]
            )
            fused = [".".join(filter(None, row)) for row in product(tenses, evidentials, genders)]
            inflection.insert(0, _Slot(fused, random.uniform(0.4, 0.9), is_prefix=False))
        derivations = self.add_labels(LabelKind.DERIVATION, random.randint(1, 4), 0.4)
        slots = [
            _Slot(derivations, random.uniform(0.02, 0.12), inflection[0].is_prefix),
            *inflection,
        ]
        if flip_coin():
            series = self.declare_labels(
                random.choice(_CONJUGATION_SERIES), LabelKind.INFLECTION_CLASS
            )
            index = next(index for index, slot in enumerate(slots) if slot.labels is persons)
            boundary = random.choice("-.")
            slots.insert(
                index + 1, _Slot(series, 1, slots[index].is_prefix, boundary, is_lexical=True)
            )
        outer_labels = self.add_labels(LabelKind.OUTER, random.randint(1, 3), 0.4)
        return [*slots, _Slot(outer_labels, random.uniform(0.03, 0.3), False, random.choice("-="))]

    def choose_label(self, slot: _Slot, root_index: int) -> str:
        if slot.is_lexical:
            return slot.labels[root_index % len(slot.labels)]
        weights = [1 / rank for rank in range(1, len(slot.labels) + 1)]
        return self.random.choices(slot.labels, weights)[0]

    def build_word(self, root_index: int, category: str, slots: list[_Slot]) -> Word:
        root = f"{category}word{chr(97 + root_index // 26)}{chr(97 + root_index % 26)}"
        morphs = [Morph(root, root, category)]
        for slot in slots:
            if self.random.random() < slot.rate:
                label, index = self.choose_label(slot, root_index), 0 if slot.is_prefix else -1
                if slot.boundary == ".":
                    gloss = morphs[index].gloss + ("SBJ." if label in "AO" else ".") + label
                    morphs[index] = morphs[index]._replace(gloss=gloss)
                elif slot.is_prefix:
                    morphs.insert(0, Morph(f"a{slot.boundary}", label))
                else:
                    morphs.append(Morph(f"{slot.boundary}a", label))
        return Word(root, tuple(morphs))


def generate_language(seed: int) -> GoldLanguage:
    generator = _Generator(seed)
    slots, random = generator.build_slots(), generator.random
    root_count, token_count = random.choice([(8, 200), (40, 500), (120, 1200)])
    weights = [rank**-0.7 for rank in range(1, root_count + 1)]
    root_indices = random.choices(range(root_count), weights, k=token_count)
    counts = Counter(generator.build_word(index, "v", slots) for index in root_indices)
    if random.random() < 0.7:
        counts.update(generator.build_word(index, "n", slots[-1:]) for index in root_indices)
    return GoldLanguage(f"invented {seed}", counts, [], {}, generator.table)
