"""Construction of lexicon entries, from the rows of a table or from stems and senses."""

from collections.abc import Iterable, Mapping

from app.corpus.models import BOUNDARY_SYMBOLS, LexiconEntry, LexiconSense
from app.corpus.normalization import normalize_text
from app.formats.base import FieldRole

_ENTRY_ROLES = (FieldRole.LEMMA, FieldRole.GLOSS, FieldRole.CATEGORY)


def build_entries(rows: Iterable[Mapping[FieldRole, str]]) -> tuple[LexiconEntry, ...]:
    """Build an entry from each of `rows` that has a lemma."""
    fields = ([normalize_text(row.get(role, "")) for role in _ENTRY_ROLES] for row in rows)
    return tuple(LexiconEntry(lemma, gloss, category) for lemma, gloss, category in fields if lemma)


def build_entry(
    headword: str,
    senses: Iterable[LexiconSense],
    stems: Iterable[str] = (),
    citation: str = "",
    homograph_number: str = "",
) -> LexiconEntry:
    """Build a normalized entry. Its stems lose the marks of a bound form, and any duplicates.

    >>> entry = build_entry("kin-", [LexiconSense(("go", "ir"), "v")], ["kin-", "*kir", "kin"])
    >>> entry.gloss, entry.category, entry.stems
    ('go', 'v', ('kin', 'kir'))
    """
    normalized_senses = tuple(
        LexiconSense(_normalize_values(glosses), normalize_text(category), normalize_text(name))
        for glosses, category, name in senses
    )
    glosses, category, _ = next(iter(normalized_senses), LexiconSense())
    return LexiconEntry(
        normalize_text(headword),
        next(iter(glosses), ""),
        category,
        normalize_text(citation),
        homograph_number.strip(),
        _normalize_values(stem.strip(f"{BOUNDARY_SYMBOLS}* ") for stem in stems),
        normalized_senses,
    )


def _normalize_values(values: Iterable[str]) -> tuple[str, ...]:
    return tuple(filter(None, dict.fromkeys(map(normalize_text, values))))
