"""What the user declares of labels, and how it constrains the draft."""

import pytest

from app.errors import UserError
from app.events.log import load_event_log, set_event_undone
from app.events.scheme import LabelEditEvent
from app.formats.base import SourceFile
from app.grammar.labeling.models import LabelDeclaration
from app.services.editing.history import list_history_entries
from app.services.editing.label_table import get_label_table, write_label_file
from app.services.editing.labels import declare_labels, import_label_file, preview_declarations
from app.state.draft import load_draft_size_change
from app.state.snapshot import get_snapshot
from tests.support import labeled_corpus, toy
from tests.support.editing_actions import get_last_event_id, get_scheme
from tests.support.labeled_corpus import build_eaf, build_verb, count_cells, get_entry, set_label


@pytest.fixture
def project(empty_project):
    return labeled_corpus.populate_project(empty_project)


def import_content(project, content, name="labels.csv"):
    content = content.encode() if isinstance(content, str) else content
    return import_label_file(get_snapshot(project), SourceFile(name, content))


def list_last_changes(project):
    event = load_event_log(project).get_latest_event(LabelEditEvent)
    return {change.label: change.changed_fields for change in event.changes}


def download_table(project, file_format="csv"):
    return write_label_file(get_label_table(get_snapshot(project)).labels, file_format)


def test_declaration_leaves_no_dead_cells_and_does_not_end_the_draft(project):
    assert count_cells(project) == 3 * 5
    event_id = set_label(project, "kq", kind="derivation")
    snapshot = get_snapshot(project)
    assert (count_cells(project), "go+KQ" in snapshot.lexemes) == (3 * 3, True)
    assert snapshot.analysis.is_drafted
    assert list_history_entries(snapshot).items[0].summary == "Label KQ: kind ‘derivation’"
    set_event_undone(project, event_id, True)
    assert count_cells(project) == 3 * 5


def test_event_stores_only_changed_fields_so_each_is_undone_alone(project):
    kind_event_id = set_label(project, "KQ", kind="outer")
    meaning_event_id = set_label(project, "KQ", kind="outer", meaning="so they say")
    assert list_last_changes(project) == {"KQ": {"meaning": "so they say"}}
    assert set_label(project, "KQ", kind="Outer", same_as="") == meaning_event_id
    set_event_undone(project, kind_event_id, True)
    entry = get_entry(project, "KQ")
    assert (entry.kind, entry.dimension, entry.meaning) == ("inflection", "tam", "so they say")


def test_cleared_field_is_left_to_the_draft(project):
    guess = get_entry(project, "FUT")
    set_label(project, "FUT", kind="outer", meaning="later")
    set_label(project, "FUT", dimension="polarity")
    assert get_entry(project, "FUT").kind == "inflection"
    set_label(project, "FUT", kind="")
    assert get_entry(project, "FUT").declared == ("meaning",)
    set_label(project, "FUT", meaning="")
    assert get_entry(project, "FUT") == guess


def test_declared_meaning_names_the_values(project):
    set_label(project, "ZPT", meaning="past of yesterday")
    assert get_scheme(project).dimensions["tam"].long_names["ZPT"] == "past of yesterday"


def test_label_is_declared_before_any_text_has_it(project):
    set_label(project, "WX", kind="derivation")
    assert get_label_table(get_snapshot(project)).labels[-1].key == ("WX", None)
    toy.upload_files(project, {"more.eaf": build_eaf([build_verb("go", "1SG", "WX", "PST")])})
    assert (get_entry(project, "WX").tokens, "go+WX" in get_snapshot(project).lexemes) == (1, True)


def test_slot_gives_a_label_two_readings(project):
    prefixed = build_verb("eat", "1SG", "PST")
    prefix = prefixed.morphs[0]._replace(form="lo-", gloss="KQ")
    word = prefixed._replace(form=f"lo{prefixed.form}", morphs=(prefix, *prefixed.morphs))
    toy.upload_files(project, {"more.eaf": build_eaf([word] * 3)})
    import_content(project, "label,slot,kind\nKQ,Prefix,derivation")
    entries = get_entry(project, "KQ", "prefix"), get_entry(project, "KQ")
    assert [(entry.kind, entry.tokens) for entry in entries] == [
        ("derivation", 3),
        ("inflection", 36),
    ]


def test_guessed_synonym_can_be_rejected(project):
    words = [build_verb(gloss, "3SG", "PAST") for gloss in toy.STEMS]
    toy.upload_files(project, {"more.eaf": build_eaf(words)})
    assert get_entry(project, "PAST").same_as == "PST"
    set_label(project, "PAST", same_as="none")
    assert get_entry(project, "PAST").format_field("same_as") == "none"
    assert {"PAST", "PST"} <= set(get_scheme(project).dimensions["tam"].values)


def test_label_may_stand_for_several(project):
    words = [build_verb(gloss, "1SG", "WX") for gloss in toy.STEMS]
    toy.upload_files(project, {"more.eaf": build_eaf(words)})
    set_label(project, "WX", same_as="kq:pst")
    placements = get_snapshot(project).analysis.verb_analysis.placements
    assert placements[words[0]].cell == "actor=1SG;tam=KQ.PST"


def test_preview_stores_nothing_and_does_not_affect_the_next_change(project):
    event_id = get_last_event_id(project)
    get_snapshot(project)
    size_change = load_draft_size_change(project)
    declaration = LabelDeclaration(label="KQ", kind="outer")
    assert list(preview_declarations(get_snapshot(project), [declaration]).cells.values()) == [
        (15, 9)
    ]
    assert (get_last_event_id(project), load_draft_size_change(project)) == (event_id, size_change)
    declare_labels(get_snapshot(project), [LabelDeclaration(label="ZPT", same_as="PST")])
    assert count_cells(project) == 3 * 4


def test_pasted_meaning_settles_the_kind(project):
    set_label(project, "KQ", kind="")
    report = import_content(project, "kq causative, zpt hodiernal past\nSee above", "list.txt")
    assert (report.changed, len(report.skipped)) == (2, 1)
    assert get_entry(project, "KQ").kind == "derivation"


def test_compound_label_gives_its_kind_to_parts_with_no_row(project):
    report = import_content(
        project,
        "label,kind,dimension,meaning\nR:I:PFV,inflection,TAM,realis\nI,ignored,,\n"
        "3SG.S,,,he\nR.X,outer,,\n-a,Inflection class,-,\nA,outer,,\n,outer,,",
    )
    assert list_last_changes(project) == {
        "I": {"kind": "ignored"},
        "A": {"kind": "inflection_class"},
        "PFV": {"kind": "inflection", "dimension": "tam"},
        "X": {"kind": "outer"},
    }
    assert [message.split(" was")[0] for message in report.skipped] == [
        "labels.csv, row 4: 3SG.S",
        "labels.csv, row 7: A",
        "labels.csv, row 8 has no label, and",
        "labels.csv, row 5: R",
    ]


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("X,tense,,", '"tense" is not a kind. A kind is inflection, derivation, outer,'),
        ("X,outer,tam,", "only inflection has a dimension"),
        ("X,,a=b,", '"a=b" cannot be the name of a dimension'),
        ("X,,,,end", '"end" is not a slot'),
        ("X,,,x", "X cannot be the same as itself"),
        ("PST,,,kq", "PST would be the same as KQ, which is the same as ZPT, which is the same as"),
        ("X" * 61 + ",outer,,", '"label" has 61 characters, and the limit is 60'),
    ],
)
def test_invalid_row_is_named_and_nothing_is_stored(project, row, message):
    event_id = set_label(project, "ZPT", same_as="PST")
    with pytest.raises(UserError, match=f"^labels.csv, row 3: {message}"):
        import_content(project, f"label,kind,dimension,same as,slot\nKQ,,,ZPT,\n{row}")
    assert get_last_event_id(project) == event_id


def test_affix_glossed_with_several_words_is_one_label(project):
    words = [build_verb(gloss, "1SG", "go.around", "PST") for gloss in ("eat", "see", "sit")]
    toy.upload_files(project, {"more.eaf": build_eaf(words)})
    import_content(project, "label,kind\ngo.around,Outer.")
    assert list_last_changes(project) == {"GO_AROUND": {"kind": "outer"}}


def test_file_with_no_label_is_an_error(project):
    with pytest.raises(UserError, match=r'no label that could be read.*line 1: "Dear editor"'):
        import_content(project, "Dear editor", "letter.txt")


@pytest.mark.parametrize("file_format", ["xlsx", "csv", "tsv"])
def test_unedited_download_changes_nothing(project, file_format):
    event_id = set_label(project, "KQ", meaning="=so, “they” say")
    report = import_content(project, download_table(project, file_format), f"a.{file_format}")
    assert (report.changed, report.skipped, get_last_event_id(project)) == (0, [], event_id)


def test_edited_download_changes_only_the_edited_cells(project):
    text = download_table(project).decode()
    text = text.replace("KQ,36,inflection", "KQ,36,outer").replace("future", "later")
    import_content(project, text.replace("ZPT,18,inflection,tam", "ZPT,18,,"))
    assert list_last_changes(project) == {
        "KQ": {"kind": "outer"},
        "FUT": {"meaning": "later"},
        "ZPT": {"dimension": ""},
    }


def test_download_restores_declarations_that_were_undone(project):
    content, event_id = download_table(project), get_last_event_id(project)
    set_event_undone(project, event_id, True)
    import_content(project, content)
    assert {get_entry(project, label).declared for label in ("KQ", "ZPT")} == {
        ("kind", "dimension")
    }


def test_labels_that_leave_no_class_within_the_cell_limit_can_be_undone(project):
    labels = [f"Z{letter}" for letter in "ABCDEFGHIJKLMNOPQRSTUVWXYZ"]
    words = [
        build_verb(gloss, "1SG", *labels[index::step], "PST")
        for gloss in toy.STEMS
        for step in (2, 3, 5)
        for index in range(step)
    ]
    toy.upload_files(project, {"more.eaf": build_eaf(words)})
    import_content(project, "label,dimension\n" + "".join(f"{x},of {x}\n" for x in labels))
    assert count_cells(project) == 0
    set_event_undone(project, get_last_event_id(project), True)
    assert count_cells(project) > 0
