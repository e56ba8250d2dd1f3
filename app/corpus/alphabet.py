"""The letter inventory of a corpus, and the homoglyphs in it."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from app.corpus.models import Word

# Each group holds characters that most fonts render identically, but that Unicode normalization
# does not unify.
_HOMOGLYPH_GROUPS = (
    "aа cс eе iі jј oоο pр sѕ xх yу hһ qԛ wԝ gɡ əәǝ ɛεԑ ɔↄ ɣγ χꭓ βꞵ θѳ ɸφ ɑα ɩι æӕ ɨᵻ ʔɂˀ ˤˁ ʒӡ "
    "AАΑ BВΒ CС EЕΕ HНΗ IІΙӀӏ KКΚ MМΜ NΝ OОΟ PРΡ TТΤ XХΧ '’ʼ‘ʻ`´′ꞌʹ :ː꞉"
)
_HOMOGLYPH_TABLE = str.maketrans(
    {letter: group[0] for group in _HOMOGLYPH_GROUPS.split() for letter in group}
)


@dataclass(frozen=True, slots=True)
class LetterUsage:
    """One letter of a corpus: a base character with its combining marks."""

    text: str
    count: int
    example: str
    look_alikes: tuple[str, ...]
    """The homoglyphs of this letter that occur in the same corpus, most frequent first."""

    @property
    def unicode_name(self) -> str:
        """The Unicode names of the characters, which distinguish the letter from its homoglyphs."""
        return " + ".join(unicodedata.name(c, f"U+{ord(c):04X}") for c in self.text)


def build_letter_inventory(words: Iterable[Word]) -> list[LetterUsage]:
    r"""Return the letters in the forms of `words`, most frequent first.

    `words` may also be a mapping from each word to its frequency.

    >>> letters = build_letter_inventory([Word("ä\u04d3ä")])
    >>> [(letter.text, letter.count, letter.look_alikes) for letter in letters]
    [('ä', 2, ('ӓ',)), ('ӓ', 1, ('ä',))]
    """
    counts: Counter[str] = Counter()
    examples: dict[str, str] = {}
    for word, frequency in Counter(words).most_common():
        for letter in _split_graphemes(word.form):
            counts[letter] += frequency
            examples.setdefault(letter, word.form)
    letters_by_skeleton = defaultdict(list)
    for letter, _ in counts.most_common():
        letters_by_skeleton[fold_homoglyphs(letter)].append(letter)
    inventory = []
    for letter, count in counts.most_common():
        group = letters_by_skeleton[fold_homoglyphs(letter)]
        homoglyphs = tuple(other for other in group if other != letter)
        inventory.append(LetterUsage(letter, count, examples[letter], homoglyphs))
    return inventory


def _split_graphemes(form: str) -> list[str]:
    graphemes: list[str] = []
    for character in form.replace(" ", ""):
        is_combining = graphemes and unicodedata.category(character).startswith("M")
        graphemes.append(graphemes.pop() + character if is_combining else character)
    return graphemes


def fold_homoglyphs(letter: str) -> str:
    """Return a key that is equal for `letter` and all of its homoglyphs."""
    return unicodedata.normalize("NFD", letter).translate(_HOMOGLYPH_TABLE)
