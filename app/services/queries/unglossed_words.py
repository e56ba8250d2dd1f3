"""Lists a project's unglossed words, and loads the analyses that were suggested for them."""

from pydantic import BaseModel

from app.corpus.models import Word
from app.state.cache import project_cache
from app.state.results import load_result
from app.state.snapshot import Snapshot
from app.suggestions.pipeline import WordSuggestion
from app.suggestions.training_data import is_unglossed

SUGGESTIONS_KEY = "suggestions"
CROSS_CHECK_KEY = "cross-check"


class SuggestionsRecord(BaseModel, frozen=True):
    """The stored suggestions. Forms are analyzed without context, so they apply to any text."""

    by_form: dict[str, WordSuggestion | None] = {}
    """The value is None for a form that is probably not a verb."""
    is_calibrated: bool = False
    """Whether the ranker's weights were fitted to this project rather than the defaults."""


def list_unglossed_words(snapshot: Snapshot) -> list[Word]:
    analysis = snapshot.analysis

    def find_words() -> list[Word]:
        return [
            word
            for word in analysis.counted_corpus.word_frequencies
            if is_unglossed(word, analysis.verb_analysis.placements)
        ]

    return project_cache.get_or_build(
        snapshot.project, "unglossed_word", analysis.fingerprint, find_words
    )


def load_suggestions(snapshot: Snapshot) -> SuggestionsRecord:
    """Return the stored suggestions, which may be from an earlier model and may lack new words."""
    stored = load_result(snapshot.project, SUGGESTIONS_KEY, SuggestionsRecord)
    return stored.value if stored else SuggestionsRecord()
