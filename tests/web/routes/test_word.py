import lxml.html


def test_word_editor_links_to_origin_page_after_save(project, client):
    url = "/p/toy/word?text=story.eaf&unit=0&position=1&origin=slips"
    form = lxml.html.fromstring(client.get(url).text).forms[0]
    response = client.post(form.action, data=dict(form.form_values()) | {"gloss": "2SG-go-PST"})
    assert "Latest change" in response.text and 'href="/p/toy/slips">← Back' in response.text
