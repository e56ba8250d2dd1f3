"""Events that reject a suggested analysis or a suspected glossing error."""

from app.corpus.models import Word
from app.events.anchors import TokenAnchor
from app.events.base import Event


class RejectionEvent(Event):
    kind = "rejection"
    word: str
    token: tuple[Word, TokenAnchor] | None = None
    """The one token to reject. If None, `word` is rejected everywhere, in later imports too."""

    def format_summary(self) -> str:
        location = f" in {self.token[1].text}, unit {self.token[1].unit + 1}" if self.token else ""
        return f"Rejected the suggestions for {self.word}{location}"


class IrregularityEvent(Event):
    """Confirms the glosses of `words`. It stores no cell, so scheme changes do not affect it."""

    kind = "irregularity"
    words: tuple[Word, ...]

    def format_summary(self) -> str:
        forms = ", ".join(dict.fromkeys(word.form for word in self.words))
        return f"Marked {forms} as rightly glossed"
