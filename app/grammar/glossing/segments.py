"""Scheme-independent segmentation of a word into its root and labeled affixes."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from functools import cache, lru_cache
from itertools import pairwise
from typing import NamedTuple

from app.corpus.models import Morph, Word
from app.grammar.glossing.arguments import VerbArgument, parse_argument
from app.grammar.glossing.features import convert_features_to_gloss, extract_category
from app.grammar.glossing.inventory import MeaningKind
from app.grammar.glossing.labels import Slot, get_default_kind
from app.grammar.glossing.parser import ParsedGloss, parse_gloss
from app.grammar.glossing.surface_forms import strip_notation

MAX_STRAY_ROOT_RATIO = 0.2
"""A clitic is a root only above this ratio of its verbs as a root to its verbs as a clitic."""

_EXPLICIT_NUMBER_OR_ACTOR_PATTERN = re.compile(r"SG|PL|DU|\dA\b", re.IGNORECASE)
_VERB_CATEGORY_PATTERN = re.compile(
    r"v|vb|v\d|vd?[it]r?|vintr?|vtrans|vst|verb[eo]?|verbum|гл|глаг|глагол"
)
_NOMINAL_CATEGORY_PATTERN = re.compile(r"n|noun|adj|adjective", re.IGNORECASE)
_AFFIX_CATEGORY_PATTERN = re.compile(r"pref?|pfx|suff?|sfx|aff|affix|prefix|suffix")
_STEM_DELIMITER_PATTERN = re.compile(r"\\(.*)/")


class MorphSegment(NamedTuple):
    form: str
    """As written in the source. Empty if the source does not segment the word."""
    gloss: str
    slot: Slot
    labels: tuple[str, ...]
    is_lexical: bool = False
    """Whether the gloss is a word, as for an incorporated noun. That word is then the only label.
    """
    category: str = ""
    """The part of speech of a lexical morph."""

    @property
    def may_be_root(self) -> bool:
        """Whether the morph is lexical, and the source does not mark it as an affix or clitic."""
        return self.is_lexical and not _is_bound(self.form)


class WordSegmentation(NamedTuple):
    segments: tuple[MorphSegment, ...]
    gloss: str
    """The root's lexical gloss. Empty if the word has none."""
    stem: str
    """The root's form. Empty if the source does not identify it."""
    identifier: str
    """The lemma of the root, or else of the word. Empty if the source has neither."""
    category: str


@lru_cache(maxsize=1 << 18)
def get_word_category(word: Word) -> str:
    """Return the part of speech of the root of `word`.

    Use the word's own if the root has none, or if the word is nominal (a derived noun).
    """
    word_category = word.category or (word.features and extract_category(word.features))
    if is_nominal(word_category):
        return word_category
    root_categories = {morph.category for morph in word.morphs if not _is_bound(morph.form)}
    if len(root_categories) > 1:
        return segment_word(word).category or word_category
    return next(iter(root_categories), "") or word_category


def is_nominal(category: str) -> bool:
    return bool(_NOMINAL_CATEGORY_PATTERN.fullmatch(category))


@cache
def is_verbal(category: str) -> bool:
    """Return whether `category` denotes verbs in any of the common part-of-speech tag sets.

    >>> [is_verbal(label) for label in ["vt", "V1.TR", "v:pred", "гл", "adv", "v.pre", "v>n"]]
    [True, True, True, True, False, False, False]
    """
    if ":" in category:
        return bool(re.search(r"(?<![a-z])v:pred", category))
    names = re.split(r"[\s.,()-]+", category.lower())
    return any(map(_VERB_CATEGORY_PATTERN.fullmatch, names)) and not any(
        map(_AFFIX_CATEGORY_PATTERN.fullmatch, names)
    )


@lru_cache(maxsize=1 << 18)
def segment_word(word: Word) -> WordSegmentation:
    """Identify the root of `word`, and parse the labels and slot of each morph.

    >>> morphs = Morph("ta-", "1sg"), Morph("kim", "go"), Morph("-u", "PST")
    >>> segmentation = segment_word(Word("takimu", morphs))
    >>> segmentation.gloss, segmentation.stem
    ('go', 'kim')
    >>> [(segment.slot, *segment.labels) for segment in segmentation.segments]
    [('prefix', '1SG'), ('root',), ('suffix', 'PST')]
    """
    morphs = get_glossed_morphs(word)
    short_numbers = not _EXPLICIT_NUMBER_OR_ACTOR_PATTERN.search(
        " ".join(morph.gloss for morph in morphs)
    )
    root_index = _find_root_index(morphs, short_numbers)
    root = morphs[root_index]
    gloss = (
        ParsedGloss("", ())
        if _is_bound(root.form)
        else _ensure_lexical_part(parse_gloss(root.gloss, False, short_numbers))
    )
    prefixes = [_parse_affix(morph, "prefix", short_numbers) for morph in morphs[:root_index]]
    suffixes = [_parse_affix(morph, "suffix", short_numbers) for morph in morphs[root_index + 1 :]]
    affixes = prefixes + suffixes
    morph_labels = [*gloss.labels, *(label for affix in affixes for label in affix.labels)]
    labels = gloss.labels + _extract_word_labels(word, morph_labels, short_numbers)
    is_whole_word = labels and all(affix.slot == "clitic" for affix in affixes)
    stem_match = _STEM_DELIMITER_PATTERN.search(root.form)
    stem = stem_match[1] if stem_match else "" if is_whole_word else root.form
    segments = _resolve_adjacent_agreement(
        [*prefixes, MorphSegment(root.form, root.gloss, "root", labels), *suffixes]
    )
    identifier = ("" if _is_bound(root.form) else root.lemma) or word.lemma
    # A verb with labels but no lexical gloss, as in a paradigm table, is named by its lemma.
    name = gloss.words or (identifier if labels or morph_labels else "")
    return WordSegmentation(segments, name, stem, identifier, root.category)


def find_second_root_labels(verbs: Collection[WordSegmentation]) -> set[str]:
    """Return the labels of the lexical morphs of `verbs` that are known to be roots themselves.

    Such a morph has the part of speech of a verb or noun, or is the root of another of `verbs`.
    """
    counts = Counter(
        (
            strip_notation(segment.form),
            verb.gloss if segment.slot == "root" else segment.gloss,
            segment.slot,
        )
        for verb in verbs
        for segment in verb.segments
        if segment.is_lexical or segment.slot == "root"
    )

    def is_root(segment: MorphSegment) -> bool:
        if segment.may_be_root and (is_verbal(segment.category) or is_nominal(segment.category)):
            return True
        key = strip_notation(segment.form), segment.gloss
        return counts[*key, "root"] > MAX_STRAY_ROOT_RATIO * counts[*key, "clitic"]

    segments = {segment for verb in verbs for segment in verb.segments if segment.is_lexical}
    return {segment.labels[0] for segment in segments if is_root(segment)}


def _is_bound(form: str) -> bool:
    return bool(form) and (form[0] in "-=~<" or form[-1] in "-=~")


@lru_cache(maxsize=1 << 18)
def get_glossed_morphs(word: Word) -> Sequence[Morph]:
    """Return the morphs of `word`, or placeholder morphs if only its gloss is segmented."""
    has_morph_glosses = any(morph.gloss for morph in word.morphs)
    if has_morph_glosses and (len(word.morphs) > 1 or not re.search("[-=]", word.morphs[0].gloss)):
        return word.morphs
    gloss = word.morphs[0].gloss if has_morph_glosses else word.gloss
    parts = gloss.split("=")
    host = max(parts, key=lambda part: bool(parse_gloss(part).words))
    return [
        Morph("" if part is host else "=", piece) for part in parts for piece in part.split("-")
    ]


def _find_root_index(morphs: Sequence[Morph], short_numbers: bool) -> int:
    scores = [_score_root_candidate(morph, short_numbers) for morph in morphs]
    index = scores.index(max(scores))
    # Agreement between two lexical morphs is a prefix of the second, and the first is a preverb.
    is_tied = scores[index + 2 : index + 3] == [scores[index]]
    return index + 2 if is_tied and parse_argument(morphs[index + 1].gloss) else index


@lru_cache(maxsize=1 << 16)
def _score_root_candidate(morph: Morph, short_numbers: bool) -> tuple[bool, ...]:
    """Return the indicators that `morph` is the root, strongest first, or () for an affix."""
    gloss = parse_gloss(morph.gloss, False, short_numbers)
    if _is_bound(morph.form):
        return ()
    if not _ensure_lexical_part(gloss).words:
        return (False,)
    is_lexical = bool(gloss.words) or any(
        get_default_kind(label) is MeaningKind.VERB for label in gloss.labels
    )
    return (
        True,
        is_verbal(morph.category),
        bool(_STEM_DELIMITER_PATTERN.search(morph.form)),
        is_lexical,
        bool(gloss.words and gloss.labels),
        not is_lexical
        and not all(get_default_kind(label) or parse_argument(label) for label in gloss.labels),
    )


def _ensure_lexical_part(gloss: ParsedGloss) -> ParsedGloss:
    """If `gloss` has only labels, such as `3SG.COP`, promote a non-agreement label to `words`."""
    labels = [label for label in gloss.labels if not parse_argument(label)]
    if gloss.words or not labels:
        return gloss
    for kind in (MeaningKind.VERB, MeaningKind.FILLER, MeaningKind.OUTER, None):
        if names := [label for label in labels if get_default_kind(label) is kind]:
            break
    names = names or labels[:1]
    # A filler also remains a label, so that one rule sets aside every word derived from it.
    remaining_labels = (
        label for label in gloss.labels if label not in names or kind is MeaningKind.FILLER
    )
    return ParsedGloss("_".join(names), tuple(remaining_labels))


@lru_cache(maxsize=1 << 16)
def _parse_affix(morph: Morph, side: Slot, short_numbers: bool) -> MorphSegment:
    slot: Slot = "clitic" if "=" in morph.form else "prefix" if "<" in morph.form else side
    gloss = parse_gloss(morph.gloss, _is_bound(morph.form), short_numbers)
    if not gloss.words:
        return MorphSegment(morph.form, morph.gloss, slot, gloss.labels)
    if gloss.labels:
        labels = parse_gloss(morph.gloss, True, short_numbers).labels
        return MorphSegment(morph.form, morph.gloss, slot, labels)
    labels = (gloss.words.upper(),)
    return MorphSegment(
        morph.form, gloss.words, slot, labels, is_lexical=True, category=morph.category
    )


def _extract_word_labels(
    word: Word, morph_labels: Sequence[str], short_numbers: bool
) -> tuple[str, ...]:
    """Return the labels in the gloss or features of `word` of a type that `morph_labels` lacks.

    The two types are agreement and non-agreement. A zero-marked subject is an example.
    """
    agreement_flags = {bool(parse_argument(label)) for label in morph_labels}
    word_labels = (
        _ensure_lexical_part(parse_gloss(word.gloss, False, short_numbers)).labels
        if word.gloss
        else ()
    )
    labels = tuple(
        label for label in word_labels if bool(parse_argument(label)) not in agreement_flags
    )
    if word.features and not (morph_labels or labels):
        return parse_gloss(convert_features_to_gloss(word.features), True).labels
    return labels


class _AgreementExponent(NamedTuple):
    segment_index: int
    label: str
    argument: VerbArgument


def _resolve_adjacent_agreement(segments: list[MorphSegment]) -> tuple[MorphSegment, ...]:
    """Relabel the agreement morphs whose meaning depends on the preceding one.

    A bare PL pluralizes the preceding argument. Two persons in one slot are actor and undergoer.
    """
    exponents = [
        _AgreementExponent(index, label, argument)
        for index, segment in enumerate(segments)
        for label in segment.labels
        if (argument := parse_argument(label))
    ]
    for first, second in pairwise(exponents):
        distance = second.segment_index - first.segment_index
        if not distance or not first.argument.persons or second.argument.roles:
            continue
        if segments[second.segment_index].labels == ("PL",) and (
            distance == 1 or first.argument.unify_with(second.argument)
        ):
            plural_label = first.argument._replace(numbers=second.argument.numbers).canonical_label
            new_labels = plural_label, plural_label
        elif (
            second.argument.persons
            and not first.argument.roles
            and segments[first.segment_index].slot == segments[second.segment_index].slot
        ):
            new_labels = f"{first.label}.A", f"{second.label}.P"
        else:
            continue
        for (index, old_label, _), new_label in zip((first, second), new_labels, strict=True):
            labels = (
                new_label if label == old_label else label for label in segments[index].labels
            )
            segments[index] = segments[index]._replace(labels=tuple(labels))
    return tuple(segments)
