"""Compares what was said in two texts, to tell a version or a copy from a different text.

Translations are no evidence: every speaker who answers one prompt list has the same ones.
"""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property

from app.corpus.models import Unit

CHANCE_WORD_AGREEMENT = 0.9
"""How often two speakers who answer the same prompt are assumed to use the same word."""
MIN_LONG_SENTENCE_LENGTH = 5
"""The word count from which two speakers are unlikely to agree on many whole sentences."""
MIN_DISTINCTIVE_WORD_COUNT = 50
MIN_LONG_SENTENCE_WORD_FRACTION = 0.2
MIN_DISTINCT_DURATION_COUNT = 5
"""With fewer distinct durations, the times may be a tool's defaults and not an alignment."""
MIN_VERSION_OVERLAP = 0.2
MIN_MAJORITY_FRACTION = 0.5
MIN_COPY_OVERLAP = 0.9
MIN_RESPELLED_COPY_OVERLAP = 0.75
"""The sentence overlap that suffices if both texts also share `MIN_COPY_OVERLAP` of their words."""
MIN_COPY_SENTENCE_COUNT = 4


@dataclass
class Transcript:
    """What was said in some units. A sentence is its word forms, without spacing or case."""

    sentence_counts: Counter[str] = field(default_factory=Counter)
    sentence_lengths: dict[str, int] = field(default_factory=dict)
    """The word count of each sentence."""
    form_counts: Counter[str] = field(default_factory=Counter)
    glossed_word_counts: Counter[str] = field(default_factory=Counter)
    """The number of glossed words in all repetitions of each sentence."""
    timed_sentences: set[tuple[str, int, int]] = field(default_factory=set)
    speakers: set[str] = field(default_factory=set)


def build_transcript(units: Iterable[Unit]) -> Transcript:
    transcript = Transcript()
    for unit in units:
        if not (sentence := _get_sentence(unit)):
            continue
        transcript.form_counts.update(word.form.casefold() for word in unit.words)
        transcript.sentence_counts[sentence] += 1
        transcript.sentence_lengths[sentence] = len(unit.words)
        transcript.glossed_word_counts[sentence] += sum(
            1
            for word in unit.words
            if word.gloss or word.features or any(morph.gloss for morph in word.morphs)
        )
        if unit.start_ms is not None and unit.end_ms is not None:
            transcript.timed_sentences.add((sentence, unit.start_ms, unit.end_ms))
        if unit.speaker:
            transcript.speakers.add(unit.speaker.casefold())
    return transcript


def merge_transcripts(transcripts: Iterable[Transcript]) -> Transcript:
    merged = Transcript()
    for transcript in transcripts:
        merged.sentence_counts.update(transcript.sentence_counts)
        merged.form_counts.update(transcript.form_counts)
        merged.sentence_lengths |= transcript.sentence_lengths
        merged.glossed_word_counts.update(transcript.glossed_word_counts)
        merged.timed_sentences |= transcript.timed_sentences
        merged.speakers |= transcript.speakers
    return merged


class TranscriptComparison:
    """The evidence that `new` and `old` transcribe the same speech."""

    def __init__(self, new: Transcript, old: Transcript) -> None:
        self._new, self._old = new, old
        self._shorter = min(new, old, key=lambda transcript: transcript.sentence_counts.total())
        self._shared_counts = new.sentence_counts & old.sentence_counts
        self.shared_count = self._shared_counts.total()
        self.overlap = self._compute_shared_fraction(self._shorter)
        """The fraction of the shorter transcript's sentences that the other has too."""
        self.retained_fraction = self._compute_shared_fraction(old)

    @cached_property
    def is_distinctive(self) -> bool:
        """Whether the shared sentences are too long, or too alike in time, for a coincidence."""
        return self._has_same_times or self._count_shared_words(MIN_LONG_SENTENCE_LENGTH) >= max(
            MIN_DISTINCTIVE_WORD_COUNT, MIN_LONG_SENTENCE_WORD_FRACTION * self._count_shared_words()
        )

    @property
    def is_version(self) -> bool:
        """Return whether `new` is an edit of `old`, given that their files have the same name."""
        if self.overlap < MIN_VERSION_OVERLAP or self._is_other_recording:
            return False
        if self._has_same_times or self.retained_fraction == 1:
            return True
        if (
            self.retained_fraction < MIN_MAJORITY_FRACTION
            and self._count_shared_words() < MIN_DISTINCTIVE_WORD_COUNT
        ):
            return False
        replaced_count = self._shorter.sentence_counts.total() - self.shared_count
        return (
            replaced_count <= 1 < self.shared_count
            or (self.shared_count > 1 and self.overlap > self._chance_overlap)
            or (self._has_same_speakers and self.overlap >= MIN_MAJORITY_FRACTION)
        )

    @property
    def may_be_other_speaker(self) -> bool:
        """Whether neither times nor names rule out a second speaker of the same prompts."""
        return not (self._has_same_times or self._has_same_speakers)

    @property
    def is_new_redundant(self) -> bool:
        """Whether `new` is a copy of all or part of `old`, and is not glossed further."""
        return self._is_redundant(self._new, self._old)

    @property
    def is_old_redundant(self) -> bool:
        return self._is_redundant(self._old, self._new)

    def filter_replaced_units(self, old_units: Iterable[Unit]) -> list[Unit]:
        """Return one of `old_units` for each sentence that `new` has fewer times than `old`."""
        units_by_sentence = {_get_sentence(unit): unit for unit in old_units}
        replaced_counts = self._old.sentence_counts - self._new.sentence_counts
        return [units_by_sentence[sentence] for sentence in replaced_counts]

    def _is_redundant(self, copy: Transcript, original: Transcript) -> bool:
        if self._is_other_recording or not self._is_contained(copy, original):
            return False
        copy_detail, original_detail = map(self._measure_detail, (copy, original))
        if self._is_contained(original, copy):
            return copy_detail <= original_detail
        return MIN_COPY_OVERLAP * copy_detail[0] <= original_detail[0]

    def _is_contained(self, copy: Transcript, original: Transcript) -> bool:
        if self.is_distinctive:
            forms, original_forms = copy.form_counts, original.form_counts
            word_overlap = (forms & original_forms).total() / max(
                forms.total(), original_forms.total()
            )
            return self._compute_shared_fraction(copy) >= (
                MIN_RESPELLED_COPY_OVERLAP if word_overlap >= MIN_COPY_OVERLAP else MIN_COPY_OVERLAP
            )
        # This may be another speaker's list, so one differing sentence keeps it counted.
        return (
            self._compute_shared_fraction(copy) == 1
            and self._compute_shared_fraction(original) >= MIN_MAJORITY_FRACTION
            and (
                len(self._shared_counts) >= MIN_COPY_SENTENCE_COUNT
                or (
                    len(self._shared_counts) > 1
                    and copy.sentence_counts == original.sentence_counts
                )
            )
        )

    def _measure_detail(self, transcript: Transcript) -> tuple[int, int, int]:
        """Return the glossed words in the shared sentences, all glossed words, and all words."""
        glossed_counts = transcript.glossed_word_counts
        return (
            sum(glossed_counts[sentence] for sentence in self._shared_counts),
            glossed_counts.total(),
            transcript.form_counts.total(),
        )

    def _compute_shared_fraction(self, transcript: Transcript) -> float:
        return self.shared_count / max(transcript.sentence_counts.total(), 1)

    @cached_property
    def _chance_overlap(self) -> float:
        """The overlap that two speakers would reach by answering the same prompts."""
        counts, lengths = self._shorter.sentence_counts, self._shorter.sentence_lengths
        expected_count = sum(
            count * CHANCE_WORD_AGREEMENT ** lengths[sentence] for sentence, count in counts.items()
        )
        return expected_count / max(counts.total(), 1)

    def _count_shared_words(self, min_sentence_length: int = 1) -> int:
        lengths = self._new.sentence_lengths
        return sum(
            lengths[sentence] * count
            for sentence, count in self._shared_counts.items()
            if lengths[sentence] >= min_sentence_length
        )

    @property
    def _has_same_speakers(self) -> bool:
        return not self._new.speakers.isdisjoint(self._old.speakers)

    @cached_property
    def _has_same_times(self) -> bool:
        return _is_time_aligned(self._new.timed_sentences & self._old.timed_sentences)

    @cached_property
    def _is_other_recording(self) -> bool:
        """Whether the speakers' names differ, or a list of short sentences has other times."""
        new, old = self._new, self._old
        if new.speakers and old.speakers and new.speakers.isdisjoint(old.speakers):
            return not self._has_same_times
        return (
            not self.is_distinctive
            and _is_time_aligned(new.timed_sentences)
            and _is_time_aligned(old.timed_sentences)
            and new.timed_sentences.isdisjoint(old.timed_sentences)
        )


def _get_sentence(unit: Unit) -> str:
    return "".join([word.form for word in unit.words]).casefold()


def _is_time_aligned(timed_sentences: Iterable[tuple[str, int, int]]) -> bool:
    durations_ms = {end_ms - start_ms for _, start_ms, end_ms in timed_sentences}
    return len(durations_ms) >= MIN_DISTINCT_DURATION_COUNT
