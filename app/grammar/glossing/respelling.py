"""Respelling of a corpus's own gloss labels into the notation that the parser reads."""

import re
from collections.abc import Collection, Iterable, Mapping
from functools import cache, lru_cache

from app.corpus.models import Morph, Word
from app.grammar.glossing.features import convert_features_to_gloss
from app.grammar.glossing.labels import Slot
from app.grammar.glossing.parser import (
    LITERAL_MARK,
    list_label_atoms,
    normalize_label,
    normalize_notation,
    parse_gloss,
)
from app.grammar.glossing.segments import WordSegmentation, get_glossed_morphs, segment_word

LABEL_JOINER = "‿"
"""Stands for the underscore of a label such as `RT_EXT`, which the parser would split."""
SLOT_MARK = "@"
"""Joins a label to a slot: `D@suffix` is D where it glosses a suffix."""

_ATOM_CHARACTER = r"[^-=~.:ː;,\\+$\s()\[\]{}<>]"


def mark_slot(label: str, slot: Slot) -> str:
    return f"{label}{SLOT_MARK}{slot.upper()}"


def get_spelling_key(atom: str) -> str:
    """Return the key of `atom` in `read_as`. Lowercase is kept, because it may spell a word.

    >>> get_spelling_key("Imp"), get_spelling_key("all")
    ('IMP', 'all')
    """
    return atom if atom.islower() else atom.upper()


class GlossReader:
    """Segments words under one scheme's `GlossSpelling`.

    >>> reader = get_gloss_reader({"E1S": "1SG.A", "past": "PAST"}, ["I"])
    >>> segmentation = reader.segment_word(Word("", gloss="E1S-go_past-3SG.I"))
    >>> segmentation.gloss, [segment.labels for segment in segmentation.segments]
    ('go', [('1SG.A',), ('PAST',), ('3SG', 'I')])
    """

    def __init__(
        self, read_as: Mapping[str, str], not_agreement: Iterable[str], clitic_verbs: Iterable[str]
    ) -> None:
        self._replacements: dict[tuple[str, str], str] = {}
        for key, replacement in read_as.items():
            atom, _, slot = key.partition(SLOT_MARK)
            self._replacements[get_spelling_key(atom), slot.lower()] = replacement
        self._clitic_verbs = {label.upper() for label in clitic_verbs}
        self._literal_atoms = {atom.upper() for atom in not_agreement}
        phrases = sorted((key for key, _ in self._replacements if "_" in key), key=len)
        phrase_patterns = (
            re.escape(phrase).replace("_", "[._]") + f"(?!{_ATOM_CHARACTER})"
            for phrase in reversed(phrases)
        )
        self._atom_pattern = re.compile("|".join([*phrase_patterns, f"{_ATOM_CHARACTER}+"]))
        self._literal_spellings = {normalize_label(atom): atom for atom in self._literal_atoms}
        self._has_slots = any(slot for _, slot in self._replacements)
        self.respell_gloss = cache(self._respell_gloss)
        self.segment_word = (
            cache(self._segment_word)
            if read_as or self._literal_atoms or self._clitic_verbs
            else segment_word
        )

    def is_literal(self, label: str) -> bool:
        """Return whether the parsed `label` is listed in `not_agreement`."""
        return label in self._literal_spellings

    def format_label(self, label: str) -> str:
        """Return the parsed `label` as the corpus spells it: NPL is parsed as `N.PL`."""
        return self._literal_spellings.get(label, label)

    def name_label(self, label: str) -> str:
        """Return the parsed `label` as it is shown in the name of a value or a lexeme."""
        return self.format_label(label).replace(LABEL_JOINER, "_")

    def _segment_word(self, word: Word) -> WordSegmentation:
        if self._clitic_verbs:
            word = _isolate_clitic_verb(word, self._clitic_verbs)
        segmentation = self._segment_respelled(word, keeps_words=False)
        # A word that names an affix may also be a verb: `want-PST` beside `go-want-PST`.
        if not _has_lexical_root(segmentation) and _has_lexical_root(segment_word(word)):
            segmentation = self._segment_respelled(word, keeps_words=True)
        return _remove_literal_marks(segmentation)

    def _segment_respelled(self, word: Word, *, keeps_words: bool) -> WordSegmentation:
        morphs = get_glossed_morphs(word)

        def segment_with_slots(slots: Iterable[Slot | None]) -> WordSegmentation:
            glosses = [
                self.respell_gloss(morph.gloss, slot, keeps_words)
                for morph, slot in zip(morphs, slots, strict=True)
            ]
            respelled = word
            if glosses != [morph.gloss for morph in morphs]:
                new_morphs = (
                    morph._replace(gloss=gloss)
                    for morph, gloss in zip(morphs, glosses, strict=True)
                )
                respelled = word._replace(morphs=tuple(new_morphs))
            if word.gloss:
                gloss = self.respell_gloss(word.gloss, "root", keeps_words)
                respelled = respelled._replace(gloss=gloss)
            feature_gloss = word.features and convert_features_to_gloss(word.features)
            if (gloss := self.respell_gloss(feature_gloss, "root", keeps_words)) != feature_gloss:
                # A gloss is also a valid list of one feature.
                respelled = respelled._replace(features=gloss)
            return segment_word(respelled)

        segmentation = segment_with_slots([None] * len(morphs))
        if self._has_slots:
            return segment_with_slots(segment.slot for segment in segmentation.segments)
        return segmentation

    def _respell_gloss(self, gloss: str, slot: Slot | None, keeps_words: bool = False) -> str:
        """Return `gloss` in the parser's notation, or `gloss` itself if nothing is replaced."""

        def find_replacement(atom: str) -> str | None:
            if keeps_words and parse_gloss(atom).words:
                return None
            key = get_spelling_key(atom.replace(".", "_"))
            return self._replacements.get((key, slot or ""), self._replacements.get((key, "")))

        def respell_atom(atom: str) -> str:
            replacement = find_replacement(atom)
            if replacement is None and "_" in atom:
                return "_".join(map(respell_atom, atom.split("_")))
            # The "a" of "tell.a.story" is no label.
            is_label = replacement is not None or atom in list_label_atoms(gloss)
            atom = atom if replacement is None else replacement
            return LITERAL_MARK + atom if is_label and atom.upper() in self._literal_atoms else atom

        notation = normalize_notation(gloss)
        respelled = self._atom_pattern.sub(lambda match: respell_atom(match[0]), notation)
        return gloss if respelled == notation else respelled


def _has_lexical_root(segmentation: WordSegmentation) -> bool:
    return bool(segmentation.gloss) and not segmentation.gloss.isupper()


def _remove_literal_marks(segmentation: WordSegmentation) -> WordSegmentation:
    if not any(
        LITERAL_MARK in "".join((item.gloss, *item.labels)) for item in segmentation.segments
    ):
        return segmentation
    segments = (
        segment._replace(
            gloss=segment.gloss.replace(LITERAL_MARK, ""),
            labels=tuple(
                normalize_label(label[1:]) if label[0] == LITERAL_MARK else label
                for label in segment.labels
            ),
        )
        for segment in segmentation.segments
    )
    return segmentation._replace(
        segments=tuple(segments), gloss=segmentation.gloss.replace(LITERAL_MARK, "")
    )


def _isolate_clitic_verb(word: Word, labels: Collection[str]) -> Word:
    """Make a clitic with one of `labels` the root of `word`, and all else unglossed clitics."""
    morphs = get_glossed_morphs(word)
    for verb in morphs:
        if "=" in verb.form and any(
            atom.upper() in labels for atom in list_label_atoms(verb.gloss, True)
        ):
            new_morphs = (
                verb._replace(form=verb.form.strip("="))
                if morph is verb
                else Morph(f"={morph.form}")
                for morph in morphs
            )
            return Word(word.form, tuple(new_morphs))
    return word


def get_gloss_reader(
    read_as: Mapping[str, str], not_agreement: Iterable[str] = (), clitic_verbs: Iterable[str] = ()
) -> GlossReader:
    """Return a reader that shares its cache with others of the same spelling."""
    return _build_gloss_reader(
        frozenset(read_as.items()), frozenset(not_agreement), frozenset(clitic_verbs)
    )


@lru_cache(maxsize=8)
def _build_gloss_reader(
    read_as: frozenset[tuple[str, str]], not_agreement: frozenset[str], clitic_verbs: frozenset[str]
) -> GlossReader:
    return GlossReader(dict(sorted(read_as)), not_agreement, clitic_verbs)
