"""Glosses a form of a known lexeme and cell in the conventions of a corpus.

A gloss is assembled from the fields of the corpus's own glosses, and is then analyzed again.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice, pairwise, product

from app.corpus.models import Morph, Word
from app.grammar.aggregation import remove_duplicates
from app.grammar.analysis.cell_matcher import CellMatch, MatchFailure
from app.grammar.analysis.class_matcher import ClassMatcher
from app.grammar.analysis.gloss_fields import (
    LEXEME_KEY,
    OUTER_KEY,
    ROOT_KEY,
    GlossField,
    GlossSplitter,
)
from app.grammar.analysis.models import VerbAnalysis
from app.grammar.analysis.rules import ConditionContext
from app.grammar.analysis.verb_parser import ParsedVerb, parse_verbs
from app.grammar.glossing.arguments import parse_argument
from app.grammar.glossing.segments import get_word_category
from app.grammar.glossing.surface_forms import strip_notation
from app.grammar.scheme.cells import Cell, parse_cell, parse_manual_placement
from app.grammar.scheme.models import Scheme

MAX_TEMPLATE_COUNT = 8
"""The number of the corpus's glosses that are tried as the template of a new one."""
MAX_SOURCE_COUNT = 3
"""The number of the corpus's glosses that are tried as the source of each replaced field."""

Fields = Sequence[GlossField]


class GlossWriter:
    """Writes glosses for the cell `cell` of `lexeme` in the class `class_name`."""

    def __init__(
        self,
        scheme: Scheme,
        analysis: VerbAnalysis,
        counts: Mapping[Word, int],
        target: tuple[str, str, Cell],
    ) -> None:
        self._scheme = scheme
        self._lexeme, self._class_name, self._cell = target
        self._values = parse_cell(self._cell)
        self._matcher = ClassMatcher(scheme)
        self._reader = scheme.spelling.get_reader()
        self._splitter = GlossSplitter(scheme, self._class_name, self._matcher)
        self._placements = {
            word: placement
            for word, placement in analysis.placements.items()
            if placement.cell
            and self._reader.segment_word(word).gloss
            and any(segment.gloss for segment in self._reader.segment_word(word).segments)
            and not parse_manual_placement(word.features)
        }
        self._words = sorted(self._placements, key=lambda word: self._rank_word(word, counts))
        """The glossed verbs, from the most similar to the target."""
        self._lexeme_gloss = analysis.lexemes[self._lexeme].gloss
        self._lexeme_words = sorted(
            (word for word in self._words if self._placements[word].lexeme == self._lexeme),
            key=lambda word: (
                self._reader.segment_word(word).gloss not in self._lexeme_gloss.split("+")
            ),
        )
        self._category = next(
            map(get_word_category, [*self._lexeme_words, *self._words]),
            next(iter(scheme.words.categories), ""),
        )

    def build_word(self, form: str) -> Word:
        """Return `form` with the first candidate gloss that is analyzed as the target.

        If there is none, as for a cell that no label can express, return the scheme's names.
        """
        lexeme_verb = self._parse_word(self._lexeme_words[0]) if self._lexeme_words else None
        for gloss in self._iter_glosses():
            for morphs in self._iter_segmentations(form, gloss):
                word = Word(form, morphs, category=self._category)
                if self._is_target(self._parse_word(word), lexeme_verb):
                    return word
        return word

    def _rank_word(self, word: Word, counts: Mapping[Word, int]) -> tuple[object, ...]:
        """Return a sort key. TAM outranks agreement, because it determines a verb's template."""
        placement = self._placements[word]
        keys = _list_differing_dimensions(parse_cell(placement.cell), self._values)
        return (
            placement.verb_class != self._class_name,
            sum(not self._scheme.dimensions[key].roles for key in keys),
            len(keys),
            placement.lexeme != self._lexeme,
            # The labels in the gloss of another verb's root may be irregular.
            any(
                segment.labels
                for segment in self._reader.segment_word(word).segments
                if segment.slot == "root"
            ),
            -counts.get(word, 0),
            word,
        )

    def _parse_word(self, word: Word) -> ParsedVerb:
        used_labels = self._matcher.rule_engine.used_labels
        return parse_verbs({word: 1}, self._scheme.labels, self._reader, used_labels)[0]

    def _is_target(self, verb: ParsedVerb, lexeme_verb: ParsedVerb | None) -> bool:
        context = ConditionContext(verb.slot_labels, verb.category, self._lexeme)
        matches: list[CellMatch] | MatchFailure = self._matcher.find_matches(context)
        name = verb.root.gloss.join(verb.derivation_affixes)
        return (
            not isinstance(matches, MatchFailure)
            and (self._class_name, self._cell) in [match[:2] for match in matches]
            and (
                not lexeme_verb
                or name == lexeme_verb.root.gloss.join(lexeme_verb.derivation_affixes)
            )
        )

    def _iter_glosses(self) -> Iterator[str]:
        """Yield candidate gloss lines, from the most to the least conventional."""
        root, *derivations = self._lexeme_gloss.split("+")
        lexeme_fields = [
            GlossField(ROOT_KEY, root),
            *(GlossField(LEXEME_KEY, text, "-") for text in derivations),
        ]
        if self._lexeme_words:
            lexeme_fields = self._splitter.split_word(self._lexeme_words[0])
        for word, rank in product(self._words[:MAX_TEMPLATE_COUNT], range(MAX_SOURCE_COUNT + 2)):
            template = self._splitter.split_word(word)
            sources: dict[str, Fields] = {
                ROOT_KEY: lexeme_fields,
                LEXEME_KEY: lexeme_fields,
                OUTER_KEY: [],
            }
            values = parse_cell(self._placements[word].cell)
            for key in _list_differing_dimensions(values, self._values):
                sources[key] = self._find_source(key, rank, template)
            yield _assemble_gloss(template, sources)
        # The scheme's own names, for a corpus that has features and no glosses.
        fields = [field for field in lexeme_fields if field.key in (ROOT_KEY, LEXEME_KEY)]
        class_labels = self._scheme.classes[self._class_name].when.labels
        for has_role in False, True:
            labels = [*(self._spell_value(key, has_role) for key in self._values), *class_labels]
            yield "-".join(filter(None, [_join_fields(fields, [lexeme_fields]), *labels]))

    def _find_source(self, key: str, rank: int, template: Fields) -> Fields:
        """Return the fields of the `rank`th gloss with the target's value of the dimension `key`.

        If there are not that many, or `rank` reaches `MAX_SOURCE_COUNT`, return the scheme's name
        for the value at its position in `template`. At a higher `rank` it has a role mark.
        """
        words = (
            word
            for word in self._words
            if parse_cell(self._placements[word].cell).get(key) == self._values.get(key)
        )
        source_words = list(islice(words, MAX_SOURCE_COUNT))
        if len(source_words) > rank:
            return self._splitter.split_word(source_words[rank])
        text = self._spell_value(key, has_role=rank > MAX_SOURCE_COUNT)
        old_fields = [field for field in template if field.key == key]
        if not (text and old_fields):
            return [*template, GlossField(key, text, "-")] if text else []
        return [old_fields[0]._replace(text=text)]

    def _spell_value(self, key: str, has_role: bool) -> str:
        """Return labels for the target's value of the dimension `key`, or "" for its default."""
        value, roles = self._values.get(key, ""), self._scheme.dimensions[key].roles
        axis = next(
            (axis for axis in self._scheme.cell_spaces[self._class_name].axes if axis.name == key),
            None,
        )
        if axis is None or value in ("", axis.absent):
            return ""
        if roles and parse_argument(value):
            return f"{value}.{roles[0]}" if has_role and roles[0].isupper() else value
        value = axis.expand_value(value)[0]
        rule_labels = (rule.labels for rule in self._scheme.rules if rule.gives == {key: value})
        return (
            ".".join(next(filter(None, rule_labels), (value.upper(),)))
            if value.islower()
            else value
        )

    def _iter_segmentations(self, form: str, gloss: str) -> Iterator[tuple[Morph, ...]]:
        """Yield `form` as morphs of the corpus, if they spell it, and then as one morph."""
        morphs_by_gloss: defaultdict[str, dict[str, Morph]] = defaultdict(dict)
        glosses = re.split("[-=]", gloss)
        for word in [*self._lexeme_words, *self._words] if len(glosses) > 1 else ():
            segments = self._reader.segment_word(word).segments
            for morph, segment in zip(word.morphs, segments, strict=False):
                is_usable = segment.slot != "root" or self._placements[word].lexeme == self._lexeme
                if morph.gloss in glosses and is_usable and len(segments) == len(word.morphs):
                    morphs_by_gloss[morph.gloss].setdefault(strip_notation(morph.form), morph)
        options = [morphs_by_gloss[morph_gloss] for morph_gloss in glosses]
        pattern = "".join(f"({'|'.join(map(re.escape, forms))})" for forms in options)
        if all(options) and (match := re.fullmatch(pattern, form)):
            yield tuple(morphs[part] for morphs, part in zip(options, match.groups(), strict=True))
        delimited_stems = remove_duplicates(
            stem
            for word in self._lexeme_words
            if f"\\{(stem := self._reader.segment_word(word).stem)}/" in word.morph_line
            and stem in form
        )
        if stem := max(delimited_stems, key=len, default=""):
            yield (Morph(form.replace(stem, f"\\{stem}/", 1), gloss),)
        yield (Morph(form, gloss),)


def _list_differing_dimensions(first: Mapping[str, str], second: Mapping[str, str]) -> list[str]:
    return [key for key in {**first, **second} if first.get(key) != second.get(key)]


def _assemble_gloss(template: Fields, sources: Mapping[str, Fields]) -> str:
    """Return the gloss line of `template`, with its fields of each key replaced from `sources`."""
    fields = list(template)
    for key, source in sources.items():
        fields = _replace_fields(fields, key, source)
    return _join_fields(fields, [*sources.values(), template])


def _replace_fields(fields: Fields, key: str, source: Fields) -> list[GlossField]:
    """Replace the `fields` of `key` by those of `source`: in place, or else where it has them."""

    def get_position(field: GlossField) -> tuple[str, bool]:
        return field.key, field.is_before_root

    pending = [index for index, field in enumerate(source) if field.key == key]
    result = []
    for field in fields:
        if field.key != key:
            result.append(field)
        elif pending and get_position(source[pending[0]]) == get_position(field):
            result.append(source[pending.pop(0)])
    for source_index in pending:
        predecessors = set(map(get_position, source[:source_index]))
        indices = (
            index + 1 for index, field in enumerate(result) if get_position(field) in predecessors
        )
        result.insert(max(indices, default=0), source[source_index])
    return result


def _join_fields(fields: Fields, sources: Sequence[Fields]) -> str:
    """Join `fields`, each pair with the separator of the most similar pair in `sources`."""
    source_pairs = [pair for source in sources for pair in pairwise(source)]
    line = fields[0].text if fields else ""
    for left, right in pairwise(fields):
        similar_pairs = {
            (first.key == left.key, (first.text == left.text) + (second.text == right.text)): second
            for first, second in source_pairs
            if second.key == right.key and second.is_before_root == right.is_before_root
        }
        separator = (similar_pairs[max(similar_pairs)] if similar_pairs else right).separator
        # Only a bracket can stand for a separator, as in `<PL>go` and `3[SG]`.
        is_bracketed = left.text[-1] in ">])" or right.text[0] in "<[("
        line += (separator or ("" if is_bracketed else "-")) + right.text
    return line
