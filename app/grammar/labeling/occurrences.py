"""Where each label occurs: in which morphs of which verbs, and how often outside verbs."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Set
from dataclasses import dataclass, field
from functools import cache
from math import nan

from app.corpus.models import Word
from app.grammar.aggregation import sort_by_frequency
from app.grammar.glossing.labels import Slot
from app.grammar.glossing.respelling import GlossReader
from app.grammar.glossing.segments import find_second_root_labels
from app.grammar.labeling.declarations import DeclarationTable
from app.grammar.labeling.models import LabelKey
from app.grammar.labeling.morphs import LabeledMorph, MorphLayout, get_morph_layout

MIN_TESTABLE_FORM_COUNT = 10
MIN_READING_TOKEN_COUNT = 3
"""A label is classified apart in clitics if it has this many tokens both there and elsewhere."""


@dataclass(eq=False, slots=True)
class LabelProfile:
    """The occurrences of one reading of a label."""

    key: LabelKey
    index: int = 0
    """The position in `LabelOccurrences.profiles`."""
    token_count: int = 0
    non_verb_count: int = 0
    lexical_count: int = 0
    """The number of tokens in which it is the whole gloss of a morph, and a word."""
    merged_count: int = 0
    """The number of tokens in which it is one of `LabeledMorph.merged_labels`."""
    slot_counts: Counter[Slot] = field(default_factory=Counter)
    spellings: set[tuple[str, Slot]] = field(default_factory=set)
    root_counts: Counter[str] = field(default_factory=Counter)
    """The number of distinct layouts with the label, by the root's gloss."""
    layouts: list[VerbLayout] = field(default_factory=list)

    @property
    def usual_slot(self) -> Slot:
        return sort_by_frequency(self.slot_counts)[0]

    @property
    def is_lexical(self) -> bool:
        return self.lexical_count == self.slot_counts.total()

    @property
    def has_person(self) -> bool:
        """Whether it has a digit, as every way of writing a person does."""
        return any(map(str.isdigit, self.key.label))

    def compute_fusion_rate(self, others: Set[LabelProfile]) -> float:
        """Return the fraction of its tokens in which its morph has one of `others`."""
        fused_count = sum(
            layout.token_count
            for layout in self.layouts
            if any(self in labels and not others.isdisjoint(labels) for labels in layout.profiles)
        )
        return fused_count / self.token_count


@dataclass(eq=False, slots=True)
class VerbLayout:
    """One sequence of labeled morphs, and the verbs that have it."""

    morphs: MorphLayout
    words: list[Word] = field(default_factory=list)
    roots: set[str] = field(default_factory=set)
    """Statistics count distinct roots, because a repeated form is no independent evidence."""
    token_count: int = 0
    profiles: list[list[LabelProfile]] = field(default_factory=list)
    """The labels of each of `morphs`."""

    @property
    def root_index(self) -> int:
        return next(index for index, morph in enumerate(self.morphs) if morph.slot == "root")


def count_roots(profiles: Iterable[LabelProfile]) -> Counter[str]:
    """Count the distinct layouts with any of `profiles`, by root."""
    layouts = {layout for profile in profiles for layout in profile.layouts}
    return Counter(root for layout in layouts for root in layout.roots)


class LabelOccurrences:
    """The profile of every label of `verbs`, most frequent first. `counts` has all words."""

    def __init__(
        self,
        verbs: Collection[Word],
        counts: Mapping[Word, int],
        reader: GlossReader,
        declarations: DeclarationTable,
    ) -> None:
        layouts: dict[MorphLayout, VerbLayout] = {}
        non_verb_counts: Counter[LabeledMorph] = Counter()
        for word, count in counts.items():
            segmentation = reader.segment_word(word)
            morphs = get_morph_layout(segmentation)
            if word in verbs:
                layout = layouts.get(morphs) or layouts.setdefault(morphs, VerbLayout(morphs))
                layout.words.append(word)
                layout.roots.add(segmentation.gloss)
                layout.token_count += count
            else:
                for morph in morphs:
                    non_verb_counts[morph] += count
        self.layouts = [layouts[morphs] for morphs in sorted(layouts)]
        self.token_count = sum(layout.token_count for layout in self.layouts)
        self.root_counts = Counter(root for layout in self.layouts for root in layout.roots)
        segmentations = list(map(reader.segment_word, verbs))
        self.root_labels = find_second_root_labels(segmentations)
        self.free_labels = {
            segment.labels[0]
            for item in segmentations
            for segment in item.segments
            if segment.may_be_root
        }
        """The words that the source does not mark as affixes."""
        self._declarations = declarations
        self._clitic_labels = self._find_clitic_labels()
        self._get_key = cache(self._find_key)
        profiles = self._build_profiles()
        for morph, count in non_verb_counts.items():
            for label in morph.labels:
                if profile := profiles.get(self._get_key(label, morph.slot)):
                    is_same_position = (morph.slot == "root") == (profile.usual_slot == "root")
                    profile.non_verb_count += count * is_same_position
        self.profiles = sorted(
            profiles.values(), key=lambda item: (-item.token_count, str(item.key))
        )
        for index, profile in enumerate(self.profiles):
            profile.index = index

    def compute_dependence(
        self, profiles: Iterable[LabelProfile], others: Set[LabelProfile]
    ) -> float:
        """Return how well the labels `others` predict that a form has one of `profiles`.

        This is the total variation distance, from 0 to 1, between their combinations in the forms
        with and without those. It is NaN if either has too few forms.
        """
        marked_layouts = {layout for profile in profiles for layout in profile.layouts}
        marked, unmarked = Counter[frozenset[LabelProfile]](), Counter[frozenset[LabelProfile]]()
        for layout in self.layouts:
            combination = frozenset(
                item for labels in layout.profiles for item in labels if item in others
            )
            (marked if layout in marked_layouts else unmarked)[combination] += len(layout.roots)
        marked_total, unmarked_total = marked.total(), unmarked.total()
        if min(marked_total, unmarked_total) < MIN_TESTABLE_FORM_COUNT or not others:
            return nan
        return sum(
            max(0, count / marked_total - unmarked[combination] / unmarked_total)
            for combination, count in marked.items()
        )

    def _find_key(self, label: str, slot: Slot) -> LabelKey:
        if slot == "clitic" and label in self._clitic_labels:
            return LabelKey(label, slot)
        return self._declarations.get_key(label, slot)

    def _find_clitic_labels(self) -> set[str]:
        """Return the labels that gloss both clitics and other morphs."""
        counts: defaultdict[str, list[int]] = defaultdict(lambda: [0, 0])
        for layout in self.layouts:
            for morph in layout.morphs:
                for label in morph.labels:
                    counts[label][morph.slot == "clitic"] += layout.token_count
        return {label for label, pair in counts.items() if min(pair) >= MIN_READING_TOKEN_COUNT}

    def _build_profiles(self) -> dict[LabelKey, LabelProfile]:
        profiles: dict[LabelKey, LabelProfile] = {}
        for layout in self.layouts:
            for morph in layout.morphs:
                layout.profiles.append([])
                for label, spelling in zip(morph.labels, morph.spellings, strict=True):
                    key = self._get_key(label, morph.slot)
                    profile = profiles.get(key) or profiles.setdefault(key, LabelProfile(key))
                    layout.profiles[-1].append(profile)
                    profile.slot_counts[morph.slot] += layout.token_count
                    profile.lexical_count += layout.token_count * morph.is_lexical
                    profile.merged_count += layout.token_count * (label in morph.merged_labels)
                    profile.spellings.add((spelling, morph.slot))
                    if layout not in profile.layouts[-1:]:
                        profile.layouts.append(layout)
                        profile.token_count += layout.token_count
                        profile.root_counts.update(layout.roots)
        return profiles
