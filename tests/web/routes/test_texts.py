import pytest

from tests.support import toy

API = "/api/projects/toy"


@pytest.mark.parametrize("page", ["", "verbs", "paradigm", "coverage", "elicit"])
def test_pages_of_empty_project_link_to_texts(client, empty_project, page):
    assert "Add texts" in client.get(f"/p/toy/{page}").raise_for_status().text


def test_texts_page_lists_categories_when_no_verb_is_found(client, empty_project):
    toy.upload_files(
        empty_project, {"a.txt": b"\\ref 1\n\\tx wabo\n\\mb wabo\n\\ge today\n\\ps zorp\n"}
    )
    page = client.get("/p/toy/texts").text
    assert "No verb was found" in page and "<bdi>zorp</bdi>" in page


def test_source_download_is_byte_identical(client, empty_project):
    content = toy.build_eaf(toy.STORY_SENTENCES).replace(b"\n", b"\r\n")
    toy.upload_files(empty_project, {"a.eaf": content})
    assert client.get(f"{API}/source/file?id=1").content == content


def test_attached_recording_is_played_by_time_span(client, project):
    assert "data-play" not in client.get("/p/toy/text?key=story.eaf").text
    client.put(f"{API}/text/recording?key=story.eaf", files={"file": ("a.WAV", b"0123456789")})
    assert "#t=5.0,10.0" in client.get("/p/toy/text?key=story.eaf").text
    response = client.get(f"{API}/text/recording?key=story.eaf", headers={"Range": "bytes=2-4"})
    assert (response.content, response.headers["content-type"]) == (b"234", "audio/wav")


def test_non_media_file_is_rejected_as_recording(client, project):
    response = client.put(f"{API}/text/recording?key=story.eaf", files={"file": ("a.html", b"<p>")})
    assert response.status_code == 400 and "a.html" in response.text
