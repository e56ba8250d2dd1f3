from app.grammar.scheme.serialization import parse_scheme
from tests.grammar.scheme.sample_scheme import SCHEME_YAML


def test_model_copy_recomputes_cell_spaces():
    scheme = parse_scheme(SCHEME_YAML)
    assert scheme.model_copy(update={"classes": {}}).cell_spaces == {}
