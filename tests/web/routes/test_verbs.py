API = "/api/projects/toy"


def test_verb_search_matches_form_stem_or_gloss(client, project):
    for query in ("yomolta", "mol", "EAT"):
        (verb,) = client.get(f"{API}/verbs", params={"q": query}).json()["items"]
        assert (verb["lexeme"]["name"], verb["per_thousand_words"]) == ("eat", 3000 / 28)
