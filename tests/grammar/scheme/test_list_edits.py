import pytest

from app.errors import UserError
from app.grammar.scheme.list_edits import ListEdit, apply_list_edits
from app.grammar.scheme.serialization import parse_scheme
from tests.grammar.scheme.sample_scheme import SCHEME_YAML


def test_edit_to_missing_class_raises_user_error():
    edit = ListEdit(action="add", path=("classes", "middle", "exclude"), item={"tam": ["IMP"]})
    with pytest.raises(UserError, match="no longer fits"):
        apply_list_edits(parse_scheme(SCHEME_YAML), [edit])
