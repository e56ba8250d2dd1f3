"""Tests of whether an imported text is taken as new, as a new version or as a copy."""

import pytest

from app.corpus.models import Text, Unit, Word
from app.events.log import load_event_log, set_event_undone
from app.events.texts import TextUse
from app.formats.base import ReadOptions, ReadResult, SourceFile
from app.formats.discovery import discover_local_sources
from app.services.editing.corrections import correct_tokens
from app.services.exports.erasure import erase_text
from app.services.imports.importer import import_files
from app.services.imports.text_commands import set_text_use
from app.services.imports.text_writer import open_text_writer
from app.services.queries.examples import TokenPosition
from app.state.imported_corpus import get_imported_corpus
from app.state.snapshot import get_snapshot
from tests.support import toy


def build_csv(sentence_ids, *, length=1, differing=(), speaker="", gloss="go", title=""):
    """Return a CSV file with a sentence of `length` words for each of `sentence_ids`.

    Those in `differing` have another first word, and the same translation.
    """
    rows = ["title,speaker,morphs,gloss,translation"]
    for sentence_id in sentence_ids:
        words = [f"ta-kin{sentence_id}x{index}" for index in range(length)]
        words[0] += "o" * (sentence_id in differing)
        glosses = f"1SG-{gloss} " * length if gloss else ""
        rows.append(f"{title},{speaker},{' '.join(words)},{glosses},prompt {sentence_id}")
    return "\n".join(rows).encode()


def build_story(sentence_ids=range(20), **options):
    return build_csv(sentence_ids, length=8, **options)


def upload_file(project, name, content, **options):
    (file_report,) = toy.upload_files(project, {name: content}, **options).files
    return file_report


def get_uses(project):
    return get_imported_corpus(project).get_text_uses(load_event_log(project))


def list_counted_keys(project):
    return [key for key, use in get_uses(project).items() if use in ("natural", "elicited")]


@pytest.mark.parametrize("length", [1, 3])
@pytest.mark.parametrize("agreement_count", [0, 1, 10, 14])
def test_second_speakers_list_is_counted_beside_first(empty_project, length, agreement_count):
    upload_file(empty_project, "list.csv", build_csv(range(20), length=length))
    second_list = build_csv(range(20), length=length, differing=range(agreement_count, 20))
    report = upload_file(empty_project, "list.csv", second_list)
    assert report.outcome == "added"
    assert list_counted_keys(empty_project) == ["list.csv", "list.csv (2)"]
    assert "both are counted" in report.warnings[-1]


@pytest.mark.parametrize(
    ("second_name", "options"),
    [
        ("list.csv", {"speaker": "Oto"}),
        ("oto.csv", {"speaker": "Oto"}),
        ("oto.csv", {"differing": [3]}),
    ],
)
def test_nearly_identical_list_is_counted_if_speaker_or_name_differs(
    empty_project, second_name, options
):
    upload_file(empty_project, "list.csv", build_csv(range(20), speaker="Ama"))
    upload_file(empty_project, second_name, build_csv(range(20), **options))
    assert len(list_counted_keys(empty_project)) == 2


@pytest.mark.parametrize("first_directory", ["ama", "zed"])
def test_namesakes_in_one_upload_are_both_counted(empty_project, first_directory):
    upload_file(empty_project, "list.csv", build_csv(range(20)))
    files = {
        f"{first_directory}/list.csv": build_csv(range(20)),
        "oto/list.csv": build_csv(range(20), differing=[3]),
    }
    toy.upload_files(empty_project, dict(sorted(files.items())))
    assert len(list_counted_keys(empty_project)) == 2


def test_few_matching_answers_do_not_replace_long_list(empty_project):
    upload_file(empty_project, "list.csv", build_csv(range(20)))
    upload_file(empty_project, "list.csv", build_csv(range(3)))
    assert len(get_imported_corpus(empty_project).load_source_units("list.csv")) == 20


@pytest.mark.parametrize(
    ("old_content", "new_content"),
    [
        (build_csv(range(4)), build_csv(range(4), differing=[2])),
        (build_csv(range(100)), build_csv(range(110), differing=range(5))),
        (build_csv(range(1)), build_csv(range(9))),
        (build_csv(range(9)), build_csv(range(9), gloss="walk")),
        (build_story(), build_story(differing=range(9))),
        (
            build_csv(range(9), speaker="Ama"),
            build_csv(range(9), speaker="Ama", differing=range(4)),
        ),
    ],
    ids=["typo", "typos", "continued", "reglossed", "revised story", "same speaker"],
)
def test_edited_file_replaces_text(empty_project, old_content, new_content):
    upload_file(empty_project, "a.csv", old_content)
    assert upload_file(empty_project, "a.csv", new_content).outcome == "replaced"
    assert get_uses(empty_project) == {"a.csv": "natural"}


def test_truncated_version_produces_warning(empty_project):
    upload_file(empty_project, "a.csv", build_story())
    (warning,) = upload_file(empty_project, "a.csv", build_story(range(7))).warnings
    assert "this version has only 7" in warning


@pytest.mark.parametrize(
    ("time_scale", "speaker", "expected_keys"),
    [(1, "Ama Bai", ["a.eaf"]), (3, "Ama", ["a.eaf", "a.eaf (2)"])],
    ids=["speaker renamed", "recorded again"],
)
def test_time_alignment_identifies_recording(empty_project, time_scale, speaker, expected_keys):
    for scale, name in ((1, "Ama"), (time_scale, speaker)):
        units = tuple(
            Unit((Word(f"kin{i}"),), speaker=name, start_ms=scale * i**2, end_ms=scale * i**3)
            for i in range(2, 9)
        )
        with open_text_writer(empty_project) as writer:
            read_result = ReadResult("", "", (Text("a", units),))
            writer.write_source(SourceFile("a.eaf", b""), read_result, ReadOptions())
    assert list_counted_keys(empty_project) == expected_keys


@pytest.mark.parametrize("is_same_upload", [False, True])
@pytest.mark.parametrize(
    ("original", "copy"),
    [
        (build_csv(range(6)), build_csv(range(6)) + b"\r\n"),
        (build_story(), build_story(differing=range(4))),
        (build_story(), build_story(range(8))),
        (build_story(), build_story(gloss="")),
    ],
    ids=["resaved", "respelled", "excerpt", "unglossed"],
)
def test_copy_is_stored_but_not_counted(empty_project, original, copy, is_same_upload):
    if not is_same_upload:
        upload_file(empty_project, "a.csv", original)
    report = toy.upload_files(empty_project, {"a.csv": original, "b.csv": copy})
    assert get_uses(empty_project) == {"a.csv": "natural", "b.csv": "left_out"}
    assert ["b.csv is a copy of a.csv" in warning for warning in report.files[1].warnings].count(
        True
    ) == 1


@pytest.mark.parametrize(
    "first_content", [build_story(gloss=""), build_story(range(8))], ids=["unglossed", "excerpt"]
)
def test_fuller_copy_is_counted_and_inherits_use(empty_project, first_content):
    upload_file(empty_project, "a.csv", first_content, use=TextUse.ELICITED)
    assert upload_file(empty_project, "b.csv", build_story()).left_out == ("a.csv",)
    assert get_uses(empty_project) == {"a.csv": "left_out", "b.csv": "elicited"}
    set_event_undone(empty_project, load_event_log(empty_project).rows[-1].id, True)
    assert list_counted_keys(empty_project) == ["a.csv", "b.csv"]


def test_fullest_copy_counts_while_counted_text_is_deleted(empty_project):
    upload_file(empty_project, "a.csv", build_story(), use=TextUse.ELICITED)
    upload_file(empty_project, "excerpt.csv", build_story(range(8)))
    upload_file(empty_project, "b.csv", build_story() + b"\n")
    upload_file(empty_project, "unused.csv", build_story() + b"\n\n", use=TextUse.LEFT_OUT)
    set_text_use(empty_project, ["a.csv"], TextUse.DELETED)
    assert list_counted_keys(empty_project) == ["b.csv"]
    assert get_uses(empty_project)["b.csv"] == "elicited"
    set_text_use(empty_project, ["b.csv"], TextUse.DELETED)
    assert list_counted_keys(empty_project) == ["excerpt.csv"]
    set_text_use(empty_project, ["a.csv"], TextUse.NATURAL)
    assert list_counted_keys(empty_project) == ["a.csv"]


def test_undoing_deletion_leaves_copy_out_again(empty_project):
    upload_file(empty_project, "a.csv", build_story(range(8)))
    upload_file(empty_project, "b.csv", build_story())
    set_text_use(empty_project, ["b.csv"], TextUse.DELETED)
    assert list_counted_keys(empty_project) == ["a.csv"]
    set_event_undone(empty_project, load_event_log(empty_project).rows[-1].id, True)
    assert list_counted_keys(empty_project) == ["b.csv"]


def test_copy_counts_after_counted_text_is_erased(empty_project):
    toy.upload_files(empty_project, {"a.csv": build_story(), "b.csv": build_story() + b"\n"})
    erase_text(empty_project, "a.csv", "a.csv")
    assert get_uses(empty_project) == {"b.csv": "natural"}
    assert not any("a.csv" in row.body for row in load_event_log(empty_project).rows)


def test_partly_overlapping_texts_are_both_counted(empty_project):
    upload_file(empty_project, "a.csv", build_story(range(20)))
    upload_file(empty_project, "b.csv", build_story(range(4, 24)))
    assert list_counted_keys(empty_project) == ["a.csv", "b.csv"]


def test_requested_use_does_not_count_copy(empty_project):
    files = {"a.csv": build_story(), "b.csv": build_story() + b"\n"}
    toy.upload_files(empty_project, files, use=TextUse.ELICITED)
    assert get_uses(empty_project) == {"a.csv": "elicited", "b.csv": "left_out"}


def test_choice_to_count_copy_survives_new_versions(empty_project):
    toy.upload_files(empty_project, {"a.csv": build_story(), "b.csv": build_story() + b"\n"})
    set_text_use(empty_project, ["b.csv"], TextUse.NATURAL)
    for name, sentence_count in (("a.csv", 21), ("b.csv", 22)):
        upload_file(empty_project, name, build_story(range(sentence_count)))
        assert list_counted_keys(empty_project) == ["a.csv", "b.csv"]


@pytest.mark.parametrize(
    ("length", "expected_keys"), [(1, ["all.csv: One", "all.csv: Two"]), (12, ["all.csv: One"])]
)
def test_repetition_within_file_is_copy_only_if_long(empty_project, length, expected_keys):
    first, second = (build_csv(range(5), length=length, title=title) for title in ("One", "Two"))
    upload_file(empty_project, "all.csv", first + second[second.index(b"\n") :])
    assert list_counted_keys(empty_project) == expected_keys


@pytest.mark.parametrize("copy_use", [TextUse.DELETED, TextUse.LEFT_OUT, TextUse.NATURAL])
def test_edited_file_replaces_text_although_stored_as_copy(empty_project, copy_use):
    edited_content = build_story(differing=[0])
    upload_file(empty_project, "a.csv", build_story())
    upload_file(empty_project, "copy.csv", edited_content)
    set_text_use(empty_project, ["copy.csv"], copy_use)
    assert upload_file(empty_project, "a.csv", edited_content).outcome == "replaced"
    (unit, *_) = get_imported_corpus(empty_project).load_source_units("a.csv")
    assert unit.words[0].form == "takin0x0o"
    assert get_uses(empty_project) == {"a.csv": "natural", "copy.csv": copy_use}
    assert upload_file(empty_project, "a.csv", edited_content).outcome == "unchanged"


def test_deleted_file_does_not_block_identical_file_with_other_name(empty_project):
    upload_file(empty_project, "copy.csv", build_story())
    set_text_use(empty_project, ["copy.csv"], TextUse.DELETED)
    upload_file(empty_project, "a.csv", build_story())
    assert list_counted_keys(empty_project) == ["a.csv"]


def test_older_version_is_restored_although_one_of_its_texts_is_current(empty_project):
    other_text = build_story(range(50, 55), title="Two")
    old_content = build_story(title="One") + other_text[other_text.index(b"\n") :]
    upload_file(empty_project, "all.csv", old_content)
    upload_file(empty_project, "all.csv", build_story(title="One", differing=[0]))
    assert upload_file(empty_project, "all.csv", old_content).outcome == "replaced"
    (unit, *_) = get_imported_corpus(empty_project).load_source_units("all.csv: One")
    assert unit.words[0].form == "takin0x0"
    assert len(get_uses(empty_project)) == 2


@pytest.mark.parametrize("corpus", ["conllu/gbaya", "elan/komnzo", "flex/andi", "toolbox/kakabe"])
def test_real_corpus_has_no_text_left_out(empty_project, shared_directory, corpus):
    import_files(empty_project, discover_local_sources([shared_directory / "corpora" / corpus]))
    assert set(get_uses(empty_project).values()) == {"natural"}


def test_real_corpus_in_two_formats_is_counted_once(empty_project, shared_directory):
    paths = [shared_directory / "corpora" / name / "komnzo" for name in ("elan", "cldf")]
    import_files(empty_project, discover_local_sources(paths))
    assert (len(get_uses(empty_project)), len(list_counted_keys(empty_project))) == (28, 14)


def test_correction_follows_text_into_fuller_copy(empty_project):
    corrected_word = Word("takinra", gloss="went")
    upload_file(empty_project, "a.csv", build_story(range(8)))
    changes = {TokenPosition("a.csv", 2, 1): corrected_word}
    correct_tokens(get_snapshot(empty_project), changes, "Corrected")
    upload_file(empty_project, "b.csv", build_story())
    corpus = get_snapshot(empty_project).analysis.counted_corpus
    (text,) = corpus.texts
    assert (text.key, corpus.vocabulary[text.word_ids[2 * 8 + 1]]) == ("b.csv", corrected_word)
