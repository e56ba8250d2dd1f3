from difflib import SequenceMatcher

from hypothesis import given, settings
from hypothesis import strategies as st

from app.state.alignment import align_sequences

sequences = st.text("abc", max_size=40)


@settings(max_examples=300)
@given(sequences, sequences)
def test_alignment_equals_that_of_difflib(items, other_items):
    blocks = SequenceMatcher(None, items, other_items, autojunk=False).get_matching_blocks()
    assert align_sequences(items, other_items) == {
        start + step: other_start + step
        for start, other_start, size in blocks
        for step in range(size)
    }
