import pytest

API = "/api/projects/toy"


@pytest.mark.parametrize(
    ("query", "expected_count"),
    [
        ("q=NAKINTA&within=form", 3),
        ("q=mol&within=stem", 3),
        ("q=FUT&within=gloss", 6),
        ("q=subject=3SG&within=cell", 4),
        ("q=mol&within=gloss", 0),
        ("lexeme=go&speaker=AB", 4),
        ("q=none&speaker=AB", 0),
    ],
)
def test_concordance_counts_matching_tokens(client, project, query, expected_count):
    assert client.get(f"{API}/concordance?{query}").json()["total"] == expected_count
    assert client.get(f"/p/toy/concordance?{query}").text.count('class="example"') == expected_count


@pytest.mark.parametrize(
    ("search", "expected_count"),
    [({"label": "fut"}, 6), ({"label": "FU"}, 0), ({"dimension": "subject", "value": "2SG"}, 4)],
)
def test_concordance_filters_by_label_or_dimension_value(project, client, search, expected_count):
    assert client.get(f"{API}/concordance", params=search).json()["total"] == expected_count
