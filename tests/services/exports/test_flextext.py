import pytest
from lxml import etree

from app.corpus.models import Morph, Word
from app.errors import UserError
from app.events.texts import TextUse
from app.services.editing.corrections import correct_tokens, get_word_at
from app.services.exports.flextext import export_flextext
from app.services.imports.text_commands import set_text_use
from app.services.projects import create_project
from app.services.queries.examples import TokenPosition
from app.state.corrections import assign_cell
from app.state.snapshot import get_snapshot
from tests.support import toy
from tests.support.file_builders import STORY_DIRECTORY

VERB = """<word guid="w1"><item type="txt" lang="xyz">Takin</item>
<item type="txt" lang="xyz-fonipa">taˈkin</item><morphemes>
<morph type="prefix"><item type="txt" lang="xyz">ta-</item><item type="gls" lang="es">3SG</item>
</morph><morph type="stem"><item type="txt" lang="xyz">kin</item>
<item type="cf" lang="xyz">kini</item><item type="hn" lang="xyz">2</item>
<item type="gls" lang="es">ir</item><item type="msa" lang="es">v</item></morph>
</morphemes></word>"""
OLDER_EXPORT = f"""<document><interlinear-text guid="t1"><item type="title" lang="es">Uno</item>
<paragraphs><paragraph guid="p1"><phrases><word guid="s1">
<item type="txt" lang="xyz">Takin, nukin takin mo.</item><words>
{VERB}<word><item type="punct">,</item></word>
<word guid="w2"><item type="txt" lang="xyz">nukin</item></word>
{VERB.replace("Takin", "takin")}
<word guid="w3"><item type="txt" lang="xyz">mo</item><morphemes analysisStatus="guess">
<morph><item type="txt" lang="xyz">mo</item><item type="gls" lang="es">ya</item></morph>
</morphemes></word>
</words><item type="note" lang="es">Una nota</item></word></phrases></paragraph></paragraphs>
</interlinear-text>
<interlinear-text guid="t2"><item type="title" lang="es">Dos</item>
<paragraphs><paragraph><phrases><word><words>
<word><item type="txt" lang="xyz">secreto</item></word>
</words></word></phrases></paragraph></paragraphs></interlinear-text></document>"""


def export_valid_document(project):
    """Export `project`, and assert the rules of FLEx's schema and importer."""
    document = etree.fromstring(export_flextext(get_snapshot(project)))
    assert document.get("version")
    assert not document.xpath("//phrases/*[not(self::phrase and words)]")
    assert not document.xpath("//word[not(item[@type = 'txt' or @type = 'punct'])]")
    assert not document.xpath("//morphemes[not(@analysisStatus)]")
    for text in document:
        assert set(text.xpath("languages/*/@lang")) >= {i.get("lang") for i in text.iter("item")}
        vernaculars = text.xpath("languages/*[@vernacular = 'true']/@lang")
        assert set(vernaculars) == set(text.xpath(".//item[@type = 'txt']/@lang"))
    return document


def list_word_analyses(project):
    corpus = get_snapshot(project).analysis.counted_corpus
    words = [corpus.vocabulary[word_id] for text in corpus.texts for word_id in text.word_ids]
    # A clitic that the source wrote separately is exported as a morph of its host.
    return [word._replace(gloss=word.gloss_line, tokens=1) for word in words]


def assert_same_after_reimport(store, project, document):
    copy = create_project(store, "copy")
    toy.upload_files(copy, {"copy.flextext": etree.tostring(document)})
    assert list_word_analyses(copy) == list_word_analyses(project)


def correct_word(project, index, change):
    snapshot = get_snapshot(project)
    position = TokenPosition(snapshot.analysis.counted_corpus.texts[0].key, 0, index)
    correct_tokens(snapshot, {position: change(get_word_at(snapshot, position))}, "Corrected")


@pytest.mark.parametrize("name", ["elan.eaf", "flex.flextext", "toolbox.txt", "treebank.conllu"])
def test_any_source_reimports_with_same_analyses(store, empty_project, name):
    toy.upload_files(empty_project, {name: (STORY_DIRECTORY / name).read_bytes()})
    correct_word(empty_project, 1, lambda word: assign_cell(word, "leave", "plain", "tam=PST"))
    document = export_valid_document(empty_project)
    assert_same_after_reimport(store, empty_project, document)
    assert etree.tostring(export_valid_document(empty_project)) == etree.tostring(document)


def test_corrections_are_merged_into_original(store, empty_project):
    toy.upload_files(empty_project, {"old.xml": OLDER_EXPORT.encode()})
    morphs = Morph("nu-", "1SG"), Morph("kin", "ir.PST", "v", "kini2")
    correct_word(empty_project, 1, lambda word: Word("nukin", morphs))
    correct_word(empty_project, 2, lambda word: word._replace(form="takiin"))
    document = export_valid_document(empty_project)

    # FLEx ignores the analysis of a word whose GUID it knows, so corrected words have none.
    assert document.xpath("//@guid") == ["t1", "p1", "s1", "w1", "w3", "t2"]
    assert document.xpath("//phrase/item/text()") == ["Takin, nukin takiin mo.", "Una nota"]
    (accepted,) = document.xpath("//word[item = 'nukin']/morphemes")
    assert accepted.get("analysisStatus") == "humanApproved"
    assert [(item.get("type"), item.get("lang"), item.text) for item in accepted[1]] == [
        *[("txt", "xyz", "kin"), ("cf", "xyz", "kini"), ("hn", "xyz", "2")],
        *[("gls", "es", "ir.PST"), ("msa", "es", "v")],
    ]
    assert document.xpath("//word[@guid = 'w3']/morphemes/@analysisStatus") == ["guess"]
    assert_same_after_reimport(store, empty_project, document)


def test_deleted_text_is_left_out_and_its_neighbor_keeps_guid(empty_project):
    toy.upload_files(empty_project, {"old.xml": OLDER_EXPORT.encode()})
    key = get_snapshot(empty_project).analysis.counted_corpus.texts[1].key
    set_text_use(empty_project, [key], TextUse.DELETED)
    assert [text.get("guid") for text in export_valid_document(empty_project)] == ["t1"]


def test_project_without_texts_is_refused(empty_project):
    with pytest.raises(UserError, match="no counted texts"):
        export_flextext(get_snapshot(empty_project))
