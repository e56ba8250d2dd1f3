from app.formats.base import FieldRole
from tests.support.file_builders import STORY, list_interlinear_lines, list_units, read_content

FIRST_UTTERANCE = "\\m mäna ta-kin-ra\n\\gl dog 3SG-go-PST\n\\tln The dog went.\n\n"
SECOND_UTTERANCE = "nu-söl=me ibo\n1SG-see=Q tree\nDo I see the tree?\n"


def test_header_gives_title():
    (text,) = read_content(f"---\ntitle:\n  en: The dog\n---\n{FIRST_UTTERANCE}").texts
    assert text.title == "The dog"


def test_schema_without_data_applies_to_later_utterances():
    content = "\\sp\n\\t\n\\m\n\\gl\n\\tln\n\nAB\n1.500-3.000\n" + SECOND_UTTERANCE
    (unit,) = list_units(read_content(content))
    assert (unit.speaker, unit.start_ms, unit.end_ms, len(unit.words)) == ("AB", 1500, 3000, 2)


def test_toolbox_codes_on_first_utterance_only_are_scription():
    content = FIRST_UTTERANCE.replace("\\m", "\\mb").replace("\\tln", "\\ft") + SECOND_UTTERANCE
    assert list_interlinear_lines(read_content(content)) == STORY[:2]


def test_utterance_with_own_codes_does_not_change_schema():
    content = f"{FIRST_UTTERANCE}\\trs-en Okay.\n\\tln Okay.\n\n{SECOND_UTTERANCE}\\n A note."
    result = read_content(content)
    assert (list_interlinear_lines(result), result.warnings) == ([STORY[0], [], STORY[1]], ())


def test_extra_line_is_reported():
    assert "(line 8)" in read_content(f"{FIRST_UTTERANCE}{SECOND_UTTERANCE}ulu").warnings[0]


def test_bracketed_words_have_one_gloss():
    result = read_content("\\m [Ana Uli] ta-kin\n\\gl NAME 3SG-go\n\\tln Ana Uli goes.")
    assert [words[1:] for words in list_interlinear_lines(result)[0]] == [
        ("Ana Uli", "NAME"),
        ("ta-kin", "3SG-go"),
    ]


def test_role_override_selects_translation_language():
    content = "\\txn ibo\n\\tln-es árbol\n\\tln-en tree"
    assert list_units(read_content(content))[0].translation == "tree"
    result = read_content(content, roles={"\\tln-es": FieldRole.TRANSLATION})
    assert list_units(result)[0].translation == "árbol"
