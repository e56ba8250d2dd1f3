"""Removes the glosses and stems that only hidden texts have from references to lexemes."""

from collections import defaultdict
from collections.abc import Collection
from functools import cached_property

from app.corpus.models import BOUNDARY_SYMBOLS, Morph, Word
from app.events.lexemes import LexemeEditEvent
from app.grammar.analysis.lexeme_resolver import are_stem_variants
from app.grammar.glossing.segments import segment_word
from app.grammar.glossing.surface_forms import strip_notation
from app.grammar.lexicon.identity import strip_homonym_suffix
from app.grammar.lexicon.operations import GlossAndStem, SplitLexemeOperation
from app.grammar.scheme.cells import parse_manual_placement

REDACTED_STRING = "[redacted]"
"""It matches no gloss and no stem, so a root with it is resolved by its lexeme's name."""


class LexemeRedactor:
    """Takes edits in log order, since each can give a name to a hidden or a retained lexeme."""

    def __init__(self, hidden_words: Collection[Word], retained_words: Collection[Word]) -> None:
        self._retained_words = retained_words
        self._retained_strings = _collect_strings(retained_words)
        self.hidden_strings: set[str] = set()
        """The strings of the hidden words that no retained word has."""
        self.add_hidden_words(hidden_words)
        self._hidden_names: set[str] = set()
        self._retained_names = {
            word.lemma for word in retained_words if parse_manual_placement(word.features)
        }

    def add_hidden_words(self, words: Collection[Word]) -> None:
        self.hidden_strings |= _collect_strings(words) - self._retained_strings

    def redact_edit(self, event: LexemeEditEvent) -> LexemeEditEvent | None:
        """Return `event` without hidden roots, or None if it affects no retained lexeme.

        A retained lexeme can have a hidden root, which was its most frequent one after a merge.
        """
        edit = event.edit
        target_names = set(edit.lexeme_names.values()) - {edit.lexeme}
        is_hidden = self._is_hidden_lexeme(edit.lexeme, event.roots.get(edit.lexeme))
        if isinstance(edit, SplitLexemeOperation):
            split_roots = tuple(root for root in edit.roots if self.redact_root(root) == root)
            edit = edit.model_copy(update={"roots": split_roots})
            is_hidden |= not split_roots
        if is_hidden:
            self._hidden_names |= target_names - event.roots.keys()
            return None
        self._retained_names |= target_names
        roots = {name: self.redact_root(root) for name, root in event.roots.items()}
        return event.model_copy(update={"edit": edit, "roots": roots})

    def redact_root(self, root: GlossAndStem) -> GlossAndStem:
        """Mask the hidden parts of `root`. A hidden variant of a retained stem becomes that."""
        gloss, stem = root
        if gloss in self.hidden_strings:
            return REDACTED_STRING, stem if stem in self._retained_strings else REDACTED_STRING
        if stem not in self.hidden_strings:
            return root
        words = self._retained_words_by_gloss[gloss]
        # The stem of an unsegmented word is inferred from its form.
        if any(stem in word.form.casefold() for word in words):
            return root
        stems = sorted({_get_stem(word) for word in words})
        return gloss, next((s for s in stems if are_stem_variants(stem, s)), REDACTED_STRING)

    def is_hidden_root(self, root: GlossAndStem | None) -> bool:
        return root is not None and REDACTED_STRING in self.redact_root(root)

    def _is_hidden_lexeme(self, name: str, root: GlossAndStem | None) -> bool:
        if root is None or name in self._retained_names or not self.is_hidden_root(root):
            return False
        # The name of a derived lexeme is its base's name, a "+" and the derivation.
        gloss = strip_homonym_suffix(name).partition("+")[0]
        is_named_after_root = name.partition("+")[0] in (root[0], f"{root[0]} ({root[1]})")
        return is_named_after_root or name in self._hidden_names or gloss in self.hidden_strings

    @cached_property
    def _retained_words_by_gloss(self) -> defaultdict[str, list[Word]]:
        words_by_gloss = defaultdict(list)
        for word in self._retained_words:
            words_by_gloss[segment_word(word).gloss].append(word)
        return words_by_gloss


def _collect_strings(words: Collection[Word]) -> set[str]:
    """Return the forms, glosses and lemmas of `words`, of their morphs and of their roots."""
    parts: list[Word | Morph] = [*words, *(morph for word in words for morph in word.morphs)]
    strings = {string for part in parts for string in (part.form, part.gloss, part.lemma)}
    strings |= {string for word in words for string in (segment_word(word).gloss, _get_stem(word))}
    return {string.strip(BOUNDARY_SYMBOLS) for string in strings} - {""}


def _get_stem(word: Word) -> str:
    return strip_notation(segment_word(word).stem)
