import json

import lxml.html

from app.corpus.models import Morph, Text, Unit, Word
from app.formats.elan.writer import write_elan
from app.services.models.training import QUICK_MODEL_JOB
from app.services.pagination import paginate_rows
from app.services.queries.concordance import SearchQuery, search_concordance
from app.services.suggestions import gloss_errors
from app.services.suggestions.jobs import SUGGESTION_JOB
from app.state.snapshot import get_snapshot
from tests.support import toy


def fetch_action_buttons(client, url):
    page = lxml.html.fromstring(client.get(url).raise_for_status().text)
    return page.xpath("//button[@data-post]")


def test_suggestion_card_submits_its_analysis_to_the_api(client, project):
    unglossed = Unit((Word("kikinta", (Morph("kikinta"),)), toy.build_verb("go", "1SG", "PST")))
    toy.upload_files(project, {"new.eaf": write_elan(Text("", (unglossed,)))})
    toy.run_jobs(project, [QUICK_MODEL_JOB, SUGGESTION_JOB])
    button = fetch_action_buttons(client, "/p/toy/suggestions")[0]
    body = json.loads(button.get("data-body"))
    assert (body["word"], body["analysis"]["cell"]) == ("kikinta", "subject=2SG;tam=PST")
    assert client.post(button.get("data-post"), json=body).status_code == 200


def test_gloss_error_card_offers_each_correction(client, project, monkeypatch):
    item = gloss_errors.GlossErrorListItem(
        lexeme="go",
        verb_class="plain",
        cell="subject=1SG;tam=PST",
        form="nakinta",
        likelier_class="plain",
        likelier_cell="subject=1SG;tam=FUT",
        likelier_form="nakinte",
        tokens=3,
        example=search_concordance(get_snapshot(project), SearchQuery(), 1).items[0],
    )
    error_list = gloss_errors.GlossErrorList(paginate_rows([item], 1, 10, list), is_owed=False)
    monkeypatch.setattr(gloss_errors, "list_gloss_errors", lambda snapshot, page: error_list)
    assert [button.get("data-post") for button in fetch_action_buttons(client, "/p/toy/slips")] == [
        f"/api/projects/toy/slips/{action}" for action in ("cell", "form", "irregular")
    ]
