import pytest

from app.demo.corpus import generate_wugish_texts
from app.demo.glosses import REFERENCE_VERBS


def list_words(texts):
    return [word for text in texts for unit in text.units for word in unit.words]


def test_corpus_size_matches_published_nen_corpus():
    texts = generate_wugish_texts()
    verbs = {
        word for word in list_words(texts) if any(morph.category == "verb" for morph in word.morphs)
    }
    assert len(texts) == 44
    assert sum(len(text.units) for text in texts) == pytest.approx(6446, rel=0.02)
    assert len(list_words(texts)) == pytest.approx(30_000, rel=0.05)
    assert len(verbs) == pytest.approx(2282, rel=0.1)


def test_seed_determines_lexicon_and_sentences():
    first, same_seed, other_seed = (generate_wugish_texts(seed, 0.05) for seed in (0, 0, 1))
    assert first == same_seed
    assert len(set(list_words(first)) & set(list_words(other_seed))) < 10
    assert first[0].units[0].translation != other_seed[0].units[0].translation


def test_reference_verbs_do_not_occur_in_texts():
    glosses = {morph.gloss for word in list_words(generate_wugish_texts()) for morph in word.morphs}
    assert glosses.isdisjoint(REFERENCE_VERBS.values())


def test_units_have_speaker_translation_and_increasing_timestamps():
    for text in generate_wugish_texts(scale=0.05):
        timestamps = [ms for unit in text.units for ms in (unit.start_ms, unit.end_ms)]
        assert timestamps == sorted(set(timestamps))
        assert all(unit.speaker and unit.translation[-1] in ".!" for unit in text.units)
