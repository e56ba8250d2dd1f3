import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.file_builders import list_interlinear_lines, list_units, list_words, read_content


def build_sentence(*rows, comments=""):
    """Build a sentence from `rows` of ID, FORM, UPOS, FEATS, MISC and an optional DEPREL."""
    cells = ([*row.split(), "root"][:6] for row in rows)
    tokens = [
        f"{i}\t{form}\t_\t{pos}\t_\t{feats}\t0\t{relation}\t_\t{misc}\n"
        for i, form, pos, feats, misc, relation in cells
    ]
    return f"{comments}{''.join(tokens)}\n"


GO_ROW = "1 kin VERB _ Gloss=go"


def test_multiword_range_and_empty_node_are_not_words():
    rows = (
        "1-2 kinme _ _ Gloss=go-Q",
        GO_ROW,
        "2 me PART _ Gloss=Q",
        "2.1 ibo NOUN _ _",
        "3 . PUNCT _ _",
    )
    assert list_interlinear_lines(read_content(build_sentence(*rows))) == [
        [("kin", "kin", "go"), ("me", "me", "Q")]
    ]


def test_verb_interrupted_by_endoclitic_has_form_of_multiword_token():
    rows = ("1-2 nidopal _ _ _", "1 nipal VERB _ Gloss=3SG.run", "2 do PART _ Gloss=FOC")
    words = list_words(read_content(build_sentence(*rows, "3 timeku VERB _ Gloss=sing")))
    assert [word.form for word in words] == ["nidopal", "do", "timeku"]


def test_equals_sign_in_gloss_and_layered_features_are_preserved():
    (word,) = list_words(
        read_content(build_sentence("1 kinrai VERB Person=1|Person[obj]=3 Gloss=go-PST=3SG"))
    )
    assert (word.gloss_line, word.features) == ("go-PST=3SG", "Person=1|Person[obj]=3")


def test_morph_gloss_takes_precedence_over_word_gloss():
    row = "1 kinra VERB _ Gloss=go|MGloss=go-PST|MSeg=kin-ra|AlignBegin=5|AlignEnd=80"
    result = read_content(build_sentence(row))
    assert list_interlinear_lines(result) == [[("kinra", "kin-ra", "go-PST")]]
    assert (list_units(result)[0].start_ms, list_units(result)[0].end_ms) == (5, 80)


def test_texts_are_split_by_newdoc_or_sentence_id():
    by_id = "".join(
        build_sentence(GO_ROW, comments=f"# sent_id = {title}:{n}\n")
        for title in "ab"
        for n in range(3)
    )
    by_newdoc = "".join(
        build_sentence(GO_ROW, comments=f"# newdoc id = {title}\n") + build_sentence(GO_ROW)
        for title in "ab"
    )
    assert [(text.title, len(text.units)) for text in read_content(by_id).texts] == [
        ("a", 3),
        ("b", 3),
    ]
    assert [(text.title, len(text.units)) for text in read_content(by_newdoc).texts] == [
        ("a", 2),
        ("b", 2),
    ]


def test_invalid_sentence_is_skipped_with_line_number():
    result = read_content(
        build_sentence(GO_ROW) + build_sentence("x kin VERB _ _") + build_sentence(GO_ROW),
        "a.conllu",
    )
    assert len(list_units(result)) == 2
    assert result.warnings[0].startswith("a.conllu: the sentence at line 3 was left out")


def list_forms(content):
    return [word.form for word in list_words(read_content(content))]


def test_range_of_morphs_is_one_word_with_their_features():
    rows = (
        "1-5 Kinyuraqme _ _ Gloss=and-she-wanted-to-go",
        "1 Kin VERB _ Gloss=to-go-out",
        "2 yu VERB _ Gloss=to-want-to-V dep:aux",
        "3 ra VERB Tense=Past Gloss=to-have-V-ed dep:aux",
        "4 q X Number=Sing|Person=3 _ dep:infl",
        "5 me CCONJ _ Gloss=and cc",
    )
    verb, clitic = list_words(read_content(build_sentence(*rows)))
    assert (verb.morph_line, verb.gloss_line) == ("Kin-yu-ra-q", "go_out_want_to")
    assert (verb.category, verb.features) == ("VERB", "Tense=Past|Number=Sing|Person=3")
    assert (verb.form, verb.tokens, clitic.form) == ("Kinyuraq", 4, "me")


def test_last_stem_of_range_determines_part_of_speech():
    rows = ("1-3 kinsuk _ _ _", GO_ROW, "2 su NOUN _ Gloss=NMLZ", "3 k X _ Gloss=DU dep:infl")
    (word,) = list_words(read_content(build_sentence(*rows)))
    assert (word.category, word.gloss_line) == ("NOUN", "go-NMLZ-DU")


def test_segmentation_on_range_line_gives_one_word():
    rows = (
        "1-2 kinrame _ _ MSeg=kin-ra=me|MGloss=go-PST=Q",
        "1 kinra VERB Tense=Past _",
        "2 me PART _ _",
    )
    result = read_content(build_sentence(*rows))
    assert list_interlinear_lines(result) == [[("kinrame", "kin-ra=me", "go-PST=Q")]]
    assert (list_words(result)[0].category, list_words(result)[0].tokens) == ("VERB", 2)


def test_typo_has_corrected_form_and_features():
    row = "1 knira VERB Number=Plur|Typo=Yes CorrectForm=kinra|CorrectNumber=Sing"
    (word,) = list_words(read_content(build_sentence(row)))
    assert (word.form, word.features) == ("kinra", "Number=Sing")


def test_word_split_by_stray_space_is_joined():
    assert list_forms(build_sentence("1 kin VERB Typo=Yes _", "2 ra X _ _ goeswith")) == ["kinra"]


def test_hyphen_is_boundary_in_file_with_labels():
    rows = (
        "1 ibokin VERB _ Gloss=tree-go",
        "2 kinra VERB _ Gloss=go-PST",
        "3 söl VERB _ Gloss=to-see",
    )
    words = list_words(read_content(build_sentence(*rows)))
    assert [word.gloss_line for word in words] == ["tree-go", "go-PST", "see"]


def test_lettered_split_and_merged_sentence_ids_remain_in_their_text():
    suffixes = ("01-01", "02a-02b", "03-05_split2_split1", "06-06_split1_T1_07-07", "08_08")
    sentence_ids = [f"{title}_{suffix}" for title in ("T1", "T10") for suffix in suffixes]
    content = "".join(
        build_sentence(GO_ROW, comments=f"# sent_id = {sentence_id}\n")
        for sentence_id in sentence_ids
    )
    assert [(text.title, len(text.units)) for text in read_content(content).texts] == [
        ("T1", 5),
        ("T10", 5),
    ]


@pytest.mark.parametrize(
    ("gloss", "is_reported"), [("goPST", True), ("PSTsee", True), ("go-3sgERG", False)]
)
def test_glosses_without_boundaries_are_reported(gloss, is_reported):
    sentence = build_sentence(f"1 kinra VERB _ Gloss={gloss}", comments="# sent_id = s7\n")
    warnings = " ".join(read_content(sentence).warnings)
    assert (f"no boundary between morphs, from ‘{gloss}’ in sentence s7" in warnings) is is_reported


PARTS = st.tuples(
    st.text("aikmn", min_size=1, max_size=4),
    st.sampled_from(["VERB", "NOUN", "PART", "X"]),
    st.sampled_from(["_", "Tense=Past", "Typo=Yes"]),
    st.sampled_from(["_", "Gloss=to-go", "Gloss=PST"]),
    st.sampled_from(["root", "dep:infl", "dep"]),
)


@given(st.lists(st.lists(PARTS, min_size=1, max_size=3), min_size=1, max_size=4))
def test_no_part_of_a_range_is_dropped_or_repeated(tokens):
    rows, part_count = [], 0
    for parts in tokens:
        if len(parts) > 1:
            form = "".join(part[0] for part in parts)
            rows.append(f"{part_count + 1}-{part_count + len(parts)} {form} _ _ _")
        rows += [f"{i} {' '.join(part)}" for i, part in enumerate(parts, part_count + 1)]
        part_count += len(parts)
    words = list_words(read_content(build_sentence(*rows)))
    assert "".join(word.form for word in words) == "".join(
        part[0] for parts in tokens for part in parts
    )
    assert sum(word.tokens for word in words) == part_count
