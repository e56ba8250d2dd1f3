"""Events that correct the analysis of words."""

from pydantic import BaseModel

from app.corpus.models import Word
from app.events.anchors import TokenAnchor
from app.events.base import Event
from app.grammar.lexicon.operations import GlossAndStem
from app.grammar.scheme.cells import parse_manual_placement


class WordChange(BaseModel, frozen=True):
    """Replaces the word `was` with the word `now`."""

    was: Word
    now: Word
    anchor: TokenAnchor | None = None
    """The token to change. If None, every token of `was` changes, in later imports too."""
    root: GlossAndStem | None = None
    """For a manual placement, the lexeme's main root, which distinguishes homonyms."""


class CorrectionEvent(Event):
    kind = "correction"
    changes: tuple[WordChange, ...]
    note: str

    @property
    def is_placement_only(self) -> bool:
        """Whether every change assigns a word to a cell, and none changes a gloss."""
        return all(parse_manual_placement(change.now.features) for change in self.changes)

    def format_summary(self) -> str:
        return self.note
