import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.corpus.models import LexiconSense
from app.formats.base import FieldRole
from tests.support.file_builders import read_content


def read_entries(fields, **options):
    """Read `fields`, which are separated by "|" and lack their backslashes."""
    return read_content("".join(f"\\{line}\n" for line in fields.split("|")), **options).entries


@pytest.mark.parametrize(
    "fields",
    [
        "ps n|ge path|ps vi|ge go|gn ir",
        "ge path|ps n|ge go|gn ir|ps vi",
        "sn 1|ps n|ge path|sn 2|ps vi|ge go|gn ir",
        "ps n|sn 1|ge path|ps vi|sn 1|ge go|gn ir|se|de",
    ],
)
def test_each_category_has_its_own_glosses(fields):
    (entry,) = read_entries(f"lx kin|{fields}")
    assert entry.senses == (LexiconSense(("path",), "n"), LexiconSense(("go", "ir"), "vi"))


def test_numbered_senses_share_category_and_paradigm():
    (entry,) = read_entries("lx kin|ps vi|sn 1|ge go|sn 2|ge walk|pd II")
    assert entry.senses == (LexiconSense(("go",), "vi", "II"), LexiconSense(("walk",), "vi", "II"))


def test_subentry_is_an_entry_of_its_own():
    entry, subentry = read_entries("lx kin-|hm 2|lc kinan|ps vi|ge go|se pakin|ps vt|ge send")
    assert (entry.citation, entry.homograph_number, len(entry.senses)) == ("kinan", "2", 1)
    assert (subentry.headword, subentry.gloss, subentry.category) == ("pakin", "send", "vt")


def test_alternate_form_is_a_stem_unless_it_is_segmented_or_ignored():
    fields = "lx kin-|a kir; kor|a pol|u kin -ra|ps vi|ge go"
    assert read_entries(fields)[0].stems == ("kin", "kir", "kor")
    assert read_entries(fields, roles={"\\a": FieldRole.IGNORED})[0].stems == ("kin",)


@given(st.lists(st.sampled_from(["lx", "se", "ge", "gn", "ps", "sn", "lc", "hm", "pd", "a", "nt"])))
def test_every_headword_and_gloss_is_read_in_any_marker_order(markers):
    lines = [(marker, f"w{i}") for i, marker in enumerate(["lx", "ge", *markers])]
    entries = read_entries("|".join(map(" ".join, lines)))
    assert [entry.headword for entry in entries] == [
        value for marker, value in lines if marker in ("lx", "se")
    ]
    assert {gloss for entry in entries for sense in entry.senses for gloss in sense.glosses} >= {
        value for marker, value in lines if marker in ("ge", "gn")
    }
