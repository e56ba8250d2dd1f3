"""Lookup of lexemes in a dictionary, for their citation forms, stems and classes."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from difflib import SequenceMatcher

from app.corpus.models import LexiconEntry, LexiconSense
from app.grammar.analysis.models import Lexeme
from app.grammar.glossing.segments import is_verbal
from app.grammar.scheme.models import Scheme

MIN_HEADWORD_SIMILARITY = 0.4
"""Below this similarity of headword and stem, an entry with the same gloss is only a synonym."""

_CATEGORY_ABBREVIATIONS = {
    **dict.fromkeys(["vt", "vtr", "tr"], "transitive"),
    **dict.fromkeys(["vi", "vintr", "intr"], "intransitive"),
}


def find_dictionary_entries(
    lexemes: Iterable[Lexeme], entries: Iterable[LexiconEntry], scheme: Scheme
) -> dict[str, LexiconEntry]:
    """Return the best of `entries` for each of `lexemes` that has one, keyed by lexeme name.

    Prefer the homograph that the texts name, then an entry with the same gloss in any language and
    a form similar to a stem. Otherwise use the only entry with a form that equals a stem or the
    citation form. A returned entry has only its verbal senses.
    """
    by_sense, by_form = defaultdict(list), defaultdict(list)
    by_identifier: dict[str, LexiconEntry] = {}
    for entry in _iter_verbal_entries(entries, scheme):
        for form in _list_forms(entry):
            by_form[form].append(entry)
        for sense in _split_entry_senses(entry):
            by_sense[sense].append(entry)
        for identifier in _list_identifiers(entry) if entry.homograph_number else ():
            by_identifier.setdefault(identifier, entry)
    matches = {}
    for lexeme in lexemes if by_form else ():
        sense_matches = [
            (_compute_similarity(entry, lexeme), entry)
            for sense in sorted(_split_senses(lexeme.gloss))
            for entry in by_sense[sense]
        ]
        similarity, best_entry = max(sense_matches, key=lambda pair: pair[0], default=(0, None))
        form_matches = {
            entry for form in (lexeme.citation, *lexeme.stems) for entry in by_form[form]
        }
        if lexeme.citation in by_identifier:
            matches[lexeme.name] = by_identifier[lexeme.citation]
        elif best_entry and similarity >= MIN_HEADWORD_SIMILARITY:
            matches[lexeme.name] = best_entry
        elif len(form_matches) == 1:
            matches[lexeme.name] = form_matches.pop()
    return matches


def apply_dictionary_entry(
    lexeme: Lexeme, entry: LexiconEntry, manual_fields: Collection[str]
) -> Lexeme:
    """Return `lexeme` with the citation form, inflection class and stems of `entry`.

    The attributes in `manual_fields` are the user's choice, and are not changed.
    """
    citation = lexeme.citation or entry.citation or entry.headword
    if "citation" not in manual_fields and citation in _list_identifiers(entry):
        citation = entry.citation or citation
    traits = (*lexeme.traits, *_find_inflection_classes(entry, lexeme))
    lexeme = replace(lexeme, citation=citation, traits=tuple(dict.fromkeys(traits)))
    # With no stem in common, the dictionary lists whole words, or segments them in another way.
    if "stems" in manual_fields or set(entry.stems).isdisjoint(lexeme.stems):
        return lexeme
    stems = tuple(dict.fromkeys((*lexeme.stems, *entry.stems)))
    return replace(lexeme, stems=stems, dictionary_stems=entry.stems)


def infer_entry_classes(entry: LexiconEntry, scheme: Scheme) -> tuple[str, ...]:
    """Return the classes of `scheme` whose name or condition matches a category of `entry`.

    Return no class if some sense matches none, since that sense may be in any.

    >>> scheme = Scheme(classes={"transitive": {}, "intransitive": {}})
    >>> infer_entry_classes(LexiconEntry("kin", "go", "vt"), scheme)
    ('transitive',)
    >>> infer_entry_classes(LexiconEntry("kin", "go", "intransitive verb"), scheme)
    ('intransitive',)
    """
    name_sets = [_match_classes(sense.category, scheme) for sense in _list_senses(entry)]
    names = set[str]().union(*name_sets) if all(name_sets) else set()
    return tuple(name for name in scheme.classes if name in names)


def _match_classes(category: str, scheme: Scheme) -> set[str]:
    words = {
        _CATEGORY_ABBREVIATIONS.get(word, word) for word in re.findall(r"\w+", category.lower())
    }
    return {
        name
        for name, verb_class in scheme.classes.items()
        if words.issuperset(name.lower().split()) or category in verb_class.when.categories
    }


def _list_senses(entry: LexiconEntry) -> tuple[LexiconSense, ...]:
    return entry.senses or (LexiconSense((entry.gloss,), entry.category),)


def _iter_verbal_entries(entries: Iterable[LexiconEntry], scheme: Scheme) -> Iterator[LexiconEntry]:
    for entry in entries:
        if senses := tuple(
            sense
            for sense in _list_senses(entry)
            if not sense.category
            or is_verbal(sense.category)
            or sense.category in scheme.words.categories
        ):
            yield replace(entry, senses=senses)


def _list_forms(entry: LexiconEntry) -> set[str]:
    return {entry.headword.strip("-"), entry.citation, *entry.stems} - {""}


def _list_identifiers(entry: LexiconEntry) -> list[str]:
    """Return the lemmas by which a text may refer to `entry`, such as FLEx's `kin2`."""
    return [form + entry.homograph_number for form in (entry.headword, entry.citation) if form]


def _find_inflection_classes(entry: LexiconEntry, lexeme: Lexeme) -> set[str]:
    """Return the inflection class of the senses of `entry` that `lexeme` has, if they agree."""
    lexeme_senses = _split_senses(lexeme.gloss)
    senses = [
        sense for sense in entry.senses if lexeme_senses & _split_senses(";".join(sense.glosses))
    ]
    names = {sense.inflection_class for sense in senses or entry.senses} - {""}
    return names if len(names) == 1 else set()


def _split_entry_senses(entry: LexiconEntry) -> set[str]:
    return _split_senses(";".join(gloss for sense in entry.senses for gloss in sense.glosses))


def _split_senses(gloss: str) -> set[str]:
    """Return the normalized senses in `gloss`, without parentheses or an initial "to".

    >>> sorted(_split_senses("to fall_asleep (of people); doze"))
    ['doze', 'fall asleep']
    """
    senses = re.split("[,;/]", re.sub(r"\(.*?\)", "", gloss.casefold()))
    phrases = (" ".join(re.findall(r"[^\W_]+", sense)) for sense in senses)
    return {phrase.removeprefix("to ") for phrase in phrases} - {""}


def _compute_similarity(entry: LexiconEntry, lexeme: Lexeme) -> float:
    ratios = (
        SequenceMatcher(None, form, stem).ratio()
        for form in _list_forms(entry)
        for stem in lexeme.stems
    )
    return max(ratios, default=0)
