from app.corpus.models import Morph, Text, Unit, Word
from app.formats.elan.writer import write_elan
from app.services.models.training import QUICK_MODEL_JOB
from app.services.suggestions.jobs import SUGGESTION_JOB
from tests.support import toy


def test_elicit_page_of_empty_project_links_to_texts(client, empty_project):
    assert "Add texts" in client.get("/p/toy/elicit").text


def test_item_with_pending_suggestion_links_to_it(client, project):
    unglossed = Unit((Word("kikinta", (Morph("kikinta"),)), toy.build_verb("go", "1SG", "PST")))
    toy.upload_files(project, {"new.eaf": write_elan(Text("", (unglossed,)))})
    toy.run_jobs(project, [QUICK_MODEL_JOB, SUGGESTION_JOB])
    html = client.get("/p/toy/elicit", params={"lexeme": "go"}).text
    assert html.count("see the suggestion") == 1
    assert "may already be in your texts" in html
