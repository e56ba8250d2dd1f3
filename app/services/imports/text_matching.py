"""Decides whether each text of a source is new, a new version of a stored text, or a copy."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import count
from pathlib import PurePosixPath

from app.corpus.fingerprints import SentenceIndex, compute_sentence_checksums
from app.corpus.models import Text, Unit
from app.events.texts import TextUse
from app.formats.base import SourceFile
from app.services.imports import version_warnings
from app.services.imports.transcripts import (
    MIN_COPY_SENTENCE_COUNT,
    MIN_VERSION_OVERLAP,
    Transcript,
    TranscriptComparison,
    build_transcript,
    merge_transcripts,
)

MIN_RETITLED_OVERLAP = 0.7
"""The overlap at which a text counts as retitled or merged."""
MIN_REPORTED_OVERLAP = 0.4
COUNTED_USES = (TextUse.NATURAL, TextUse.ELICITED)


@dataclass(frozen=True, slots=True)
class KnownText:
    """A text that was stored before the import."""

    key: str
    title: str
    source_id: int
    source_name: str
    use: TextUse
    is_use_chosen: bool = False
    """Whether the user set `use`."""


@dataclass(slots=True)
class TextMatch:
    text: Text
    key: str
    use: TextUse
    is_version: bool
    checksums: set[int]


@dataclass(slots=True)
class SourceMatch:
    texts: list[TextMatch]
    warnings: list[str] = field(default_factory=list)
    redundant_keys: list[str] = field(default_factory=list)
    """The texts to leave out of the counts, in any source, since another has their sentences."""


class TextMatcher:
    """Matches the sources of one import, each against the stored texts and the earlier sources."""

    def __init__(
        self,
        known_texts: Iterable[KnownText],
        sentence_index: SentenceIndex,
        load_units: Callable[[str], Sequence[Unit]],
    ) -> None:
        self._known_texts = {known.key: known for known in known_texts}
        self._sentence_index = sentence_index
        self._load_units = load_units
        self._uses = {key: known.use for key, known in self._known_texts.items()}
        self._chosen_keys = {key for key, known in self._known_texts.items() if known.is_use_chosen}
        self._transcripts: dict[str, Transcript] = {}
        self._seen_keys: set[str] = set()
        self._texts_by_file_name: dict[str, list[KnownText]] = defaultdict(list)
        for known in self._known_texts.values():
            self._texts_by_file_name[normalize_file_name(known.source_name)].append(known)

    def mark_seen(self, keys: Iterable[str]) -> None:
        """Record that this import includes the texts `keys`, so no other file replaces them."""
        self._seen_keys.update(keys)

    def generate_unique_key(self, source: SourceFile, text: Text) -> str:
        name = PurePosixPath(source.name).name
        key = name if text.title == source.file_stem else f"{name}: {text.title}"
        candidate_keys = (key if number == 1 else f"{key} ({number})" for number in count(1))
        return next(candidate for candidate in candidate_keys if candidate not in self._uses)

    def match_new_source(
        self, source: SourceFile, texts: Sequence[tuple[Text, TextUse]], use: TextUse | None = None
    ) -> SourceMatch:
        """Match `texts`, each with its default use. `use` is the one that the user asked for."""
        namesakes = self._list_unseen_namesakes(source)
        transcripts = {text.title: build_transcript(text.units) for text, _ in texts}
        keys = self._find_versions(source, transcripts, namesakes)
        source_match = SourceMatch(self._register_texts(source, texts, transcripts, keys, use))
        self._match_dropped_texts(source_match, namesakes)
        own_keys = {match.key for match in source_match.texts}
        # A new text is compared only with those before it, so that the first of two copies counts.
        pending_keys = {match.key for match in source_match.texts if not match.is_version}
        for match in source_match.texts:
            pending_keys.discard(match.key)
            comparisons = {
                key: comparison
                for key, comparison in self._compare_with_counted_texts(match, pending_keys).items()
                # Within one file, a few repeated lines are more likely a refrain than a copy.
                if key not in own_keys or comparison.is_distinctive
            }
            warnings = self._match_copies(match, comparisons, source_match, keep_use=bool(use))
            source_match.warnings += warnings or self._build_namesake_warnings(match, namesakes)
        return source_match

    def match_reparsed_source(
        self,
        source: SourceFile,
        texts: Sequence[tuple[Text, TextUse]],
        source_id: int,
        previous_keys: Mapping[str, str],
    ) -> SourceMatch:
        """Match the `texts` of the stored source `source_id`, which had `previous_keys` by title.

        A text that a later source has replaced is omitted.
        """
        own_uses = {
            known.key: known.use
            for known in self._list_unseen_namesakes(source)
            if known.source_id == source_id
        }
        replaced_keys = self._uses.keys() - own_uses
        # New field roles can split or merge a source's texts, which inherit their use.
        texts = [
            (text, self._find_inherited_use(text, own_uses) or default_use)
            for text, default_use in texts
            if previous_keys.get(text.title) not in replaced_keys
        ]
        transcripts = {text.title: build_transcript(text.units) for text, _ in texts}
        return SourceMatch(self._register_texts(source, texts, transcripts, previous_keys))

    def _list_unseen_namesakes(self, source: SourceFile) -> list[KnownText]:
        namesakes = self._texts_by_file_name[normalize_file_name(source.name)]
        return [known for known in namesakes if known.key not in self._seen_keys]

    def _get_transcript(self, key: str) -> Transcript:
        if key not in self._transcripts:
            self._transcripts[key] = build_transcript(self._load_units(key))
        return self._transcripts[key]

    def _find_versions(
        self,
        source: SourceFile,
        transcripts: Mapping[str, Transcript],
        namesakes: Sequence[KnownText],
    ) -> dict[str, str]:
        """Return the key of the text among `namesakes` that each title is a new version of.

        A text with the same title is preferred, then one whose title the source no longer has.
        """
        edited_source_ids = self._find_edited_sources(transcripts.values(), namesakes)
        titles = {title.casefold() for title in transcripts}
        candidates = []
        for known in namesakes:
            is_retitled = known.title.casefold() not in titles
            for title, transcript in transcripts.items():
                if not is_retitled and title.casefold() != known.title.casefold():
                    continue
                comparison = TranscriptComparison(transcript, self._get_transcript(known.key))
                min_overlap = MIN_RETITLED_OVERLAP if is_retitled else MIN_VERSION_OVERLAP
                if comparison.overlap >= min_overlap and (
                    known.source_id in edited_source_ids
                    or (comparison.is_distinctive and comparison.is_version)
                ):
                    rank = (
                        is_retitled,
                        known.source_name != source.name,
                        known.use not in COUNTED_USES,
                        -comparison.shared_count,
                    )
                    candidates.append((rank, title, known.key))
        keys: dict[str, str] = {}
        for _, title, key in sorted(candidates, key=lambda candidate: candidate[0]):
            if key not in keys.values():
                keys.setdefault(title, key)
        return keys

    def _find_edited_sources(
        self, transcripts: Iterable[Transcript], namesakes: Sequence[KnownText]
    ) -> set[int]:
        """Return the source ids of `namesakes` that `transcripts` together are an edit of."""
        transcripts_by_source = defaultdict(list)
        for known in namesakes:
            transcripts_by_source[known.source_id].append(self._get_transcript(known.key))
        merged = merge_transcripts(transcripts if namesakes else ())
        return {
            source_id
            for source_id, old_transcripts in transcripts_by_source.items()
            if TranscriptComparison(merged, merge_transcripts(old_transcripts)).is_version
        }

    def _register_texts(
        self,
        source: SourceFile,
        texts: Sequence[tuple[Text, TextUse]],
        transcripts: Mapping[str, Transcript],
        keys: Mapping[str, str],
        use: TextUse | None = None,
    ) -> list[TextMatch]:
        """Give each of `texts` its key in `keys` or a new one, and add it to the index."""
        matches = []
        for text, default_use in texts:
            key = keys.get(text.title) or self.generate_unique_key(source, text)
            is_version = key in self._known_texts
            self._uses[key] = use or self._uses.get(key, default_use)
            self._transcripts[key] = transcripts[text.title]
            self._seen_keys.add(key)
            checksums = compute_sentence_checksums(text.units)
            self._sentence_index.upsert_text(key, checksums)
            matches.append(TextMatch(text, key, self._uses[key], is_version, checksums))
        return matches

    def _match_dropped_texts(
        self, source_match: SourceMatch, namesakes: Sequence[KnownText]
    ) -> None:
        """Report the counted texts that only the previous version has. Leave out merged ones."""
        keys = {match.key for match in source_match.texts}
        previous_source_ids = {known.source_id for known in namesakes if known.key in keys}
        dropped_keys = [
            known.key
            for known in namesakes
            if known.source_id in previous_source_ids
            and known.key not in keys
            and self._uses[known.key] in COUNTED_USES
        ]
        merged = merge_transcripts(self._transcripts[key] for key in keys if dropped_keys)
        for key in dropped_keys:
            comparison = TranscriptComparison(merged, self._get_transcript(key))
            is_merged = comparison.retained_fraction >= MIN_RETITLED_OVERLAP
            source_match.warnings.append(
                version_warnings.build_dropped_text_warning(key, is_merged)
            )
            if is_merged:
                self._leave_out(key, source_match)

    def _match_copies(
        self,
        match: TextMatch,
        comparisons: Mapping[str, TranscriptComparison],
        source_match: SourceMatch,
        *,
        keep_use: bool,
    ) -> list[str]:
        """Leave out either `match` or the texts that it is a fuller copy of. Return warnings."""
        for key, comparison in comparisons.items():
            if not match.is_version and comparison.is_new_redundant:
                self._leave_out(match.key, source_match)
                return [version_warnings.build_copy_warning(match.key, key)]
        warnings = []
        for key, comparison in comparisons.items():
            is_overruled = match.is_version and not self._chosen_keys.isdisjoint((key, match.key))
            if comparison.is_old_redundant and not is_overruled:
                if not (keep_use or match.is_version) and self._uses[key] is TextUse.ELICITED:
                    match.use = self._uses[match.key] = TextUse.ELICITED
                self._leave_out(key, source_match)
                warnings.append(version_warnings.build_copy_warning(key, match.key))
        overlap_warnings = [
            version_warnings.build_overlap_warning(match.key, key, comparison.overlap)
            for key, comparison in comparisons.items()
            if not match.is_version
            and comparison.overlap >= MIN_REPORTED_OVERLAP
            and comparison.shared_count >= MIN_COPY_SENTENCE_COUNT
        ]
        return warnings or overlap_warnings[:1]

    def _compare_with_counted_texts(
        self, match: TextMatch, ignored_keys: Collection[str]
    ) -> dict[str, TranscriptComparison]:
        """Compare `match`, if it is counted, with the texts that may be copies, likeliest first."""
        if self._uses[match.key] not in COUNTED_USES:
            return {}
        overlaps = self._sentence_index.compute_overlaps(match.checksums, min_shared_count=2)
        return {
            key: TranscriptComparison(self._transcripts[match.key], self._get_transcript(key))
            for key, overlap in overlaps.items()
            # Up to version 0.4.0 translations had checksums too, which can halve an overlap.
            if overlap >= MIN_REPORTED_OVERLAP / 2
            and key != match.key
            and key not in ignored_keys
            and self._uses.get(key) in COUNTED_USES
        }

    def _build_namesake_warnings(
        self, match: TextMatch, namesakes: Sequence[KnownText]
    ) -> list[str]:
        return [
            version_warnings.build_namesake_warning(match.key, known.key)
            for known in namesakes
            if not match.is_version
            and known.title.casefold() == match.text.title.casefold()
            and known.key not in self._seen_keys
            and self._uses[known.key] in COUNTED_USES
        ][-1:]

    def _leave_out(self, key: str, source_match: SourceMatch) -> None:
        self._uses[key] = TextUse.LEFT_OUT
        source_match.redundant_keys.append(key)

    def _find_inherited_use(self, text: Text, uses: Mapping[str, TextUse]) -> TextUse | None:
        """Return the use of the text in `uses` that shares most sentences with `text`."""
        overlaps = self._sentence_index.compute_overlaps(compute_sentence_checksums(text.units))
        return next((uses[key] for key in overlaps if key in uses), None)


def normalize_file_name(source_name: str) -> str:
    """Return the part of `source_name` that all versions of a file share."""
    return PurePosixPath(source_name).name.casefold()
