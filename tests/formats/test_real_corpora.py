"""Real corpora, read with default options, compared with counts from independent scripts."""

from collections import Counter
from contextlib import suppress
from functools import cache
from itertools import product
from unicodedata import is_normalized

import pytest

from app.corpus.alphabet import build_letter_inventory
from app.formats.base import FieldRole, NoTextsError
from app.formats.discovery import SourceCandidate, discover_local_sources
from app.formats.registry import read_source
from app.grammar.analysis.verb_selection import find_verbs
from app.grammar.glossing.segments import get_word_category
from app.grammar.induction.pipeline import induce_scheme
from tests.support.file_builders import get_field_roles, list_units, list_words

# (texts, units, words, verbs). None means that there is no reference count.
EXPECTED_COUNTS = {
    "elan/komnzo": (14, 1970, 10114, 2586),
    "cldf/komnzo": (14, 1969, None, 2519),
    "cldf/tsez": (78, 4948, 53142, 17894),
    "cldf/jarawara": (20, 2888, 18793, None),
    "cldf/nen-dictionary": (None, 5103, None, None),
    "elan/tabasaran": (5, 638, None, 1275),
    "tables/sanzhi": (8, None, None, 901),
    "elan/beja": (1, None, None, None),
    "elan/aingae": (1, None, None, None),
    "elan/assorted": (7, None, None, None),
    "elan/ticuna-unglossed": (1, None, None, 0),
    "plain/nuuchahnulth": (24, 2081, 8644, None),
    # Of the 453 `\gll` commands, 3 are in comments.
    "latex/japhug": (2, 450, None, None),
    "flex/ticuna": (1, 665, 2753, 581),
    "flex/vatlongos-tuwari/vatlongos.xml": (10, 468, 4625, 1515),
    "flex/andi": (2, 71, 499, 140),
    "flex/kalamang": (1, None, None, None),
    "toolbox/kakabe/kakabe.txt": (8, None, None, 1336),
    "toolbox/pemon": (2, None, None, None),
    "toolbox/khasi": (1, None, None, None),
    "toolbox/daakaka": (1, None, None, None),
    "conllu/beja": (None, 763, 9585, 2408),
    "conllu/chukchi": (None, 1004, 5120, 1183),
    "conllu/chintang": (None, 2289, 11731, 3326),
    # 556 tokens are tagged VERB, but 176 of them are suffixes, or stems of derived nouns.
    "conllu/yupik": (None, 309, 2258, 380),
    "conllu/gbaya": (5, 675, 4646, 978),
    "conllu/ika": (None, 628, 4438, 756),
    "elan/matukar": (8, 951, None, 1273),
    "cldf/ende": (20, None, 4283, None),
    "cldf/hewrami": (15, 1559, 10281, None),
    "cldf/tulil": (None, 501, None, None),
    "cldf/yawarana": (None, 55, 305, None),
    "cldf/qiang": (None, 1276, 3950, None),
    "toolbox/uspanteko": (None, 865, 3331, 817),
    "toolbox/arapaho": (None, 4892, 17567, None),
    "toolbox/lezgi": (None, 634, 4696, None),
}


@pytest.fixture(scope="module")
def corpus_reader(shared_directory):
    @cache
    def read_corpus(corpus):
        results = []
        for item in discover_local_sources([shared_directory / "corpora" / corpus]):
            if not isinstance(item, SourceCandidate):
                assert not item.is_error
                continue
            with suppress(NoTextsError):
                results.append(read_source(item.source))
        return results

    return read_corpus


def count_words(results):
    return Counter(word for result in results for word in list_words(result))


@pytest.mark.parametrize("corpus", EXPECTED_COUNTS)
def test_corpus_counts_match_reference_counts(corpus_reader, corpus):
    text_count, unit_count, word_count, verb_count = EXPECTED_COUNTS[corpus]
    units = [unit for result in corpus_reader(corpus) for unit in list_units(result)]
    assert text_count in (None, sum(len(result.texts) for result in corpus_reader(corpus)))
    assert unit_count in (None, len(units))
    assert word_count in (
        None,
        pytest.approx(sum(word.tokens for unit in units for word in unit.words), rel=0.03),
    )
    if verb_count is not None:
        counts = count_words(corpus_reader(corpus))
        scheme = induce_scheme(counts).scheme
        verbs = find_verbs(counts, scheme.words, scheme.spelling.get_reader())
        assert sum(map(counts.get, verbs)) == pytest.approx(verb_count, rel=0.03)


@pytest.mark.parametrize("corpus", EXPECTED_COUNTS)
def test_words_are_nfc_unpunctuated_and_mostly_glossed(corpus_reader, corpus):
    counts = count_words(corpus_reader(corpus))
    assert all(
        is_normalized("NFC", f"{word.form} {word.morph_line} {word.gloss_line}") for word in counts
    )
    assert all(word.form and word.form == word.form.strip('.,;!"= ') for word in counts)
    glossed_fraction = (
        sum(count for word, count in counts.items() if word.gloss_line) / counts.total()
    )
    is_unglossed = corpus in ("cldf/nen-dictionary", "elan/ticuna-unglossed")
    assert glossed_fraction == 0 if is_unglossed else glossed_fraction > 0.85


def test_komnzo_stem_glosses_match_between_elan_and_cldf(corpus_reader):
    def count_stem_glosses(corpus):
        morphs = (
            morph for word in count_words(corpus_reader(corpus)).elements() for morph in word.morphs
        )
        return Counter(morph.gloss for morph in morphs if "\\" in morph.form)

    elan, cldf = count_stem_glosses("elan/komnzo"), count_stem_glosses("cldf/komnzo")
    # CLDF lacks one verb altogether, and has another in an analysis but not in its transcription.
    assert ((elan - cldf).total(), (cldf - elan).total()) == (2, 0)


def test_tier_content_overrides_misleading_name(corpus_reader):
    roles_by_file = [get_field_roles(result) for result in corpus_reader("elan/assorted")]
    assert sum(roles.get("mb") is FieldRole.GLOSS for roles in roles_by_file) == 1
    assert sum(roles.get("tx") is FieldRole.WORD for roles in roles_by_file) == 1


def test_pemon_texts_and_lexicons_are_detected_as_utf8_and_cp1252(corpus_reader):
    counts = Counter(
        (result.encoding, bool(result.entries)) for result in corpus_reader("toolbox/pemon")
    )
    assert set(counts) == set(product(("utf-8", "cp1252"), (False, True)))


def test_nen_dictionary_has_verb_classes_and_homoglyph_vowel(corpus_reader):
    (result,) = corpus_reader("cldf/nen-dictionary")
    classes = Counter(entry.category for entry in result.entries)
    assert {411, 290, 76} <= {count for name, count in classes.items() if "verb" in name}
    letters = {letter.text: letter for letter in build_letter_inventory(list_words(result))}
    assert "\u04d3" in letters["ä"].look_alikes


def test_only_ika_treebank_warns_of_glosses_without_boundaries(corpus_reader):
    assert [
        corpus
        for corpus in EXPECTED_COUNTS
        if corpus.startswith("conllu/")
        and any("no boundary" in warning for warning in corpus_reader(corpus)[0].warnings)
    ] == ["conllu/ika"]


def test_matukar_zero_arguments_are_not_morphs(corpus_reader):
    words = count_words(corpus_reader("elan/matukar"))
    assert not [word for word in words if "ZERO" in word.morph_line]


@pytest.mark.parametrize(
    ("corpus", "categories", "expected_count"),
    [("cldf/ende", {"v.", "vi.", "vt.", "vd.", "aux."}, 968), ("cldf/tulil", {"v:pred"}, 942)],
)
def test_verb_categories_are_on_hosts_of_clitics(corpus_reader, corpus, categories, expected_count):
    words = count_words(corpus_reader(corpus)).elements()
    verb_count = sum(get_word_category(word) in categories for word in words)
    assert verb_count == pytest.approx(expected_count, rel=0.03)


def test_lift_lexicon_has_every_entry(corpus_reader):
    (result,) = corpus_reader("lift/enggano")
    assert (len(result.entries), result.warnings) == (1283, ())
