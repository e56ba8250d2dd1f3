import pytest

from app.events.log import load_event_log, set_event_undone
from app.events.texts import TextUse
from app.formats.base import FieldRole
from app.services.exports.datasets import iter_verb_rows
from app.services.imports.importer import REIMPORT_JOB, update_field_roles
from app.services.imports.spelling import get_spelling_summary, replace_letter
from app.services.imports.text_commands import move_text, set_text_use
from app.services.queries.summary import CorpusCounts, compute_corpus_counts
from app.services.queries.texts import get_source_detail, list_texts, load_original_source
from app.state.imported_corpus import get_imported_corpus
from app.state.snapshot import get_snapshot
from tests.support import toy

PARADIGM_TSV = b"pul\tnapulta\tV;1;SG;PST\npul\tkipulta\tV;2;SG;PST\npul\tyopulmu\tV;3;SG;FUT\n"


def get_corpus_counts(project):
    return compute_corpus_counts(get_snapshot(project))


def test_corpus_counts_match_imported_files(project):
    assert get_corpus_counts(project) == CorpusCounts(
        2, 14, 28, 14, placed=14, set_aside=0, unplaced=0
    )


def test_malformed_file_does_not_abort_import(empty_project):
    content = toy.build_eaf(toy.STORY_SENTENCES)
    report = toy.upload_files(empty_project, {"cut.eaf": content[:900], "whole.eaf": content})
    (error,) = report.error_messages
    assert "cut.eaf" in error and "line" in error
    assert list(get_imported_corpus(empty_project).texts) == ["whole.eaf"]


def test_identical_content_is_not_reimported(project):
    initial_revision = project.load_row().revision
    content = load_original_source(project, 1).content
    report = toy.upload_files(project, {"story.eaf": content, "copy.eaf": content})
    assert [file_report.outcome for file_report in report.files] == ["unchanged", "unchanged"]
    assert project.load_row().revision == initial_revision


def test_new_version_replaces_text_reversibly(project):
    original_content = load_original_source(project, 1).content
    edited_sentences = ["go 1SG FUT", *toy.STORY_SENTENCES[1:], "run 1SG PST"]
    (file_report,) = toy.upload_files(project, {"story.eaf": toy.build_eaf(edited_sentences)}).files
    assert (file_report.outcome, file_report.texts) == ("replaced", ("story.eaf",))
    assert "1 changed, 1 added" in file_report.message
    assert (get_corpus_counts(project).texts, get_corpus_counts(project).units) == (2, 15)
    assert [version.id for version in get_source_detail(project, file_report.source).namesakes] == [
        1
    ]

    toy.upload_files(project, {"story.eaf": original_content})
    assert get_corpus_counts(project).units == 14


def test_unrelated_text_with_same_file_name_is_added(project):
    (file_report,) = toy.upload_files(
        project, {"story.eaf": toy.build_eaf(["run 3SG PST", "sit 3SG FUT"])}
    ).files
    assert (file_report.outcome, file_report.texts) == ("added", ("story.eaf (2)",))
    assert get_corpus_counts(project).units == 16


def build_texts_csv(*texts, stem="kin"):
    """Return a CSV file of `texts`, which are (title, sentence ids) pairs.

    Each character of the sentence ids gives one sentence.
    """
    rows = (
        f"{title},ta{sentence_id}-{stem},1SG-go,I go {sentence_id}"
        for title, sentence_ids in texts
        for sentence_id in sentence_ids
    )
    return "\n".join(["title,words,gloss,translation", *rows]).encode()


@pytest.mark.parametrize(
    ("texts", "expected_unit_count", "expected_warning"),
    [
        ([("One", "abcdefgh")], 8, "Two is now part of another text"),
        ([("One", "abcd")], 8, "Two is not in this version"),
        ([("One", "abcd"), ("Deux", "efgh")], 8, ""),
    ],
    ids=["joined", "dropped", "retitled"],
)
def test_unit_count_is_stable_when_texts_are_restructured(
    empty_project, texts, expected_unit_count, expected_warning
):
    toy.upload_files(empty_project, {"all.csv": build_texts_csv(("One", "abcd"), ("Two", "efgh"))})
    report = toy.upload_files(empty_project, {"all.csv": build_texts_csv(*texts)})
    assert get_corpus_counts(empty_project).units == expected_unit_count
    assert [expected_warning in message for message in report.all_warnings] == [True] * bool(
        expected_warning
    )


def test_dropped_text_stays_counted_if_only_excerpt_remains(empty_project):
    toy.upload_files(
        empty_project, {"all.csv": build_texts_csv(("Excerpt", "ab"), ("Whole", "abcdefgh"))}
    )
    toy.upload_files(empty_project, {"all.csv": build_texts_csv(("Excerpt", "ab"))})
    assert get_snapshot(empty_project).analysis.text_uses["all.csv: Whole"] is TextUse.NATURAL


def test_texts_merged_by_field_roles_inherit_use(empty_project):
    (file_report,) = toy.upload_files(
        empty_project, {"all.csv": build_texts_csv(("One", "abcd"), ("Two", "efgh"))}
    ).files
    set_text_use(empty_project, file_report.texts, TextUse.REFERENCE)
    update_field_roles(empty_project, {"title": FieldRole.IGNORED})
    assert get_snapshot(empty_project).analysis.text_uses == {"all.csv": TextUse.REFERENCE}


def test_duplicate_titles_are_exported_as_keys(project):
    toy.upload_files(project, {"story.eaf": toy.build_eaf(["run 3SG PST", "sit 3SG FUT"])})
    titles = {title for title, *_ in iter_verb_rows(get_snapshot(project))}
    assert titles == {"story.eaf", "song", "story.eaf (2)"}


def test_duplicate_text_produces_warning(project):
    (warning,) = toy.upload_files(
        project, {"retold.eaf": toy.build_eaf(toy.STORY_SENTENCES, speaker="EF")}
    ).file_warnings
    assert "retold.eaf has the same sentences as story.eaf" in warning


def test_deleted_text_is_not_counted_until_restored(project):
    content = load_original_source(project, 2).content
    set_text_use(project, ["song.eaf"], TextUse.DELETED)
    assert get_corpus_counts(project).units == 8
    assert [text.key for text in list_texts(get_snapshot(project), deleted=True).items] == [
        "song.eaf"
    ]
    (warning,) = toy.upload_files(project, {"song.eaf": content}).file_warnings
    assert "song.eaf is deleted" in warning
    set_text_use(project, ["song.eaf"], TextUse.NATURAL)
    assert get_corpus_counts(project).units == 14


def test_elicited_text_is_training_data_but_not_natural_speech(project):
    set_text_use(project, ["song.eaf"], TextUse.ELICITED)
    snapshot = get_snapshot(project)
    assert (
        len(snapshot.training_examples),
        snapshot.analysis.natural_tokens.corpus.unit_count,
    ) == (12, 8)


def test_new_cell_count_depends_on_text_order(project):
    def list_new_cell_counts():
        return [(text.title, text.new_cells) for text in list_texts(get_snapshot(project)).items]

    assert list_new_cell_counts() == [("story", 5), ("song", 1)]
    move_text(project, "song.eaf", 1)
    assert list_new_cell_counts() == [("song", 5), ("story", 1)]


def test_paradigm_table_is_training_data_unless_reference(project):
    toy.upload_files(project, {"pul.tsv": PARADIGM_TSV})
    assert len(get_snapshot(project).training_examples) == 15
    toy.upload_files(project, {"pul.tsv": PARADIGM_TSV}, use=TextUse.REFERENCE)
    assert (len(get_snapshot(project).training_examples), get_corpus_counts(project).texts) == (
        12,
        2,
    )


def test_field_role_change_and_undo_reimport_sources(project):
    def load_first_translation():
        return get_imported_corpus(project).load_source_units("story.eaf")[0].translation

    update_field_roles(project, {"ft": FieldRole.IGNORED})
    assert load_first_translation() == ""
    toy.upload_files(project, {"later.eaf": toy.build_eaf(["run 3SG PST"])})
    assert get_imported_corpus(project).load_source_units("later.eaf")[0].translation == ""

    set_event_undone(project, load_event_log(project).rows[-1].id, True)
    toy.run_jobs(project, [REIMPORT_JOB])
    assert load_first_translation() == "Today: go 1SG PST."
    assert get_corpus_counts(project).units == 15


def test_undoing_field_roles_restores_merged_texts(empty_project):
    rows = ["story,words,gloss", "hunt,ta-kin,1SG-go", "flood,mi-kin,2SG-go"]
    toy.upload_files(empty_project, {"all.csv": "\n".join(rows).encode()})
    original_keys = list(get_imported_corpus(empty_project).texts)
    update_field_roles(empty_project, {"story": FieldRole.IGNORED})
    assert get_corpus_counts(empty_project).texts == 1

    set_event_undone(empty_project, load_event_log(empty_project).rows[-1].id, True)
    toy.run_jobs(empty_project, [REIMPORT_JOB])
    assert (
        list(get_imported_corpus(empty_project).texts)
        == original_keys
        == ["all.csv: hunt", "all.csv: flood"]
    )


def test_explicit_encoding_reimports_stored_source(empty_project):
    lines = "\\ref 1\n\\tx кина\n\\mb кин -а\n\\ge go -PST\n\\ps v -sfx\n"
    files = {"old.txt": lines.encode("cp1251")}
    toy.upload_files(empty_project, files)
    toy.upload_files(empty_project, files, encoding="cp1251")
    (key,) = get_imported_corpus(empty_project).texts
    assert get_imported_corpus(empty_project).load_source_units(key)[0].words[0].form == "кина"


def test_letter_replacement_changes_forms_but_not_source(project):
    original_source = load_original_source(project, 1)
    replace_letter(project, "k", "q")
    snapshot = get_snapshot(project)
    assert snapshot.lexemes["go"].stems == ("qin",)
    assert "k" not in [letter.text for letter in get_spelling_summary(snapshot).letters]
    assert load_original_source(project, 1) == original_source
