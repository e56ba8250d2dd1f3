import pytest

from app.errors import UserError
from app.formats.base import FieldRole, NoTextsError
from tests.support.file_builders import (
    STORY,
    TRANSLATIONS,
    EafBuilder,
    get_field_roles,
    list_interlinear_lines,
    list_units,
    list_words,
    read_content,
)

SENTENCES = ["Mäna takinra.", "Nusölme ibo?", "Ibo tasöra."]
MORPHS = ["mäna", "ta- kin -ra", "nu- söl =me", "ibo", "ibo", "ta- söl -ra"]
GLOSSES = ["dog", "3SG-", "go", "-PST", "1SG-", "see", "=Q", "tree", "tree", "3SG-", "see", "-PST"]
MORPH_LINES = ["mäna ta-kin-ra", "nu-söl=me ibo", "ibo ta-söl-ra"]
GLOSS_LINES = ["dog 3SG-go-PST", "1SG-see=Q tree", "tree 3SG-see-PST"]
REFERENCES = ["story.001", "story.002", "story.003"]


def build_story(tx="tx", wd="wd", mb="mb", gl="gl", ft="ft"):
    eaf = EafBuilder().add_root_tier(tx, SENTENCES).add_association_tier(ft, tx, TRANSLATIONS)
    return (
        eaf.add_subdivision_tier(wd, tx, SENTENCES)
        .add_subdivision_tier(mb, wd, MORPHS)
        .add_association_tier(gl, mb, GLOSSES)
    )


def test_sibling_order_follows_previous_annotation_links():
    assert list_interlinear_lines(build_story().build_and_read()) == STORY


def test_unknown_tier_names_get_roles_from_structure():
    result = build_story("uno", "dos", "tres", "cuatro", "cinco").build_and_read()
    assert list_interlinear_lines(result) == STORY
    assert [unit.translation for unit in list_units(result)] == TRANSLATIONS


@pytest.mark.parametrize("pattern", ["{}@AB", "{}@Ana Bo"])
def test_field_names_omit_speaker(pattern):
    result = build_story(*map(pattern.format, ["tx", "wd", "mb", "gl", "ft"])).build_and_read()
    assert set(get_field_roles(result)) == {"tx", "wd", "mb", "gl", "ft"}
    assert list_units(result)[0].speaker == pattern.partition("@")[2]


def test_flex_export_with_paragraph_tier_and_time_subdivisions_is_read():
    eaf = EafBuilder().add_root_tier("A_paragraph", [""])
    eaf.add_time_subdivision_tier("A_phrase-segnum-en", "A_paragraph", ["1 2 3"])
    eaf.add_association_tier("A_phrase-gls-en", "A_phrase-segnum-en", TRANSLATIONS)
    eaf.add_time_subdivision_tier("A_word-txt-qaa", "A_phrase-segnum-en", SENTENCES)
    eaf.add_association_tier("A_word-pos-en", "A_word-txt-qaa", ["n", "v", "v", "n", "n", "v"])
    eaf.add_subdivision_tier("A_morph-txt-qaa", "A_word-txt-qaa", MORPHS)
    eaf.add_association_tier("A_morph-gls-es", "A_morph-txt-qaa", ["x"] * len(GLOSSES))
    result = eaf.add_association_tier("A_morph-gls-en", "A_morph-txt-qaa", GLOSSES).build_and_read()
    assert list_interlinear_lines(result) == STORY
    assert [word.category for word in list_words(result)] == ["n", "v", "v", "n", "n", "v"]
    assert [(unit.label, unit.translation) for unit in list_units(result)][1] == (
        "2",
        TRANSLATIONS[1],
    )
    assert {(unit.start_ms, unit.end_ms) for unit in list_units(result)} == {(0, 900)}


def test_root_reference_tier_labels_units_when_tx_holds_words():
    eaf = (
        EafBuilder()
        .add_root_tier("ref", REFERENCES)
        .add_subdivision_tier("tx", "ref", SENTENCES)
        .add_subdivision_tier("mr", "tx", MORPHS)
    )
    result = eaf.add_association_tier("ge", "mr", GLOSSES).build_and_read()
    assert list_interlinear_lines(result) == STORY
    assert [unit.label for unit in list_units(result)] == REFERENCES


@pytest.mark.parametrize("has_boundaries", [True, False])
def test_morphs_directly_under_sentence_are_grouped_into_words(has_boundaries):
    morphs = [" ".join(MORPHS[i : i + 2]) for i in (0, 2, 4)]
    morphs = morphs if has_boundaries else [line.replace("-", "") for line in morphs]
    result = (
        EafBuilder()
        .add_root_tier("tx", SENTENCES)
        .add_subdivision_tier("mb", "tx", morphs)
        .add_association_tier("ge", "mb", GLOSSES)
        .build_and_read()
    )
    assert list_interlinear_lines(result) == STORY


def test_segmented_sentence_in_one_annotation_is_split_into_words():
    eaf = (
        EafBuilder()
        .add_root_tier("tx", SENTENCES)
        .add_association_tier("mb", "tx", MORPH_LINES)
        .add_association_tier("gl", "tx", GLOSS_LINES)
    )
    assert list_interlinear_lines(eaf.build_and_read()) == STORY


def test_sibling_morph_and_gloss_subdivisions_of_sentence_pair_by_index():
    eaf = (
        EafBuilder()
        .add_root_tier("tx", SENTENCES)
        .add_subdivision_tier("mb", "tx", MORPH_LINES)
        .add_subdivision_tier("gl", "tx", GLOSS_LINES)
    )
    assert list_interlinear_lines(eaf.build_and_read()) == STORY


def test_sibling_morph_and_gloss_subdivisions_of_word_pair_by_index():
    glosses = ["dog", "3SG- go -PST", "1SG- see =Q", "tree", "tree", "3SG- see -PST"]
    eaf = (
        EafBuilder()
        .add_root_tier("tx", SENTENCES)
        .add_subdivision_tier("wd", "tx", SENTENCES)
        .add_subdivision_tier("mb", "wd", MORPHS)
    )
    assert (
        list_interlinear_lines(eaf.add_subdivision_tier("gl", "wd", glosses).build_and_read())
        == STORY
    )


def test_morph_tier_with_gloss_content_gets_gloss_role():
    eaf = (
        EafBuilder()
        .add_root_tier("tx", ["mäna takinra"])
        .add_subdivision_tier("wd", "tx", ["mäna ta-kin-ra"])
    )
    result = eaf.add_subdivision_tier("mb", "wd", ["dog", "3SG go PST"]).build_and_read()
    assert get_field_roles(result)["mb"] is FieldRole.GLOSS
    assert list_interlinear_lines(result) == STORY[:1]


def test_graid_markers_are_dropped_and_clitics_merge_into_host():
    eaf = EafBuilder().add_root_tier("utterance", ["Nusölme ibo"])
    eaf.add_subdivision_tier("grammatical_words", "utterance", ["# 0 nu-söl =me ibo %"])
    eaf.add_association_tier(
        "gloss", "grammatical_words", ["#", "0_I", "1SG-see", "=Q", "tree", "%"]
    )
    result = eaf.add_association_tier(
        "graid", "gloss", ["##", "0.1:a", "v:pred", "=other", "np:p", "%"]
    ).build_and_read()
    assert list_interlinear_lines(result) == STORY[1:2]
    assert [word.category for word in list_words(result)] == ["v:pred", "np:p"]
    assert sum(word.tokens for word in list_units(result)[0].words) == 3


def test_speakers_interleave_by_time_and_notes_tier_is_ignored():
    eaf = EafBuilder().add_root_tier("Ana", ["ibo takinra", "ibo nukin"], [0, 4000], speaker="Ana")
    eaf.add_root_tier("Bo", ["mäna takin"], [2000], speaker="Bo").add_root_tier(
        "notes", ["a dog barks"], [1000]
    )
    utterances = [(unit.speaker, unit.transcription) for unit in list_units(eaf.build_and_read())]
    assert utterances == [("Ana", "ibo takinra"), ("Bo", "mäna takin"), ("Ana", "ibo nukin")]


def test_gesture_subdivision_is_not_a_word_tier():
    eaf = (
        EafBuilder()
        .add_root_tier("tx", ["mäna takinra ibo"])
        .add_time_subdivision_tier("hands", "tx", ["point"])
    )
    assert [word.form for word in list_words(eaf.build_and_read())] == ["mäna", "takinra", "ibo"]


def test_phone_tier_and_pause_annotations_are_ignored():
    eaf = (
        EafBuilder()
        .add_root_tier("tx", ["takin"])
        .add_time_subdivision_tier("wd", "tx", ["<p:> takin"])
    )
    eaf.add_time_subdivision_tier("mb", "wd", ["<p:>", "ta- kin"]).add_association_tier(
        "gl", "mb", ["<p:>", "3SG", "go"]
    )
    eaf.add_time_subdivision_tier("ph", "mb", ["<p:>", "t a", "k i n"])
    assert list_interlinear_lines(eaf.build_and_read()) == [[("takin", "ta-kin", "3SG-go")]]


def test_morphs_of_a_word_in_one_annotation_are_split():
    eaf = (
        EafBuilder()
        .add_root_tier("tx", SENTENCES[:1])
        .add_subdivision_tier("wd", "tx", SENTENCES[:1])
        .add_association_tier("mb", "wd", MORPHS[:2])
    )
    assert (
        list_interlinear_lines(
            eaf.add_association_tier("gl", "wd", ["dog", "3SG- go -PST"]).build_and_read()
        )
        == STORY[:1]
    )


def test_unglossed_speaker_tier_yields_words():
    result = build_story().add_root_tier("tx@B", ["Ibo nukin."], [500]).build_and_read()
    assert list_interlinear_lines(result)[1] == [("Ibo", "Ibo", ""), ("nukin", "nukin", "")]


def test_root_tiers_are_linked_by_time_overlap():
    eaf = (
        EafBuilder()
        .add_root_tier("transcription", ["mäna"])
        .add_root_tier("translation", ["the dog"], [20])
    )
    result = (
        eaf.add_root_tier("words", ["mäna"], [10])
        .add_root_tier("gloss", ["dog"], [10])
        .build_and_read()
    )
    assert list_interlinear_lines(result) == [[("mäna", "mäna", "dog")]]
    assert list_units(result)[0].translation == "the dog"


def test_audio_time_origin_offsets_timestamps():
    media = (
        '<MEDIA_DESCRIPTOR MIME_TYPE="video/mp4" TIME_ORIGIN="7"/>'
        '<MEDIA_DESCRIPTOR MIME_TYPE="audio/x-wav" TIME_ORIGIN="5000"/>'
    )
    unit = list_units(EafBuilder(media).add_root_tier("tx", SENTENCES).build_and_read())[1]
    assert (unit.start_ms, unit.end_ms) == (6000, 6900)


def test_morphs_under_wrong_word_are_realigned():
    eaf = (
        EafBuilder()
        .add_root_tier("tx", ["mäna takinra"])
        .add_subdivision_tier("wd", "tx", ["mäna takinra"])
    )
    eaf.add_subdivision_tier("mb", "wd", ["mäna ta-", "kin -ra"]).add_association_tier(
        "gl", "mb", GLOSSES[:4]
    )
    assert list_interlinear_lines(eaf.build_and_read()) == STORY[:1]


def test_role_override_replaces_inferred_role():
    eaf = build_story().add_association_tier(
        "other", "mb", [gloss.replace("dog", "perro") for gloss in GLOSSES]
    )
    result = eaf.build_and_read(roles={"other": FieldRole.GLOSS})
    assert list_words(result)[0].gloss_line == "perro"
    assert get_field_roles(result)["gl"] is FieldRole.IGNORED


def test_orphan_annotation_warns_and_other_units_are_read():
    content = str(build_story()).replace('ANNOTATION_REF="mb.0"', 'ANNOTATION_REF="gone"')
    result = read_content(content, "story.eaf")
    assert list_interlinear_lines(result)[1:] == STORY[1:]
    assert "tier gl" in result.warnings[0]
    assert '"dog"' in result.warnings[0]


def test_cyclic_previous_annotation_links_preserve_all_words():
    content = str(build_story()).replace(
        '"wd.0" ANNOTATION_REF="tx.0"', '"wd.0" ANNOTATION_REF="tx.0" PREVIOUS_ANNOTATION="wd.1"'
    )
    assert sorted(list_interlinear_lines(read_content(content, "story.eaf"))[0]) == STORY[0]


def test_truncated_file_raises_user_error_with_line_number():
    with pytest.raises(UserError, match=r"story\.eaf is damaged or cut short at line 9"):
        read_content("\n".join(str(build_story()).split("\n")[:9]), "story.eaf")


def test_no_texts_error_lists_fields():
    with pytest.raises(NoTextsError, match="fields: notes") as error:
        EafBuilder().add_root_tier("notes", ["ibo takinra"]).build_and_read()
    assert error.value.fields[0].samples == ("ibo takinra",)


def test_entity_definition_raises_user_error(tmp_path):
    (secret := tmp_path / "secret.txt").write_text("secret")
    doctype = f'<!DOCTYPE x [<!ENTITY e SYSTEM "{secret.as_uri()}">]><ANNOTATION_DOCUMENT>'
    content = str(build_story()).replace("<ANNOTATION_DOCUMENT>", doctype).replace("dog", "&e;")
    with pytest.raises(UserError, match="entities"):
        read_content(content, "story.eaf")
