"""Lists a project's verbs in descending frequency."""

from dataclasses import dataclass

from app.coverage.attestation import ParadigmKey
from app.grammar.analysis.models import Lexeme
from app.services.pagination import ResultPage, paginate_rows
from app.services.queries.concordance import normalize_query
from app.services.queries.summary import VerbCoverage, compute_verb_coverage
from app.state.snapshot import Snapshot

VERBS_PER_PAGE = 50


@dataclass(frozen=True, slots=True)
class VerbListItem:
    lexeme: Lexeme
    verb_class: str
    tokens: int
    per_thousand_words: float
    coverage: VerbCoverage


def list_verbs(
    snapshot: Snapshot, q: str = "", verb_class: str = "", page: int = 1
) -> ResultPage[VerbListItem]:
    """Return one page of items, one for each lexeme in each of its verb classes.

    `q` matches a substring of a lexeme's name, gloss, citation form, stems or known forms.
    """
    normalized_query = normalize_query(q)
    word_count = snapshot.analysis.natural_tokens.corpus.word_count

    def is_match(key: ParadigmKey) -> bool:
        if not normalized_query:
            return True
        lexeme = snapshot.lexemes[key.lexeme]
        forms = (
            known_form.form
            for forms in snapshot.known_paradigms[key].forms.values()
            for known_form in forms
        )
        names = (lexeme.name, lexeme.gloss, lexeme.citation, *lexeme.stems, *forms)
        return normalized_query in "\n".join(names).casefold()

    def build_item(key: ParadigmKey) -> VerbListItem:
        token_count = snapshot.known_paradigms[key].token_count
        return VerbListItem(
            snapshot.lexemes[key.lexeme],
            key.verb_class,
            token_count,
            1000 * token_count / max(word_count, 1),
            compute_verb_coverage(snapshot, key),
        )

    matching_keys = [
        key
        for key in snapshot.known_paradigms
        if verb_class in ("", key.verb_class) and is_match(key)
    ]
    return paginate_rows(
        matching_keys, page, VERBS_PER_PAGE, lambda keys: list(map(build_item, keys))
    )
