import pytest

from app.web.forms import SubmittedForm


@pytest.mark.parametrize(
    "route",
    [
        "lexeme?name=go",
        "scheme",
        "scheme/preview/form/ready",
        "scheme/verb-labels",
        "word?text=story.eaf&unit=0&position=1",
    ],
)
def test_editor_form_is_limited_to_20000_fields(client, project, route):
    at_limit, over_limit = (
        client.post(f"/p/toy/{route}", data={"unused": ["x"] * field_count})
        for field_count in (20_000, 20_001)
    )
    assert "Too many fields" not in at_limit.text
    assert "Maximum number of fields is 20000" in over_limit.text


def test_form_fields_preserve_empty_and_repeated_values_and_ignore_files(client):
    @client.app.post("/echo")
    def echo_fields(fields: SubmittedForm):
        names = ("empty", "repeated", "get_all", "file", "missing")
        return [fields.get_all(name) for name in names]

    data = {"empty": "", "repeated": ["a", "", "a"], "get_all": "b"}
    response = client.post("/echo", data=data, files={"file": ("a.txt", b"c")})
    assert response.json() == [[""], ["a", "", "a"], ["b"], [], []]
