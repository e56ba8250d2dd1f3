"""Grouping of verbs into lexemes, and the names, stems and classes of those lexemes."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from difflib import SequenceMatcher

from app.grammar.aggregation import get_most_frequent, sort_by_frequency, sum_counts
from app.grammar.analysis.models import Lexeme
from app.grammar.analysis.verb_parser import ParsedVerb, VerbRoot
from app.grammar.glossing.features import is_table_row
from app.grammar.glossing.parser import normalize_label
from app.grammar.glossing.surface_forms import infer_common_stem
from app.grammar.scheme.cells import parse_manual_placement
from app.grammar.scheme.components import LexemeEntry
from app.grammar.scheme.models import Scheme

MIN_STEM_VARIANT_SIMILARITY = 0.6
"""The lowest `SequenceMatcher.ratio` at which two stems count as variants of one stem."""


class LexemeResolver:
    """Names lexemes by the scheme's entries, else by gloss, with the root appended for homonyms."""

    def __init__(self, entries: Mapping[str, LexemeEntry], verbs: Collection[ParsedVerb]) -> None:
        root_name_pairs = [(root, name) for name, entry in entries.items() for root in entry.roots]
        self._aliases = {root: name for root, name in root_name_pairs if root != name}
        listed_roots = {root for root, _ in root_name_pairs}
        used_names = {name for root, name in root_name_pairs if root.startswith(f"{name} (")}
        self._names_by_root: dict[VerbRoot, str] = {}
        for root in sort_by_frequency(sum_counts((verb.root, verb.token_count) for verb in verbs)):
            if root.scheme_key in listed_roots or (
                root.gloss in used_names and root.gloss not in listed_roots
            ):
                self._names_by_root[root] = root.scheme_key
            else:
                self._names_by_root[root] = root.gloss
                used_names.update([root.gloss] if root.identifier else [])
        self._names_by_lemma: dict[str, str] = {}
        if lemmas := {verb.word.lemma for verb in verbs if is_table_row(verb.word)} - listed_roots:
            self._names_by_lemma = self._map_lemmas_to_names(lemmas, entries, verbs)

    def _map_lemmas_to_names(
        self, lemmas: set[str], entries: Mapping[str, LexemeEntry], verbs: Collection[ParsedVerb]
    ) -> dict[str, str]:
        """Map each of `lemmas` that is a stem or citation form of only one lexeme to its name."""
        form_name_pairs = {(entry.citation, name) for name, entry in entries.items()}
        for verb in verbs:
            if verb.root.gloss and not is_table_row(verb.word):
                form_name_pairs |= {
                    (form, self.resolve_name(verb)) for form in (verb.stem, verb.word.lemma)
                }
        lexeme_counts = Counter(form for form, _ in form_name_pairs)
        return {
            form: name
            for form, name in form_name_pairs
            if form in lemmas and lexeme_counts[form] == 1
        }

    def resolve_name(self, verb: ParsedVerb) -> str:
        """Return the lexeme name of `verb`, or "" if it has no gloss."""
        if verb.word.lemma in self._names_by_lemma and is_table_row(verb.word):
            return self._names_by_lemma[verb.word.lemma]
        root = self._resolve_aliases(self._names_by_root[verb.root])
        return root and self._resolve_aliases(root.join(verb.derivation_affixes))

    def _resolve_aliases(self, name: str) -> str:
        """Follow the chain of aliases from `name`, stopping at a cycle."""
        visited = {name}
        while (target := self._aliases.get(name, name)) not in visited:
            visited.add(name := target)
        return name


def build_lexeme(name: str, verbs: Sequence[ParsedVerb], scheme: Scheme) -> Lexeme:
    """Aggregate the gloss, stems, citation form and traits of `verbs`, weighted by token count."""
    glossed_verbs = [verb for verb in verbs if not parse_manual_placement(verb.word.features)]
    glosses = sum_counts(
        (verb.root.gloss.join(verb.derivation_affixes), verb.token_count) for verb in glossed_verbs
    )
    lemma = get_most_frequent(
        sum_counts((verb.word.lemma, verb.token_count) for verb in glossed_verbs if verb.word.lemma)
    )
    stems = sort_by_frequency(
        sum_counts((verb.stem, verb.token_count) for verb in verbs if verb.stem)
    )
    class_labels = set(map(normalize_label, scheme.labels.inflection_class))
    traits = sum_counts(
        (label, verb.token_count)
        for verb in glossed_verbs
        for label, _ in verb.slot_labels
        if label in class_labels
    )
    entry = scheme.lexemes.get(name)
    return Lexeme(
        name,
        gloss=name if name in glosses else get_most_frequent(glosses) or name,
        stems=tuple(stems or [lemma or infer_common_stem(sorted({verb.form for verb in verbs}))]),
        citation=(entry and entry.citation) or lemma,
        traits=tuple(label for label in sorted(traits) if 2 * traits[label] > max(traits.values())),
    )


def find_stem_in_form(form: str, stems: Sequence[str]) -> str:
    """Return the longest of `stems` that occurs in the unsegmented `form`, or else the first.

    >>> find_stem_in_form("takinu", ["so", "ki", "kin"]), find_stem_in_form("tamu", ["so", "kin"])
    ('kin', 'so')
    """
    return max((stem for stem in stems if stem in form), key=len, default=stems[0])


def are_stem_variants(stem: str, other_stem: str) -> bool:
    """Return whether `stem` and `other_stem` are spelled similarly enough to be one stem.

    >>> are_stem_variants("kin", "kiin"), are_stem_variants("kin", "pul")
    (True, False)
    """
    return SequenceMatcher(None, stem, other_stem).ratio() >= MIN_STEM_VARIANT_SIMILARITY


def choose_majority_classes(forms: Sequence[tuple[str, Sequence[str], int]]) -> list[str]:
    """Choose a class for each (stem, candidate classes, token count) of one lexeme.

    Prefer the class with the most unambiguous tokens of the same stem, then of the whole lexeme,
    then the first candidate.

    >>> forms = [("kim", ("b",), 1), ("kim", ("a", "b"), 9), ("so", ("a", "c"), 1)]
    >>> choose_majority_classes(forms)
    ['b', 'b', 'a']
    """
    counts_by_stem: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for stem, classes, count in forms:
        if len(classes) == 1:
            counts_by_stem[stem][classes[0]] += count
    total_counts: Counter[str] = sum(counts_by_stem.values(), Counter())
    return [
        max(classes, key=lambda name: (counts_by_stem[stem][name], total_counts[name]))
        for stem, classes, _ in forms
    ]
