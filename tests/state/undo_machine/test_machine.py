"""Random sequences of edits, imports, undos and redos, through the services and SQLite.

After each step, the scheme and the location of every answer and correction must equal those of
`ExpectedState`. At the end, the project must equal a new one in which only the intentions that
are not undone were carried out. Set PARAQUEST_MACHINE_EXAMPLES to explore further.
"""

import os
from copy import deepcopy
from itertools import count, product

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from app.events.log import set_event_undone
from app.grammar.scheme.cells import parse_cell
from app.services.projects import create_project
from tests.state.undo_machine import language, model
from tests.state.undo_machine.driver import ProjectDriver, get_original_stem
from tests.state.undo_machine.model import Evidence, ExpectedState, Verb

EXAMPLE_COUNT = int(os.environ.get("PARAQUEST_MACHINE_EXAMPLES", "18"))
STEP_COUNT = 30
FORM_MARKER = "zu"
"""It occurs in the form of every answer and correction, and in no other."""

indices = st.integers(0, 11)
scheme_names = st.sampled_from(["tense", "tam", "plain"])
tense_names = st.sampled_from(["AA", "BB", "PST"])
verb_names = st.sampled_from(["walk", "dine", "eat"])
cell_choices = st.tuples(
    st.sampled_from(["2SG", "3SG"]), indices, st.sampled_from(model.POLARITIES)
)
sentence_numbers = st.integers(0, 4)


def select_item(items, index):
    return list(items)[index % len(items)]


class UndoMachine(RuleBasedStateMachine):
    def __init__(self, create_empty_project):
        super().__init__()
        self.create_empty_project = create_empty_project
        self.intentions, self.undone_ids = {}, set()

    @initialize(is_drafted=st.booleans())
    def start_project(self, is_drafted):
        self.is_drafted = is_drafted
        texts = language.build_initial_texts()
        self.driver = ProjectDriver(self.create_empty_project(), texts, is_drafted)

    def list_active_intentions(self):
        return [value for key, value in self.intentions.items() if key not in self.undone_ids]

    def create_initial_state(self):
        return ExpectedState(deepcopy(self.driver.initial_scheme), self.is_drafted)

    def compute_expected_state(self):
        state = self.create_initial_state()
        for intention in self.list_active_intentions():
            state.apply_intention(intention)
        return state

    def select_tense(self, index):
        return select_item(self.compute_expected_state().scheme.tense_names, index)

    def select_verb(self, index):
        return select_item(self.compute_expected_state().verbs_by_stem.values(), index)

    def attempt_intention(self, *intention):
        """Carry out `intention` if it is possible and changes something, and say if it did."""
        state = self.compute_expected_state()
        new_state = deepcopy(state)
        is_applied = new_state.apply_intention(intention)
        new_state.is_drafted = state.is_drafted
        if is_applied := is_applied and new_state != state:
            self.intentions[self.driver.carry_out(state, intention)] = intention
        return is_applied

    def choose_evidence(self, verb_index, cell_choice):
        """Return a new form for a cell that the grid shows, or None if the choice is unusable."""
        scheme, stem = self.compute_expected_state().scheme, self.select_verb(verb_index).stem
        person, tense_index, polarity = cell_choice
        key = self.select_tense(tense_index)
        labels = key if isinstance(key, tuple) else (key, polarity)
        cell = scheme.find_cell(person, *labels)
        # A split can take a verb's own stem, and leave it one that it gained by a merge. Evidence
        # then belongs as much to that stem as to the verb, should an undo separate them.
        if cell and get_original_stem(self.driver.find_lexeme(stem).stems[0]) == stem:
            form = FORM_MARKER + stem + "mi" * len(self.intentions)
            return Evidence(form, stem, cell[scheme.person_dimension], *labels)
        return None

    @rule(tense=indices, long_name=st.sampled_from(["long ago", "soon"]))
    def edit_long_name(self, tense, long_name):
        self.attempt_intention("long_name", self.select_tense(tense), long_name)

    @rule(tense=indices)
    def exclude_cell(self, tense):
        key = self.select_tense(tense)
        other_keys = set(self.compute_expected_state().scheme.tense_names) - {key}
        self.attempt_intention("exclusion", key, other_keys)

    @rule(tense=indices)
    def join_cells(self, tense):
        self.attempt_intention("join", self.select_tense(tense))

    @rule(action=st.sampled_from(["class_rename", "dimension_rename"]), name=scheme_names)
    def rename_class_or_dimension(self, action, name):
        self.attempt_intention(action, name)

    @rule(tense=indices, name=tense_names)
    def rename_tense(self, tense, name):
        self.attempt_intention("tense_rename", self.select_tense(tense), name)

    @rule(source=indices, other=indices)
    def merge_tenses(self, source, other):
        self.attempt_intention("tense_merge", *map(self.select_tense, (source, other + 1)))

    @rule()
    def merge_dimensions(self):
        self.attempt_intention("dimension_merge")

    @rule(class_name=scheme_names, dimension=scheme_names, tense=indices, name=tense_names)
    def rename_in_yaml(self, class_name, dimension, tense, name):
        old_scheme = self.compute_expected_state().scheme
        scheme = deepcopy(old_scheme)
        scheme.apply_class_rename(class_name)
        scheme.apply_dimension_rename(dimension)
        scheme.apply_tense_rename(self.select_tense(tense), name)
        self.attempt_intention("yaml", scheme, old_scheme)

    @rule()
    def start_from_draft(self):
        self.attempt_intention("draft", self.driver.drafted_scheme)

    @rule(verb=indices, name=verb_names)
    def rename_verb(self, verb, name):
        self.attempt_intention("verb_rename", self.select_verb(verb), name)

    @rule(source=indices, other=indices)
    def merge_verbs(self, source, other):
        self.attempt_intention("verb_merge", *map(self.select_verb, (source, other + 1)))

    @rule(index=indices, name=verb_names)
    def split_verb(self, index, name):
        state = self.compute_expected_state()
        options = [
            (stem, verb)
            for stem, verb in state.verbs_by_stem.items()
            if stem != verb.stem and len(state.list_stems(verb)) > 1
        ]
        if options:
            stem, verb = select_item(options, index)
            self.attempt_intention("verb_split", verb, Verb(stem, len(self.intentions)), name)

    @rule(aspect=st.sampled_from(["gloss", "segmentation"]))
    def reanalyze_verb(self, aspect):
        self.attempt_intention("reanalysis", aspect)

    @rule(verb=indices, cell=cell_choices, undo_sheet=st.booleans())
    def answer_question(self, verb, cell, undo_sheet):
        evidence = self.choose_evidence(verb, cell)
        if evidence and self.attempt_intention("answer", evidence) and undo_sheet:
            sheet_row = self.driver.snapshot.event_log.rows[-2]
            set_event_undone(self.driver.project, sheet_row.id, True)

    @rule(number=sentence_numbers, verb=indices, cell=cell_choices)
    def place_token(self, number, verb, cell):
        if evidence := self.choose_evidence(verb, cell):
            self.attempt_intention("placement", number, evidence)

    @rule(number=sentence_numbers, stem=st.sampled_from(["kin", "pul", "mol"]), cell=cell_choices)
    def gloss_token(self, number, stem, cell):
        person, tense_index, polarity = cell
        labels = person, select_item(model.TENSE_LABELS, tense_index), polarity
        suffix = FORM_MARKER + "mi" * len(self.intentions)
        form = language.build_verb(stem, *labels, tense_suffix=suffix).form
        self.attempt_intention("gloss", number, Evidence(form, stem, *labels))

    @rule(
        text=indices,
        index=indices,
        stem=st.sampled_from(language.HOMONYM_STEMS),
        is_new=st.booleans(),
    )
    def import_again(self, text, index, stem, is_new):
        """Add tokens of a homonym, which can swap the names, in a new version or a new text."""
        texts = self.driver.texts
        key = select_item(texts, text)
        for labels in zip(model.PERSONS, model.TENSE_LABELS, strict=True):
            number = sum(map(len, texts.values()))
            texts[key].insert(index, language.Sentence(number, stem, *labels))
        if is_new:
            self.driver.replace_texts([key], f"copy{sum(map(len, texts.values()))}.eaf")
        else:
            self.driver.upload_texts([key])

    @precondition(lambda self: len(self.driver.texts) > 1)
    @rule()
    def join_texts(self):
        self.driver.replace_texts(list(self.driver.texts), "joined.eaf")

    @precondition(lambda self: self.list_active_intentions())
    @rule(index=indices)
    def undo_event(self, index):
        event_id = select_item(sorted(self.intentions.keys() - self.undone_ids), index)
        set_event_undone(self.driver.project, event_id, True)
        self.undone_ids.add(event_id)

    @precondition(lambda self: self.undone_ids)
    @rule(index=indices)
    def redo_event(self, index):
        event_id = select_item(sorted(self.undone_ids), index)
        set_event_undone(self.driver.project, event_id, False)
        self.undone_ids.remove(event_id)

    @invariant()
    def check_scheme(self):
        state, snapshot = self.compute_expected_state(), self.driver.snapshot
        scheme = state.scheme
        # An edit of a complete scheme stores no draft, so undoing that scheme can unfreeze it.
        undone_actions = {self.intentions[event_id][0] for event_id in self.undone_ids}
        if state.is_drafted or undone_actions.isdisjoint(["yaml", "draft"]):
            assert snapshot.analysis.is_drafted == state.is_drafted
        dimension = snapshot.analysis.scheme.dimensions[scheme.tense_dimension]
        assert dimension.values == tuple(scheme.tense_names.values())
        assert dimension.long_names == {
            scheme.tense_names[key]: long_name for key, long_name in scheme.long_names.items()
        }
        all_labels = product(model.PERSONS, model.TENSE_LABELS, model.POLARITIES)
        cells = filter(None, (scheme.find_cell(*labels) for labels in all_labels))
        assert {
            frozenset(parse_cell(cell).items())
            for cell in snapshot.cell_spaces[scheme.class_name].cells
        } == {frozenset(cell.items()) for cell in cells}

    @invariant()
    def check_verbs(self):
        state, lexemes = self.compute_expected_state(), self.driver.snapshot.lexemes
        stems_by_name = {
            name: frozenset(map(get_original_stem, lexeme.stems))
            for name, lexeme in lexemes.items()
        }
        expected_stems = set(map(state.list_stems, state.verbs_by_stem.values()))
        assert sorted(stems_by_name.values(), key=min) == sorted(expected_stems, key=min)
        for verb, name in state.list_verb_names().items():
            assert stems_by_name.get(name) == state.list_stems(verb)

    @invariant()
    def check_no_answer_or_correction_is_lost_or_moved(self):
        state, snapshot = self.compute_expected_state(), self.driver.snapshot
        locations = self.driver.list_form_locations()
        assert {form: locations[form] for form in locations if FORM_MARKER in form} == (
            state.list_form_locations()
        )
        # A form that has no cell is still on its sheet, or in its own sentence.
        assert state.answers.keys() == {
            answer.reply_notation
            for sheet in snapshot.sheets_by_number.values()
            for entry in sheet.entries
            for answer in entry.answers
        }
        corpus = snapshot.analysis.counted_corpus
        corrected_forms = {number: evidence.form for number, evidence in state.corrections.items()}
        assert {
            text.key: [corpus.vocabulary[word_id].form for word_id in text.word_ids[::2]]
            for text in corpus.texts
        } == {
            key: [corrected_forms.get(sentence.number, sentence.adverb) for sentence in sentences]
            for key, sentences in self.driver.texts.items()
        }

    def teardown(self):
        """Compare with a project in which the undone intentions were never carried out."""
        if not self.undone_ids:
            return
        driver = ProjectDriver(self.create_empty_project(), self.driver.texts, self.is_drafted)
        state = self.create_initial_state()
        for intention in self.list_active_intentions():
            if not is_repeatable(intention, state, driver):
                return
            previous_state = deepcopy(state)
            if state.apply_intention(intention):
                driver.carry_out(previous_state, intention)
        assert self.driver.describe_state() == driver.describe_state()


def is_repeatable(intention, state, driver):
    """Return whether a user who sees `state` can express `intention`, with the same meaning."""
    match intention:
        case ("answer", evidence) | ("placement", _, evidence):
            scheme, (_, stem, person, *labels) = state.scheme, evidence
            key = labels[0] if scheme.polarity_dimension else tuple(labels)
            cell = scheme.find_cell(person, *labels)
            return (
                key in scheme.tense_names
                and cell
                and cell[scheme.person_dimension] == person
                and get_original_stem(driver.find_lexeme(stem).stems[0]) == stem
            )
        case "yaml", _, old_scheme:
            return old_scheme == state.scheme
        case "verb_split", _, new_verb, _:
            return len(state.list_stems(state.verbs_by_stem[new_verb.stem])) > 1
    return True


def test_undo_never_loses_or_moves_answers_and_corrections(store):
    project_numbers = count()
    run_state_machine_as_test(
        lambda: UndoMachine(lambda: create_project(store, f"toy{next(project_numbers)}")),
        settings=settings(max_examples=EXAMPLE_COUNT, stateful_step_count=STEP_COUNT),
    )
