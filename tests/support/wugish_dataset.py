"""Builds study inputs from Wugish texts, without a project or database."""

from app.corpus.index import index_texts
from app.coverage.attestation import FormEvidence, Paradigm
from app.coverage.tokens import find_verb_tokens
from app.demo.grammar import generate_gold_form, load_wugish_scheme
from app.demo.lexicon import generate_lexicon
from app.grammar.analysis.analyzer import analyze_words
from app.grammar.analysis.models import Lexeme
from app.study.dataset import ReferenceParadigm, StudyDataset

SCHEME = load_wugish_scheme()


def build_wugish_dataset(texts, references=()):
    corpus = index_texts(texts)
    analysis = analyze_words(corpus.word_frequencies, SCHEME)
    verb_tokens = find_verb_tokens(corpus, analysis.placements)
    return StudyDataset(verb_tokens, SCHEME.cell_spaces, analysis.lexemes, references)


def build_reference_paradigm(gloss):
    verb = generate_lexicon().verbs[gloss]
    space = SCHEME.cell_spaces[verb.verb_class]
    forms = {cell: [FormEvidence(generate_gold_form(gloss, cell))] for cell in space.cells}
    return ReferenceParadigm(Lexeme(gloss, gloss, (verb.stem,)), space, Paradigm(forms))
