"""The mutable assignment of words to lexemes, which lexeme operations update."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import replace

from app.corpus.models import Word
from app.grammar.aggregation import remove_duplicates, sort_by_frequency, sum_counts
from app.grammar.analysis.lexeme_resolver import find_stem_in_form
from app.grammar.analysis.models import VerbAnalysis
from app.grammar.glossing.segments import segment_word
from app.grammar.lexicon.identity import get_gloss_and_stem, strip_homonym_suffix
from app.grammar.lexicon.operations import GlossAndStem
from app.grammar.scheme.cells import parse_manual_placement


class LexemeMembership:
    """A mutable copy of an analysis, indexed by lexeme."""

    def __init__(self, counts: Mapping[Word, int], base_analysis: VerbAnalysis) -> None:
        self.counts = counts
        self.placements, self.lexemes = dict(base_analysis.placements), dict(base_analysis.lexemes)
        self.words_by_lexeme: defaultdict[str, list[Word]] = defaultdict(list)
        for word, placement in base_analysis.placements.items():
            self.words_by_lexeme[placement.lexeme].append(word)

    def get_most_frequent_root(self, name: str) -> GlossAndStem | None:
        """Return the root that identifies `name`, preferring glossed words to placed ones.

        A root with its first stem takes precedence, since a merged root can leave it again.
        """
        words = self.words_by_lexeme.get(name, [])
        glossed_words = [word for word in words if not parse_manual_placement(word.features)]
        root_counts = sum_counts(
            (get_gloss_and_stem(word, self.placements[word]), self.counts[word])
            for word in glossed_words or words
        )
        first_stems = self.lexemes[name].stems[:1] if name in self.lexemes else ()
        roots = sort_by_frequency(root_counts)
        return min(roots, key=lambda root: root[1] not in first_stems, default=None)

    def list_root_words(self, name: str, roots: Collection[GlossAndStem]) -> list[Word]:
        """Return the words of the lexeme `name` that have one of `roots`.

        A manually placed word with no analysis is included if no other root has its stem.
        """
        word_roots = {
            word: get_gloss_and_stem(word, self.placements[word])
            for word in self.words_by_lexeme[name]
        }
        glossed_roots = {root for word, root in word_roots.items() if not _has_no_stem(word)}
        stems = {stem for _, stem in glossed_roots.intersection(roots)}
        stems -= {stem for _, stem in glossed_roots.difference(roots)}
        return [
            word
            for word, root in word_roots.items()
            if root in roots or (_has_no_stem(word) and root[1] in stems)
        ]

    def move_words(
        self, words: list[Word], source: str, target: str, *, add_stems: bool = True
    ) -> None:
        """Move `words` from the lexeme `source` to `target`, and update the stems of both.

        `target` is created if it is new, and `source` is deleted if it becomes empty.
        """
        if not words or source == target:
            return
        source_lexeme, moved_words = self.lexemes.pop(source), set(words)
        self.words_by_lexeme[source] = [
            word for word in self.words_by_lexeme[source] if word not in moved_words
        ]
        if self.words_by_lexeme[source]:
            ranked_stems = self._rank_stems(self.words_by_lexeme[source])
            # References identify a lexeme by its first stem, so that one stays first.
            first_stems = [stem for stem in source_lexeme.stems[:1] if stem in ranked_stems]
            remaining_stems = remove_duplicates([*first_stems, *ranked_stems])
            self.lexemes[source] = replace(source_lexeme, stems=remaining_stems)
            source_lexeme = replace(source_lexeme, citation="", stems=self._rank_stems(words))
        target_lexeme = replace(source_lexeme, name=target, gloss=strip_homonym_suffix(target))
        # An existing `target` is reused unless all its words are manual placements with a guessed
        # stem.
        if not all(map(_has_no_stem, self.words_by_lexeme[target])):
            target_lexeme = self.lexemes[target]
        stems = remove_duplicates(target_lexeme.stems + (source_lexeme.stems if add_stems else ()))
        self.lexemes[target] = replace(
            target_lexeme, stems=stems, citation=target_lexeme.citation or source_lexeme.citation
        )
        self.words_by_lexeme[target] += words
        for word in self.words_by_lexeme[target]:
            placement = self.placements[word]
            stem = (
                find_stem_in_form(placement.form, stems) if _has_no_stem(word) else placement.stem
            )
            self.placements[word] = replace(placement, lexeme=target, stem=stem)

    def assign_word(self, word: Word, target: str) -> None:
        """Move the manually placed `word` to the lexeme `target`."""
        placement = self.placements.get(word)
        if placement and placement.lexeme in self.lexemes:
            add_stems = not (_has_no_stem(word) and target in self.lexemes)
            self.move_words([word], placement.lexeme, target, add_stems=add_stems)

    def _rank_stems(self, words: list[Word]) -> tuple[str, ...]:
        stem_counts = sum_counts((self.placements[word].stem, self.counts[word]) for word in words)
        return tuple(sort_by_frequency(stem_counts))


def _has_no_stem(word: Word) -> bool:
    return bool(parse_manual_placement(word.features)) and not segment_word(word).stem
