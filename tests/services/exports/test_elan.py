from io import BytesIO

import pytest
from lxml import etree

from app.services.editing.corrections import correct_tokens, get_word_at
from app.services.imports.recordings import attach_recording
from app.services.projects import create_project
from app.services.queries.examples import TokenPosition
from app.state.corrections import assign_cell
from app.state.snapshot import get_snapshot
from tests.support import toy
from tests.support.file_builders import STORY_DIRECTORY


def list_word_analyses(project):
    corpus = get_snapshot(project).analysis.counted_corpus
    words = [corpus.vocabulary[word_id] for word_id in corpus.texts[0].word_ids]
    return [
        (word.form, word.morph_line, word.gloss_line, word.category, word.lemma, word.features)
        for word in words
    ]


@pytest.mark.parametrize("name", ["elan.eaf", "flex.flextext", "toolbox.txt", "treebank.conllu"])
def test_exported_text_reimports_with_same_analyses(store, empty_project, client, name):
    toy.upload_files(empty_project, {name: (STORY_DIRECTORY / name).read_bytes()})
    snapshot = get_snapshot(empty_project)
    position = TokenPosition(snapshot.analysis.counted_corpus.texts[0].key, 0, 1)
    corrected_word = assign_cell(get_word_at(snapshot, position), "leave", "plain", "tam=PST")
    correct_tokens(snapshot, {position: corrected_word}, "Placed by hand")

    response = client.get("/api/projects/toy/text/elan", params={"key": position.text})
    assert response.headers["content-disposition"].endswith(".eaf")
    reimported_project = create_project(store, "copy")
    toy.upload_files(reimported_project, {"copy.eaf": response.content})
    assert list_word_analyses(reimported_project) == list_word_analyses(empty_project)
    assert list_word_analyses(reimported_project)[1][-2:] == ("leave", "class=plain;tam=PST")


def test_new_file_names_attached_recording(empty_project, client):
    toy.upload_files(empty_project, {"story.txt": (STORY_DIRECTORY / "toolbox.txt").read_bytes()})
    key = get_snapshot(empty_project).analysis.counted_corpus.texts[0].key
    attach_recording(empty_project, key, "dog story.wav", BytesIO(b"RIFF"))
    content = client.get("/api/projects/toy/text/elan", params={"key": key}).content
    descriptor = etree.fromstring(content).find("HEADER")[0]
    assert (descriptor.tag, descriptor.get("MIME_TYPE")) == ("MEDIA_DESCRIPTOR", "audio/x-wav")
    assert descriptor.get("RELATIVE_MEDIA_URL") == "./dog story.wav"
