"""Conversion of CoNLL-U tokens to one row per word.

The parts of a multiword token are usually words, such as a host and its clitic. In some treebanks
they are morphs, and the token is the word.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import conllu

from app.formats.field_roles import count_grammatical_labels
from app.formats.interlinear.segmentation import join_segments, split_segments

TokenFields = dict[str, str]
"""The non-empty columns and MISC attributes of a token, by name."""

_VERB_CATEGORIES = ("VERB", "AUX")
_STEM_CATEGORIES = ("VERB", "NOUN", "PROPN", "ADJ")
_NON_INFLECTIONAL_FEATURES = ("Typo", "Abbr", "Foreign", "ExtPos")
_MAX_LABELED_GLOSS_FRACTION = 0.02
_INFINITIVE_PATTERN = re.compile(r"to(-[a-z]+)+")
_PHRASE_FILLER_PATTERN = re.compile(r"^to-|\b[VN]\b(-(ing|ed|s)\b)?")
"""Matches the infinitive marker and the placeholder for the stem in `to-be-V-ing`."""


class WordRow(NamedTuple):
    fields: TokenFields
    token_count: int = 1


class _SurfaceToken(NamedTuple):
    """A multiword token with its parts, or an ordinary token as its own only part."""

    range_fields: TokenFields
    parts: list[TokenFields]

    @property
    def has_affix_parts(self) -> bool:
        return len(self.parts) > 1 and any(map(_is_affix, self.parts))


def convert_sentences_to_rows(sentences: Iterable[conllu.TokenList]) -> list[list[WordRow]]:
    """Return the words of each of `sentences`, which are all those of one file."""
    tokens_by_sentence = list(map(_group_surface_tokens, sentences))
    tokens = [token for sentence_tokens in tokens_by_sentence for token in sentence_tokens]
    _respell_phrase_glosses([part for token in tokens for part in token.parts])
    affix_flags = [token.has_affix_parts for token in tokens if len(token.parts) > 1]
    # A derived word with a zero inflection has no part that is marked as an affix.
    are_parts_morphs = 2 * sum(affix_flags) > len(affix_flags)
    return [
        [row for token in sentence_tokens for row in _iter_word_rows(token, are_parts_morphs)]
        for sentence_tokens in tokens_by_sentence
    ]


def _group_surface_tokens(sentence: conllu.TokenList) -> list[_SurfaceToken]:
    """Group the tokens of `sentence` by range, without punctuation or empty nodes."""
    tokens: list[_SurfaceToken] = []
    last_part_id = 0
    for token in sentence:
        token_id, fields = token["id"], _read_token_fields(token)
        if isinstance(token_id, tuple) and token_id[1] == "-":
            tokens.append(_SurfaceToken(fields, []))
            last_part_id = token_id[2]
        elif not isinstance(token_id, int) or fields.get("upos") == "PUNCT":
            continue
        elif fields.get("deprel") == "goeswith" and tokens and tokens[-1].parts:
            # The rest of a word that a stray space has split.
            first_half = tokens[-1].parts[-1]
            if "CorrectForm" not in first_half:
                first_half["form"] = first_half.get("form", "") + fields.get("form", "")
        elif 0 < token_id <= last_part_id:
            tokens[-1].parts.append(fields)
        else:
            tokens.append(_SurfaceToken({}, [fields]))
    return tokens


def _read_token_fields(token: conllu.Token) -> TokenFields:
    """Return the fields of `token`, with `CorrectForm`, `CorrectNumber` and the like applied."""
    columns = {
        name: token.get(name) for name in ("form", "lemma", "upos", "xpos", "feats", "deprel")
    }
    fields = {
        name: value
        for name, value in (columns | (token.get("misc") or {})).items()
        if value and value != "_"
    }
    if "CorrectForm" in fields:
        fields["form"] = fields["CorrectForm"]
    features = []
    for feature in fields.pop("feats", "").split("|"):
        name = feature.partition("=")[0]
        # Without `CorrectForm`, the form remains the one that the uncorrected features describe.
        if "CorrectForm" in fields and (corrected_value := fields.get(f"Correct{name}")):
            features.append(f"{name}={corrected_value}")
        elif name and name not in _NON_INFLECTIONAL_FEATURES:
            features.append(feature)
    return fields | {"feats": "|".join(features)} if features else fields


def _respell_phrase_glosses(tokens: list[TokenFields]) -> None:
    """Respell each `Gloss` like `to-go-out` as `go_out`, if the file's hyphens stand for spaces.

    They do if hardly any gloss has a grammatical label. An infinitive is respelled in any file.
    """
    glossed_tokens = [fields for fields in tokens if "Gloss" in fields]
    labeled_count = sum(
        bool(count_grammatical_labels(f"{fields['Gloss']} {fields.get('MGloss', '')}"))
        for fields in glossed_tokens
    )
    has_phrase_glosses = labeled_count <= _MAX_LABELED_GLOSS_FRACTION * len(glossed_tokens)
    for fields in glossed_tokens:
        gloss = fields["Gloss"]
        is_segmented = "-" in fields.get("MSeg", "") + fields.get("form", "")
        is_infinitive = fields.get("upos") == "VERB" and _INFINITIVE_PATTERN.fullmatch(gloss)
        if "-" in gloss and not is_segmented and (has_phrase_glosses or is_infinitive):
            words = _PHRASE_FILLER_PATTERN.sub("", gloss).split("-")
            fields["Gloss"] = "_".join(filter(None, words)) or gloss


def _is_affix(part: TokenFields) -> bool:
    """Return whether `part` has one of the relations for word-internal units, like `dep:infl`."""
    relation = part.get("deprel", "")
    return relation.startswith("dep:") or (relation == "dep" and part.get("upos") == "X")


def _iter_word_rows(token: _SurfaceToken, are_parts_morphs: bool) -> Iterator[WordRow]:
    range_fields, parts = token
    if parts and "MSeg" in range_fields and not any("MSeg" in part for part in parts):
        yield WordRow(_merge_segmented_range(token), len(parts))
        return
    if len(parts) > 1 and (are_parts_morphs or token.has_affix_parts):
        morph_count = 1 + max(
            index
            for index, part in enumerate(parts)
            if index == 0 or _is_affix(part) or part.get("upos") in (*_STEM_CATEGORIES, "X")
        )
        morphs, parts = parts[:morph_count], parts[morph_count:]
        # The form and gloss of the range include any clitics that follow the last affix.
        yield WordRow(_merge_morphs({} if parts else range_fields, morphs), morph_count)
    for part in parts:
        yield WordRow(_restore_interrupted_form(part, range_fields.get("form", "")))


def _merge_segmented_range(token: _SurfaceToken) -> TokenFields:
    """Return a word with the analysis on the range line, and the annotation of its main part."""
    main_part = max(
        token.parts,
        key=lambda part: (
            part.get("upos") == "VERB",
            part.get("upos") in (*_STEM_CATEGORIES, "AUX"),
        ),
    )
    glosses = [part.get("MGloss") or part.get("Gloss", "") for part in token.parts]
    merged = {name: value for name, value in main_part.items() if name != "MGloss"}
    return merged | {"Gloss": "=".join(filter(None, glosses))} | token.range_fields


def _merge_morphs(range_fields: TokenFields, morphs: Sequence[TokenFields]) -> TokenFields:
    """Return the word that consists of `morphs`. Its last stem determines its part of speech."""
    # An affix without features is derivational, so its gloss is part of the lexeme's.
    lexical_morphs = [morph for morph in morphs if not (_is_affix(morph) and "feats" in morph)]
    root = next((morph for morph in morphs if not _is_affix(morph)), morphs[0])
    stems = [morph for morph in morphs if morph.get("upos") in _STEM_CATEGORIES] or [root]
    forms = [morph.get("form", "") for morph in morphs]
    if morphs[0].get("lemma", "").islower():
        forms[0] = forms[0][:1].lower() + forms[0][1:]  # The capital of a sentence's first word.
    features = (feature for morph in morphs for feature in morph.get("feats", "").split("|"))
    return {
        "form": range_fields.get("form") or "".join(form.strip("-") for form in forms),
        "lemma": root.get("lemma", ""),
        "upos": stems[-1].get("upos", ""),
        "feats": "|".join(dict.fromkeys(filter(None, features))),
        "MSeg": join_segments(forms),
        "Gloss": _find_interlinear_gloss(range_fields, morphs)
        or "_".join(morph["Gloss"] for morph in lexical_morphs if "Gloss" in morph),
    }


def _find_interlinear_gloss(range_fields: TokenFields, morphs: Sequence[TokenFields]) -> str:
    """Return a gloss with grammatical labels and one segment for each of `morphs`, or ""."""
    candidates = (
        range_fields.get("MGloss", ""),
        join_segments(morph.get("MGloss") or morph.get("Gloss", "") for morph in morphs),
        range_fields.get("Gloss", ""),
    )
    for gloss in candidates:
        if len(split_segments(gloss)) == len(morphs) and count_grammatical_labels(gloss):
            return gloss
    return ""


def _restore_interrupted_form(part: TokenFields, range_form: str) -> TokenFields:
    """Give a verb the form of its multiword token, if its own form is not a substring of that.

    A treebank splits an endoclitic out of its host, so that `ni-do-pal` becomes `nipal` and `do`.
    """
    is_interrupted = (
        range_form
        and part.get("upos") in _VERB_CATEGORIES
        and "CorrectForm" not in part
        and _fold_letters(part.get("form", "")) not in _fold_letters(range_form)
    )
    return part | {"form": range_form} if is_interrupted else part


def _fold_letters(form: str) -> str:
    return "".join(filter(str.isalnum, form.casefold()))
