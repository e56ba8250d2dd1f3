from app.corpus.models import Morph, Word
from app.corpus.normalization import apply_replacements


def test_replacements_apply_in_one_pass_and_exclude_glosses():
    word = Word("nga", (Morph("nga", "sing", "n", "nga"),))
    assert apply_replacements(word, {"n": "m", "ng": "ŋ", "ŋ": "x"}) == Word(
        "ŋa", (Morph("ŋa", "sing", "n", "ŋa"),)
    )
