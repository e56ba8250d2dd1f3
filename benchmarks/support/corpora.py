"""Locates and reads the corpora that benchmarks and tests use."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from app.corpus.models import Text, Word
from app.formats.base import NoTextsError, ReadResult
from app.formats.discovery import SourceCandidate, discover_local_sources
from app.formats.registry import read_source

SHARED_DIRECTORY = Path(os.environ.get("PARAQUEST_SHARED", Path(__file__).parents[3] / "shared"))
"""Third-party corpora, which are read in place and are not part of the repository."""
SCALE_OF_300_000_WORDS = 10.3
"""The `scale` at which the Wugish generator produces about 300,000 words."""


def iter_read_results(path: Path) -> Iterator[ReadResult]:
    """Yield the result of reading each source under `path`, skipping sources with no texts."""
    for entry in discover_local_sources([path]):
        if isinstance(entry, SourceCandidate):
            with suppress(NoTextsError):
                yield read_source(entry.source)


def iter_texts(path: Path) -> Iterator[Text]:
    return (text for result in iter_read_results(path) for text in result.texts)


def count_words(texts: Iterable[Text]) -> Counter[Word]:
    return Counter(word for text in texts for unit in text.units for word in unit.words)
