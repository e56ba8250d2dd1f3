from xml.sax.saxutils import escape

import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.corpus.models import LexiconSense
from app.errors import UserError
from app.formats.base import FieldRole
from tests.support.file_builders import get_field_roles, read_content
from tests.support.lift_builder import build_form, build_lift, build_lift_entry, build_sense


def read_entries(*entries, **options):
    return read_content(build_lift(*entries), "a.lift", **options).entries


def test_entry_has_stems_citation_homograph_number_class_and_all_glosses():
    content = (
        f"<citation>{build_form('kinan')}</citation><variant>{build_form('*ko\u0308r')}</variant>"
        '<sense><grammatical-info value="Verb"><trait name="Verb-infl-class" value="II"/>'
        '</grammatical-info><gloss lang="es"><text>ir</text></gloss>'
        '<gloss lang="en"><text><span>go</span> <span>out</span></text></gloss></sense>'
    )
    (entry,) = read_entries(build_lift_entry("kin", content, 'order="2"'))
    assert (entry.headword, entry.citation, entry.homograph_number) == ("kin", "kinan", "2")
    assert entry.stems == ("kin", "kör")
    assert entry.senses == (LexiconSense(("go out", "ir"), "Verb", "II"),)


def test_subsense_inherits_category_and_definition_replaces_missing_gloss():
    subsense = f"<subsense><definition>{build_form('to leave', 'en')}</definition></subsense>"
    senses = build_sense("path", "Noun") + build_sense("go", content=subsense)
    (entry,) = read_entries(build_lift_entry("kin", senses))
    assert [sense[:2] for sense in entry.senses] == [
        (("path",), "Noun"),
        (("go",), "Verb"),
        (("to leave",), "Verb"),
    ]


@pytest.mark.parametrize(("morph_type", "category"), [("suffix", "suffix"), ("phrase", "Verb")])
def test_affix_is_no_verb_and_neither_affix_nor_phrase_has_stems(morph_type, category):
    content = f'<trait name="morph-type" value="{morph_type}"/>{build_sense("PST")}'
    (entry,) = read_entries(build_lift_entry("ra", content))
    assert (entry.category, entry.stems) == (category, ())


@pytest.mark.parametrize(
    ("variant_type", "expected_stems"), [("Past", ("kin", "pol")), ("Spelling Variant", ("kin",))]
)
def test_only_inflectional_variant_entry_supplies_a_stem(variant_type, expected_stems):
    relation = (
        '<relation type="_component-lexeme" ref="kin_1">'
        f'<trait name="variant-type" value="{variant_type}"/></relation>'
    )
    entries = read_entries(
        build_lift_entry("kin", "", 'id="kin_1"'), build_lift_entry("pol", relation)
    )
    assert entries[0].stems == expected_stems


def test_deleted_entry_is_omitted_and_entry_without_form_is_reported():
    deleted = build_lift_entry("mol", "", 'dateDeleted="2020-01-01"')
    result = read_content(build_lift(build_lift_entry("kin"), deleted, "<entry/>"), "a.lift")
    assert [entry.headword for entry in result.entries] == ["kin"]
    assert result.warnings == (
        "a.lift: left out 1 entry with no lexeme form or citation form, on line 5.",
    )


def test_user_can_choose_writing_system_and_audio_is_no_form():
    forms = (
        build_form("kin.wav", "qaa-Zxxx-x-audio") + build_form("kin") + build_form("kʰin", "ipa")
    )
    content = build_lift(f"<entry><lexical-unit>{forms}</lexical-unit></entry>")
    assert read_content(content).entries[0].headword == "kin"
    result = read_content(content, roles={"lexical-unit-ipa": FieldRole.LEMMA})
    assert result.entries[0].stems == ("kʰin",)
    assert get_field_roles(result)["lexical-unit-qaa"] is FieldRole.IGNORED


@given(st.lists(st.text("akŋ'<& ", max_size=4), max_size=5))
def test_every_entry_is_read_or_reported(forms):
    elements = [build_lift_entry(escape(form)) for form in ["kin", *forms]]
    result = read_content(build_lift(*elements))
    expected = ["kin", *(" ".join(form.split()) for form in forms if form.strip())]
    assert [entry.headword for entry in result.entries] == expected
    assert bool(result.warnings) == (len(expected) < len(elements))


@given(st.integers(0, 400), st.integers(0, 80), st.binary(max_size=3))
def test_corrupt_file_is_read_or_raises_error_with_file_name(start, length, insertion):
    content = build_lift(*2 * [build_lift_entry("kin", build_sense("go"))]).encode()
    try:
        result = read_content(content[:start] + insertion + content[start + length :], "a.lift")
    except UserError as error:
        assert "a.lift" in str(error)
    else:
        assert all(entry.headword for entry in result.entries)
