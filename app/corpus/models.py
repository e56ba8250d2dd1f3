"""The data model that every format reader returns. All strings are in NFC.

`Word` and `Morph` are named tuples because they are hashed millions of times. Each distinct word is
stored and analyzed once, without context, so it carries everything that its analysis needs.

Stored data depends on the field order of `Word`, `Morph` and `LexiconEntry`, which are serialized
as arrays, and on the `repr` of `Word` and `Morph`, which is hashed.
"""

from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

MAX_WORD_LENGTH = 200
BOUNDARY_SYMBOLS = "-=~"
"""The affix, clitic and reduplication boundaries of the Leipzig Glossing Rules."""


class Morph(NamedTuple):
    """One segment of a word, as the source segments it.

    `form` has its boundary symbol on the side of its host: `ta-` is a prefix, `-ra` a suffix,
    `<um>` an infix and `=me` an enclitic. A form with no symbol is a root or of unknown type, as
    all are when the source only has `ta-kin-ra`. `gloss` has no boundary symbol, unless the
    source's morphs and glosses could not be paired: then one `Morph` holds them all, with their
    boundaries.
    """

    form: str
    gloss: str = ""
    category: str = ""
    lemma: str = ""
    """The source's own identifier for the dictionary entry, such as FLEx's `kin2`."""


class Word(NamedTuple):
    """A transcribed word, with the analysis that its source gives, if any."""

    form: str
    morphs: tuple[Morph, ...] = ()
    gloss: str = ""
    """The word-level gloss, which a source may have in addition to or instead of morphs."""
    category: str = ""
    """The word's part of speech, or its GRAID annotation."""
    lemma: str = ""
    features: str = ""
    """UniMorph (`V;PST;3;SG`) or CoNLL-U (`Tense=Past|Person=3`) features."""
    tokens: int = 1
    """The token count in the source: more than 1 if it writes clitics as separate words."""

    @property
    def morph_line(self) -> str:
        """The segmented form, as on the morph line of an interlinear example.

        >>> Word("takinme", (Morph("ta-"), Morph("kin"), Morph("=me"))).morph_line
        'ta-kin=me'
        """
        segments = [morph.form.strip(BOUNDARY_SYMBOLS) for morph in self.morphs]
        return self._join_with_boundaries(segments) or self.form

    @property
    def gloss_line(self) -> str:
        """The gloss line of an interlinear example, or "" for an unglossed word."""
        if any(morph.gloss for morph in self.morphs):
            return self._join_with_boundaries([morph.gloss for morph in self.morphs])
        return self.gloss or self.features

    def _join_with_boundaries(self, segments: list[str]) -> str:
        parts = segments[:1]
        for (left, right), segment in zip(pairwise(self.morphs), segments[1:], strict=True):
            adjacent_characters = left.form[-1:] + right.form[:1]
            boundary = next((symbol for symbol in "=~" if symbol in adjacent_characters), "-")
            parts += [boundary, segment]
        return "".join(parts)


@dataclass(frozen=True, slots=True)
class Unit:
    """One ELAN segment, FLEx phrase or Toolbox record. `words` excludes punctuation."""

    words: tuple[Word, ...]
    transcription: str = ""
    translation: str = ""
    speaker: str = ""
    label: str = ""
    """The source's own reference for the unit."""
    start_ms: int | None = None
    """The start time in the recording."""
    end_ms: int | None = None


@dataclass(frozen=True, slots=True)
class Text:
    """One story or conversation. Its title is unique within its source."""

    title: str
    units: tuple[Unit, ...]


class LexiconSense(NamedTuple):
    """One meaning of a dictionary entry."""

    glosses: tuple[str, ...] = ()
    """In every language, the main one first."""
    category: str = ""
    inflection_class: str = ""


@dataclass(frozen=True, slots=True)
class LexiconEntry:
    """A dictionary entry, which can supply a lexeme's citation form, stems and classes.

    Only the first three fields identify an entry across the versions of a lexicon.
    """

    headword: str
    gloss: str = ""
    category: str = ""
    """`gloss` and `category` are those of the first sense."""
    citation: str = field(default="", compare=False)
    """Empty if `headword` is the citation form."""
    homograph_number: str = field(default="", compare=False)
    stems: tuple[str, ...] = field(default=(), compare=False)
    """The stem and its allomorphs. Empty if the source does not give `headword` as a stem."""
    senses: tuple[LexiconSense, ...] = field(default=(), compare=False)
    """Empty if the source has only `gloss` and `category`."""
