"""The gloss that an unglossed word gets when a suggested analysis is accepted."""

from app.corpus.models import Morph, Word
from app.grammar.aggregation import get_most_frequent, sum_counts
from app.grammar.analysis.gloss_writer import GlossWriter
from app.grammar.analysis.models import VerbAnalysis
from app.grammar.analysis.rules import parse_label_entries
from app.grammar.glossing.segments import segment_word
from app.grammar.glossing.surface_forms import strip_notation
from app.grammar.scheme.models import Scheme
from app.suggestions.training_data import TrainingData, VerbParse


def find_glossed_word(training_data: TrainingData, spelling: str, parse: VerbParse) -> Word | None:
    """Return the most frequent glossed word with `spelling` and `parse`, or None."""
    same_parse = (
        word
        for word, placement in training_data.placements.items()
        if placement.cell == parse.cell and training_data.get_placed_parse(word) == parse
    )
    same_spelling = (
        word for word in same_parse if training_data.normalize_spelling(word.form) == spelling
    )
    return max(same_spelling, key=lambda word: training_data.word_counts.get(word, 0), default=None)


def build_glossed_word(
    training_data: TrainingData, scheme: Scheme, spelling: str, parse: VerbParse
) -> Word:
    """Return `spelling` with a gloss of `parse` in the conventions of the corpus.

    The letters before and after `parse.form` become clitics.
    """
    analysis = VerbAnalysis(training_data.placements, training_data.lexemes)
    target = parse.lexeme, parse.verb_class, parse.cell
    host = GlossWriter(scheme, analysis, training_data.word_counts, target).build_word(parse.form)
    proclitic, _, enclitic = spelling.partition(parse.form)
    morphs = [
        Morph(f"{proclitic}=", _find_outer_gloss(training_data, scheme, proclitic)),
        *host.morphs,
        Morph(f"={enclitic}", _find_outer_gloss(training_data, scheme, enclitic)),
    ]
    return host._replace(
        form=spelling, morphs=tuple(morph for morph in morphs if morph.form != "=")
    )


def _find_outer_gloss(training_data: TrainingData, scheme: Scheme, form: str) -> str:
    """Return the most frequent gloss of the outer morph `form`, or "" if no verb has it."""
    outer_labels = parse_label_entries(scheme.labels.outer)
    gloss_counts = sum_counts(
        (segment.gloss, training_data.word_counts.get(word, 0))
        for word in (training_data.placements if form else ())
        for segment in segment_word(word).segments
        if segment.labels
        and outer_labels.issuperset(segment.labels)
        and strip_notation(segment.form) == form
    )
    return get_most_frequent(gloss_counts)
