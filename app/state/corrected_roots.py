"""Follows a root through the corrections that gave all of its words another gloss or stem."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from app.corpus.models import Word
from app.events.corrections import CorrectionEvent
from app.events.log import EventLog
from app.grammar.glossing.segments import segment_word
from app.grammar.lexicon.identity import RootIndex, can_have_stem
from app.grammar.lexicon.operations import GlossAndStem
from app.grammar.scheme.cells import parse_manual_placement


class CorrectedRoots:
    """Ignores a correction of both the gloss and the stem, which makes another verb."""

    def __init__(self, event_log: EventLog, root_index: RootIndex) -> None:
        self._root_index = root_index
        self._successors: defaultdict[Word, set[Word]] = defaultdict(set)
        """By the active corrections."""
        self._predecessors: defaultdict[Word, set[Word]] = defaultdict(set)
        """By all corrections, since a reference can have seen one that is undone."""
        active_corrections = event_log.list_events(CorrectionEvent)
        for change in (change for event in active_corrections for change in event.changes):
            if _is_same_verb(change.was, change.now):
                self._successors[change.was].add(change.now)
        for event in event_log.list_events_including_undone(CorrectionEvent):
            for change in event.changes:
                if _is_same_verb(change.was, change.now):
                    self._predecessors[change.now].add(change.was)
        self._words_by_gloss: defaultdict[str, set[Word]] = defaultdict(set)
        for word in *self._successors, *self._predecessors:
            self._words_by_gloss[segment_word(word).gloss].add(word)

    def resolve_root(self, root: GlossAndStem) -> GlossAndStem:
        """Return the only root that has replaced `root`, or else `root`."""
        gloss, stem = root
        index = self._root_index
        words = {
            word
            for word in self._words_by_gloss[gloss]
            if can_have_stem(index.respell_word(word), index.list_spellings(stem))
        }
        if not words or any((gloss, s) in index.words_by_root for s in index.list_spellings(stem)):
            return root
        roots = index.find_roots(_collect_reachable(words, self._successors))
        if not roots:
            origins = _collect_reachable(words, self._predecessors)
            related_words = _collect_reachable(origins, self._successors)
            respelled_words = set(map(index.respell_word, related_words))
            # If the correction took only some words of a root, they were a verb of their own.
            roots = {
                other
                for other in index.find_roots(related_words)
                if index.words_by_root[other] <= respelled_words
            }
        return roots.pop() if len(roots) == 1 else root


def _is_same_verb(old_word: Word, new_word: Word) -> bool:
    if parse_manual_placement(old_word.features) or parse_manual_placement(new_word.features):
        return False
    old, new = segment_word(old_word), segment_word(new_word)
    return bool(old.gloss and new.gloss) and (old.gloss == new.gloss or old.stem == new.stem)


def _collect_reachable(words: Iterable[Word], edges: Mapping[Word, set[Word]]) -> set[Word]:
    """Return `words`, and every word to which `edges` lead from them."""
    pending_words = list(words)
    reachable_words = set(pending_words)
    while pending_words:
        new_words = edges.get(pending_words.pop(), set()) - reachable_words
        reachable_words |= new_words
        pending_words += new_words
    return reachable_words
