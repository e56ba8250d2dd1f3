"""Carries out the undo state machine's intentions through the services."""

from itertools import product

import yaml

from app.events.texts import TextUse
from app.grammar.lexicon.operations import (
    MergeLexemeOperation,
    RenameLexemeOperation,
    SplitLexemeOperation,
)
from app.grammar.scheme.cells import parse_cell
from app.grammar.scheme.components import ValueJoin
from app.grammar.scheme.operations.dimension_merge import MergeDimensionsOperation
from app.grammar.scheme.operations.lists import build_add_operation
from app.services.editing.corrections import correct_tokens, correct_words
from app.services.editing.lexemes import get_lexeme_detail
from app.services.imports.text_commands import set_text_use
from app.services.queries.examples import TokenPosition
from app.state.snapshot import get_snapshot
from tests.state.undo_machine import language
from tests.state.undo_machine.model import PERSONS, POLARITIES, TENSE_LABELS, ExpectedScheme
from tests.support import editing_actions as actions
from tests.support import toy


def format_scheme_yaml(scheme):
    """Return the YAML that a user would write for the `ExpectedScheme` `scheme`."""
    person, tense, names = scheme.person_dimension, scheme.tense_dimension, scheme.tense_names
    long_names = {names[key]: long_name for key, long_name in scheme.long_names.items()}
    dimensions = {
        person: {"values": list(PERSONS), "roles": ["S"]},
        tense: {"values": list(names.values()), "long_names": long_names},
    }
    verb_class = {
        "exclude": [
            {person: "3SG", tense: [names[key] for key in keys]}
            for keys in sorted(map(sorted, scheme.exclusions))
        ],
        "joins": [
            {"dimension": person, "values": ["2SG", "3SG"], "when": {tense: names[key]}}
            for key in sorted(scheme.joined_keys)
        ],
    }
    if scheme.polarity_dimension:
        dimensions[scheme.polarity_dimension] = {"values": [scheme.default_polarity, "NEG"]}
        verb_class["absent"] = {scheme.polarity_dimension: scheme.default_polarity}
        keys = {(label,): label for label in TENSE_LABELS}
    else:
        pairs = product(TENSE_LABELS, POLARITIES)
        keys = {pair if pair[1] == "NEG" else pair[:1]: pair for pair in pairs}
    fields = {
        "words": {"categories": ["verb"]},
        "dimensions": dimensions,
        "classes": {scheme.class_name: {"dimensions": list(dimensions), **verb_class}},
        "rules": [
            {"labels": list(labels), "gives": {tense: names[scheme.find_tense(key)]}}
            for labels, key in keys.items()
        ],
    }
    return yaml.safe_dump(fields, sort_keys=False)


def get_original_stem(stem):
    return language.REANALYZED_STEM if stem == language.SHORTENED_STEM else stem


class ProjectDriver:
    """Acts in one project, under the names that it shows at the time."""

    def __init__(self, project, texts, is_drafted):
        """`texts` has the sentences by text key."""
        self.project, self.texts = project, texts
        self.upload_texts(texts)
        self.drafted_scheme = self.read_draft()
        self.initial_scheme = self.drafted_scheme if is_drafted else ExpectedScheme()
        if not is_drafted:
            actions.change_scheme(project, yaml=format_scheme_yaml(self.initial_scheme))

    @property
    def snapshot(self):
        return get_snapshot(self.project)

    def upload_texts(self, keys):
        toy.upload_files(self.project, {key: language.build_eaf(self.texts[key]) for key in keys})

    def replace_texts(self, old_keys, new_key):
        """Upload the sentences of `old_keys` as the one text `new_key`, and leave those out."""
        self.texts[new_key] = [sentence for key in old_keys for sentence in self.texts.pop(key)]
        self.upload_texts([new_key])
        set_text_use(self.project, old_keys, TextUse.LEFT_OUT)
        set_text_use(self.project, [new_key], TextUse.NATURAL)

    def read_draft(self):
        """Return the draft with the names and the order that the application has chosen."""
        draft = self.snapshot.analysis.scheme_draft.scheme
        ((class_name, verb_class),) = draft.classes.items()
        person, tense, polarity = (
            next(name for name in draft.dimensions if label in draft.dimensions[name].values)
            for label in ("1SG", "PST", "NEG")
        )
        names = {label: label for label in draft.dimensions[tense].values}
        long_names = dict(draft.dimensions[tense].long_names)
        default_polarity = verb_class.absent[polarity]
        return ExpectedScheme(
            class_name, person, tense, polarity, default_polarity, names, long_names
        )

    def find_lexeme(self, stem):
        lexemes = self.snapshot.lexemes.values()
        (lexeme,) = (lexeme for lexeme in lexemes if stem in map(get_original_stem, lexeme.stems))
        return lexeme

    def carry_out(self, state, intention):
        """Carry out `intention`, given the `state` before it, and return the id of its event."""
        action = intention[0]
        if action.startswith("verb_"):
            actions.change_lexeme(self.project, self._build_lexeme_operation(state, intention))
        elif action in ("answer", "placement", "gloss", "reanalysis"):
            self._record_evidence(state.scheme, intention)
        else:
            self._change_scheme(state.scheme, intention)
        return actions.get_last_event_id(self.project)

    def _change_scheme(self, scheme, intention):  # noqa: C901 (one case per action)
        project, verb_class = self.project, scheme.class_name
        person, tense = scheme.person_dimension, scheme.tense_dimension

        def get_name(key):
            return scheme.tense_names[scheme.find_tense(key)]

        def add_item(list_name, item):
            path = "classes", verb_class, list_name
            actions.change_scheme(project, build_add_operation(path, item))

        def list_names(key):
            return tuple(sorted(scheme.tense_names[other] for other in scheme.list_tenses(key)))

        match intention:
            case "class_rename", name:
                actions.submit_class_form(project, verb_class, name=name)
            case "dimension_rename", name:
                actions.submit_dimension_form(project, tense, name=name)
            case "long_name", key, long_name:
                actions.submit_dimension_form(project, tense, long_names={get_name(key): long_name})
            case (("tense_rename" | "tense_merge") as action, key, other):
                name = other if action == "tense_rename" else get_name(other)
                actions.submit_dimension_form(project, tense, renames={get_name(key): name})
            case ("dimension_merge",):
                merge = MergeDimensionsOperation(first=tense, second=scheme.polarity_dimension)
                actions.change_scheme(project, merge)
            case "exclusion", key, other_keys:
                names = set(list_names(key)).difference(*map(list_names, other_keys))
                add_item("exclude", {person: ("3SG",), tense: tuple(sorted(names))})
            case "join", key:
                when = {tense: list_names(key)}
                add_item("joins", ValueJoin(dimension=person, values=("2SG", "3SG"), when=when))
            case "yaml", new_scheme, _:
                actions.change_scheme(project, yaml=format_scheme_yaml(new_scheme))
            case "draft", _:
                actions.change_scheme(project, start_from="draft")

    def _build_lexeme_operation(self, state, intention):
        def get_name(verb):
            return self.find_lexeme(min(state.list_stems(state.find_verb(verb)))).name

        match intention:
            case "verb_rename", verb, name:
                return RenameLexemeOperation(lexeme=get_name(verb), name=name)
            case "verb_merge", verb, target_verb:
                return MergeLexemeOperation(lexeme=get_name(verb), into=get_name(target_verb))
            case "verb_split", verb, new_verb, name:
                roots = [
                    (root.gloss, root.stem)
                    for root in get_lexeme_detail(self.snapshot, get_name(verb)).roots
                    if get_original_stem(root.stem) == new_verb.stem
                ]
                return SplitLexemeOperation(lexeme=get_name(verb), roots=roots, name=name)

    def _record_evidence(self, scheme, intention):
        def get_location(evidence):
            values = scheme.find_cell(*evidence[2:])
            cells = self.snapshot.cell_spaces[scheme.class_name].cells
            (cell,) = (cell for cell in cells if parse_cell(cell) == values)
            return self.find_lexeme(evidence.stem).name, scheme.class_name, cell

        match intention:
            case "answer", evidence:
                actions.answer_cell(self.project, *get_location(evidence), evidence.form)
            case "placement", number, evidence:
                position = self._find_position(number)
                actions.place_token(self.project, position, *get_location(evidence), evidence.form)
            case "gloss", number, evidence:
                suffix = evidence.form.partition(evidence.stem)[2]
                suffix = suffix.removesuffix(language.AFFIXES["NEG"])
                word = language.build_verb(*evidence[1:], tense_suffix=suffix)
                correct_tokens(self.snapshot, {self._find_position(number): word}, "Glossed")
            case "reanalysis", aspect:
                form = language.build_verb(language.REANALYZED_STEM, "1SG", "PST", "AFF").form
                words = self.snapshot.analysis.counted_corpus.word_frequencies
                (word,) = (other for other in words if other.form == form)
                new_word = language.reanalyze_verb(word, aspect)
                correct_words(self.snapshot, {word: new_word}, "Reanalyzed")

    def _find_position(self, number):
        return next(
            TokenPosition(key, unit_index, 0)
            for key, sentences in self.texts.items()
            for unit_index, sentence in enumerate(sentences)
            if sentence.number == number
        )

    def list_form_locations(self):
        """Return the stems of the verb, the class and the cell of every form in a paradigm."""
        snapshot, locations = self.snapshot, {}
        for (name, verb_class), paradigm in snapshot.known_paradigms.items():
            stems = frozenset(map(get_original_stem, snapshot.lexemes[name].stems))
            for cell, known_forms in sorted(paradigm.forms.items()):
                for known_form in known_forms:
                    location = stems, verb_class, parse_cell(cell)
                    locations.setdefault(known_form.form, []).append(location)
        return locations

    def describe_state(self):
        """Omit the names of homonyms, which depend on the texts when the draft was stored."""
        snapshot = self.snapshot
        token_counts = {
            (frozenset(snapshot.lexemes[name].stems), verb_class): paradigm.token_count
            for (name, verb_class), paradigm in snapshot.known_paradigms.items()
        }
        return snapshot.cell_spaces, token_counts, self.list_form_locations()
