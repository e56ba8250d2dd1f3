import pympi
import pytest
from lxml import etree

from app.corpus.models import Morph, Text, Word
from app.formats.base import ReadOptions, SourceFile
from app.formats.elan.correction_export import add_correction_tiers
from app.formats.elan.writer import write_elan
from tests.support.file_builders import (
    STORY_DIRECTORY,
    EafBuilder,
    list_units,
    list_words,
    read_content,
)

CORRECTED_WORD = Word(
    "takinme",
    (Morph("takin", "go:3SG:PST"), Morph("=me")),
    lemma="go",
    features="class=plain;subject=3SG;tam=PST",
)
TWO_SPEAKER_EAF = str(
    EafBuilder("<!-- checked -->")
    .add_root_tier("tx@A", ["Ibo takinme?", "takinme"], start_times=[0, 4000], speaker="A")
    .add_association_tier("notes@A", "tx@A", ["a <cough> & more", None])
    .add_root_tier("tx@B", ["mäna takinme"], start_times=[2000], speaker="B")
).encode()
GLOSSED_EAF = (STORY_DIRECTORY / "elan.eaf").read_bytes()


def export_corrections(content, corrections):
    """Export `content` with `corrections`, which maps (unit index, position) to a word."""
    pairs = [
        [
            (word, corrections.get((unit_index, position), word))
            for position, word in enumerate(unit.words)
        ]
        for unit_index, unit in enumerate(list_units(read_content(content, "story.eaf")))
    ]
    return add_correction_tiers(SourceFile("story.eaf", content), ReadOptions(), pairs)


def remove_correction_elements(content, original):
    document, original_document = etree.fromstring(content), etree.fromstring(original)
    stereotypes = {
        constraint.get("STEREOTYPE") for constraint in original_document.iter("CONSTRAINT")
    }
    for element in document.xpath("TIER | LINGUISTIC_TYPE | CONSTRAINT"):
        type_id = element.get("LINGUISTIC_TYPE_REF") or element.get("LINGUISTIC_TYPE_ID", "")
        if type_id.startswith("paraquest-") or element.get("STEREOTYPE") not in {
            None,
            *stereotypes,
        }:
            document.remove(element)
    return etree.tostring(document)


def test_export_changes_only_corrected_tokens():
    result = read_content(
        export_corrections(TWO_SPEAKER_EAF, {(0, 1): CORRECTED_WORD, (1, 1): CORRECTED_WORD}),
        "story.eaf",
    )
    assert list_words(result) == [
        Word("Ibo"),
        CORRECTED_WORD,
        Word("mäna"),
        CORRECTED_WORD,
        Word("takinme"),
    ]
    assert result.fields == read_content(TWO_SPEAKER_EAF, "story.eaf").fields


def test_correction_overrides_original_gloss_and_earlier_correction():
    before = list_words(read_content(GLOSSED_EAF, "story.eaf"))
    first_export = export_corrections(GLOSSED_EAF, {(0, 0): Word("mäna"), (0, 1): CORRECTED_WORD})
    assert list_words(read_content(first_export, "story.eaf")) == [
        Word("mäna"),
        CORRECTED_WORD,
        *before[2:],
    ]
    second_export = export_corrections(first_export, {(0, 1): before[1]})
    assert list_words(read_content(second_export, "story.eaf")) == [Word("mäna"), *before[1:]]
    ids = etree.fromstring(second_export).xpath(
        "//@ANNOTATION_ID | //@TIER_ID | //@LINGUISTIC_TYPE_ID"
    )
    added_ids = [name for name in ids if "paraquest" in name]
    assert len(added_ids) == len(set(added_ids))


@pytest.mark.parametrize("original", [TWO_SPEAKER_EAF, GLOSSED_EAF], ids=["plain", "glossed"])
def test_export_preserves_original_xml(original):
    assert export_corrections(original, {}) == original
    exported = export_corrections(original, {(0, 1): CORRECTED_WORD})
    assert remove_correction_elements(exported, original) == etree.tostring(
        etree.fromstring(original)
    )


def test_correction_applies_only_while_its_word_remains_in_unit():
    exported = export_corrections(TWO_SPEAKER_EAF, {(0, 1): CORRECTED_WORD, (1, 1): CORRECTED_WORD})
    edited = exported.replace(b">Ibo takinme?<", b">Sa ibo takinme<")
    edited = edited.replace(">mäna takinme<".encode(), ">mäna nusöl<".encode())
    first, second, _ = list_units(read_content(edited, "story.eaf"))
    assert first.words == (Word("Sa"), Word("ibo"), CORRECTED_WORD)
    assert second.words == (Word("mäna"), Word("nusöl"))


def test_pympi_reads_correction_tiers(tmp_path):
    original = write_elan(Text("", tuple(list_units(read_content("ibo takinme")))))
    (tmp_path / "a.eaf").write_bytes(export_corrections(original, {(0, 1): CORRECTED_WORD}))
    eaf = pympi.Eaf(str(tmp_path / "a.eaf"))
    assert eaf.get_annotation_data_for_tier("paraquest-lexeme (tx)")[0][:3] == (0, 5000, "go")


def test_real_files_round_trip_with_only_corrections_changed(shared_directory):
    for directory in sorted((shared_directory / "corpora" / "elan").iterdir()):
        path = min(
            directory.glob("*.[eE][aA][fF]"), key=lambda path: abs(path.stat().st_size - 200_000)
        )
        original = path.read_bytes()
        before = list_units(read_content(original, "story.eaf"))
        corrections = {
            (unit_index, 0): CORRECTED_WORD._replace(tokens=unit.words[0].tokens)
            for unit_index, unit in enumerate(before)
            if unit.words
        }
        exported = export_corrections(original, corrections)
        after = list_units(read_content(exported, "story.eaf"))
        assert [unit.words for unit in after] == [
            (corrections[unit_index, 0], *unit.words[1:]) if unit.words else ()
            for unit_index, unit in enumerate(before)
        ], path.name
        assert remove_correction_elements(exported, original) == etree.tostring(
            etree.fromstring(original)
        )
