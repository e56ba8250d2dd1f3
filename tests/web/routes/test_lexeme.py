import lxml.html

API = "/api/projects/toy"


def test_cell_parameter_preselects_impossible_region(project, client):
    query = {"name": "go", "verb_class": "plain", "cell": "subject=3SG;tam=FUT"}
    page = lxml.html.fromstring(client.get("/p/toy/lexeme", params=query).text)
    (form,) = page.xpath("//details[@open]/form")
    page = client.post(form.action, data=dict(form.form_values())).text
    assert "subject 3SG with tam FUT, in plain" in page
    assert client.get(f"{API}/verbs").json()["items"][0]["coverage"]["cells"] == 5
