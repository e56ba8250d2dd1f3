import pytest

from app.corpus.models import LexiconEntry
from app.formats.base import FieldRole
from tests.support.file_builders import (
    STORY,
    get_field_roles,
    list_interlinear_lines,
    list_units,
    list_words,
    read_content,
)

BLOCK = "\\tx mäna takinra\n\\mb mäna ta- kin -ra\n\\ge dog 3SG- go -PST\n"


def test_wrapped_blocks_and_continuation_lines_form_one_unit():
    result = read_content(f"\\ref 1\n{BLOCK}\n{BLOCK}\n\\ft The dog went,\nand went.\n")
    assert list_interlinear_lines(result) == [STORY[0] * 2]
    assert list_units(result)[0].translation == "The dog went, and went."


def test_morph_lines_may_wrap_under_unwrapped_transcription():
    record = "\\ref 1\n\\tx mäna takinra\n\\mb mäna\n\\ge dog\n\\mb ta- kin -ra\n\\ge 3SG- go -PST"
    assert list_interlinear_lines(read_content(record)) == STORY[:1]


def test_empty_ref_starts_unit_and_id_starts_text():
    result = read_content(f"\\id one\n\\ref\n{BLOCK}\\nt\n\\ref\n{BLOCK}\\id two\n\\ref\n{BLOCK}")
    assert [(text.title, len(text.units)) for text in result.texts] == [("one", 2), ("two", 1)]


def test_each_block_is_a_unit_without_references():
    assert list_interlinear_lines(read_content(BLOCK * 2)) == [STORY[0]] * 2


def test_custom_markers_get_roles_from_content():
    custom_block = BLOCK.replace("\\tx", "\\aa").replace("\\mb", "\\bb").replace("\\ge", "\\cc")
    result = read_content(f"\\zz s.01\n{custom_block}\\dd n pfx v sfx\n\\ee The dog went.\n")
    assert list_interlinear_lines(result) == STORY[:1]
    assert [get_field_roles(result)[name] for name in ("\\zz", "\\dd", "\\ee")] == [
        FieldRole.LABEL,
        FieldRole.CATEGORY,
        FieldRole.TRANSLATION,
    ]


def test_cp1252_shoebox_file_is_read():
    shoebox = BLOCK.replace("\\tx", "\\t").replace("\\mb", "\\m").replace("\\ge", "\\g")
    result = read_content(f"\\_sh v3.0 400 Text\n\\ref 1\n{shoebox}".encode("cp1252"), "story.db")
    assert (result.encoding, list_interlinear_lines(result)) == ("cp1252", STORY[:1])


def test_elan_export_speaker_and_timestamps_are_read():
    elan_markers = "\\ELANBegin 00:01:02.500\n\\ELANEnd 64.25\n\\ELANParticipant Ana\n"
    unit = list_units(read_content(f"\\ref 1\n{elan_markers}{BLOCK}"))[0]
    assert (unit.speaker, unit.start_ms, unit.end_ms) == ("Ana", 62_500, 64_250)


def test_lexicon_with_custom_markers_is_detected_by_header():
    assert read_content("\\_sh v3.0 400 Dictionary\n\\w kins\n\\g go\n").entries == (
        LexiconEntry("kins", "go"),
    )


def test_lexicon_entry_uses_first_sense():
    result = read_content(
        "\\lx kins\n\\ps vi\n\\ge go\n\\ge walk\n\\xv ibo takinra\n\n\\lx ibo\n\\ps n\n"
    )
    assert (result.texts, result.entries) == (
        (),
        (LexiconEntry("kins", "go", "vi"), LexiconEntry("ibo", "", "n")),
    )


@pytest.mark.parametrize(
    ("transcription", "morphs", "glosses"),
    [
        ("nusöl =me ibo", "nu- söl =me ibo", "1SG- see =Q tree"),
        ("nusöl me ibo", "nu-söl=me ibo", "1SG-see=Q tree"),
        ("nusöl me ibo", "nu- söl =me ibo", "1SG- see =Q tree"),
        ("nusöl    me  ibo", "nu-  söl =me ibo", "1SG- see =Q  tree"),
        ("nusöl    =me ibo", "nu-  söl =me ibo", "1SG- see =Q  tree"),
    ],
)
def test_enclitic_written_as_word_joins_host_once(transcription, morphs, glosses):
    result = read_content(f"\\tx {transcription}\n\\mb {morphs}\n\\ge {glosses}\n")
    assert list_interlinear_lines(result) == [STORY[1]]
    assert [word.tokens for word in list_words(result)] == [2, 1]


@pytest.mark.parametrize("transcription", ["ibo ni= kinra", "ibo ni kinra", "ibo  ni   kinra"])
def test_proclitic_written_as_word_joins_host_once(transcription):
    result = read_content(f"\\tx {transcription}\n\\mb ibo  ni=  kin -ra\n\\ge tree 1SG= go  -PST")
    assert list_interlinear_lines(result) == [
        [("ibo", "ibo", "tree"), ("nikinra", "ni=kin-ra", "1SG=go-PST")]
    ]


def test_unanalyzed_word_after_clitic_remains_a_word():
    result = read_content("\\tx nusölme mäna\n\\mb nu-söl=me\n\\ge 1SG-see=Q\n")
    assert [word.form for word in list_words(result)] == ["nusölme", "mäna"]
