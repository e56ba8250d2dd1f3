from playwright.sync_api import expect

from app.services.imports.recordings import find_recording_file


def test_selected_recording_is_attached_to_its_text(page, project):
    page.goto("/p/toy/texts")
    recording = {"name": "story.wav", "mimeType": "audio/wav", "buffer": b"RIFF"}
    page.get_by_label("Choose files").set_input_files(recording)
    expect(page.locator("#report")).to_contain_text("It is the recording of story.eaf")
    assert find_recording_file(project, "story.eaf")[0].read_bytes() == b"RIFF"
