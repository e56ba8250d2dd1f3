"""Normalization of answers to the corpus's orthography, so that one form has one spelling."""

import re
from collections import Counter
from collections.abc import Iterable

from app.corpus.alphabet import fold_homoglyphs

_MORPH_BOUNDARY_PATTERN = re.compile(r"(?<=[^-=])[-=](?=[^-=\d])")
"""A word-internal hyphen or equals sign. One before a digit is part of a tone mark."""


class OrthographyNormalizer:
    """Removes typing artifacts from a form. A character that occurs in `forms` is never changed."""

    def __init__(self, forms: Iterable[str]) -> None:
        counts = Counter("".join(forms))
        self._alphabet = set(counts)
        self._letters_by_shape = {
            fold_homoglyphs(letter): letter for letter, _ in reversed(counts.most_common())
        }
        uppercase_counts = Counter(letter.upper() for letter in counts)
        # If the alphabet has uppercase letters, an unseen one may be a rare letter: do not fold it.
        has_uppercase = any(letter.isupper() for letter in counts)
        self._lowercase_map = {
            letter.upper(): letter
            for letter in counts
            if uppercase_counts[letter.upper()] == 1 and not has_uppercase
        }

    def normalize_form(self, form: str) -> str:
        """Undo an initial capital, morph boundaries, a final period and homoglyphs in `form`.

        Returns `form` unchanged if the result would still have characters outside the alphabet.
        """
        alphabet = self._alphabet
        normalized = _MORPH_BOUNDARY_PATTERN.sub(
            lambda boundary: boundary[0] if boundary[0] in alphabet else "", form
        )
        normalized = normalized if "." in alphabet else normalized.removesuffix(".")
        normalized = self._lowercase_map.get(normalized[:1], normalized[:1]) + normalized[1:]
        normalized = "".join(
            letter
            if letter in alphabet
            else self._letters_by_shape.get(fold_homoglyphs(letter), letter)
            for letter in normalized
        )
        return normalized if normalized and set(normalized) <= alphabet | {" "} else form
