"""Selection of the words that a scheme's `WordFilter` takes for verbs."""

from collections.abc import Iterable

from app.corpus.models import Word
from app.grammar.glossing.arguments import parse_argument
from app.grammar.glossing.features import is_table_row
from app.grammar.glossing.inventory import MeaningKind
from app.grammar.glossing.labels import get_default_kind
from app.grammar.glossing.parser import normalize_label, parse_gloss
from app.grammar.glossing.respelling import SLOT_MARK, GlossReader, mark_slot
from app.grammar.glossing.segments import WordSegmentation, get_word_category, is_nominal
from app.grammar.scheme.cells import parse_manual_placement
from app.grammar.scheme.components import WordFilter

ANY_CATEGORY = "*"
"""In `WordFilter.unreliable_categories`, it stands for every part of speech."""


def find_verbs(words: Iterable[Word], word_filter: WordFilter, reader: GlossReader) -> list[Word]:
    """Return the `words` that match `word_filter` or have a manual placement.

    Verbs from paradigm tables match under any categories, unless `word_filter` selects only
    nominals.
    """
    labels = set(map(normalize_label, word_filter.labels))
    non_verb_labels = set(map(normalize_label, word_filter.without))
    glosses = set(word_filter.glosses)
    has_verbs = bool(labels) or not all(map(is_nominal, word_filter.categories))

    def is_verb(word: Word) -> bool:
        if word.features and (
            parse_manual_placement(word.features) or (has_verbs and is_table_row(word))
        ):
            return True
        if (is_match := match_category(word, word_filter)) is not None or not (labels or glosses):
            return bool(is_match)
        segmentation = reader.segment_word(word)
        word_labels = list_diagnostic_labels(segmentation)
        word_labels |= {label.partition(SLOT_MARK)[0] for label in word_labels}
        return (has_lexical_root(segmentation) and not labels.isdisjoint(word_labels)) or (
            segmentation.gloss in glosses and non_verb_labels.isdisjoint(word_labels)
        )

    return [word for word in words if is_verb(word)]


def match_category(word: Word, word_filter: WordFilter) -> bool | None:
    """Return whether the part of speech of `word` is selected, or None if it has no usable one."""
    category, unreliable = get_word_category(word), word_filter.unreliable_categories
    if category in word_filter.categories:
        return True
    return None if not category or category in unreliable or ANY_CATEGORY in unreliable else False


def list_diagnostic_labels(segmentation: WordSegmentation) -> set[str]:
    """Return the labels of a word. Agreement has its slot, since a possessor has the same label."""
    return {
        mark_slot(label, segment.slot) if parse_argument(label) else label
        for segment in segmentation.segments
        for label in segment.labels
    }


def has_lexical_root(segmentation: WordSegmentation) -> bool:
    """Return whether the root could be a verb's, as `FUT` and `3PL` could not."""
    root = next(segment for segment in segmentation.segments if segment.slot == "root")
    is_lexical = parse_gloss(root.gloss).words or (segmentation.gloss and not root.gloss)
    return bool(is_lexical) or get_default_kind(segmentation.gloss) is MeaningKind.VERB
