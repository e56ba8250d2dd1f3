"""Segmented forms and glosses, by Leipzig Glossing Rules 2, 9 and 10: `-`, `=`, `<>` and `~`."""

import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import chain

from app.corpus.models import BOUNDARY_SYMBOLS, Morph

STEM_DELIMITER_PATTERN = re.compile(r"\\([^\\/]*)/")
r"""Matches a stem between the delimiters that some grammars use, as in `ta\kin/ra`."""

_BOUNDARY_PATTERN = re.compile(r"(?<=[^-=~])([-=~])[-=~]*+(?=[^-=~])")
_NON_TILDE_BOUNDARY_PATTERN = re.compile(r"(?<=[^-=])([-=])[-=]*+(?=[^-=])")
_SEGMENTED_PATTERN = re.compile(r"[-=~<‹⟨].")
_PADDED_BOUNDARY_PATTERN = re.compile(" ?([-=~]) ?")
_INFIX_PATTERN = re.compile(r"[<‹⟨]([^<>‹›⟨⟩]+)[>›⟩]")
_LEXICAL_GLOSS_PATTERN = re.compile(r"(?<![\w$])[^\W\dA-Z_]{2,}|[A-Z][a-z]{2,}")


def split_segments(line: str) -> list[str]:
    """Split a segmented form or gloss at its boundary symbols."""
    return _BOUNDARY_PATTERN.split(line)[::2]


def split_morphs(form: str, gloss: str, category: str = "", lemma: str = "") -> list[Morph]:
    """Split `form` and `gloss` into morphs. If their segment counts differ, return a single morph.

    >>> [morph[:2] for morph in split_morphs("i=k<um>in-ra", "1SG=go<PL>-PST")]
    [('i=', '1SG'), ('kin', 'go'), ('<um>', 'PL'), ('ra', 'PST')]
    """
    unsplit_morph = Morph(
        form, gloss.strip(BOUNDARY_SYMBOLS), category.strip(BOUNDARY_SYMBOLS), lemma
    )
    if not _SEGMENTED_PATTERN.search(unsplit_morph.form):
        return [unsplit_morph]
    unsplit_morph = Morph(*(_PADDED_BOUNDARY_PATTERN.sub(r"\1", text) for text in unsplit_morph))
    # Reduplication (`~`) is often marked in the form but not in the gloss, so retry without it.
    for boundary_pattern in _BOUNDARY_PATTERN, _NON_TILDE_BOUNDARY_PATTERN:
        form_parts = boundary_pattern.split(unsplit_morph.form)
        gloss_parts = boundary_pattern.split(unsplit_morph.gloss)
        if len(form_parts) > 1 and (len(form_parts) == len(gloss_parts) or not unsplit_morph.gloss):
            glosses = gloss_parts[::2] if unsplit_morph.gloss else [""] * len(form_parts)
            morphs = _pair_forms_with_glosses(unsplit_morph, form_parts, glosses)
            return list(chain.from_iterable(map(_extract_infixes, morphs)))
    if len(split_segments(unsplit_morph.gloss)) == 1:
        return _extract_infixes(unsplit_morph)
    return [unsplit_morph]


def _pair_forms_with_glosses(
    unsplit_morph: Morph, form_parts: list[str], glosses: list[str]
) -> Iterable[Morph]:
    """Build morphs from `form_parts`, which alternates forms and boundary symbols.

    `=` and `~` attach to the morph that is farther from the root. `-` is dropped, because it does
    not indicate which side is the affix.
    """
    forms, boundaries = form_parts[::2], form_parts[1::2]
    root_index = next(
        (i for i, gloss in enumerate(glosses) if _LEXICAL_GLOSS_PATTERN.search(gloss)), 0
    )
    for i, boundary in enumerate(boundaries):
        if boundary != "-" and i < root_index:
            forms[i] += boundary
        elif boundary != "-":
            forms[i + 1] = boundary + forms[i + 1]
    categories = split_segments(unsplit_morph.category)
    if len(categories) != len(forms):
        categories = [""] * len(forms)
    lemmas = [unsplit_morph.lemma if i == root_index else "" for i in range(len(forms))]
    return map(Morph, forms, glosses, categories, lemmas, strict=False)


def _extract_infixes(morph: Morph) -> list[Morph]:
    forms, glosses = _INFIX_PATTERN.findall(morph.form), _INFIX_PATTERN.findall(morph.gloss)
    if not forms or len(forms) != len(glosses) or _INFIX_PATTERN.fullmatch(morph.form):
        return [morph]
    host = morph._replace(
        form=_INFIX_PATTERN.sub("", morph.form), gloss=_INFIX_PATTERN.sub("", morph.gloss)
    )
    return [host, *map(Morph, [f"<{form}>" for form in forms], glosses, strict=False)]


@lru_cache(maxsize=1 << 16)
def remove_segmentation(form: str) -> str:
    r"""Return `form` without boundary symbols, stem delimiters, infix brackets or zero morphs.

    >>> remove_segmentation(r"ta-\k<um>in/-∅=me")
    'takuminme'
    """
    unmarked_form = _INFIX_PATTERN.sub(r"\1", STEM_DELIMITER_PATTERN.sub(r"\1", form))
    return "".join(part for part in re.split("[-=~]", unmarked_form) if part not in ("∅", "Ø", "0"))


def group_morphs_into_words(morphs: Iterable[Morph]) -> list[tuple[Morph, ...]]:
    """Group `morphs` by their boundary symbols: `ta- kin -ra` and `ta - kin` are one word each."""
    groups: list[list[Morph]] = []
    joins_next = False
    for morph in morphs:
        form = morph.form.strip()
        if form.strip(BOUNDARY_SYMBOLS) or morph.gloss.strip(BOUNDARY_SYMBOLS):
            if not (groups and (joins_next or form.startswith(tuple(BOUNDARY_SYMBOLS)))):
                groups.append([])
            groups[-1].append(morph)
        joins_next = form.endswith(tuple(BOUNDARY_SYMBOLS))
    return list(map(tuple, groups))


def join_segments(segments: Iterable[str]) -> str:
    """Join `segments`, inserting `-` where neither neighbor has a boundary symbol.

    >>> join_segments(["PST-", "go", "3SG", "=FOC"])
    'PST-go-3SG=FOC'
    """
    line = ""
    for segment in filter(None, map(str.strip, segments)):
        has_boundary = line[-1:] in BOUNDARY_SYMBOLS or segment[0] in BOUNDARY_SYMBOLS
        line += segment if has_boundary else f"-{segment}"
    return line
