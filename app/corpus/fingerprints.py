"""Sentence checksums, by which the texts that share sentences with another are found quickly."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from zlib import crc32

from app.corpus.models import Unit

_NON_ALPHANUMERIC_PATTERN = re.compile(r"[\W_]+")


def compute_sentence_checksums(units: Sequence[Unit]) -> set[int]:
    """Return a 31-bit checksum of each unit's word forms.

    Spacing, punctuation and letter case do not affect a checksum.
    """
    lines = (
        _NON_ALPHANUMERIC_PATTERN.sub("", "".join(word.form for word in unit.words)).casefold()
        for unit in units
    )
    return {crc32(line.encode()) >> 1 for line in lines if line}


class SentenceIndex:
    """An inverted index from sentence checksums to the keys of the texts that contain them.

    >>> SentenceIndex({"story": [1, 2, 3, 4], "song": [9]}).compute_overlaps({1, 2, 3, 7, 8})
    {'story': 0.75}
    """

    def __init__(self, checksums_by_text: Mapping[str, Collection[int]]) -> None:
        self._checksums_by_text: dict[str, Collection[int]] = {}
        self._text_keys_by_checksum: dict[int, list[str]] = defaultdict(list)
        for key, checksums in checksums_by_text.items():
            self.upsert_text(key, checksums)

    def upsert_text(self, key: str, checksums: Collection[int]) -> None:
        for checksum in self._checksums_by_text.get(key, ()):
            self._text_keys_by_checksum[checksum].remove(key)
        self._checksums_by_text[key] = checksums
        for checksum in checksums:
            self._text_keys_by_checksum[checksum].append(key)

    def compute_overlaps(
        self, checksums: Collection[int], min_shared_count: int = 1
    ) -> dict[str, float]:
        """Return the overlap of `checksums` with each text, by text key.

        The overlap is the number of shared sentences divided by the size of the smaller set. Texts
        that share fewer than `min_shared_count` sentences are omitted.
        """
        shared_counts = Counter(
            key for checksum in checksums for key in self._text_keys_by_checksum.get(checksum, ())
        )
        return {
            key: count / min(len(checksums), len(self._checksums_by_text[key]))
            for key, count in shared_counts.most_common()
            if count >= min_shared_count
        }
