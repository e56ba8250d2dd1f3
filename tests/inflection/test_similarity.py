from app.inflection.similarity import find_similar_examples
from tests.support.inflection_examples import build_toy_example, build_toy_examples


def test_results_alternate_between_same_lexeme_and_same_cell():
    examples = [
        *build_toy_examples(["pol", "kim"]),
        build_toy_example("kin", "2", "PRS"),
        build_toy_example("kin", "1", "PRS"),
    ]
    similar = find_similar_examples(build_toy_example("kin", "1", "PST").query, examples, 4)
    assert [example.form for example in similar] == ["takin", "takimra", "mikin", "tapolra"]
