"""Splits a verb's gloss, as the source spells it, into the fields that express each dimension."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from app.corpus.models import Word
from app.grammar.analysis.class_matcher import ClassMatcher
from app.grammar.analysis.rules import parse_label_entries
from app.grammar.glossing.agreement import unify_arguments
from app.grammar.glossing.arguments import CASE_ROLES, has_person, parse_argument, parse_atom
from app.grammar.glossing.labels import get_label_meaning
from app.grammar.glossing.parser import LITERAL_MARK, normalize_label, parse_gloss
from app.grammar.glossing.segments import MorphSegment, get_glossed_morphs
from app.grammar.scheme.models import Scheme

# A dimension's name cannot contain "=", so these keys are distinct from all dimensions.
ROOT_KEY = "=root"
LEXEME_KEY = "=lexeme"
"""The key of derivation, second roots and inflection class labels."""
OUTER_KEY = "=outer"
OTHER_KEY = "=other"

_ATOM_PATTERN = re.compile(
    r"(?P<separator>[.:ː>\\\s+;,]*)"
    r"(?P<atom>\[[^\]]*\]|\([^)]*\)|<[^<>]*>|.[^.:ː>\\\s+;,\[(<]*)"
)


class GlossField(NamedTuple):
    """A run of a gloss line that expresses one thing: `3SG.F`, `NPST:IPFV` or `fall.asleep`."""

    key: str
    """The name of a dimension, or one of this module's keys."""
    text: str
    separator: str = ""
    """The characters between the previous field and this one."""
    is_before_root: bool = False


class GlossSplitter:
    """Splits the glosses of one verb class."""

    def __init__(self, scheme: Scheme, class_name: str, matcher: ClassMatcher) -> None:
        self._matcher = matcher
        self._reader = scheme.spelling.get_reader()
        dimensions = scheme.classes[class_name].dimensions
        self._roles = {name: scheme.dimensions[name].roles for name in dimensions}
        lists = scheme.labels
        entries_by_key = [
            *((name, rule.labels) for rule in scheme.rules for name in rule.gives),
            *((name, scheme.dimensions[name].values) for name in dimensions),
        ]
        self._keys_by_meaning = {
            get_label_meaning(label): key
            for key, entries in [
                (OUTER_KEY, lists.outer),
                (OTHER_KEY, lists.ignored),
                (LEXEME_KEY, lists.derivation + lists.inflection_class),
                *((key, entries) for key, entries in entries_by_key if not self._roles.get(key)),
            ]
            for label in parse_label_entries(entries)
        }

    def split_word(self, word: Word) -> list[GlossField]:
        """Return the fields of the gloss of `word`, from left to right."""
        segmentation = self._reader.segment_word(word)
        fields: list[GlossField] = []
        is_before_root = True
        previous_form = ""
        for morph, segment in zip(get_glossed_morphs(word), segmentation.segments, strict=True):
            boundary = "=" if "=" in previous_form[-1:] + morph.form[:1] else "-"
            previous_form = morph.form
            for index, field in enumerate(
                self._iter_atoms(morph.gloss, segment, segmentation.gloss)
            ):
                is_before_root = is_before_root and field.key != ROOT_KEY
                separator = field.separator if index else boundary
                # Two agreement labels of one argument in separate morphs remain two fields.
                if index and fields[-1].key == field.key:
                    fields[-1] = fields[-1]._replace(text=fields[-1].text + separator + field.text)
                else:
                    fields.append(GlossField(field.key, field.text, separator, is_before_root))
        return fields

    def _iter_atoms(self, gloss: str, segment: MorphSegment, name: str) -> Iterator[GlossField]:
        """Yield a field for each atom of `gloss`. `name` is the lexical gloss of the root."""
        agreement_labels = list(filter(self._matcher.rule_engine.parse_agreement, segment.labels))
        root_words = name.upper().split("_") if segment.slot == "root" else []
        for match in _ATOM_PATTERN.finditer(gloss):
            atom = self._respell_gloss(match["atom"].strip("[]()<>.$"), segment)
            meaning = get_label_meaning(
                segment.labels[0] if segment.is_lexical else normalize_label(atom)
            )
            key = self._keys_by_meaning.get(meaning)
            if set(atom.upper().split("_")) & set(root_words):
                key = ROOT_KEY
            elif agreement_labels and _is_agreement_atom(atom, key, segment):
                labels = parse_gloss(
                    self._respell_gloss(gloss[: match.end()], segment), True
                ).labels
                index = sum(map(bool, map(self._matcher.rule_engine.parse_agreement, labels))) - 1
                label = agreement_labels[min(max(index, 0), len(agreement_labels) - 1)]
                key = self._find_argument_dimension(label, segment)
            default_key = LEXEME_KEY if segment.is_lexical else OTHER_KEY
            yield GlossField(key or default_key, match["atom"], match["separator"])

    def _respell_gloss(self, gloss: str, segment: MorphSegment) -> str:
        return self._reader.respell_gloss(gloss, segment.slot).replace(LITERAL_MARK, "")

    def _find_argument_dimension(self, label: str, segment: MorphSegment) -> str:
        if "POSS" in segment.labels or not has_person(label):
            keys = (self._keys_by_meaning.get(get_label_meaning(other)) for other in segment.labels)
            if OUTER_KEY in keys:
                return OUTER_KEY
        argument = parse_argument(label)
        exponents = [(argument, segment.slot)] if argument else []
        arguments = unify_arguments(exponents, self._roles, self._matcher.reserved_slots)
        return next(iter(arguments or ()), OTHER_KEY)


def _is_agreement_atom(atom: str, key: str | None, segment: MorphSegment) -> bool:
    """Return whether `atom` is part of an agreement label. `key` is its meaning as a label."""
    if key and normalize_label(atom) in segment.labels:
        return False
    return atom.upper() in CASE_ROLES or all(map(parse_atom, atom.split(".")))
