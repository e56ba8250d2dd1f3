from itertools import product

from app.corpus.models import Text, Unit
from app.coverage.attestation import ParadigmKey
from app.events.log import append_event, set_event_undone
from app.events.scheme import SchemeChangeEvent
from app.formats.elan.writer import write_elan
from app.grammar.scheme.serialization import parse_scheme
from app.services.suggestions.jobs import CROSS_CHECK_JOB
from app.state.snapshot import get_snapshot
from tests.support import toy

API_PREFIX = "/api/projects/toy"


def test_wrong_gloss_and_typo_are_detected_and_correctable(empty_project, client):
    project = empty_project
    words = [toy.build_verb(*cell) for cell in product(toy.STEMS, toy.PERSONS, toy.TENSES)] * 3
    words.append(toy.build_verb("see", "1SG", "PST")._replace(form="yotepmu"))
    words.append(toy.build_verb("eat", "2SG", "FUT")._replace(form="Kimolmo"))
    toy.upload_files(
        project, {"all.eaf": write_elan(Text("", tuple(Unit((word,)) for word in words)))}
    )
    append_event(project, SchemeChangeEvent(scheme=parse_scheme(toy.SCHEME_YAML)))
    toy.run_jobs(project, [CROSS_CHECK_JOB])

    def fetch_errors_by_form():
        return {
            error["form"]: error
            for error in client.get(f"{API_PREFIX}/slips").json()["listed"]["items"]
        }

    def post_resolution(action, error, **extra_fields):
        fields = {name: error[name] for name in ("lexeme", "class", "cell", "form")}
        return client.post(f"{API_PREFIX}/slips/{action}", json=fields | extra_fields)

    def get_form_counts(lexeme, cell):
        known_forms = (
            get_snapshot(project).known_paradigms[ParadigmKey(lexeme, "plain")].forms[cell]
        )
        return {form.form: form.attested for form in known_forms}

    assert list(fetch_errors_by_form()) == ["yotepmu", "kimolmo"]
    gloss_error, spelling_error = fetch_errors_by_form().values()
    assert gloss_error["likelier_cell"] == "subject=3SG;tam=FUT"
    assert (spelling_error["likelier_cell"], spelling_error["likelier_form"]) == ("", "kimolmu")
    assert "Likelier gloss" in client.get("/p/toy/slips").text

    event_id = post_resolution("irregular", gloss_error).json()["decision"]
    assert list(fetch_errors_by_form()) == ["kimolmo"]
    assert get_form_counts("see", gloss_error["cell"]) == {"natepta": 3, "yotepmu": 1}
    set_event_undone(project, event_id, True)

    post_resolution("cell", gloss_error, new_class="plain", new_cell=gloss_error["likelier_cell"])
    post_resolution("form", spelling_error, new_form=spelling_error["likelier_form"])
    assert fetch_errors_by_form() == {}
    assert get_form_counts("see", "subject=3SG;tam=FUT") == {"yotepmu": 4}
    assert get_form_counts("eat", spelling_error["cell"]) == {"kimolmu": 4}
    assert post_resolution("irregular", gloss_error).status_code == 409
