"""The rows and lemmas that the exports of paradigms share."""

from collections import Counter
from collections.abc import Collection
from typing import NamedTuple

from app.coverage.attestation import FormStatus
from app.grammar.analysis.models import Lexeme
from app.grammar.scheme.cells import Cell

STATUS_DESCRIPTIONS = {
    FormStatus.ATTESTED: "attested in natural speech",
    FormStatus.ELICITED: "elicited",
    FormStatus.ACCEPTED: "accepted when offered; no speaker produced it",
    FormStatus.PREDICTED: "predicted by a model",
    FormStatus.REJECTED: "rejected by a speaker",
}


class ParadigmForm(NamedTuple):
    lexeme: Lexeme
    lemma: str
    verb_class: str
    cell: Cell
    form: str
    status: FormStatus
    token_count: int
    probability: float | None


def assign_lemmas(lexemes: Collection[Lexeme]) -> dict[str, str]:
    """Return a distinct lemma for each of `lexemes`, keyed by name.

    A lemma is the citation form, or else the most frequent stem. Homonyms get their name as well,
    since a number could be read as a tone, and would change when a homonym is added.

    >>> assign_lemmas([Lexeme(name, name, ("ru",)) for name in ("shoot", "bark")])
    {'shoot': 'ru (shoot)', 'bark': 'ru (bark)'}
    """
    lemmas = {
        lexeme.name: lexeme.citation or next(iter(lexeme.stems), "") or lexeme.name
        for lexeme in lexemes
    }
    # A second pass is needed only if a citation form equals another lexeme's qualified lemma.
    while max((counts := Counter(lemmas.values())).values(), default=0) > 1:
        lemmas = {
            name: f"{lemma} ({name})" if counts[lemma] > 1 else lemma
            for name, lemma in lemmas.items()
        }
    return lemmas
