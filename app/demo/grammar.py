"""The gold standard for Wugish: its scheme, its reference paradigms, and the form of any cell."""

from importlib.resources import files

from app.corpus.models import Word
from app.demo.glosses import REFERENCE_VERBS
from app.demo.lexicon import generate_lexicon
from app.demo.morphology import inflect_verb
from app.demo.paradigms import InflectionFeatures, list_class_cells
from app.grammar.scheme.cells import Cell, parse_cell
from app.grammar.scheme.components import LexemeEntry
from app.grammar.scheme.models import Scheme
from app.grammar.scheme.serialization import parse_scheme


def load_wugish_scheme() -> Scheme:
    """Load the gold scheme, with one lexeme entry per gloss that covers all of the verb's stems."""
    scheme = parse_scheme(files("app.demo").joinpath("wugish.yaml").read_text("utf-8"))
    lexemes = {gloss: LexemeEntry(roots=(gloss,)) for gloss in generate_lexicon().verbs}
    return scheme.model_copy(update={"lexemes": lexemes})


def generate_gold_form(lexeme: str, cell: Cell, seed: int = 0) -> str:
    """Return the correct form of `lexeme` in `cell`, which is a cell of `load_wugish_scheme()`."""
    values = parse_cell(cell)
    features = InflectionFeatures(
        values["tam"],
        values.get("actor") or values["subject"],
        values.get("undergoer", ""),
        values["direction"].replace("neutral", ""),
    )
    return inflect_verb(generate_lexicon(seed).verbs[lexeme], features).form


def build_reference_tables(seed: int = 0) -> bytes:
    """Return one full paradigm per class, as TSV rows of lemma, form and features.

    The reference verbs occur in no text, so their lemma is their stem. The copula's lemma is its
    gloss, which links it to its tokens in the texts.
    """
    verbs = generate_lexicon(seed).verbs
    lemmas = {"be": verbs["be"]} | {
        verbs[name].stem: verbs[name] for name in REFERENCE_VERBS.values()
    }
    words = (
        (lemma, inflect_verb(verb, cell))
        for lemma, verb in lemmas.items()
        for cell in list_class_cells(verb.verb_class)
    )
    return "".join(
        f"{lemma}\t{word.form}\t{_format_features(word)}\n" for lemma, word in words
    ).encode()


def _format_features(word: Word) -> str:
    return ";".join(["V", *(morph.gloss for morph in word.morphs if not morph.category)])
