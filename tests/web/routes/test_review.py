from tests.support import toy

API = "/api/projects/toy"


def test_api_corrects_merges_sets_aside_and_undoes(project, client):
    token_position = {"text": "story.eaf", "unit": 0, "position": 1}
    cell_assignment = {
        "lexeme": "run",
        "verb_class": "plain",
        "values": {"subject": "1SG", "tam": "FUT"},
    }
    client.put(f"{API}/word", params=token_position, json={"analysis": cell_assignment})
    client.post(f"{API}/lexeme", json={"action": "merge", "lexeme": "run", "into": "sit"})
    assert client.get(f"{API}/word", params=token_position).json()["verb"]["lexeme"] == "sit"

    client.post(f"{API}/scheme", json={"yaml": toy.SCHEME_YAML.replace("PST, FUT", "PST")})
    (group,) = [
        item for item in client.get(f"{API}/review/causes").json()["items"] if item["tokens"] > 1
    ]
    client.post(f"{API}/review/remedy", json={"reason": group["reason"], "remedy": "Set aside"})
    assert client.get(f"{API}/counts").json()["set_aside"] == 6

    latest_event = client.get(f"{API}/history").json()["items"][0]
    client.put(f"{API}/history/{latest_event['id']}", json={"undone": True})
    assert client.get(f"{API}/counts").json()["set_aside"] == 0
