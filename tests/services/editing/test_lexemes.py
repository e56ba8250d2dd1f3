import pytest

from app.corpus.models import Word
from app.coverage.attestation import ParadigmKey
from app.errors import UserError
from app.events.log import set_event_undone
from app.events.texts import TextUse
from app.grammar.lexicon.operations import (
    MarkImpossibleOperation,
    MergeLexemeOperation,
    RenameLexemeOperation,
    SplitLexemeOperation,
    UpdateLexemeOperation,
)
from app.grammar.scheme.components import ValueJoin
from app.grammar.scheme.operations.dimensions import DimensionValueRow, EditDimensionOperation
from app.grammar.scheme.operations.lists import build_add_operation
from app.services.editing.corrections import correct_tokens
from app.services.editing.lexemes import edit_lexeme, get_cell_region, get_lexeme_detail
from app.services.editing.review import list_orphaned_events
from app.services.editing.scheme_changes import SchemeChangeRequest, save_scheme_change
from app.services.imports.spelling import replace_letter
from app.services.imports.text_commands import set_text_use
from app.services.queries.examples import TokenPosition
from app.services.queries.summary import compute_corpus_counts
from app.state.corrections import assign_cell
from app.state.snapshot import get_snapshot
from tests.support import toy

GO = ParadigmKey("go", "plain")
TWO_CLASS_SCHEME_YAML = (
    toy.SCHEME_YAML + "  middle: {dimensions: [subject, tam], values: {tam: [PST]}}\n"
)


def apply_edits(project, *edits):
    for edit in edits:
        edit_lexeme(get_snapshot(project), edit)
    return get_snapshot(project)


def test_merge_pools_tokens_and_stems_and_can_be_undone(project):
    snapshot = apply_edits(project, MergeLexemeOperation(lexeme="run", into="go"))
    assert (snapshot.known_paradigms[GO].token_count, snapshot.lexemes["go"].stems) == (
        6,
        ("kin", "fal"),
    )
    assert "run" not in snapshot.lexemes
    set_event_undone(project, snapshot.event_log.rows[-1].id, True)
    assert get_snapshot(project).known_paradigms[GO].token_count == 5


def test_former_name_resolves_through_merges_and_renames(project):
    merges = (
        MergeLexemeOperation(lexeme="run", into="go"),
        MergeLexemeOperation(lexeme="go", into="sit"),
    )
    snapshot = apply_edits(project, *merges, RenameLexemeOperation(lexeme="sit", name="move"))
    assert [snapshot.analysis.resolve_lexeme_name(name) for name in ("run", "eat")] == [
        "move",
        "eat",
    ]
    assert get_lexeme_detail(snapshot, "run").tokens == {"plain": 7}


def test_split_moves_tokens_of_its_roots(project):
    split = SplitLexemeOperation(lexeme="go", roots=[("run", "fal")], name="hurry")
    snapshot = apply_edits(project, MergeLexemeOperation(lexeme="run", into="go"), split)
    assert (snapshot.lexemes["go"].stems, snapshot.lexemes["hurry"].stems) == (("kin",), ("fal",))
    assert (
        snapshot.known_paradigms[GO].token_count,
        snapshot.known_paradigms["hurry", "plain"].token_count,
    ) == (5, 1)


def test_manual_placement_under_new_name_joins_lexeme_and_takes_its_stem(project):
    snapshot = apply_edits(project, RenameLexemeOperation(lexeme="go", name="walk"))
    word = assign_cell(Word("yokinmu"), "walk", "plain", "subject=3SG;tam=FUT")
    correct_tokens(snapshot, {TokenPosition("story.eaf", 0, 0): word}, "Added")
    snapshot = get_snapshot(project)
    assert (
        snapshot.lexemes["walk"].stems,
        snapshot.known_paradigms["walk", "plain"].token_count,
    ) == (("kin",), 6)
    assert snapshot.analysis.verb_analysis.placements[word].stem == "kin"


HOMONYM_FILES = {"more.eaf": toy.build_eaf(["go 1SG PST"] * 9).replace(b"kin", b"pul")}


def add_manual_placement(project, lexeme):
    word = assign_cell(Word("zubu"), lexeme, "plain", "subject=3SG;tam=FUT")
    correct_tokens(get_snapshot(project), {TokenPosition("story.eaf", 0, 0): word}, "Added")


def get_placed_word_stems(project):
    snapshot = get_snapshot(project)
    (name,) = (
        placement.lexeme
        for placement in snapshot.analysis.verb_analysis.placements.values()
        if placement.form == "zubu"
    )
    return snapshot.lexemes[name].stems


@pytest.mark.parametrize(
    ("edits", "stem"),
    [
        (
            [
                RenameLexemeOperation(lexeme="go", name="walk"),
                RenameLexemeOperation(lexeme="run", name="go"),
            ],
            "fal",
        ),
        (
            [
                MergeLexemeOperation(lexeme="go", into="run"),
                SplitLexemeOperation(lexeme="run", roots=[("go", "kin")], name="go"),
            ],
            "kin",
        ),
    ],
)
def test_manual_placement_under_reused_name_joins_current_lexeme(project, edits, stem):
    apply_edits(project, *edits)
    add_manual_placement(project, "go")
    assert get_placed_word_stems(project) == (stem,)


def test_manual_placement_keeps_lexeme_after_homonym_and_letter_replacement(project):
    add_manual_placement(project, "go")
    toy.upload_files(project, HOMONYM_FILES)
    assert get_placed_word_stems(project) == ("kin",)
    replace_letter(project, "o", "ɔ")
    replace_letter(project, "k", "q")
    assert get_placed_word_stems(project) == ("qin",)


def test_edits_keep_lexeme_when_homonym_becomes_more_frequent(project):
    apply_edits(
        project,
        UpdateLexemeOperation(lexeme="go", citation="kinan"),
        MergeLexemeOperation(lexeme="run", into="go"),
    )
    toy.upload_files(project, HOMONYM_FILES)
    replace_letter(project, "k", "q")
    lexemes = get_snapshot(project).lexemes
    assert (lexemes["go"].stems, lexemes["go"].citation) == (("pul",), "")
    assert (lexemes["go (qin)"].stems, lexemes["go (qin)"].citation) == (("qin", "fal"), "kinan")


@pytest.mark.parametrize(("stem", "citation"), [(b"pul", ""), (b"kiin", "kinan")])
def test_edit_follows_respelled_stem_but_not_homonym(project, stem, citation):
    apply_edits(project, UpdateLexemeOperation(lexeme="go", citation="kinan"))
    toy.upload_files(project, {"more.eaf": toy.build_eaf(["go 1SG PST"]).replace(b"kin", stem)})
    set_text_use(project, ["story.eaf", "song.eaf"], TextUse.LEFT_OUT)
    snapshot = get_snapshot(project)
    assert (snapshot.lexemes["go"].citation, len(list_orphaned_events(snapshot))) == (
        citation,
        not citation,
    )


def test_merge_survives_undo_of_earlier_rename(project):
    snapshot = apply_edits(
        project,
        RenameLexemeOperation(lexeme="go", name="walk"),
        MergeLexemeOperation(lexeme="run", into="walk"),
    )
    set_event_undone(project, snapshot.event_log.rows[-2].id, True)
    assert get_snapshot(project).known_paradigms[GO].token_count == 6


def test_update_omits_unchanged_fields(project):
    snapshot = apply_edits(
        project, UpdateLexemeOperation(lexeme="go", citation="kinan", stems=["kin"], classes=[])
    )
    assert snapshot.lexemes["go"].citation == "kinan"
    assert snapshot.event_log.rows[-1].summary == "Described ‘go’: citation form kinan"


def test_class_restriction_unplaces_tokens_of_other_classes(project):
    save_scheme_change(get_snapshot(project), SchemeChangeRequest(yaml=TWO_CLASS_SCHEME_YAML))
    detail = get_lexeme_detail(
        apply_edits(project, UpdateLexemeOperation(lexeme="go", classes=["middle"])), "go"
    )
    assert (detail.tokens, detail.unplaced) == ({"middle": 4}, 1)


def test_impossible_region_is_per_lexeme_and_follows_rename(project):
    apply_edits(
        project, MarkImpossibleOperation(lexeme="go", verb_class="plain", region={"tam": "FUT"})
    )
    rename = EditDimensionOperation(
        was="tam", name="tense", values=[DimensionValueRow(was="FUT", name="LATER")]
    )
    save_scheme_change(get_snapshot(project), SchemeChangeRequest(amendment=rename))
    snapshot = get_snapshot(project)
    assert snapshot.get_possible_cells(GO) == tuple(
        f"subject={person};tense=PST" for person in toy.PERSONS
    )
    assert (
        len(snapshot.get_possible_cells(ParadigmKey("eat", "plain"))),
        compute_corpus_counts(snapshot).unplaced,
    ) == (6, 1)


def test_syncretic_cell_stays_possible_if_one_member_is_possible(project):
    join = ValueJoin(dimension="subject", values=["2SG", "3SG"], when={"tam": "FUT"})
    save_scheme_change(
        get_snapshot(project),
        SchemeChangeRequest(amendment=build_add_operation(("classes", "plain", "joins"), join)),
    )
    snapshot = apply_edits(
        project, MarkImpossibleOperation(lexeme="go", verb_class="plain", region={"subject": "2SG"})
    )
    assert set(snapshot.cell_spaces["plain"].cells) - set(snapshot.get_possible_cells(GO)) == {
        "subject=2SG;tam=PST"
    }


def test_edit_of_removed_lexeme_is_orphaned(project):
    apply_edits(project, MergeLexemeOperation(lexeme="run", into="go"))
    set_text_use(project, ["song.eaf"], TextUse.LEFT_OUT)
    assert [event.summary for event in list_orphaned_events(get_snapshot(project))] == [
        "Merged ‘run’ into ‘go’"
    ]


def test_dictionary_supplies_default_citation_forms_and_classes(project):
    save_scheme_change(get_snapshot(project), SchemeChangeRequest(yaml=TWO_CLASS_SCHEME_YAML))
    rows = ["headword,gloss,pos", "kinan,to go; leave,middle verb", "zubu,eat,verb", "tep,eye,noun"]
    toy.upload_files(project, {"lexicon.csv": "\n".join(rows).encode()})
    snapshot = get_snapshot(project)
    assert [snapshot.lexemes[name].citation for name in ("go", "eat", "see")] == ["kinan", "", ""]
    assert get_lexeme_detail(snapshot, "go").tokens == {"middle": 4, "plain": 1}
    assert (
        apply_edits(project, UpdateLexemeOperation(lexeme="go", citation="kini"))
        .lexemes["go"]
        .citation
        == "kini"
    )


def test_lexeme_edits_do_not_affect_reference_tables(project):
    table = b"kin\tkikinta\tV;2;SG;PST\nfal\tkifalta\tV;2;SG;PST\n"
    toy.upload_files(project, {"table.tsv": table}, use=TextUse.REFERENCE)
    before = get_snapshot(project).analysis.reference_analysis[1]
    exclusion = MarkImpossibleOperation(lexeme="go", verb_class="plain", region={"subject": "2SG"})
    assert (
        apply_edits(
            project, MergeLexemeOperation(lexeme="run", into="go"), exclusion
        ).analysis.reference_analysis[1]
        == before
    )
    assert len(before) == 2


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (MergeLexemeOperation(lexeme="go", into="go"), "another verb"),
        (MergeLexemeOperation(lexeme="go", into="fly"), "no verb called"),
        (RenameLexemeOperation(lexeme="go", name="eat"), "already a verb"),
        (SplitLexemeOperation(lexeme="go", roots=[("go", "kin")], name="walk"), "but not all"),
        (UpdateLexemeOperation(lexeme="go", classes=["odd"]), "no class called"),
        (MarkImpossibleOperation(lexeme="go", verb_class="plain", region={}), "Tick more"),
    ],
)
def test_invalid_operation_raises_user_error(project, edit, message):
    with pytest.raises(UserError, match=message):
        apply_edits(project, edit)


@pytest.mark.parametrize(
    ("cell", "expected"),
    [("subject=1SG;tam=PST", {"subject": ("1SG",), "tam": ("PST",)}), ("", {}), ("PST", {})],
)
def test_cell_region_has_values_of_cell_or_is_empty_if_malformed(project, cell, expected):
    assert get_cell_region(get_snapshot(project), "plain", cell) == expected
