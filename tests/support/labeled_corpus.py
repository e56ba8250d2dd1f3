"""An invented language whose suffixes only their author can classify.

Six verbs take three persons and the tenses PST and FUT. Some tokens also have KQ, in a slot of its
own before the tense, and some spell the past ZPT.
"""

from itertools import product

from app.corpus.models import Morph, Text, Unit, Word
from app.formats.elan.writer import write_elan
from app.services.editing.label_table import get_label_table
from app.services.editing.labels import LabelInput, update_labels
from app.state.snapshot import get_snapshot
from tests.support import toy
from tests.support.editing_actions import get_last_event_id

SUFFIXES = {"PST": "ta", "FUT": "mu", "ZPT": "da", "KQ": "lo"}


def build_verb(gloss, person, *labels):
    prefix, stem = toy.PERSONS[person], toy.STEMS[gloss]
    suffixes = [Morph(f"-{SUFFIXES.get(label, label.lower())}", label) for label in labels]
    form = prefix + stem + "".join(suffix.form[1:] for suffix in suffixes)
    return Word(form, (Morph(f"{prefix}-", person), Morph(stem, gloss, "verb"), *suffixes))


def build_eaf(words):
    return write_elan(Text("", tuple(Unit((word,), translation="So it went.") for word in words)))


def list_verbs():
    """Return 90 tokens. "sing" has none in the first person."""
    suffix_strings = [["PST"], ["FUT"], ["ZPT"], ["KQ", "PST"], ["KQ", "FUT"]]
    return [
        build_verb("go" if (gloss, person) == ("sing", "1SG") else gloss, person, *labels)
        for gloss, person, labels in product(toy.STEMS, toy.PERSONS, suffix_strings)
    ]


def populate_project(project):
    """Import the corpus, with KQ and ZPT declared as TAM: one class of 3 × 5 cells."""
    toy.upload_files(project, {"story.eaf": build_eaf(list_verbs())})
    inputs = [LabelInput(label=label, dimension="tam") for label in ("KQ", "ZPT")]
    update_labels(get_snapshot(project), inputs)
    return project


def set_label(project, label, **fields):
    """Change one row, and return the id of the last event."""
    update_labels(get_snapshot(project), [LabelInput(label=label, **fields)])
    return get_last_event_id(project)


def get_entry(project, label, slot=None):
    entries = get_label_table(get_snapshot(project)).labels
    return next(entry for entry in entries if entry.key == (label, slot))


def count_cells(project):
    return sum(len(space.cells) for space in get_snapshot(project).cell_spaces.values())
