"""An oracle for the undo state machine: what a user's intentions mean, in plain Python.

An intention identifies a verb by its stem and a tense by its gloss label, which never change. This
module imports nothing from the application. Each `apply_` method carries out one intention, and
returns False, having changed nothing, if that is impossible.
"""

from copy import deepcopy
from dataclasses import dataclass, field
from itertools import product
from typing import NamedTuple

PERSONS = ("1SG", "2SG", "3SG")
JOINED_PERSON = "2SG|3SG"
TENSE_LABELS = ("PST", "FUT", "PRS")
POLARITIES = ("AFF", "NEG")
GLOSSES_BY_STEM = {"kin": "go", "pul": "go", "mol": "eat", "tesori": "see"}


def find_owner(merged_into, key):
    return find_owner(merged_into, merged_into[key]) if key in merged_into else key


@dataclass
class ExpectedScheme:
    """The key of a tense is its label, or a label and a polarity once the dimensions are merged."""

    class_name: str = "plain"
    person_dimension: str = "subject"
    tense_dimension: str = "tam"
    polarity_dimension: str | None = "polarity"
    """None while it is merged into `tense_dimension`."""
    default_polarity: str = "AFF"
    tense_names: dict = field(default_factory=lambda: {label: label for label in TENSE_LABELS})
    """In display order, for the keys that are not merged into another."""
    long_names: dict = field(default_factory=dict)
    merged_into: dict = field(default_factory=dict)
    exclusions: set = field(default_factory=set)
    """Each is a frozenset of tenses that have no 3SG."""
    joined_keys: set = field(default_factory=set)
    """The tenses in which 2SG and 3SG share a cell."""

    @property
    def excluded_keys(self):
        return set().union(*self.exclusions)

    def find_tense(self, key):
        """Return the key of the only tense that `key` is now part of, or None."""
        if isinstance(key, tuple):
            key = find_owner(self.merged_into, key[0]), key[1]
        elif not self.polarity_dimension:
            keys = {self.find_tense((key, polarity)) for polarity in POLARITIES}
            return keys.pop() if len(keys) == 1 else None
        key = find_owner(self.merged_into, key)
        return key if key in self.tense_names else None

    def list_tenses(self, key):
        """Like `find_tense`, but in merged dimensions a label stands for both polarities."""
        keys = [key] if isinstance(key, tuple) else [key, *product([key], POLARITIES)]
        return set(map(self.find_tense, keys)) - {None}

    def find_cell(self, person, label, polarity):
        """Return the values of a cell by dimension, or None if there is no such cell."""
        key = self.find_tense(label if self.polarity_dimension else (label, polarity))
        if person == "3SG" and key in self.excluded_keys:
            return None
        if person != "1SG" and key in self.joined_keys:
            person = JOINED_PERSON
        elif person == JOINED_PERSON:
            # A cell whose join is gone has no unique successor, unless 3SG is excluded and other
            # joins still define the members of its value.
            if not (key in self.excluded_keys and self.joined_keys):
                return None
            person = "2SG"
        cell = {self.person_dimension: person, self.tense_dimension: self.tense_names[key]}
        if self.polarity_dimension:
            cell[self.polarity_dimension] = "NEG" if polarity == "NEG" else self.default_polarity
        return cell

    def apply_class_rename(self, name):
        self.class_name = name
        return True

    def apply_dimension_rename(self, name):
        self.tense_dimension = name
        return True

    def apply_long_name(self, key, long_name):
        if key := self.find_tense(key):
            self.long_names[key] = long_name
        return bool(key)

    def apply_tense_rename(self, key, name):
        is_possible = self.find_tense(key) and name not in self.tense_names.values()
        if is_possible:
            self.tense_names[self.find_tense(key)] = name
        return bool(is_possible)

    def apply_tense_merge(self, key, target_key):
        """The merged row has the position of the upper row, and the lowest long name."""
        source, target = self.find_tense(key), self.find_tense(target_key)
        if source == target or None in (source, target):
            return False
        rows = [row for row in self.tense_names if row in (source, target)]
        for long_name in [self.long_names.pop(row) for row in rows if row in self.long_names]:
            self.long_names[target] = long_name
        self.merged_into[source] = target
        owners = [find_owner(self.merged_into, row) for row in self.tense_names]
        self.tense_names = {owner: self.tense_names[owner] for owner in owners}
        # An exclusion covers the merged tense only if it covered both.
        remainders = (
            keys - {source} if {source, target} <= keys else keys - {source, target}
            for keys in self.exclusions
        )
        self.exclusions = set(filter(None, remainders))
        self.joined_keys = {find_owner(self.merged_into, row) for row in self.joined_keys}
        return True

    def apply_dimension_merge(self):
        if not self.polarity_dimension:
            return False
        self.polarity_dimension = None
        self.tense_names = {
            (label, polarity): name + suffix
            for label, name in self.tense_names.items()
            for polarity, suffix in zip(POLARITIES, ["", ".NEG"], strict=True)
        }
        self.long_names = {
            (label, polarity): long_name + suffix
            for label, long_name in self.long_names.items()
            for polarity, suffix in zip(POLARITIES, ["", " negative"], strict=True)
        }
        self.exclusions = {frozenset(product(keys, POLARITIES)) for keys in self.exclusions}
        self.joined_keys = set(product(self.joined_keys, POLARITIES))
        return True

    def apply_exclusion(self, key, other_keys):
        """`other_keys` are the tenses that the user saw and did not tick."""
        keys = self.list_tenses(key).difference(*map(self.list_tenses, other_keys))
        if keys:
            self.exclusions.add(frozenset(keys))
        return bool(keys)

    def apply_join(self, key):
        self.joined_keys |= self.list_tenses(key)
        return bool(self.list_tenses(key))


class Verb(NamedTuple):
    stem: str
    split_number: int | None = None
    """Identifies the split that made this verb, if one did."""


class Evidence(NamedTuple):
    form: str
    stem: str
    person: str
    label: str
    polarity: str


@dataclass
class ExpectedState:
    scheme: ExpectedScheme
    is_drafted: bool
    verb_names: dict = field(default_factory=dict)
    """The names that the user gave."""
    verbs_by_stem: dict = field(default_factory=lambda: {s: Verb(s) for s in GLOSSES_BY_STEM})
    merged_into: dict = field(default_factory=dict)
    reanalysis: str | None = None
    answers: dict = field(default_factory=dict)
    corrections: dict = field(default_factory=dict)
    """By sentence number."""

    def find_verb(self, verb):
        """Return the verb that `verb` is now part of, or None if it has no stem."""
        verb = find_owner(self.merged_into, verb)
        return verb if verb in self.verbs_by_stem.values() else None

    def list_stems(self, verb):
        return frozenset(stem for stem, other in self.verbs_by_stem.items() if other == verb)

    def list_form_locations(self):
        """Return the stems of the verb, the class and the cell of each form that has a cell."""
        return {
            form: [(self.list_stems(self.verbs_by_stem[stem]), self.scheme.class_name, cell)]
            for form, stem, *labels in (self.answers | self.corrections).values()
            if (cell := self.scheme.find_cell(*labels))
        }

    def apply_intention(self, intention):
        action, *arguments = intention
        if method := getattr(self.scheme, f"apply_{action}", None):
            self.is_drafted = False
            return method(*arguments)
        return getattr(self, f"apply_{action}")(*arguments)

    def apply_yaml(self, scheme, old_scheme):
        """A complete `scheme`, written by editing `old_scheme`, supersedes all earlier changes."""
        return self.apply_draft(scheme)

    def apply_draft(self, scheme):
        self.scheme, self.is_drafted = deepcopy(scheme), False
        return True

    def apply_verb_rename(self, verb, name):
        verb = self.find_verb(verb)
        is_possible = verb and self.is_name_free(name)
        if is_possible:
            self.verb_names[verb] = name
        return bool(is_possible)

    def apply_verb_merge(self, verb, target_verb):
        source, target = self.find_verb(verb), self.find_verb(target_verb)
        if source == target or None in (source, target):
            return False
        self.merged_into[source] = target
        self.verbs_by_stem |= dict.fromkeys(self.list_stems(source), target)
        self.verb_names.pop(source, None)
        return True

    def apply_verb_split(self, verb, new_verb, name):
        is_possible = new_verb.stem in self.list_stems(self.find_verb(verb))
        if is_possible := is_possible and self.is_name_free(name):
            self.verbs_by_stem[new_verb.stem], self.verb_names[new_verb] = new_verb, name
        return is_possible

    def apply_reanalysis(self, aspect):
        if is_possible := not self.reanalysis:
            self.reanalysis = aspect
        return is_possible

    def apply_answer(self, evidence):
        self.answers[evidence.form] = evidence
        return True

    def apply_placement(self, number, evidence):
        self.corrections[number] = evidence
        return True

    apply_gloss = apply_placement

    def list_verb_names(self):
        """Omit a homonym that was never renamed, since its name depends on the texts."""
        glosses = {"mol": "eat", "tesori": "look" if self.reanalysis == "gloss" else "see"}
        names = {Verb(stem): gloss for stem, gloss in glosses.items()} | self.verb_names
        return {verb: name for verb, name in names.items() if self.list_stems(verb)}

    def is_name_free(self, name):
        return name not in self.list_verb_names().values()
