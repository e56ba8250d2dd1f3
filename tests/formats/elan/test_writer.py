from itertools import pairwise

import pympi
from hypothesis import given, settings
from hypothesis import strategies as st

from app.corpus.models import Morph, Text, Unit, Word
from app.formats.elan.time_spans import assign_time_spans
from app.formats.elan.writer import write_elan

VERB = Word("takinra", (Morph("ta-", "3SG"), Morph("kin", "see", "verb"), Morph("-ra", "PST")))


def write_and_parse(tmp_path, *units):
    """Write `units` as an ELAN file, and parse it with pympi, an independent reader."""
    path = tmp_path / "story.eaf"
    path.write_bytes(write_elan(Text("story", units)))
    return pympi.Eaf(path)


def list_tier_values(document, tier):
    return [value for _, value, *_ in document.tiers[tier][1].values()]


def test_each_speaker_has_interlinear_tiers(tmp_path):
    document = write_and_parse(
        tmp_path,
        Unit((Word("mo"), VERB), "Mo takinra!", "She saw <it>.", "AB", start_ms=10, end_ms=900),
        Unit((Word("io"),), speaker="CD", start_ms=1000, end_ms=1200),
    )
    assert document.get_annotation_data_for_tier("tx@AB") == [(10, 900, "Mo takinra!")]
    assert document.get_annotation_data_for_tier("tx@CD") == [(1000, 1200, "io")]
    assert list_tier_values(document, "mb@AB") == ["ta-", "kin", "-ra"]
    assert list_tier_values(document, "gl@AB") == ["3SG", "see", "PST"]
    assert list_tier_values(document, "ft@AB") == ["She saw <it>."]


def test_untimed_units_get_consecutive_time_spans(tmp_path):
    document = write_and_parse(tmp_path, Unit((), "one"), Unit((), "two"))
    (first_start, first_end, _), (second_start, second_end, _) = (
        document.get_annotation_data_for_tier("tx")
    )
    assert first_start < first_end == second_start < second_end


def test_only_overlapping_units_of_one_speaker_are_shortened(tmp_path):
    document = write_and_parse(
        tmp_path,
        Unit((), "one", speaker="AB", start_ms=0, end_ms=900),
        Unit((), "two", speaker="CD", start_ms=100, end_ms=700),
        Unit((), "three", speaker="AB", start_ms=800, end_ms=1000),
        Unit((), "untimed", speaker="AB"),
        Unit((), "four", speaker="AB", start_ms=1500, end_ms=2000),
    )
    assert document.get_annotation_data_for_tier("tx@CD") == [(100, 700, "two")]
    assert document.get_annotation_data_for_tier("tx@AB") == [
        *[(0, 800, "one"), (800, 1000, "three"), (1000, 1500, "untimed"), (1500, 2000, "four")]
    ]


TIMES = st.none() | st.integers(0, 12)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.tuples(st.sampled_from("AB"), TIMES, TIMES), max_size=8))
def test_spans_of_one_speaker_never_overlap(rows):
    units = [Unit((), speaker=name, start_ms=start, end_ms=end) for name, start, end in rows]
    pairs = list(zip(units, assign_time_spans(units), strict=True))
    for speaker in "AB":
        spans = sorted(span for unit, span in pairs if unit.speaker == speaker)
        assert all(0 <= start < end for start, end in spans)
        assert all(left[1] <= right[0] for left, right in pairwise(spans))


def test_invalid_xml_characters_become_spaces(tmp_path):
    document = write_and_parse(tmp_path, Unit((), "mo\x0btakinra"))
    assert document.get_annotation_data_for_tier("tx")[0][2] == "mo takinra"
