API = "/api/projects/toy"
CELL = {"lexeme": "go", "verb_class": "plain", "cell": "subject=1SG;tam=FUT"}


def test_api_creates_edits_and_answers_sheet(client, project):
    items = client.get(f"{API}/elicit", params={"n": 3, "lexeme": "sit"}).json()["items"]
    assert client.post(f"{API}/sheets", json={"items": items}).json() == 1
    assert client.post(f"{API}/sheet/items", params=CELL | {"sheet": 1}).status_code == 201
    assert client.post(f"{API}/sheet/items", params=CELL | {"sheet": 1}).status_code == 409
    client.delete(f"{API}/sheet/item", params={"sheet": 1, "number": 2})
    client.put(f"{API}/sheet/answer", params={"sheet": 1, "number": 4}, json={"answer": "nakinmu"})

    sections = client.get(f"{API}/sheet", params={"sheet": 1}).json()["sections"]
    assert [[line["entry"]["number"] for line in section["lines"]] for section in sections] == [
        [1, 3],
        [4],
    ]
    cell = client.get(f"{API}/paradigm/cell", params=CELL).text
    assert "elicited" in cell
    assert "nakinmu" in cell
    assert client.delete(f"{API}/sheet", params={"sheet": 1}).status_code == 409


def test_nonexistent_cell_cannot_be_added_to_sheet(client, project):
    response = client.post(f"{API}/sheet/items", params=CELL | {"cell": "tam=IMP"})
    assert "no possible cell" in response.json()["detail"]
    assert client.get("/p/toy/sheet", params={"sheet": 1}).status_code == 404


def test_markup_in_answer_is_escaped(client, project):
    client.post(f"{API}/sheet/items", params=CELL)
    answer = dict.fromkeys(["answer", "speaker", "date", "note"], '"><img src=x>')
    client.put(f"{API}/sheet/answer", params={"sheet": 1, "number": 1}, json=answer)
    for page in ("sheet", "sheet/answers"):
        html = client.get(f"/p/toy/{page}", params={"sheet": 1}).text
        assert "&lt;img" in html
        assert "<img src=x" not in html


def test_api_accepts_bare_plus_only_with_shown_guess(client, project):
    (item,) = client.get(f"{API}/elicit", params={"n": 1}).json()["items"]
    client.post(f"{API}/sheets", json={"items": [item | {"guess": "takin"}]})
    url = f"{API}/sheet/answer?sheet=1&number=1"
    assert "+takin" in client.put(url, json={"answer": "+"}).json()["detail"]
    assert client.put(url, json={"answer": "+", "guess": "takin"}).status_code == 204
    (answer,) = client.get(f"{API}/sheets").json()[0]["entries"][0]["answers"]
    assert answer["replies"] == [{"outcome": "accepted", "form": "takin"}]
