"""Appends an event of every type to a project, and dumps its state for comparison."""

import io

from app.events.lexemes import LexemeEditEvent, WordExclusionEvent
from app.events.log import append_event, load_event_log, set_event_undone
from app.events.scheme import LabelChange, LabelEditEvent, ReviewResolvedEvent, SchemeChangeEvent
from app.events.settings import (
    InventedLanguageEvent,
    LetterReplacementsEvent,
    ModelChoiceEvent,
    VerbLabelsEvent,
)
from app.events.suggestions import IrregularityEvent, RejectionEvent
from app.events.texts import RedactedEvent, TextUse
from app.formats.base import FieldRole
from app.grammar.lexicon.operations import RenameLexemeOperation, UpdateLexemeOperation
from app.grammar.scheme.operations.dimensions import AddValueOperation
from app.project import acting_as
from app.services.editing.corrections import correct_tokens, get_word_at
from app.services.elicitation import sheets
from app.services.elicitation.answers import AnswerInput, record_answer, set_train_on_accepted
from app.services.exports.datasets import iter_verb_rows
from app.services.imports.importer import update_field_roles
from app.services.imports.recordings import attach_recording
from app.services.imports.text_commands import move_text, set_text_use
from app.services.models.study import stop_study
from app.services.queries.examples import TokenPosition, get_token_positions
from app.state.snapshot import get_snapshot
from app.store import sources
from tests.support import toy


def append_all_event_types(project, user_text="ŋa"):
    """Edit `project`, which must have glossed texts, using `user_text` in every free-text field."""
    with acting_as(user_text):
        _add_files(project, user_text)
        _add_corrections(project, user_text)
        _add_sheet_answers(project, user_text)
        _change_settings(project, user_text)


def dump_project_state(project):
    """Return all user data of `project`, without row ids, which differ between databases."""
    snapshot = get_snapshot(project)
    imported_corpus = snapshot.analysis.imported_corpus
    with project.store.begin_read() as db:
        files = [
            (*row[1:], sources.load_source_content(db, row.id))
            for row in sources.list_source_rows(db, project.id)
        ]
    return {
        "sources": files,
        "texts": [
            (key, use, imported_corpus.load_source_units(key))
            for key, use in snapshot.analysis.text_uses.items()
        ],
        "entries": imported_corpus.entries,
        "history": [row[1:] for row in snapshot.event_log.rows],
        "scheme": snapshot.analysis.scheme,
        "tokens": list(iter_verb_rows(snapshot)),
        "cells": snapshot.known_paradigms,
        "sheets": snapshot.sheets_by_number,
        "recordings": {
            file.name: file.read_bytes() for file in project.directory.glob("recordings/*")
        },
    }


def _add_files(project, user_text):
    sentences = ["sit 1SG PST", "see 2SG FUT", "run 3SG PST"]
    toy.upload_files(project, {"draft.eaf": toy.build_eaf(sentences)})
    toy.upload_files(project, {"draft.eaf": toy.build_eaf([*sentences, "sit 3SG FUT"])})
    toy.upload_files(project, {"notes.txt": "wabo nakinté\n".encode("cp437")}, encoding="cp437")
    toy.upload_files(
        project, {"lexicon.txt": b"\\lx kin\n\\ps v\n\\ge go\n\n\\lx mol\n\\ps v\n\\ge eat\n"}
    )
    toy.upload_files(project, {"table.tsv": b"pul\tnapulta\tV;1;SG;PST\n"}, use=TextUse.REFERENCE)
    move_text(project, "draft.eaf", 1)
    set_text_use(project, ["draft.eaf"], TextUse.ELICITED)
    attach_recording(project, "draft.eaf", f"{user_text}.wav", io.BytesIO(b"RIFF"))


def _add_corrections(project, user_text):
    snapshot = get_snapshot(project)
    first_position, second_position, *_, last_position = get_token_positions(
        snapshot, snapshot.analysis.verb_tokens.word_ids.argsort()[::-1].tolist()
    )
    correct_tokens(
        snapshot,
        {first_position: get_word_at(snapshot, first_position)._replace(form=user_text)},
        user_text,
    )
    append_event(
        project, WordExclusionEvent(words=(get_word_at(snapshot, second_position),), are_verbs=True)
    )
    correct_tokens(
        get_snapshot(project),
        {
            TokenPosition(last_position.text, last_position.unit, 0): toy.build_unit(
                "go 2SG PST"
            ).words[1]
        },
        user_text,
    )
    set_event_undone(project, load_event_log(project).rows[-1].id, True)
    first_key, *_, last_key = get_snapshot(project).known_paradigms
    append_event(
        project,
        LexemeEditEvent(edit=UpdateLexemeOperation(lexeme=first_key.lexeme, citation=user_text)),
    )
    append_event(
        project,
        LexemeEditEvent(edit=RenameLexemeOperation(lexeme=last_key.lexeme, name=f"{user_text}2")),
    )
    space = snapshot.cell_spaces[first_key.verb_class]
    operation = AddValueOperation(
        dimension=space.axes[-1].name, value=f"{user_text}3", classes=(space.name,)
    )
    drafted_scheme = snapshot.analysis.scheme if snapshot.analysis.is_drafted else None
    append_event(
        project, SchemeChangeEvent(scheme=drafted_scheme, amendment=operation, note=user_text)
    )


def _add_sheet_answers(project, user_text):
    snapshot = get_snapshot(project)
    key, paradigm = next(iter(snapshot.known_paradigms.items()))
    sheet_number = None
    unknown_cells = [
        cell for cell in snapshot.get_possible_cells(key) if cell not in paradigm.forms
    ]
    for cell in unknown_cells[:4]:
        sheet_number = sheets.add_cell_to_sheet(get_snapshot(project), sheet_number, key, cell)
    sheets.drop_item(get_snapshot(project), sheet_number, 3)
    record_answer(
        get_snapshot(project),
        sheet_number,
        1,
        AnswerInput(user_text, user_text, user_text, user_text),
    )
    record_answer(get_snapshot(project), sheet_number, 2, AnswerInput("+kinzo", "AB", "2027-01-02"))
    set_train_on_accepted(get_snapshot(project), True)


def _change_settings(project, user_text):
    update_field_roles(project, {user_text: FieldRole.GLOSS})
    append_event(project, LetterReplacementsEvent(pairs={"é": user_text[:20]}))
    append_event(project, VerbLabelsEvent(labels=("verb", user_text)))
    label_change = LabelChange(label=user_text, slot="suffix", kind="outer", meaning=user_text)
    append_event(project, LabelEditEvent(changes=(label_change,)))
    append_event(project, ModelChoiceEvent(seed=7))
    append_event(project, InventedLanguageEvent())
    append_event(project, ReviewResolvedEvent(settles=user_text, note=user_text))
    append_event(project, RejectionEvent(word=user_text))
    append_event(project, IrregularityEvent(words=(toy.build_verb("go", "1SG", "PST"),)))
    append_event(project, RedactedEvent())
    stop_study(project)
