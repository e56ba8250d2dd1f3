"""Events that override the analysis of lexemes, or exclude words from all paradigms."""

from pydantic import Field

from app.corpus.models import Word
from app.events.base import Event
from app.grammar.lexicon.operations import AnyLexemeOperation, GlossAndStem


class LexemeEditEvent(Event):
    kind = "lexeme"
    edit: AnyLexemeOperation
    settles: str = ""
    """The code of the question that it answers, or its key if 0.4.0 stored the event."""
    roots: dict[str, GlossAndStem] = Field(default_factory=dict)
    """The main root of each lexeme in `edit`, which distinguishes homonyms."""

    def format_summary(self) -> str:
        return self.edit.format_summary()


class WordExclusionEvent(Event):
    """Excludes `words` from all paradigms: as set-aside verbs if `are_verbs`, or as non-verbs."""

    kind = "verdict"
    words: tuple[Word, ...]
    are_verbs: bool

    def format_summary(self) -> str:
        overflow_suffix = f" and {len(self.words) - 3:,} more" if self.words[3:] else ""
        forms = ", ".join(word.form for word in self.words[:3]) + overflow_suffix
        return f"Set aside {forms}" if self.are_verbs else f"Counted as no verb: {forms}"
