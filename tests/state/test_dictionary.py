import pytest

from app.corpus.models import LexiconEntry, LexiconSense
from app.grammar.analysis.models import Lexeme
from app.grammar.lexicon.dictionary import (
    apply_dictionary_entry,
    find_dictionary_entries,
    infer_entry_classes,
)
from app.grammar.lexicon.operations import UpdateLexemeOperation
from app.grammar.scheme.models import Scheme
from app.state.snapshot import get_snapshot
from tests.services.editing.test_lexemes import apply_edits
from tests.support import toy
from tests.support.lift_builder import build_form, build_lift, build_lift_entry, build_sense


def upload_entry(project, form, content):
    toy.upload_files(project, {"a.lift": build_lift(build_lift_entry(form, content)).encode()})
    return get_snapshot(project)


def test_lift_entry_supplies_citation_stems_and_class_to_training_examples(project):
    forms = f"<citation>{build_form('kinan')}</citation><variant>{build_form('pol')}</variant>"
    senses = build_sense("path", "Noun", "I") + build_sense("go", "Verb", "II")
    snapshot = upload_entry(project, "kin", forms + senses)
    lexeme = snapshot.lexemes["go"]
    assert (lexeme.citation, lexeme.stems, lexeme.traits) == ("kinan", ("kin", "pol"), ("II",))
    assert {
        (query.dictionary_stems, query.tags[-1])
        for query, *_ in snapshot.training_examples
        if query.lexeme == "go"
    } == {(("kin", "pol"), "trait=II")}


def test_stems_that_user_sets_override_dictionary(project):
    upload_entry(project, "kin", f"<variant>{build_form('pol')}</variant>{build_sense('go')}")
    snapshot = apply_edits(project, UpdateLexemeOperation(lexeme="go", stems=("kin",)))
    assert snapshot.lexemes["go"].stems == ("kin",)


def test_headword_that_is_a_whole_word_is_no_stem(project):
    lexeme = upload_entry(project, "kinan", build_sense("go")).lexemes["go"]
    assert (lexeme.citation, lexeme.stems) == ("kinan", ("kin",))


def test_gloss_in_second_language_matches():
    entry = LexiconEntry("kinan", "go", "v", senses=(LexiconSense(("go", "ir"), "v"),))
    assert find_dictionary_entries([Lexeme("ir", "ir", ("kin",))], [entry], Scheme()) == {
        "ir": entry
    }


@pytest.mark.parametrize(("manual_fields", "expected"), [((), "kinan"), (("citation",), "kin2")])
def test_homograph_number_selects_entry(manual_fields, expected):
    lexeme = Lexeme("go", "go", ("kin",), citation="kin2")
    entries = [
        LexiconEntry("kin", "go", "v", "kinu", "1"),
        LexiconEntry("kin", "leave", "v", "kinan", "2"),
    ]
    entry = find_dictionary_entries([lexeme], entries, Scheme())["go"]
    assert apply_dictionary_entry(lexeme, entry, manual_fields).citation == expected


@pytest.mark.parametrize(
    ("category", "expected"), [("vi", ("transitive", "intransitive")), ("v", ())]
)
def test_entry_has_classes_of_all_its_senses(category, expected):
    entry = LexiconEntry("kin", senses=(LexiconSense((), "vt"), LexiconSense((), category)))
    scheme = Scheme(classes={"transitive": {}, "intransitive": {}, "middle": {}})
    assert infer_entry_classes(entry, scheme) == expected
